#include "kmeans/stored_partition.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kmeans/store.h"

namespace mixwell::kmeans {
namespace {

// Each row has an upper bound on the distance to its own centre, and a lower
// one on that to all the others (Hamerly 2010). Among many centres one always
// moves far, which would use up every row's lower bound. So the rows in doubt
// are first measured against just the centres that moved most, and their bounds
// then give way only to the rest.
class StoredPartition final : public Partition {
 public:
  StoredPartition(const Source& source, arma::mat& centres, Workers& workers)
      : Partition(source, centres, workers),
        rows_(source.rows()),
        upper_(rows_.n),
        lower_(rows_.n) {
    labels_ = uninitialised<int>(rows_.n);
  }

 private:
  void assign_rows() override {
    find(rows_, centres_, [&](size_t i, const Nearest& nearest) {
      labels_[i] = nearest.label;
      set_bounds(i, nearest);
    });
    statistics_ = sum_clusters(rows_, labels_.get(), centres_, true, workers_);
    has_changed_.assign(centres_.n_cols, true);
  }

  // A cluster that kept its rows is left alone, or rounding would go on moving
  // its centre.
  arma::vec move_centres() override {
    arma::vec shifts(centres_.n_cols, arma::fill::zeros);
    workers_.for_each(shifts.n_elem, true, [&](size_t c) {
      if (!has_changed_[c]) return;
      shifts[c] =
          statistics_.move_centre(c, centres_.colptr(c), rows_.on_sphere);
    });
    has_changed_.assign(centres_.n_cols, false);
    return shifts;
  }

  size_t reassign_after(const arma::vec& shifts) override {
    // Measuring against this share of the centres saves half a pass or more.
    constexpr size_t kFastShare = 4;
    const arma::uvec order = arma::stable_sort_index(shifts, "descend");
    const size_t moved = arma::accu(shifts > 0);
    const size_t fast = std::min<size_t>(moved, shifts.n_elem / kFastShare);
    const double largest = shifts[order[0]];
    const double slower = shifts[order[fast]];
    const bool measures_fast =
        2 * slower < largest &&
        2 * pass_work(rows_, fast) < pass_work(rows_, shifts.n_elem);

    RowNumbers due;
    for (size_t i = 0; i < rows_.n; ++i) {
      upper_[i] += shifts[static_cast<size_t>(labels_[i])];
      const bool is_due = upper_[i] >= lower_[i] - largest;
      lower_[i] -= is_due && measures_fast ? slower : largest;
      if (is_due) due.push_back(i);
    }
    if (measures_fast) measure_against(order.head(fast), due);
    return revisit(due);
  }

  // Leaves in `due` the rows that are still in doubt.
  void measure_against(const arma::uvec& chosen, RowNumbers& due) {
    find(RowCopy(rows_, due).view(), centres_.cols(chosen),
         [&](size_t r, const Nearest& nearest) {
           const size_t i = due[r];
           const double root = std::sqrt(nearest.distance);
           double others = nearest.others;
           if (chosen[static_cast<size_t>(nearest.label)] ==
               static_cast<size_t>(labels_[i])) {
             upper_[i] = root + nearest.error;
           } else {
             others = root - nearest.error;
           }
           lower_[i] = std::min(lower_[i], others);
         });
    const auto is_sure = [&](size_t i) { return upper_[i] < lower_[i]; };
    due.erase(std::remove_if(due.begin(), due.end(), is_sure), due.end());
  }

  size_t revisit(const RowNumbers& due) {
    std::vector<int> found(due.size());
    find(RowCopy(rows_, due).view(), centres_,
         [&](size_t r, const Nearest& nearest) {
           found[r] = nearest.label;
           set_bounds(due[r], nearest);
         });
    RowNumbers moved;
    std::vector<int> from;
    std::vector<int> to;
    for (size_t r = 0; r < due.size(); ++r) {
      if (found[r] == labels_[due[r]]) continue;
      moved.push_back(due[r]);
      from.push_back(std::exchange(labels_[due[r]], found[r]));
      to.push_back(found[r]);
      has_changed_[static_cast<size_t>(from.back())] = true;
      has_changed_[static_cast<size_t>(to.back())] = true;
    }
    transfer_rows(RowCopy(rows_, moved).view(), from.data(), to.data(),
                  centres_, true, statistics_, workers_);
    return moved.size();
  }

  void find(const Rows& rows, const arma::mat& centres, const Found& found) {
    if (rows.n == 0) return;
    rows.store->find_nearest(rows, {centres, true}, workers_, found);
  }

  void set_bounds(size_t i, const Nearest& nearest) {
    upper_[i] = std::sqrt(nearest.distance) + nearest.error;
    lower_[i] = nearest.others;
  }

  Rows rows_;
  std::vector<double> upper_;
  std::vector<double> lower_;
  std::vector<bool> has_changed_;
};

}  // namespace

std::unique_ptr<Partition> stored_partition(const Source& source,
                                            arma::mat& centres,
                                            Workers& workers) {
  return std::make_unique<StoredPartition>(source, centres, workers);
}

}  // namespace mixwell::kmeans

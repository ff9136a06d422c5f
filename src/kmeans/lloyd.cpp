#include "kmeans/lloyd.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mixwell::kmeans {
namespace {

// Running sums lose digits as they fall, and beyond this are taken afresh.
constexpr double kTrustedFall = 1e-4;

// The assignment of rows to centres, kept up to date as the centres move. Only
// rows near a boundary are looked at again, and sums change by the rows that
// cross one.
class Partition {
 public:
  Partition(const Rows& rows, arma::mat& centres, Workers& workers)
      : rows_(rows),
        centres_(centres),
        workers_(workers),
        labels_(uninitialised<int>(rows.n)),
        expiry_(uninitialised<kernels::Expiry>(rows.n)),
        tally_(assign_all()) {}

  double error() const { return tally_.total_error(); }
  arma::vec weights() const { return tally_.weights(); }

  // One iteration. Returns whether any label may have changed.
  bool iterate() {
    const arma::vec shifts = move_to_means(centres_, tally_);
    if (rows_.pieces != nullptr) return revisit_pieces();
    // A row's own centre and its rival can each have moved once.
    double largest = 0;
    double second = 0;
    for (const double shift : shifts) {
      second = std::max(second, std::min(shift, largest));
      largest = std::max(largest, shift);
    }
    drift_ += largest + second;

    const Tally changes = reassign(
        rows_, centres_, {labels_.get(), expiry_.get(), drift_}, workers_);
    tally_ += changes;
    highest_errors_ = arma::max(highest_errors_, tally_.errors());

    const bool stale = error() < kTrustedFall * exact_error_;
    if (stale) tally_ = assign_all();
    refill_empty_clusters();
    return stale || changes.moves() > 0;
  }

  // Moves each empty cluster's centre to the row that is worst served.
  void refill_empty_clusters() {
    while (tally_.has_empty_cluster()) {
      const auto distances = uninitialised<double>(rows_.n);
      double* nearest = distances.get();
      assign(rows_, centres_, {labels_.get(), nearest}, workers_);
      for (size_t c = 0; c < centres_.n_cols; ++c) {
        if (tally_.rows(c) > 0) continue;
        const auto worst = static_cast<size_t>(
            std::max_element(nearest, nearest + rows_.n) - nearest);
        if (nearest[worst] == 0) {
          throw too_few_rows();
        }
        const arma::vec old = centres_.col(static_cast<size_t>(labels_[worst]));
        centres_.col(c) = row_as_centre(rows_, worst, old);
        add_seed(rows_, centres_.col(c), nearest, workers_);
      }
      tally_ = assign_all();
    }
  }

  std::optional<Ending> release() {
    if (rows_.pieces != nullptr ||
        arma::any(tally_.errors() < kTrustedFall * highest_errors_)) {
      return std::nullopt;
    }
    return Ending{std::move(labels_), std::move(tally_)};
  }

 private:
  // Pieces keep no labels. A row that changes sides shows in the residuals,
  // which would otherwise be what the move to the means left of them.
  bool revisit_pieces() {
    Tally expected = tally_;
    tally_ = assign_all();
    bool changed = false;
    for (size_t c = 0; c < centres_.n_cols; ++c) {
      changed = changed || tally_.rows(c) != expected.rows(c);
      const double noise =
          1e-6 * std::sqrt(tally_.error(c) / std::max(1.0, tally_.rows(c)));
      for (size_t j = 0; j < rows_.d; ++j) {
        changed = changed || std::abs(tally_.residual(c, j) -
                                      expected.residual(c, j)) > noise;
      }
    }
    refill_empty_clusters();
    return changed;
  }

  Tally assign_all() {
    Tally tally =
        rows_.pieces != nullptr
            ? tally_pieces(rows_, centres_)
            : assign(rows_, centres_,
                     {labels_.get(), nullptr, nullptr, expiry_.get(), true},
                     workers_);
    drift_ = 0;
    exact_error_ = tally.total_error();
    highest_errors_ = tally.errors();
    return tally;
  }

  const Rows& rows_;
  arma::mat& centres_;
  Workers& workers_;
  std::unique_ptr<int[]> labels_;
  std::unique_ptr<kernels::Expiry[]> expiry_;
  double drift_ = 0;
  double exact_error_ = 0;
  arma::vec highest_errors_;
  Tally tally_;
};

}  // namespace

void Descent::record(double error, const Control& control) {
  history.objective.push_back(error);
  if (control.keep_path) path.push_back(centres);
  if (control.report) control.report(history);
}

void Descent::renumber(const arma::uvec& order) {
  weights = weights(order).eval();
  initial = initial.cols(order).eval();
  centres = centres.cols(order).eval();
  for (arma::mat& step : path) step = step.cols(order).eval();
}

arma::vec move_to_means(arma::mat& centres, Tally& tally) {
  arma::vec shifts(centres.n_cols, arma::fill::zeros);
  for (size_t c = 0; c < centres.n_cols; ++c) {
    for (size_t j = 0; j < centres.n_rows; ++j) {
      const double weight = tally.weight(c, j);
      // A cluster may have no entry in a column, give or take rounding.
      if (weight <= 1e-12 * tally.weight(c)) continue;
      const double before = centres.at(j, c);
      centres.at(j, c) += tally.residual(c, j) / weight;
      const double shift = centres.at(j, c) - before;
      tally.shift(c, j, shift);
      shifts[c] += shift * shift;
    }
  }
  return arma::sqrt(shifts);
}

std::optional<Ending> lloyd(const Rows& rows, Descent& descent,
                            const Control& control, Workers& workers) {
  History& history = descent.history;
  Partition partition(rows, descent.centres, workers);
  history.rows = rows.all_rows();
  history.converged = false;
  if (history.objective.empty()) descent.record(partition.error(), control);
  partition.refill_empty_clusters();

  while (!history.converged && history.iterations() < control.max_iter) {
    const double before = descent.error();
    history.converged = !partition.iterate();
    descent.record(partition.error(), control);
    if (control.tol > 0 && before - descent.error() < control.tol * before) {
      break;
    }
  }
  descent.weights = partition.weights();
  return partition.release();
}

}  // namespace mixwell::kmeans

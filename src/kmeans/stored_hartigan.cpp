#include "kmeans/stored_hartigan.h"

#include <algorithm>
#include <cmath>

#include "kmeans/moving_clusters.h"
#include "kmeans/policy.h"
#include "kmeans/store.h"

namespace mixwell::kmeans {
namespace {

// In a store, a pass gives each row near a boundary its one rival cluster.
// Sweeps then compare those rows with their own mean and the rival's alone.
class StoredHartigan {
 public:
  StoredHartigan(const Rows& rows, std::vector<int> labels, arma::mat means,
                 const ClusterStatistics& about_means)
      : rows_(rows),
        labels_(std::move(labels)),
        rivals_(rows.n),
        due_at_(rows.n),
        clusters_(about_means, rows.on_sphere),
        means_(rows.store->follow(std::move(means))),
        usual_weight_(rows.total_weight() / static_cast<double>(rows.n)) {}

  const MovingClusters& clusters() const { return clusters_; }
  arma::mat centres() {
    arma::mat centres = means_->values();
    if (rows_.on_sphere) to_sphere(centres);
    return centres;
  }

  void find_rivals(const arma::mat& centres, Workers& workers) {
    // Joining a light cluster costs less, since its centre gives way.
    const arma::vec masses = clusters_.masses() + 1e-9 * usual_weight_;
    const arma::vec factors = masses / (masses + usual_weight_);
    const double reach =
        policy.rival_reach / std::pow(arma::median(factors), 2);
    const Query query{centres, false, reach, factors.memptr()};
    rows_.store->find_nearest(
        rows_, query, workers, [&](size_t i, const Nearest& found) {
          const auto own = static_cast<size_t>(labels_[i]);
          const double rest = masses[own] - rows_.weight(i);
          const double saving =
              found.distance / factors[own] * masses[own] / rest;
          const bool is_nearest = found.label == labels_[i];
          rivals_[i] = is_nearest ? found.rival : found.label;
          due_at_[i] = is_nearest && rest > 0
                           ? std::pow(std::max(0.0, found.second - saving), 2)
                           : 0;
        });
    travel_.zeros(centres.n_cols);
    close_.clear();
    for (size_t i = 0; i < rows_.n; ++i) {
      if (rivals_[i] >= 0) close_.push_back(i);
    }
  }

  // Visits the rows that are due, and returns how many there were.
  size_t sweep() {
    constexpr size_t kAhead = 3;
    due_.clear();
    for (const size_t i : close_) {
      if (travel_of(i) >= due_at_[i]) due_.push_back(i);
    }
    for (size_t v = 0; v < due_.size(); ++v) {
      if (v + kAhead < due_.size())
        means_->expect(rows_.place(due_[v + kAhead]));
      visit(due_[v]);
    }
    return due_.size();
  }

 private:
  // A move changes the distances to its two means by a little, either way. A
  // row is due when the squares of those changes could add up to its margin's.
  double travel_of(size_t i) const {
    return travel_[static_cast<size_t>(labels_[i])] +
           travel_[static_cast<size_t>(rivals_[i])];
  }

  void visit(size_t i) {
    const auto from = static_cast<size_t>(labels_[i]);
    const auto to = static_cast<size_t>(rivals_[i]);
    const double w = rows_.weight(i);
    means_->visit(rows_.place(i));
    const double own = means_->squared_distance(from);
    const double other = means_->squared_distance(to);
    const double gain =
        clusters_.saving(from, w, own) - clusters_.change(to, w, other);
    if (gain > 0) {
      join(from, -w, own);
      join(to, w, other);
      std::swap(labels_[i], rivals_[i]);
    }
    due_at_[i] = std::nextafter(travel_of(i) + std::pow(gain / w, 2), HUGE_VAL);
  }

  void join(size_t c, double w, double distance) {
    const double share = clusters_.join(c, w, distance);
    means_->move_towards(c, share);
    travel_[c] += std::pow(share * distance, 2);
  }

  const Rows& rows_;
  std::vector<int> labels_;
  std::vector<int> rivals_;
  std::vector<double> due_at_;
  RowNumbers close_;  // the rows that have a rival
  RowNumbers due_;
  arma::vec travel_;
  MovingClusters clusters_;
  std::unique_ptr<Means> means_;
  double usual_weight_;
};

// Returns false if the running sums have to be taken afresh.
bool run_from_sums(const Rows& rows, Run& run, bool is_afresh,
                   const Control& control, Workers& workers) {
  const double pass = pass_work(rows, run.centres.n_cols);
  const double visit = rows.store->visit_work();
  std::vector<int> labels(rows.n);
  assign(rows, run.centres, {labels.data()}, workers);
  ClusterStatistics statistics =
      sum_clusters(rows, labels.data(), run.centres, false, workers);
  const double first_error = statistics.total_error();
  // If fresh sums show no gain, what is left of the error is rounding.
  const bool has_gained = !is_afresh || first_error < run.error();
  const double trusted = has_gained ? kTrustedFall * first_error : -HUGE_VAL;
  if (run.history.objective.empty() || is_afresh)
    run.record(first_error, control);
  move_to_means(run.centres, statistics);
  StoredHartigan method(rows, std::move(labels), std::move(run.centres),
                        std::exchange(statistics, {0, 0}));
  control.spend(pass + visit * static_cast<double>(rows.n) / 4);
  run.centres = method.centres();
  run.weights = method.clusters().weights();
  while (run.history.iterations() < control.max_iter) {
    const double before = method.clusters().total_error();
    if (before < trusted) return false;
    method.find_rivals(run.centres, workers);
    // The rivals grow stale, so sweeps get about as much work as a pass.
    double work = 0;
    for (size_t visits = 1; visits > 0 && work < pass;) {
      workers.checkpoint();
      visits = method.sweep();
      work +=
          visit * static_cast<double>(visits) + 8 * static_cast<double>(rows.n);
    }
    control.spend(pass + work);
    run.centres = method.centres();
    run.weights = method.clusters().weights();
    if (method.clusters().total_error() < trusted) return false;
    run.record(method.clusters().total_error(), control);
    if (before - run.error() <= control.gain_share * before) break;
  }
  return true;
}

}  // namespace

void hartigan_in_store(const Rows& rows, Run& run, const Control& control,
                       Workers& workers) {
  for (bool is_afresh = false;
       !run_from_sums(rows, run, is_afresh, control, workers);)
    is_afresh = true;
}

}  // namespace mixwell::kmeans

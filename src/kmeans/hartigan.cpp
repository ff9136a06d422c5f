#include "kmeans/hartigan.h"

#include <algorithm>
#include <cmath>

#include "kmeans/policy.h"
#include "kmeans/store.h"

namespace mixwell::kmeans {
namespace {

// Each cluster's weight W and its error E about its mean, as single rows move.
class Clusters {
 public:
  Clusters(const ClusterStatistics& about_means, bool on_sphere)
      : weights_(about_means.weights()),
        errors_(about_means.errors()),
        on_sphere_(on_sphere) {}

  double total_error() const {
    double total = 0;
    for (size_t c = 0; c < weights_.n_elem; ++c) {
      total += error(weights_[c], errors_[c]);
    }
    return total;
  }
  const arma::vec& weights() const { return weights_; }
  // What holds each centre in place. On the sphere, that is the length of the
  // sum of its rows.
  arma::vec masses() const {
    if (!on_sphere_) return weights_;
    return arma::sqrt(
        arma::clamp(weights_ % (weights_ - errors_), 0, HUGE_VAL));
  }

  // The rise in the error if a row of weight w joins, at the given squared
  // distance from the mean. With -w it leaves.
  double change(size_t c, double w, double distance) const {
    const double rise = rise_about_mean(c, w, distance);
    if (!on_sphere_) return rise;
    return error(weights_[c] + w, errors_[c] + rise) -
           error(weights_[c], errors_[c]);
  }
  // Whether change() is below the limit, with no division if it can be spared.
  bool is_cheaper(size_t c, double w, double distance, double limit) const {
    if (on_sphere_) return change(c, w, distance) < limit;
    return w * weights_[c] * distance < limit * (weights_[c] + w);
  }
  // What leaving saves, less a margin that stops a row from swapping back and
  // forth in a tie. The last row of a cluster stays.
  double saving(size_t c, double w, double distance) const {
    if (weights_[c] - w <= 1e-9 * weights_[c]) return 0;
    return -change(c, -w, distance) * (1 - 1e-10) -
           (on_sphere_ ? 1e-10 * w : 0);
  }
  // Returns the share of the way that the mean moves towards the row.
  double join(size_t c, double w, double distance) {
    errors_[c] += rise_about_mean(c, w, distance);
    weights_[c] += w;
    return w / weights_[c];
  }

 private:
  double rise_about_mean(size_t c, double w, double distance) const {
    return w * weights_[c] / (weights_[c] + w) * distance;
  }
  // Unit rows have a mean of squared length 1 - E / W, and their error about
  // its direction is 2 W (1 - its length).
  double error(double weight, double about_mean) const {
    if (!on_sphere_ || weight <= 0) return about_mean;
    return 2 * about_mean /
           (1 + std::sqrt(std::max(0.0, 1 - about_mean / weight)));
  }

  arma::vec weights_;
  arma::vec errors_;
  bool on_sphere_;
};

// Moves a row of weight w to the cluster where it adds least error, and says
// whether that is another one.
bool move_row(const arma::vec& x, double w, size_t from, arma::mat& means,
              Clusters& clusters) {
  const auto distance = [&](size_t c) {
    double sum = 0;
    for (size_t j = 0; j < x.n_elem; ++j) {
      const double e = x[j] - means.at(j, c);
      sum += e * e;
    }
    return sum;
  };
  double least = clusters.saving(from, w, distance(from));
  size_t to = from;
  for (size_t c = 0; c < means.n_cols; ++c) {
    if (c != from && clusters.is_cheaper(c, w, distance(c), least)) {
      least = clusters.change(c, w, distance(c));
      to = c;
    }
  }
  if (to == from) return false;
  for (const auto& [c, weight] : {std::pair(from, -w), std::pair(to, w)}) {
    const double share = clusters.join(c, weight, distance(c));
    for (size_t j = 0; j < x.n_elem; ++j) {
      means.at(j, c) += share * (x[j] - means.at(j, c));
    }
  }
  return true;
}

void hartigan_on_columns(const Rows& rows, Run& run, const Control& control,
                         Workers& workers) {
  const auto labels = uninitialised<int>(rows.n);
  const auto nearest = uninitialised<double>(rows.n);
  const auto second = uninitialised<double>(rows.n);
  const kernels::Assignment out{labels.get(), nearest.get(), second.get(),
                                nullptr, true};
  const auto assign_rows = [&] {
    control.spend(pass_work(rows, run.centres.n_cols));
    return assign(rows, run.centres, out, workers);
  };
  History& history = run.history;
  ClusterStatistics statistics = assign_rows();
  if (history.objective.empty()) run.record(statistics.total_error(), control);

  arma::vec x(rows.d);
  while (!statistics.has_empty_cluster() &&
         history.iterations() < control.max_iter) {
    arma::mat means = run.centres;
    const double before = statistics.total_error();
    move_to_means(means, statistics);
    Clusters clusters(statistics, rows.on_sphere);
    bool changed = clusters.total_error() < before * (1 - 1e-13);

    const arma::vec first_masses = clusters.masses();
    const arma::vec& masses =
        rows.on_sphere ? first_masses : clusters.weights();
    const double lightest =
        control.is_approximate ? arma::median(masses) : masses.min();
    for (size_t i = 0; i < rows.n; ++i) {
      const auto from = static_cast<size_t>(labels[i]);
      const double w = rows.weight(i);
      // Not even the lightest cluster could gain this row from that far.
      if (second[i] * lightest * (masses[from] - w) >=
          nearest[i] * masses[from] * (lightest + w)) {
        continue;
      }
      for (size_t j = 0; j < rows.d; ++j) x[j] = rows.at(i, j);
      changed = move_row(x, w, from, means, clusters) || changed;
    }
    history.converged = !changed;
    if (!changed) break;

    run.centres = means;
    if (rows.on_sphere) to_sphere(run.centres);
    statistics = assign_rows();
    run.record(statistics.total_error(), control);
  }
  run.weights = statistics.weights();
  if (statistics.has_empty_cluster()) lloyd(rows, run, control, workers);
}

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

  const Clusters& clusters() const { return clusters_; }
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
  Clusters clusters_;
  std::unique_ptr<Means> means_;
  double usual_weight_;
};

StoredHartigan start_in_store(const Rows& rows, Run& run,
                              const Control& control, Workers& workers) {
  std::vector<int> labels(rows.n);
  assign(rows, run.centres, {labels.data()}, workers);
  ClusterStatistics statistics =
      sum_clusters(rows, labels.data(), run.centres, false, workers);
  if (run.history.objective.empty()) {
    run.record(statistics.total_error(), control);
  }
  arma::mat means = run.centres;
  move_to_means(means, statistics);
  return {rows, std::move(labels), std::move(means), statistics};
}

void hartigan_in_store(const Rows& rows, Run& run, const Control& control,
                       Workers& workers) {
  const double pass = pass_work(rows, run.centres.n_cols);
  const double visit = rows.store->visit_work();
  StoredHartigan method = start_in_store(rows, run, control, workers);
  control.spend(pass + visit * static_cast<double>(rows.n) / 4);
  run.centres = method.centres();
  while (run.history.iterations() < control.max_iter) {
    const double before = method.clusters().total_error();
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
    run.record(method.clusters().total_error(), control);
    if (before - run.error() <= control.gain_share * before) break;
  }
  run.weights = method.clusters().weights();
}

}  // namespace

void hartigan(const Rows& rows, Run& run, const Control& control,
              Workers& workers) {
  if (rows.on_sphere) to_sphere(run.centres);
  run.history.rows = rows.n;
  if (rows.store != nullptr) {
    hartigan_in_store(rows, run, control, workers);
  } else {
    hartigan_on_columns(rows, run, control, workers);
  }
}

}  // namespace mixwell::kmeans

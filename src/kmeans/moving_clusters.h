// What a single row's move does to the error, for Hartigan's method.
#pragma once

#include <algorithm>
#include <cmath>

#include "kmeans/statistics.h"

namespace mixwell::kmeans {

// Each cluster's weight W and its error E about its mean, as single rows move.
class MovingClusters {
 public:
  MovingClusters(const ClusterStatistics& about_means, bool on_sphere)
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
    arma::vec masses = weights_;
    for (size_t c = 0; c < masses.n_elem; ++c) {
      if (masses[c] > 0) masses[c] *= mean_length(weights_[c], errors_[c]);
    }
    return masses;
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
    return weights_[c] / (weights_[c] + w) * w * distance;
  }
  static double mean_length(double weight, double about_mean) {
    return std::sqrt(std::max(0.0, 1 - about_mean / weight));
  }
  // The error of unit rows about their mean's direction is 2 W (1 - its
  // length).
  double error(double weight, double about_mean) const {
    if (!on_sphere_ || weight <= 0) return about_mean;
    return 2 * about_mean / (1 + mean_length(weight, about_mean));
  }

  arma::vec weights_;
  arma::vec errors_;
  bool on_sphere_;
};

}  // namespace mixwell::kmeans

// A mixture laid out for the kernels, in one array that can also travel.
#pragma once

#include <vector>

#include "core/pieces.h"
#include "kernels/kernels.h"
#include "mixture/mixture.h"

namespace mixwell {

class Packed {
 public:
  // The linear form is taken about `origin`.
  Packed(const Rows& rows, const Mixture& mixture, kernels::Form form,
         double cutoff, const arma::vec* origin = nullptr);
  // From the question that another one asked.
  Packed(size_t d, Question question);

  // Moments are taken about each component's centre, at first its mean.
  void set_centre(size_t c, const arma::vec& centre);
  const double* centre(size_t c) const;
  void set_cutoff(double cutoff);

  kernels::Components view() const;
  PassCost cost(size_t sum_size) const;

  // The kernel's MomentSums, over the rows or the pieces that they stand for.
  Sums sum_moments(const Rows& rows, Workers& workers) const;

 private:
  enum Header : size_t { kind, form_at, k_at, cutoff_at, header_size };

  kernels::Form form() const;
  size_t factor_size() const;
  size_t log_weights() const { return header_size + k_; }
  size_t means() const { return log_weights() + k_; }
  size_t centres() const { return means() + k_ * d_; }
  size_t factors() const { return centres() + k_ * kernels::padded(d_); }
  size_t precisions() const { return factors() + k_ * factor_size(); }

  void pack(size_t c, const Component& component, const arma::vec* origin);
  void pack_precisions(const Mixture& mixture);

  size_t d_;
  size_t k_;
  Question values_;  // the header, the log norms, and then as named above
};

}  // namespace mixwell

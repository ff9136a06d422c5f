// One component's multivariate normal distribution.
#pragma once

#include <utility>

#include "core/workers.h"
#include "gaussian/moments.h"
#include "mixture/mixture.h"

namespace mixwell::gaussian {

constexpr double kLog2Pi = 1.837877066409345483561;

struct Normal final : Distribution {
  Normal() = default;
  Normal(arma::vec centre, Covariance spread)
      : mean(std::move(centre)),
        covariance(std::move(spread)),
        precision(covariance) {}

  const char* family_name() const override { return "gaussian"; }
  const arma::vec& centre() const override { return mean; }
  bool equals(const Distribution& other) const override;
  double log_likelihood(const BlockStatistics& statistics) const override;
  double entropy() const override;
  void draw(const size_t* rows, size_t count,
            double* const* columns) const override;
  BlockShape pack(const Mixture& mixture, size_t block, bool has_missing,
                  const BlockStatistics* total,
                  std::vector<double>& parameters) const override;
  void root_information(double count, double* to) const override;

  Shared<Distribution> moved_to(const double* point) const override;
  Whitening whitening() const override;
  double deviance_at(const Distribution& other) const override;
  double merge_cost(double count, const Distribution& other,
                    double other_count) const override;
  bool is_nested_in(const Distribution& outer) const override;

  arma::vec mean;
  Covariance covariance;
  Precision precision;
  bool borrows = false;  // its covariance, which updates then leave as it is
};

inline const Normal& normal_of(const Component& component, size_t block) {
  return own<Normal>(*component.blocks[block]);
}

// The distributions of k components, while an update is making them.
class Normals {
 public:
  explicit Normals(size_t k);

  size_t size() const { return normals_.size(); }
  Normal& operator[](size_t c) { return *normals_[c]; }
  const Normal& operator[](size_t c) const { return *normals_[c]; }

  // Finds each precision, or the one that all share. Throws Degenerate if a
  // covariance is singular.
  void invert(bool are_equal, Workers& workers);
  // Hands them over, as the next block of each component.
  void append_to(Mixture& mixture);

 private:
  std::vector<std::shared_ptr<Normal>> normals_;
};

}  // namespace mixwell::gaussian

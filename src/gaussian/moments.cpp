#include "gaussian/moments.h"

#include <algorithm>

namespace mixwell::gaussian {

Covariance Moments::scatter_about(const arma::vec& point) const {
  Covariance about = scatter;
  about.add_outer(count, mean - point);
  return about;
}

Shared<BlockStatistics> Moments::pooled(const BlockStatistics& other) const {
  const auto& b = own<Moments>(other);
  const double total = count + b.count;
  const double share = total > 0 ? b.count / total : 0;
  const arma::vec apart = b.mean - mean;
  auto both = std::make_shared<Moments>(total, mean + share * apart,
                                        scatter + b.scatter);
  both->scatter.add_outer(count * share, apart);
  return both;
}

Shared<BlockStatistics> Moments::scaled(double share) const {
  return std::make_shared<Moments>(share * count, mean, share * scatter);
}

void Moments::flatten(double* to) const {
  to = std::copy(mean.begin(), mean.end(), to);
  const double per_row = count > 1e-6 ? 1 / count : 0;
  for (const double entry : scatter.entries()) *to++ = entry * per_row;
}

Shared<BlockStatistics> Moments::unflattened(const double* from,
                                             double rows) const {
  auto result = std::make_shared<Moments>(*this);
  result->count = rows;
  for (double& entry : result->mean) entry = *from++;
  std::transform(from, from + scatter.entries().n_elem, result->scatter.data(),
                 [rows](double entry) { return rows * entry; });
  return result;
}

}  // namespace mixwell::gaussian

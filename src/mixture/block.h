// What a family holds for one component, in its own block of columns: the
// sufficient statistics of the component's rows, and its distribution. Both are
// immutable, so that runs can share them.
#pragma once

#include <memory>
#include <vector>

#include "core/linalg.h"
#include "kernels/kernels.h"

namespace mixwell {

template <class T>
using Shared = std::shared_ptr<const T>;

// A family meets only its own kind of object in its own block.
template <class Own, class Base>
const Own& own(const Base& object) {
  return static_cast<const Own&>(object);
}

class BlockStatistics {
 public:
  virtual ~BlockStatistics() = default;

  // Of two sets of rows together.
  virtual Shared<BlockStatistics> pooled(
      const BlockStatistics& other) const = 0;
  // As if every row's weight were multiplied by `share`.
  virtual Shared<BlockStatistics> scaled(double share) const = 0;
  // A typical row.
  virtual const arma::vec& centre() const = 0;

  // As size() averages over the rows, which a run can extrapolate.
  virtual size_t size() const = 0;
  virtual void flatten(double* to) const = 0;
  virtual Shared<BlockStatistics> unflattened(const double* from,
                                              double count) const = 0;

 protected:
  BlockStatistics() = default;
  BlockStatistics(const BlockStatistics&) = default;
  BlockStatistics(BlockStatistics&&) = default;
  BlockStatistics& operator=(const BlockStatistics&) = default;
  BlockStatistics& operator=(BlockStatistics&&) = default;
};

struct Component;
using Mixture = std::vector<Component>;

// What the kernels need to know of a block, besides its parameters.
struct BlockShape {
  kernels::FamilyCode family;
  size_t sum_size;
  double cost;  // multiply-adds for a row, roughly
};

// y = (x - centre) rotation, or (x - centre) % scales if there is no rotation.
struct Whitening {
  arma::vec centre;
  arma::vec scales;
  arma::mat rotation;
};

class Distribution {
 public:
  virtual ~Distribution() = default;

  virtual const char* family_name() const = 0;
  // A typical row.
  virtual const arma::vec& centre() const = 0;
  size_t dimension() const { return centre().n_elem; }
  virtual bool equals(const Distribution& other) const = 0;

  // The sum of the log densities of rows with these statistics.
  virtual double log_likelihood(const BlockStatistics& statistics) const = 0;
  virtual double entropy() const = 0;
  // Turns standard normal values, in the listed rows of the block's columns,
  // into draws.
  virtual void draw(const size_t* rows, size_t count,
                    double* const* columns) const = 0;
  // Appends the parameters of this block of all the components, for the
  // family's kernel. `total` has the statistics of all the rows, or is null.
  virtual BlockShape pack(const Mixture& mixture, size_t block,
                          bool has_missing, const BlockStatistics* total,
                          std::vector<double>& parameters) const = 0;
  // For each flattened statistic, the root of the Fisher information in `count`
  // rows.
  virtual void root_information(double count, double* to) const = 0;

  // ---- For the search ----

  virtual Shared<Distribution> moved_to(const double* centre) const = 0;
  virtual Whitening whitening() const = 0;
  // -2 times the log density at the other's centre, less a constant.
  virtual double deviance_at(const Distribution& other) const = 0;
  // The most that the log-likelihood can fall if the two become one.
  virtual double merge_cost(double count, const Distribution& other,
                            double other_count) const = 0;
  // Whether this only sharpens the peak of `outer`, so that the two are one
  // cluster with heavy tails.
  virtual bool is_nested_in(const Distribution& outer) const = 0;

 protected:
  Distribution() = default;
  Distribution(const Distribution&) = default;
  Distribution(Distribution&&) = default;
  Distribution& operator=(const Distribution&) = default;
  Distribution& operator=(Distribution&&) = default;
};

}  // namespace mixwell

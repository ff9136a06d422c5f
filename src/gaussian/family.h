// The Gaussian family, apart from its updates, which em.h and vb.h have.
#pragma once

#include "data/columns.h"
#include "gaussian/normal.h"
#include "gaussian/structure.h"
#include "mixture/family.h"

namespace mixwell::gaussian {

// The block of columns that the family owns. It outlives every fit.
struct Block {
  size_t number;
  size_t first_column;
  Columns columns;
  arma::mat basis;  // of Dependence, where a full covariance needs it
  Workers& workers;
};

class Gaussian : public Family {
 public:
  bool uses_total() const override { return is_pooled_; }
  bool read(const Mixture& mixture, BlockSums block,
            Summary& summary) const override;
  void guess(const Rows& labelled, Mixture& mixture) const override;

  size_t count_parameters(size_t k) const override;
  size_t rows_needed() const override { return structure_.rows_needed(d()); }
  size_t rows_to_start() const override;
  size_t rows_to_explore() const override;
  bool depends_on_units() const override { return structure_.is_spherical(); }

  Shared<Distribution> fit_alone(const BlockStatistics& all) const override;
  Shared<Distribution> voronoi_cell() const override;
  Shared<Distribution> spread_within(const Mixture& cells,
                                     const Statistics& statistics,
                                     double n) const override;
  std::optional<Newborn> newborn(const BlockStatistics& few,
                                 const Distribution& parent) const override;
  Shared<Family> tied() const override;

  // The least variance that a learnt covariance may have in each column.
  const arma::vec& floor() const { return floor_; }
  // Whether component c's covariance is at the floor, or borrowed.
  bool is_at_floor(const Mixture& mixture, size_t c) const;
  virtual bool learns_covariance(size_t /*c*/) const { return true; }

 protected:
  Gaussian(const Block& block, Structure structure);

  size_t d() const { return block_.columns.mean.n_elem; }
  const Columns& columns() const { return block_.columns; }
  const Normal& normal_in(const Component& component) const {
    return normal_of(component, block_.number);
  }
  const Moments& moments_in(const ComponentStatistics& component) const {
    return own<Moments>(*component.blocks[block_.number]);
  }
  // The moments of `count` rows that fit the distribution exactly.
  Moments ideal_moments(const Normal& normal, double count) const;

  const Block& block_;
  Structure structure_;
  Form scatter_form_;  // diagonal, if no products of columns are needed
  bool is_pooled_;     // whether only the sum of the scatters is needed
  arma::vec floor_;
};

}  // namespace mixwell::gaussian

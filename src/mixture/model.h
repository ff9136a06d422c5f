// What sets EM and VB apart: the update from statistics to a mixture.
#pragma once

#include <memory>
#include <optional>

#include "mixture/pass.h"
#include "mixture/structure.h"

namespace mixwell {

// The prior on a precision, in VB.
struct Wishart {
  double nu = 0;
  arma::mat scatter;  // the inverse of W
};

struct Estimate {
  Mixture mixture;
  // The objective is the pass's log-likelihood less this. Under VB it is the
  // divergence of the posterior from the prior.
  double penalty = 0;
  // VB only:
  arma::vec counts;  // N_k, which gives alpha_k, beta_k and nu_k
  Wishart prior;
};

// What the objective leaves out of a choice among its maxima.
struct Verdict {
  double occam = 0;     // the objective less the log evidence
  RowNumbers spurious;  // components that are not clusters
};

// Updates throw Degenerate if no mixture can be made.
class Model {
 public:
  Model(Structure structure, const Columns& columns, Workers& workers)
      : structure_(structure), columns_(columns), workers_(workers) {}
  virtual ~Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  // The first estimate of a run. `parent` is the fit, if any, whose components
  // were rearranged to give the statistics.
  virtual Estimate start(const Statistics& statistics,
                         const Estimate* parent) const = 0;
  // The first estimate of a run from given parameters, for n rows.
  virtual Estimate adopt(const Mixture& mixture, const Pass& pass,
                         double n) const = 0;
  virtual Estimate update(const Statistics& statistics,
                          const Estimate& previous) const = 0;

  virtual Needs needs() const = 0;
  // Whether an update can never lower the objective.
  virtual bool is_monotone() const { return true; }

  // The free parameters of k components.
  virtual size_t count_parameters(size_t k) const {
    const size_t d = columns_.mean.n_elem;
    return k * (d + 1) - 1 + structure_.count_parameters(k, d);
  }

  virtual bool learns_covariance(size_t /*c*/) const { return true; }
  // The least variance that a learnt covariance may have in each column.
  virtual arma::vec floor() const;

  // ---- For the search ----

  // The most components allowed, if the number is for the fit to choose.
  virtual std::optional<size_t> size_limit() const { return std::nullopt; }
  // The estimate with any components that it leaves out put back, empty.
  virtual Estimate complete(const Estimate& estimate) const { return estimate; }
  // Whether something about component c is known, so that its number matters.
  virtual bool is_constrained(size_t /*c*/) const { return false; }
  // A component as it would be with number c.
  virtual Component constrain(size_t /*c*/, Component free) const {
    return free;
  }
  virtual Verdict judge(const Estimate& /*estimate*/,
                        const Statistics& /*statistics*/) const {
    return {};
  }
  // For each component, the fall in the objective that is worth bearing to be
  // rid of it, once the search is over. Empty if their number is fixed.
  virtual arma::vec removal_limits(const Estimate& /*estimate*/) const {
    return {};
  }
  // The estimate with a covariance lent to each component that has too few rows
  // for its own, if any has.
  virtual std::optional<Estimate> lend_covariances(
      const Estimate& /*estimate*/, const Statistics& /*statistics*/) const {
    return std::nullopt;
  }
  // The same kind of model without constraints, for part of the rows.
  virtual std::unique_ptr<Model> for_part(const Estimate& whole) const = 0;

  Structure structure() const { return structure_; }
  const Columns& columns() const { return columns_; }
  Workers& workers() const { return workers_; }

 protected:
  // Gives each component the inverse of its covariance.
  void invert_covariances(Mixture& mixture) const;

 private:
  Structure structure_;
  const Columns& columns_;
  Workers& workers_;
};

// A model and the rows to fit it to.
struct Problem {
  Problem(const Model& fitted_model, const Rows& fitted_rows)
      : model(fitted_model),
        rows(fitted_rows),
        n(rows.all_weight()),
        pass(rows, model.columns(), model.needs(), model.workers()) {}

  Workers& workers() const { return model.workers(); }

  const Model& model;
  Rows rows;
  double n;
  Pass pass;
};

}  // namespace mixwell

// A model is a family for each block of columns, and a rule for the
// proportions. Its update turns statistics into a mixture.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "data/columns.h"
#include "mixture/family.h"

namespace mixwell {

// What the objective leaves out of a choice among its maxima.
struct Assessment {
  double occam = 0;     // the objective less the log evidence
  RowNumbers spurious;  // components that are not clusters
};

class Pass;

// Updates throw Degenerate if no mixture can be made.
class Model {
 public:
  Model(Families families, const Columns& columns, Workers& workers)
      : families_(std::move(families)), columns_(columns), workers_(workers) {}
  virtual ~Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  // The first estimate of a run. `parent` is the fit, if any, whose components
  // were rearranged to give the statistics.
  Estimate start(const Statistics& statistics, const Estimate* parent) const;
  // The first estimate of a run from given parameters, for n rows.
  virtual Estimate adopt(const Mixture& mixture, const Pass& pass,
                         double n) const = 0;
  Estimate update(const Statistics& statistics, const Estimate& previous) const;

  // Whether an update can never lower the objective.
  bool is_monotone() const;
  // Whether a component that is far from every row still needs its statistics.
  virtual bool needs_every_component() const = 0;
  // The free parameters of k components.
  virtual size_t count_parameters(size_t k) const;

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
  virtual Assessment assess(const Estimate& /*estimate*/,
                            const Statistics& /*statistics*/) const {
    return {};
  }
  // For each component, the fall in the objective that is worth bearing to be
  // rid of it, once the search is over. Empty if their number is fixed.
  virtual arma::vec removal_limits(const Estimate& /*estimate*/) const {
    return {};
  }
  // The estimate with better parameters for components of too few rows, if it
  // has any.
  virtual std::optional<Estimate> regularise(
      const Estimate& /*estimate*/, const Statistics& /*statistics*/) const {
    return std::nullopt;
  }
  // The same kind of model without constraints, for part of the rows.
  virtual std::unique_ptr<Model> for_part(const Estimate& whole) const = 0;

  // The largest of the families' answers.
  template <class T>
  T most(T (Family::*property)() const) const {
    T largest{};
    for (const auto& family : families_) {
      largest = std::max(largest, (*family.*property)());
    }
    return largest;
  }

  const Families& families() const { return families_; }
  const Columns& columns() const { return columns_; }
  Workers& workers() const { return workers_; }

 protected:
  // An estimate that has only the proportions, and their part of the penalty.
  virtual Estimate weigh(const Statistics& statistics) const = 0;
  Families families_for_part(const Estimate& whole) const;

 private:
  Families families_;
  const Columns& columns_;
  Workers& workers_;
};

}  // namespace mixwell

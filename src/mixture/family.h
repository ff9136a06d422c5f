// A family of distributions for one block of columns, with the way in which a
// fit estimates them: by maximum likelihood, or under a conjugate prior.
//
// Functions that are given a mixture or statistics to fill append this block to
// each component. They throw Degenerate if no distribution can be made.
#pragma once

#include <optional>
#include <vector>

#include "core/workers.h"
#include "mixture/mixture.h"

namespace mixwell {

// One block's part in a pass, as Distribution::pack() laid it out.
struct BlockSums {
  double* parameters;
  const double* sums;
  const BlockStatistics* total;  // of all the rows, or null
};

struct Newborn {
  Shared<BlockStatistics> statistics;
  Shared<Distribution> distribution;
};

class Family {
 public:
  virtual ~Family() = default;

  // ---- The E-step ----

  // Whether a pass is cheaper if the statistics of all the rows are known.
  virtual bool uses_total() const { return false; }
  // Fills the summary's statistics, whose counts are known. Returns false after
  // changing the parameters, if the pass would be more exact with them.
  virtual bool read(const Mixture& mixture, BlockSums block,
                    Summary& summary) const = 0;
  // Rough distributions for the rows with each label, which fill in missing
  // values while the statistics of that partition are taken.
  virtual void guess(const Rows& labelled, Mixture& mixture) const = 0;

  // ---- Updates ----

  // These also add to the components' log weights and to the penalty. `parent`
  // is the fit, if any, whose components were rearranged for the statistics.
  virtual void start(const Statistics& statistics, const Estimate* parent,
                     Estimate& estimate) const = 0;
  virtual void update(const Statistics& statistics, const Estimate& previous,
                      Estimate& estimate) const = 0;
  // The allowed distributions that are nearest to those of n rows of `given`.
  virtual void adopt(const Mixture& given, double n,
                     Mixture& mixture) const = 0;
  // Whether an update can never lower the objective.
  virtual bool is_monotone() const { return true; }
  virtual size_t count_parameters(size_t k) const = 0;
  // The same family without constraints, and with the prior that `whole`
  // learnt.
  virtual Shared<Family> for_part(const Estimate& whole) const = 0;

  // ---- Maximum likelihood only ----

  virtual bool is_constrained(size_t /*c*/) const { return false; }
  // A distribution as it would be in component c.
  virtual Shared<Distribution> constrain(
      size_t /*c*/, const Shared<Distribution>& free) const {
    return free;
  }
  // Marks the components whose rows are so few that they may fit noise.
  virtual void mark_suspects(const Mixture& /*mixture*/,
                             const Statistics& /*statistics*/,
                             std::vector<bool>& /*suspects*/) const {}
  // The conjugate family under which the evidence is taken. It fills `fitted`
  // with the statistics that the mixture fits exactly.
  virtual Shared<Family> for_evidence(const Mixture& /*mixture*/,
                                      Statistics& /*fitted*/) const {
    return nullptr;
  }
  // Replaces the estimates that rest on too few rows. Returns whether any did.
  virtual bool regularise(const Statistics& /*statistics*/,
                          Mixture& /*mixture*/) const {
    return false;
  }

  // ---- Conjugate priors only ----

  // Fills `whole` from `estimate`, and its further components from the prior.
  virtual void complete(const Estimate& /*estimate*/,
                        Estimate& /*whole*/) const {}

  // ---- Starts and moves ----

  // The fewest rows that determine what a component does not share, or 0 if it
  // cannot overfit.
  virtual size_t rows_needed() const = 0;
  // For each component: the rows of a random start, and those of a sample.
  virtual size_t rows_to_start() const = 0;
  virtual size_t rows_to_explore() const = 0;
  // Whether the fit changes with the units of a column.
  virtual bool depends_on_units() const { return false; }

  // The maximum-likelihood distribution for all the rows.
  virtual Shared<Distribution> fit_alone(const BlockStatistics& all) const = 0;
  // One whose copies at some centres give each row to the nearest.
  virtual Shared<Distribution> voronoi_cell() const = 0;
  // One with the spread of n rows about the centres of their `cells`.
  virtual Shared<Distribution> spread_within(const Mixture& cells,
                                             const Statistics& statistics,
                                             double n) const = 0;
  // A component for a few rows, which borrows what they cannot determine.
  virtual std::optional<Newborn> newborn(const BlockStatistics& few,
                                         const Distribution& parent) const = 0;
  // A maximum-likelihood family in which components share their spread, or null
  // if this one is as simple.
  virtual Shared<Family> tied() const { return nullptr; }
};

using Families = std::vector<Shared<Family>>;

}  // namespace mixwell

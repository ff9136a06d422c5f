// The E-step, which EM and VB share: one pass over the rows turns a mixture
// into statistics. No responsibility outlives its tile.
#pragma once

#include <optional>

#include "core/source.h"
#include "mixture/model.h"

namespace mixwell {

class Pass {
 public:
  Pass(const Model& model, const Source& source);

  Summary operator()(const Mixture& mixture) const;
  // The statistics of the rows for which each component is the most probable.
  Statistics of_nearest(const Mixture& cells) const;
  // Of the rows at hand, as one component.
  ComponentStatistics of_all_rows() const;

 private:
  const Model& model_;
  Source source_;
  std::optional<ComponentStatistics> total_;  // if a family uses it
  ComponentStatistics used_total_;  // null in the blocks of the other families
};

// The statistics of a partition, given a label from 1 to k for each row. With
// k = 1 the labels may be null.
Statistics statistics_of(const Model& model, const Rows& rows,
                         const int* labels = nullptr, size_t k = 1);

// Writes the E-step's results for each row.
Score explain(const Rows& rows, const Mixture& mixture,
              const kernels::Explanation& out, Workers& workers);

// A model and the data to fit it to.
struct Problem {
  Problem(const Model& fitted_model, const Source& data)
      : model(fitted_model),
        source(data),
        rows(data.rows()),
        n(data.weight()),
        pass(model, data) {}

  Workers& workers() const { return model.workers(); }

  const Model& model;
  Source source;
  Rows rows;  // those at hand
  double n;   // the weight of all the source's rows
  Pass pass;
};

}  // namespace mixwell

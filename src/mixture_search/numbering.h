// When something is known about a component, its number matters, and clusters
// that were found without that knowledge have to be renumbered to suit it.
#pragma once

#include <vector>

#include "mixture/pass.h"

namespace mixwell {

class Numbering {
 public:
  Numbering(const Problem& problem, size_t k);

  // Whether component c has fixed parameters or labelled rows.
  bool is_pinned(size_t c) const;
  // The component with its known parameters, or at its labelled rows.
  Component anchor(size_t c, const Component& free) const;

  // Moves the clusters to the numbers at which the known parameters and the
  // labelled rows are most likely. Returns whether any moved.
  bool renumber(Statistics& clusters) const;

 private:
  double suitability(size_t c, const Component& free,
                     const ComponentStatistics& cluster) const;

  const Problem& problem_;
  Statistics labelled_;  // empty without labels
  RowNumbers pinned_;
};

}  // namespace mixwell

// The 14 covariance structures of Celeux and Govaert (1995). Each covariance is
// volume * orientation * shape * orientation', where each of the three is equal
// across components, varies, or is the identity.
#pragma once

#include <string>
#include <vector>

#include "core/workers.h"
#include "mixture/covariance.h"

namespace mixwell {

struct Structure {
  enum Part : char { equal = 'E', varying = 'V', identity = 'I' };
  Part volume;
  Part shape;
  Part orientation;

  // From a code such as "VEV".
  explicit Structure(const std::string& code)
      : volume(static_cast<Part>(code.at(0))),
        shape(static_cast<Part>(code.at(1))),
        orientation(static_cast<Part>(code.at(2))) {}

  bool is_diagonal() const { return orientation == identity; }
  bool is_spherical() const { return shape == identity; }
  bool is_tied() const {
    return volume != varying && shape != varying && orientation != varying;
  }
  // Whether the data must be turned onto axes that the update has to find.
  bool needs_axes() const { return !is_diagonal() && orientation != shape; }
  // Whether the update is the exact maximum, rather than a step towards it.
  bool is_exact() const {
    return !needs_axes() && !(volume == varying && shape == equal);
  }

  size_t count_parameters(size_t k, size_t d) const;
  // The fewest rows that determine what is a component's own.
  size_t rows_needed(size_t d) const;
};

using Matrices = std::vector<arma::mat>;

struct Scatters {
  Matrices matrices;  // about each component's mean
  arma::vec counts;
};

// The M-step for the covariances, none of which goes below diag(floor). Updates
// that iterate begin from `previous`, if it is not empty.
Matrices estimate_covariances(Structure structure, const Scatters& scatters,
                              const arma::vec& floor, const Matrices& previous,
                              Workers& workers);

// Whether a factorisation is work enough to hand to another thread.
inline bool worth_sharing(const arma::mat& matrix) {
  return matrix.n_cols >= 24;
}

}  // namespace mixwell

// The 14 covariance structures of Celeux and Govaert (1995). Each covariance is
// volume * orientation * shape * orientation', where each of the three is equal
// across components, varies, or is the identity.
#pragma once

#include <string>

#include "core/workers.h"
#include "gaussian/covariance.h"

namespace mixwell::gaussian {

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
  Form form() const {
    if (is_spherical()) return Form::spherical;
    return is_diagonal() ? Form::diagonal : Form::full;
  }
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
  // The fewest rows that can estimate a component's covariance.
  size_t rows_needed(size_t d) const;
};

struct Scatters {
  Covariances matrices;  // about each component's mean
  arma::vec counts;
};

// The M-step for the covariances, none of which goes below diag(floor). Updates
// that iterate begin from `previous`, if it is not empty.
Covariances estimate_covariances(Structure structure, const Scatters& scatters,
                                 const arma::vec& floor,
                                 const Covariances& previous, Workers& workers);

}  // namespace mixwell::gaussian

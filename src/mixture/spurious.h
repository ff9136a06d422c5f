// Components that raise the objective without being a group in the data.
#pragma once

#include "mixture/mixture.h"

namespace mixwell {

// Whether component c has fewer than the rows `needed` to determine it. A few
// rows can always be fitted by a needle of a Gaussian, so that is no finding,
// unless they lie so far out that no other component could have made them.
bool lacks_rows(const Mixture& mixture, const Statistics& statistics, size_t c,
                double needed);

// Whether component c only sharpens the peak of another: it has the same
// centre, lies inside it in every direction, and overlaps it too much for
// their rows to be told apart. The two are one group with heavy tails.
bool is_core_of_another(const Mixture& mixture, const Statistics& statistics,
                        size_t c);

}  // namespace mixwell

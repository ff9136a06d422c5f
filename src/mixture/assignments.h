// Uses of the soft assignments that never hold all n x k of them.
#pragma once

#include "core/random.h"
#include "mixture/pass.h"

namespace mixwell {

// The expected k x `class_count` contingency table, for `classes` from 1 (or 0
// to pass a row over). Writes each row's sum of squared responsibilities.
arma::mat expected_table(const Rows& rows, const Mixture& mixture,
                         const int* classes, size_t class_count,
                         double* squares, Workers& workers);

// Draws `count` assignments of all the rows, in which a group stays together.
// Returns a k x `count` matrix that is positive where a component got a row.
// Writes the n x `count` labels from 1, unless `labels` is null.
arma::mat draw_assignments(const Rows& rows, const Mixture& mixture,
                           size_t count, const Random& random, int* labels,
                           Workers& workers);

}  // namespace mixwell

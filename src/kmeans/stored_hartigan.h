// Hartigan's method on rows in a store.
#pragma once

#include "kmeans/lloyd.h"

namespace mixwell::kmeans {

// Stops at the control's `gain_share`. Its centres are the means of the rows as
// the store has rounded them.
void hartigan_in_store(const Rows& rows, Run& run, const Control& control,
                       Workers& workers);

}  // namespace mixwell::kmeans

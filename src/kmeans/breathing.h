// Breathing K-means (Fritzke 2020): add centres where the error is largest,
// then remove those that are missed least. This carries centres between regions
// of the data, which Lloyd's algorithm cannot do.
#pragma once

#include "core/random.h"
#include "kmeans/lloyd.h"

namespace mixwell::kmeans {

// Runs downhill roughly, by the quickest good method for the data's size.
void settle(const Rows& rows, Descent& descent, const Control& control,
            Workers& workers);

// The best descent found from a settled one. After the usual breaths, it takes
// random ones until `patience` in a row have failed.
Descent breathe(const Rows& rows, Descent best, size_t patience,
                const Control& control, Random& random, Workers& workers);

}  // namespace mixwell::kmeans

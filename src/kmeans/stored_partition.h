// Lloyd's algorithm on rows in a store.
#pragma once

#include "kmeans/partition.h"

namespace mixwell::kmeans {

std::unique_ptr<Partition> stored_partition(const Source& source,
                                            arma::mat& centres,
                                            Workers& workers);

}  // namespace mixwell::kmeans

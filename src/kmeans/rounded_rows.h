// Wide rows, with a copy that is rounded to 16 bits. The copy takes a quarter
// of their memory, and settles nearly every label. Double precision has the
// rest.
#pragma once

#include "kmeans/store.h"

namespace mixwell::kmeans {

// Null where rounding would not pay: for few rows or columns, missing values,
// or rows that are close together for how far they are spread. Without a search
// it takes more centres to pay. The rows must outlive the store.
std::unique_ptr<RowStore> round_rows(const Rows& rows, size_t k,
                                     bool for_search, Workers& workers);

}  // namespace mixwell::kmeans

// Columns that are linear functions of earlier ones, such as a total.
#pragma once

#include "core/workers.h"
#include "data/columns.h"

namespace mixwell::gaussian {

struct Dependence {
  RowNumbers columns;
  // x = basis y, where y is x with each such column replaced by what its linear
  // function leaves over. Empty if there are none.
  arma::mat basis;
};

Dependence find_dependence(const Rows& rows, const Columns& columns,
                           Workers& workers);

}  // namespace mixwell::gaussian

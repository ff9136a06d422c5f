// The row kernels' interface. Each kernel works on one block of rows, on one
// thread, and adds to sums that the caller has zeroed. Per-row arrays start at
// the block's first row.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/rows.h"
#include "kernels/rounded_layout.h"

namespace mixwell::kernels {

// Vectors that kernels read or write across columns are padded with zeros to
// the widest register.
constexpr size_t padded(size_t length) { return (length + 7) / 8 * 8; }

// ---- Columns ----

struct ColumnSums {
  enum : size_t { weight, first, second, missing, too_large, size };
};
// Squares of larger entries, and their sums, could overflow.
constexpr double kLargestEntry = 1e100;

// ---- K-means ----

struct Centres {
  const double* values;  // padded(d) x k
  size_t k;
};

// The total drift of the centres up to which a row is sure to keep its label
// (Hamerly 2010). It is the leading half of a double's bits, so rounded down.
using HamerlyBound = int;

// What `assign` writes. Any pointer may be null.
struct Assignment {
  int* labels = nullptr;      // from `first_label`
  double* nearest = nullptr;  // squared distance to the nearest centre
  double* second = nullptr;   // and to the next nearest
  HamerlyBound* hamerly = nullptr;
  bool residuals = false;  // whether to add up x - centre
  int first_label = 0;
};

// Asks for labels as R counts them, and nothing else.
constexpr Assignment labels_from_one(int* labels) {
  return {labels, nullptr, nullptr, nullptr, false, 1};
}

// Each row's label and bound, and the centres' total drift so far.
struct Bounds {
  int* labels;
  HamerlyBound* hamerly;
  double drift;
};

// The layout of K-means sums: a header, then one record per cluster.
struct ClusterSums {
  enum Header : size_t { moves, header_size = 8 };
  // `utility` is the rise in error if the centre were removed.
  enum Record : size_t { rows, weight, error, utility, residual = 8 };

  size_t d;
  // The missing weight in each column follows the residuals.
  constexpr size_t missing() const { return residual + padded(d); }
  constexpr size_t record(size_t cluster) const {
    return header_size + cluster * (missing() + padded(d));
  }
};

// ---- Mixtures ----

enum class FamilyCode { gaussian };

// Adjacent columns that one family owns.
struct Block {
  FamilyCode family;
  size_t first_column;
  size_t d;
  const double* parameters;  // of all components, as the family lays them out
  size_t first_sum;          // where its sums begin among all the sums
};

struct Components {
  size_t k;
  const double* log_weights;  // k; added once for a group
  const Block* blocks;
  size_t block_count;
  // A responsibility below exp(cutoff) times the row's largest counts as zero.
  double cutoff;
};

// What `explain` writes. Any pointer may be null.
struct Explanation {
  int* labels = nullptr;            // from 1
  double* log_densities = nullptr;  // a group's is shared among its rows
  double* probabilities = nullptr;  // n x k
  double* imputed = nullptr;        // n x d; missing values must start at 0
  size_t stride = 0;                // between columns of the last two
};

// The layout of mixture sums: a header, one record per component, and then each
// block's own sums.
struct MixtureSums {
  // `log_certainty` adds up the log of each row's largest responsibility.
  enum Header : size_t { log_likelihood, log_certainty, header_size = 8 };
  // `count` weighs rows; `units` counts a group once.
  enum Record : size_t { count, units, record_size = 8 };

  static constexpr size_t record(size_t component) {
    return header_size + component * record_size;
  }
};

// ---- Dispatch ----

// These are apart because their widest form needs more of the CPU.
struct ScreenKernels {
  void (*pack_centres)(Screen&);
  // Finds the chosen rows' nearest centres, and their rivals where those are
  // within `reach` times the squared distance.
  void (*screen_rows)(const RoundedPoints& rows, const size_t* chosen,
                      size_t count, const Screen&, double reach, Screened*);
};

struct Kernels {
  const char* name;
  // ColumnSums for each column, about the given origins.
  void (*sum_columns)(const Rows&, const double* origins, double* sums);
  // Finds every row's nearest centre.
  void (*assign)(const Rows&, Centres, const Assignment&, double* sums);
  // The same for up to 64 rows, with no sums, bounds or residuals.
  void (*assign_chosen)(const Rows&, const size_t* chosen, size_t count,
                        Centres, const Assignment&);
  // Revisits the rows whose bounds the drift has reached, and sums what
  // changes.
  void (*reassign)(const Rows&, Centres, const Bounds&, double* sums);
  // The error that would be left if each candidate in turn became a centre.
  // With `keep`, `nearest` is lowered to the candidates' distances.
  void (*try_seeds)(const Rows&, Centres candidates, double* nearest, bool keep,
                    double* errors);
  // The E-step: responsibilities, and the statistics that they weigh.
  void (*summarise)(const Rows&, const Components&, double* sums);
  // The E-step's results for each row. It adds to the header of the sums only.
  void (*explain)(const Rows&, const Components&, const Explanation&,
                  double* sums);

  double (*squared_distance)(const double* a, const double* b, size_t d);
  // Adds weight * (x - centre) to `sum`, which may be the centre itself.
  void (*add_difference)(const double* x, const double* centre, size_t d,
                         double weight, double* sum);
  // How the transfers change each cluster's record: its padded(d) residuals,
  // and then 8 terms of its error.
  void (*sum_transfers)(const Rows&, const Transfers&, Centres,
                        double* records);
  // The row's product with each centre. `by_column` is padded(k) x d.
  void (*sparse_products)(const SparseRow&, const double* by_column, size_t k,
                          double* products);
  // A `point` has padded(d) entries. Rounding overwrites it.
  void (*round_point)(double* point, const Grid&, Code* codes, Rounding&);
  void (*round_rows)(const Rows&, const Grid&, const RoundedPoints& out);
  void (*restore_point)(const Code* codes, double step, const Grid&,
                        double* point);
  ScreenKernels screen;
};

const Kernels& active();
// The instruction sets that this CPU can run, widest first.
std::vector<std::string> available();
void activate(const std::string& name);

// The nearest centre to a row, whose entries are `stride` apart, in plain
// scalar arithmetic. It settles near-ties the same way on every instruction
// set, and as stats::kmeans() does.
int nearest_centre(const double* row, size_t stride, size_t d, Centres centres);

}  // namespace mixwell::kernels

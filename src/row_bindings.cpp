// Single passes over rows, as R calls them.
#include <algorithm>
#include <cmath>

#include "bridge.h"
#include "mixture/assignments.h"
#include "mixture/dependence.h"
#include "mixture/predictive.h"

using namespace mixwell;
using namespace mixwell::bridge;
using Rcpp::_;

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_column_moments(const Rcpp::List& data,
                              const Rcpp::List& session) {
  Session workers(session);
  const ColumnMoments moments = column_moments(read_rows(data), workers);
  return Rcpp::List::create(_["mean"] = write_vector(moments.mean),
                            _["variance"] = write_vector(moments.variance),
                            _["weight"] = write_vector(moments.weight),
                            _["gaps"] = write_vector(moments.gaps),
                            _["too_large"] = write_vector(moments.too_large));
}

// [[Rcpp::export(rng = false)]]
double cpp_count_distinct_rows(const Rcpp::List& data, double limit) {
  return static_cast<double>(
      count_distinct_rows(read_rows(data), static_cast<size_t>(limit)));
}

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_dependent_columns(const Rcpp::List& data,
                                       const Rcpp::List& session) {
  Session workers(session);
  const Rows rows = read_rows(data);
  const Columns columns = describe_columns(rows, kAutomaticFloor, workers);
  std::vector<int> numbers;
  for (const size_t j : find_dependence(rows, columns, workers).columns) {
    numbers.push_back(static_cast<int>(j + 1));
  }
  return numbers;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_least_log_densities(const Rcpp::List& training,
                                            const Rcpp::List& test, double n,
                                            const Rcpp::List& session) {
  Session workers(session);
  const Columns columns =
      describe_columns(read_rows(training), kAutomaticFloor, workers);
  return write_vector(least_log_densities(read_rows(test), columns, n));
}

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_empty_rows(const Rcpp::List& data) {
  const Rows rows = read_rows(data);
  std::vector<int> empty;
  for (size_t i = 0; i < rows.n; ++i) {
    size_t j = 0;
    while (j < rows.d && std::isnan(rows.at(i, j))) ++j;
    if (j == rows.d) empty.push_back(static_cast<int>(i + 1));
  }
  return empty;
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_nearest_centres(const Rcpp::List& data,
                                        const Rcpp::NumericMatrix& centres,
                                        const Rcpp::List& session) {
  Session workers(session);
  const Rows rows = read_rows(data);
  Rcpp::IntegerVector cluster(Rcpp::no_init(static_cast<R_xlen_t>(rows.n)));
  kmeans::assign(rows, read_centres(centres),
                 kernels::labels_from_one(cluster.begin()), workers);
  return cluster;
}

// `type` is "cluster", "log_density", "prob", "imputed" or "loglik".
// [[Rcpp::export(rng = false)]]
SEXP cpp_explain(const Rcpp::List& data, const Rcpp::List& mixture,
                 const std::string& type, const Rcpp::List& session) {
  Session workers(session);
  const Rows rows = read_rows(data);
  const Mixture components = read_mixture(mixture);
  const auto n = static_cast<int>(rows.n);
  kernels::Explanation out;
  Rcpp::RObject result;
  if (type == "cluster") {
    result = Rcpp::IntegerVector(Rcpp::no_init(n));
    out.labels = INTEGER(result);
  } else if (type == "log_density") {
    result = Rcpp::NumericVector(Rcpp::no_init(n));
    out.log_densities = REAL(result);
  } else if (type == "prob") {
    result = Rcpp::NumericMatrix(
        Rcpp::no_init(n, static_cast<int>(components.size())));
    out.probabilities = REAL(result);
  } else if (type == "imputed") {
    result = Rcpp::NumericMatrix(Rcpp::no_init(n, static_cast<int>(rows.d)));
    out.imputed = REAL(result);
    std::replace_copy_if(
        rows.values, rows.values + rows.n * rows.d, out.imputed,
        [](double value) { return std::isnan(value); }, 0.0);
  }
  const Score score = explain(rows, components, out, workers);
  if (type != "loglik") return result;
  return Rcpp::NumericVector{score.log_likelihood, score.log_certainty};
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_student_log_densities(const Rcpp::List& data,
                                              const Rcpp::List& mixture,
                                              bool independent,
                                              const Rcpp::List& session) {
  Session workers(session);
  const Rows rows = read_rows(data);
  Rcpp::NumericVector result(Rcpp::no_init(static_cast<R_xlen_t>(rows.n)));
  student_log_densities(rows, read_mixture(mixture),
                        read_vector(mixture["freedom"]), independent,
                        result.begin(), workers);
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_expected_table(const Rcpp::List& data, const Rcpp::List& mixture,
                              const Rcpp::IntegerVector& classes,
                              int class_count, const Rcpp::List& session) {
  Session workers(session);
  const Rows rows = read_rows(data);
  Rcpp::NumericVector squares(Rcpp::no_init(static_cast<R_xlen_t>(rows.n)));
  const arma::mat table = expected_table(
      rows, read_mixture(mixture), classes.begin(),
      static_cast<size_t>(class_count), squares.begin(), workers);
  return Rcpp::List::create(_["table"] = write_matrix(table),
                            _["squares"] = squares);
}

// Returns the labels if `keep`, and otherwise the components that each draw
// used.
// [[Rcpp::export(rng = false)]]
SEXP cpp_draw_assignments(const Rcpp::List& data, const Rcpp::List& mixture,
                          int count, bool keep, const Rcpp::List& request,
                          const Rcpp::List& session) {
  Session workers(session);
  const Rows rows = read_rows(data);
  Rcpp::IntegerMatrix labels(
      Rcpp::no_init(keep ? static_cast<int>(rows.n) : 0, count));
  const arma::mat used = draw_assignments(
      rows, read_mixture(mixture), static_cast<size_t>(count),
      read_seed(request), keep ? labels.begin() : nullptr, workers);
  if (keep) return labels;
  return write_matrix(used);
}

// A point from each of the given components, numbered from 1. Returns columns.
// [[Rcpp::export]]
Rcpp::List cpp_draw_points(const Rcpp::List& mixture,
                           const Rcpp::IntegerVector& from) {
  const Mixture components = read_mixture(mixture);
  const size_t d = components[0].mean.n_elem;
  Rcpp::List columns(d);
  std::vector<double*> values;
  for (auto&& column : columns) {
    Rcpp::checkUserInterrupt();
    Rcpp::NumericVector normals(from.size(), norm_rand);
    values.push_back(normals.begin());
    column = normals;
  }
  std::vector<RowNumbers> members(components.size());
  size_t row = 0;
  for (const int c : from) members[static_cast<size_t>(c - 1)].push_back(row++);

  constexpr size_t kRowsAtOnce = 1024;
  for (size_t c = 0; c < components.size(); ++c) {
    const arma::mat root = arma::chol(in_form(components[c].covariance, false));
    for (size_t first = 0; first < members[c].size(); first += kRowsAtOnce) {
      Rcpp::checkUserInterrupt();
      const size_t* rows = &members[c][first];
      arma::mat block(std::min(kRowsAtOnce, members[c].size() - first), d);
      for (size_t j = 0; j < d; ++j) {
        for (size_t i = 0; i < block.n_rows; ++i)
          block.at(i, j) = values[j][rows[i]];
      }
      block *= root;
      for (size_t j = 0; j < d; ++j) {
        for (size_t i = 0; i < block.n_rows; ++i)
          values[j][rows[i]] = block.at(i, j) + components[c].mean[j];
      }
    }
  }
  return columns;
}

// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_instruction_sets() { return kernels::available(); }

// Switches to `name` unless it is empty. Returns the set that was in use.
// [[Rcpp::export(rng = false)]]
std::string cpp_use_instruction_set(const std::string& name) {
  std::string before = kernels::active().name;
  if (!name.empty()) kernels::activate(name);
  return before;
}

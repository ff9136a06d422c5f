// Uses of a fitted model.
#include <algorithm>
#include <cmath>

#include "bindings.h"
#include "bindings/kmeans_data.h"
#include "bindings/models.h"
#include "mixture/assignments.h"
#include "mixture/held_out.h"

using namespace mixwell;
using namespace mixwell::bindings;
using Rcpp::_;

Rcpp::IntegerVector cpp_nearest_centres(const Rcpp::List& data,
                                        const Rcpp::NumericMatrix& centres,
                                        const Rcpp::List& session) {
  Session workers(session);
  const KmeansData given(data, static_cast<size_t>(centres.nrow()), false,
                         workers);
  const Rows& rows = given.source().rows();
  Rcpp::IntegerVector cluster(Rcpp::no_init(static_cast<R_xlen_t>(rows.n)));
  kmeans::find_labels(rows, read_centres(centres), cluster.begin(), workers);
  return cluster;
}

SEXP cpp_explain_sparse(const Rcpp::List& data,
                        const Rcpp::NumericMatrix& centres,
                        const Rcpp::NumericVector& log_weights,
                        const std::string& type, const Rcpp::List& session) {
  Session workers(session);
  const Rows rows = read_rows(data);
  const arma::vec offsets = read_vector(log_weights);
  arma::vec densities(rows.n);
  arma::vec certainties(rows.n);
  arma::mat probabilities(type == "prob" ? rows.n : 0, offsets.n_elem);
  const auto explain_row = [&](size_t i, const double* distances) {
    const arma::vec joint = offsets - arma::vec(distances, offsets.n_elem) / 2;
    const arma::vec shares = arma::exp(joint - joint.max());
    certainties[i] = -std::log(arma::accu(shares));
    densities[i] = joint.max() - certainties[i];
    if (probabilities.empty()) return;
    probabilities.row(i) = shares.t() / arma::accu(shares);
  };
  kmeans::SparseRows(read_sparse_columns(data), rows)
      .measure(rows, read_centres(centres), workers, explain_row);
  if (type == "prob") return write_matrix(probabilities);
  if (type == "log_density") return write_vector(densities);
  const arma::vec weights = rows.weights != nullptr
                                ? arma::vec(rows.weights, rows.n)
                                : arma::vec(rows.n, arma::fill::ones);
  return Rcpp::NumericVector{arma::accu(weights % densities),
                             arma::accu(weights % certainties)};
}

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

Rcpp::NumericVector cpp_log_predictive(const Rcpp::List& data,
                                       const Rcpp::List& posterior,
                                       const Rcpp::List& session) {
  Session workers(session);
  const Rows rows = read_rows(data);
  std::vector<PredictiveTerm> terms;
  size_t column = 0;
  for (const Rcpp::List block : Rcpp::List(posterior["blocks"])) {
    terms.push_back(find_family(block["family"]).predictive(block, column));
  }
  Rcpp::NumericVector result(Rcpp::no_init(static_cast<R_xlen_t>(rows.n)));
  log_predictive(rows, read_vector(posterior["alpha"]), terms, result.begin(),
                 workers);
  return result;
}

Rcpp::NumericVector cpp_score_held_out(const Rcpp::List& test,
                                       const Rcpp::List& mixture,
                                       const Rcpp::List& session) {
  Session workers(session);
  const HeldOutScore score =
      score_held_out(read_rows(test), read_vector(test["least"]),
                     read_mixture(mixture), workers);
  return {score.total, score.sd};
}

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

Rcpp::List cpp_draw_points(const Rcpp::List& mixture,
                           const Rcpp::IntegerVector& from) {
  const Mixture components = read_mixture(mixture);
  const size_t d = components[0].centre().n_elem;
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
    for (size_t first = 0; first < members[c].size(); first += kRowsAtOnce) {
      Rcpp::checkUserInterrupt();
      double* const* own = values.data();
      for (const auto& block : components[c].blocks) {
        block->draw(&members[c][first],
                    std::min(kRowsAtOnce, members[c].size() - first), own);
        own += block->dimension();
      }
    }
  }
  return columns;
}

// Every function that R calls. Rcpp looks for them only in this folder, and
// bindings/ defines them. R has checked every value.
//
// `data` is a view of rows, `session` has the threads and the progress bar, and
// `request` says how to fit. bindings/convert.h describes their fields.
#pragma once

#include <Rcpp.h>

#include <string>
#include <vector>

// ---- Fits, in bindings/fit.cpp. Each returns a `failure` if every start
// fails.

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_kmeans(const Rcpp::List& data, const Rcpp::List& request,
                          const Rcpp::List& session);

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_gmm(const Rcpp::List& data, const Rcpp::List& model,
                       const Rcpp::List& request, const Rcpp::List& session);

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_vb(const Rcpp::List& data, const Rcpp::List& model,
                      const Rcpp::List& request, const Rcpp::List& session);

// The mixture that one M-step makes of n x k responsibilities.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_m_step(const Rcpp::List& data,
                      const Rcpp::NumericMatrix& responsibilities,
                      const Rcpp::List& model, const Rcpp::List& request,
                      const Rcpp::List& session);

// ---- Sweeps over k, in bindings/sweep.cpp. R's function `rank` turns the
// candidates' results into one score each. The lowest is returned in full,
// as `best`. With `keeps_all`, so is every run, in `fits`.

// Each of `requests` has the number of its `model` in `models`. R's function
// `finalists` names the candidates that get a full search next.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_sweep_gmm(const Rcpp::List& data, SEXP test_data,
                         const Rcpp::List& models, const Rcpp::List& requests,
                         SEXP rank, SEXP finalists, bool keeps_all,
                         const Rcpp::List& session);

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_sweep_kmeans(const Rcpp::List& data, const Rcpp::List& requests,
                            const Rcpp::Function& rank, bool keeps_all,
                            const Rcpp::List& session);

// ---- The data alone, in bindings/rows.cpp

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_column_moments(const Rcpp::List& data,
                              const Rcpp::List& session);

// [[Rcpp::export(rng = false)]]
double cpp_count_distinct_rows(const Rcpp::List& data, double limit);

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_row_lengths(const Rcpp::List& data,
                                    const Rcpp::List& session);

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_empty_rows(const Rcpp::List& data);

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_least_log_densities(const Rcpp::List& training,
                                            const Rcpp::List& test, double n,
                                            const Rcpp::List& session);

// ---- Uses of a fitted model, in bindings/predict.cpp

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_nearest_centres(const Rcpp::List& data,
                                        const Rcpp::NumericMatrix& centres,
                                        const Rcpp::List& session);

// As cpp_explain(), for sparse rows and Gaussians of unit variance. The
// `log_weights` include the densities' constant.
// [[Rcpp::export(rng = false)]]
SEXP cpp_explain_sparse(const Rcpp::List& data,
                        const Rcpp::NumericMatrix& centres,
                        const Rcpp::NumericVector& log_weights,
                        const std::string& type, const Rcpp::List& session);

// `type` is "cluster", "log_density", "prob", "imputed" or "loglik".
// [[Rcpp::export(rng = false)]]
SEXP cpp_explain(const Rcpp::List& data, const Rcpp::List& mixture,
                 const std::string& type, const Rcpp::List& session);

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_log_predictive(const Rcpp::List& data,
                                       const Rcpp::List& posterior,
                                       const Rcpp::List& session);

// The total and the standard deviation of the rows' log densities, none of
// which counts as lower than `test$least`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_score_held_out(const Rcpp::List& test,
                                       const Rcpp::List& mixture,
                                       const Rcpp::List& session);

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_expected_table(const Rcpp::List& data, const Rcpp::List& mixture,
                              const Rcpp::IntegerVector& classes,
                              int class_count, const Rcpp::List& session);

// Returns the labels if `keep`, and otherwise the components that each draw
// used.
// [[Rcpp::export(rng = false)]]
SEXP cpp_draw_assignments(const Rcpp::List& data, const Rcpp::List& mixture,
                          int count, bool keep, const Rcpp::List& request,
                          const Rcpp::List& session);

// A point from each of the given components, numbered from 1. Returns columns.
// [[Rcpp::export]]
Rcpp::List cpp_draw_points(const Rcpp::List& mixture,
                           const Rcpp::IntegerVector& from);

// ---- One piece of sharded data, in bindings/shards.cpp

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_run_passes(const Rcpp::List& data, const Rcpp::List& requests,
                          const Rcpp::List& session);

// Every row of every piece has a random key, which is divided by a `boost` if
// the row is in a small stratum. Those with the lowest keys are a sample of all
// the pieces, whatever their sizes and order. Returns up to `most` of this
// piece's rows whose keys are below `limit`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_lowest_keys(const Rcpp::List& data, int piece, double limit,
                           int most, const Rcpp::List& session);

// ---- The Gaussian family, in bindings/gaussian.cpp

// [[Rcpp::export(rng = false)]]
double cpp_count_parameters(const std::string& code, int k, int d);

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_dependent_columns(const Rcpp::List& data,
                                       const Rcpp::List& session);

// ---- Settings, in bindings/settings.cpp

// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_instruction_sets();

// Switches to `name` unless it is empty. Returns the set that was in use.
// [[Rcpp::export(rng = false)]]
std::string cpp_use_instruction_set(const std::string& name);

// For the ablation benchmark. Returns the value that it replaced.
// [[Rcpp::export(rng = false)]]
double cpp_set_policy(const std::string& name, double value);

#include <algorithm>

#include "bridge.h"

namespace mixwell::bridge {
namespace {

using Rcpp::_;

template <class AnyFit>
Rcpp::List write_histories(const AnyFit& fit) {
  const auto count = static_cast<R_xlen_t>(fit.runs.size());
  Rcpp::CharacterVector origin(count);
  Rcpp::NumericVector rows(count);
  Rcpp::List objective(count);
  Rcpp::LogicalVector converged(count);
  Rcpp::CharacterVector note(count);
  R_xlen_t r = 0;
  for (const auto& run : fit.runs) {
    origin[r] = run.history.origin;
    rows[r] = static_cast<double>(run.history.rows);
    objective[r] = run.history.objective;
    converged[r] = static_cast<int>(run.history.converged);
    note[r++] = run.history.note;
  }
  return Rcpp::List::create(_["origin"] = origin, _["rows"] = rows,
                            _["objective"] = objective,
                            _["converged"] = converged, _["note"] = note,
                            _["best"] = static_cast<int>(fit.best + 1));
}

template <class Step, class Write>
Rcpp::List write_path(const std::vector<Step>& path, Write write) {
  Rcpp::List steps(static_cast<R_xlen_t>(path.size()));
  R_xlen_t s = 0;
  for (const Step& step : path) steps[s++] = write(step);
  return steps;
}

Rcpp::NumericMatrix write_centres(const arma::mat& centres) {
  return write_matrix(centres.t());
}

}  // namespace

Rcpp::NumericVector write_vector(const arma::vec& values) {
  return {values.begin(), values.end()};
}

Rcpp::NumericMatrix write_matrix(const arma::mat& values) {
  return {static_cast<int>(values.n_rows), static_cast<int>(values.n_cols),
          values.begin()};
}

Rcpp::List write_mixture(const Mixture& mixture) {
  const size_t k = mixture.size();
  const size_t d = mixture[0].mean.n_elem;
  arma::vec proportions(k);
  arma::vec log_weights(k);
  arma::mat means(d, k);
  Rcpp::NumericVector covariances(Rcpp::Dimension(d, d, k));
  for (size_t c = 0; c < k; ++c) {
    proportions[c] = mixture[c].proportion;
    log_weights[c] = mixture[c].log_weight;
    means.col(c) = mixture[c].mean;
    const arma::mat& covariance = mixture[c].covariance;
    double* slice = covariances.begin() + c * d * d;
    const size_t step = is_diagonal(covariance) ? d + 1 : 1;
    for (size_t e = 0; e < covariance.n_elem; ++e)
      slice[e * step] = covariance[e];
  }
  return Rcpp::List::create(_["proportions"] = write_vector(proportions),
                            _["means"] = write_centres(means),
                            _["covariances"] = covariances,
                            _["log_weights"] = write_vector(log_weights));
}

Rcpp::List write_failure(const Degenerate& failure) {
  return Rcpp::List::create(_["failure"] = failure.what());
}

Rcpp::List write_kmeans_fit(const Rows& rows, kmeans::Fit& fit, bool by_size,
                            const Control& control, Workers& workers) {
  const kmeans::Descent& winner = fit.winner();
  if (!fit.has_winner()) throw Degenerate(winner.history.note);
  Rcpp::IntegerVector cluster(Rcpp::no_init(static_cast<R_xlen_t>(rows.n)));
  const kmeans::Tally tally =
      kmeans::label_rows(rows, fit, by_size, control, cluster.begin(), workers);
  return Rcpp::List::create(_["cluster"] = cluster,
                            _["centers"] = write_centres(winner.centres),
                            _["size"] = write_vector(tally.weights()),
                            _["withinss"] = write_vector(tally.errors()),
                            _["initial"] = write_centres(winner.initial),
                            _["path"] = write_path(winner.path, write_centres),
                            _["runs"] = write_histories(fit));
}

Rcpp::List write_mixture_fit(const Model& model, const Fit& fit) {
  const Run& winner = fit.winner();
  if (winner.failed()) throw Degenerate(winner.history.note);
  const Mixture& mixture = winner.mixture();
  const arma::vec floor = model.floor();
  std::vector<bool> at_floor(mixture.size());
  std::vector<bool> spurious(mixture.size());
  arma::vec counts(mixture.size());
  for (size_t c = 0; c < mixture.size(); ++c) {
    at_floor[c] =
        mixture[c].borrows || (model.learns_covariance(c) &&
                               touches_floor(mixture[c].covariance, floor));
    counts[c] = winner.statistics()[c].count;
  }
  for (const size_t c : winner.verdict.spurious) spurious[c] = true;
  return Rcpp::List::create(
      _["mixture"] = write_mixture(mixture),
      _["initial"] = write_mixture(winner.initial.mixture),
      _["path"] = write_path(winner.path, write_mixture),
      _["lower_bound"] = winner.lower_bound,
      _["log_certainty"] = winner.summary.score.log_certainty,
      _["counts"] = write_vector(counts), _["floor"] = write_vector(floor),
      _["at_floor"] = at_floor, _["spurious"] = spurious,
      _["runs"] = write_histories(fit));
}

}  // namespace mixwell::bridge

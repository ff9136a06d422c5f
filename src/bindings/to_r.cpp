#include "bindings/models.h"

namespace mixwell::bindings {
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
  arma::vec proportions(mixture.size());
  arma::vec log_weights(mixture.size());
  for (size_t c = 0; c < mixture.size(); ++c) {
    proportions[c] = mixture[c].proportion;
    log_weights[c] = mixture[c].log_weight;
  }
  std::vector<Rcpp::List> blocks;
  for (const auto& block : mixture[0].blocks) {
    blocks.push_back(
        find_family(block->family_name()).write(mixture, blocks.size()));
  }
  return Rcpp::List::create(_["proportions"] = write_vector(proportions),
                            _["log_weights"] = write_vector(log_weights),
                            _["blocks"] = blocks);
}

Rcpp::List write_failure(const Degenerate& failure) {
  return Rcpp::List::create(_["failure"] = failure.what());
}

Rcpp::List write_kmeans_fit(const Source& source, kmeans::Fit& fit,
                            bool by_size, const Control& control,
                            Workers& workers) {
  const kmeans::Run& winner = fit.winner();
  if (!fit.has_winner()) throw Degenerate(winner.history.note);
  Rcpp::IntegerVector cluster(
      Rcpp::no_init(static_cast<R_xlen_t>(source.rows().n)));
  const kmeans::ClusterStatistics statistics = kmeans::label_rows(
      source, fit, by_size, control, cluster.begin(), workers);
  return Rcpp::List::create(_["cluster"] = cluster,
                            _["centers"] = write_centres(winner.centres),
                            _["size"] = write_vector(statistics.weights()),
                            _["withinss"] = write_vector(statistics.errors()),
                            _["initial"] = write_centres(winner.initial),
                            _["path"] = write_path(winner.path, write_centres),
                            _["runs"] = write_histories(fit));
}

Rcpp::List write_mixture_fit(const Fit& fit) {
  const Run& winner = fit.winner();
  if (winner.failed()) throw Degenerate(winner.history.note);
  const Mixture& mixture = winner.mixture();
  std::vector<bool> spurious(mixture.size());
  arma::vec counts(mixture.size());
  for (size_t c = 0; c < mixture.size(); ++c) {
    counts[c] = winner.statistics()[c].count;
  }
  for (const size_t c : winner.assessment.spurious) spurious[c] = true;
  return Rcpp::List::create(
      _["mixture"] = write_mixture(mixture),
      _["initial"] = write_mixture(winner.initial.mixture),
      _["path"] = write_path(winner.path, write_mixture),
      _["lower_bound"] = winner.lower_bound,
      _["log_certainty"] = winner.summary.score.log_certainty,
      _["counts"] = write_vector(counts), _["spurious"] = spurious,
      _["runs"] = write_histories(fit));
}

}  // namespace mixwell::bindings

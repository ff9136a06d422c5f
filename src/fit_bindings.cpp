// The three fits, as R calls them.
#include "bridge.h"
#include "mixture/vb.h"
#include "search/kmeans.h"

using namespace mixwell;
using namespace mixwell::bridge;
using Rcpp::_;

namespace {

Prior read_prior(const Rcpp::List& prior, size_t d) {
  Prior result{Rcpp::as<double>(prior["alpha"]),
               Rcpp::as<double>(prior["beta"]),
               read_vector(prior["m"]),
               {Rcpp::as<double>(prior["nu"]), {}}};
  const arma::vec scatter = read_vector(prior["scatter"]);
  if (!scatter.empty())
    result.wishart.scatter = read_covariance(scatter.memptr(), d);
  return result;
}

Rcpp::List write_posterior(const VariationalBayes& model,
                           const Estimate& estimate) {
  const Prior& prior = model.prior();
  arma::vec nu(estimate.counts.n_elem);
  Mixture precisions = estimate.mixture;
  for (size_t c = 0; c < precisions.size(); ++c) {
    nu[c] = model.posterior_nu(estimate, c);
    precisions[c].covariance = precisions[c].precision.matrix() / nu[c];
  }
  return Rcpp::List::create(
      _["alpha"] = write_vector(prior.alpha + estimate.counts),
      _["beta"] = write_vector(prior.beta + estimate.counts),
      _["nu"] = write_vector(nu),
      _["W"] = write_mixture(precisions)["covariances"],
      _["prior_m"] = write_vector(prior.m), _["prior_nu"] = estimate.prior.nu,
      _["prior_W"] = write_matrix(
          in_form(Precision(estimate.prior.scatter).matrix(), false)));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_kmeans(const Rcpp::List& data, const Rcpp::List& request,
                          const Rcpp::List& session) try {
  Session workers(session);
  const Source source(data);
  const Rows& rows = source.rows();
  const kmeans::Request asked = read_kmeans_request(request);
  const Random random = read_seed(request);
  kmeans::Fit fit;
  run_whole_fit(rows, workers, [&] {
    fit = std::move(kmeans::sweep(rows, {asked}, random, workers)[0]);
  });
  return write_kmeans_fit(rows, fit, asked.init != Init::given, asked.control,
                          workers);
} catch (const Degenerate& failure) {
  return write_failure(failure);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_gmm(const Rcpp::List& data, const Rcpp::List& model,
                       const Rcpp::List& request,
                       const Rcpp::List& session) try {
  Session workers(session);
  const Source source(data);
  const Rows& rows = source.rows();
  const EmSettings settings = read_em_settings(model, rows.d);
  const Columns columns =
      read_columns(rows, request, !settings.structure.is_diagonal(), workers);
  const MaximumLikelihood em(settings, columns, workers);
  const Request asked = read_mixture_request(request);
  Rcpp::List result =
      write_mixture_fit(em, fit_mixture(em, rows, asked, read_seed(request)));
  result["df"] = static_cast<double>(em.count_parameters(asked.k));
  return result;
} catch (const Degenerate& failure) {
  return write_failure(failure);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_vb(const Rcpp::List& data, const std::string& code,
                      const Rcpp::List& prior, const Rcpp::List& request,
                      const Rcpp::List& session) try {
  Session workers(session);
  const Source source(data);
  const Rows& rows = source.rows();
  const Structure structure(code);
  const Prior beliefs = read_prior(prior, rows.d);
  const Columns columns = read_columns(
      rows, request,
      !structure.is_diagonal() && beliefs.wishart.scatter.empty(), workers);
  const Request asked = read_mixture_request(request);
  const VariationalBayes vb(structure, beliefs, asked.k, columns, workers);
  const Fit fit = fit_mixture(vb, rows, asked, read_seed(request));
  Rcpp::List result = write_mixture_fit(vb, fit);
  result["posterior"] = write_posterior(vb, fit.winner().estimate);
  return result;
} catch (const Degenerate& failure) {
  return write_failure(failure);
}

// [[Rcpp::export(rng = false)]]
double cpp_count_parameters(const std::string& code, int k, int d) {
  const auto components = static_cast<size_t>(k);
  const auto columns = static_cast<size_t>(d);
  return static_cast<double>(
      components * (columns + 1) - 1 +
      Structure(code).count_parameters(components, columns));
}

// The three fits, as R calls them.
#include "bridge.h"
#include "mixture/dependence.h"
#include "mixture/vb.h"

using namespace mixwell;
using namespace mixwell::bridge;
using Rcpp::_;

namespace {

Prior read_prior(const Rcpp::List& prior, size_t d) {
  Prior result{Rcpp::as<double>(prior["alpha"]),
               Rcpp::as<double>(prior["beta"]),
               Rcpp::as<double>(prior["nu"]),
               read_vector(prior["m"]),
               {},
               {}};
  const arma::vec scatter = read_vector(prior["scatter"]);
  if (!scatter.empty()) result.scatter = read_covariance(scatter.memptr(), d);
  return result;
}

Rcpp::List write_posterior(const VariationalBayes& model,
                           const Estimate& estimate) {
  const Prior& prior = model.prior();
  const double n = arma::accu(estimate.counts);
  arma::vec nu = estimate.counts;
  nu.transform([&](double count) { return model.posterior_nu(count, n); });
  Mixture precisions = estimate.mixture;
  for (size_t c = 0; c < precisions.size(); ++c) {
    precisions[c].covariance = precisions[c].precision.matrix() / nu[c];
  }
  return Rcpp::List::create(
      _["alpha"] = write_vector(prior.alpha + estimate.counts),
      _["beta"] = write_vector(prior.beta + estimate.counts),
      _["nu"] = write_vector(nu),
      _["W"] = write_mixture(precisions)["covariances"],
      _["prior_m"] = write_vector(prior.m),
      _["prior_W"] = write_matrix(
          in_form(Precision(estimate.prior_scatter).matrix(), false)));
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
  run_whole_fit(rows, workers,
                [&] { fit = kmeans::fit(rows, asked, random, workers); });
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
  const Columns columns = describe_columns(rows, read_floor(request), workers);
  const MaximumLikelihood em(read_em_settings(model, rows.d), columns, workers);
  const Request asked = read_mixture_request(request);
  Rcpp::List result = write_mixture_fit(
      em, fit_mixture(Problem(em, rows), asked, read_seed(request)));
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
  const Columns columns = describe_columns(rows, read_floor(request), workers);
  const Request asked = read_mixture_request(request);
  const Structure structure(code);
  Prior beliefs = read_prior(prior, rows.d);
  if (!structure.is_diagonal() && beliefs.scatter.empty()) {
    beliefs.basis = find_dependence(rows, columns, workers).basis;
  }
  const VariationalBayes vb(structure, beliefs, asked.k, columns, workers);
  const Fit fit = fit_mixture(Problem(vb, rows), asked, read_seed(request));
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

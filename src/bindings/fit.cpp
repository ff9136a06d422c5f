// The three fits, and one M-step on its own.
#include "bindings.h"
#include "bindings/kmeans_data.h"
#include "bindings/models.h"
#include "search/kmeans.h"

using namespace mixwell;
using namespace mixwell::bindings;

Rcpp::List cpp_fit_kmeans(const Rcpp::List& data, const Rcpp::List& request,
                          const Rcpp::List& session) try {
  Session workers(session);
  const kmeans::Request asked = read_kmeans_request(request);
  const KmeansData given(data, asked.k, asked.init == Init::search, workers);
  const Source& source = given.source();
  const Random random = read_seed(request);
  kmeans::Fit fit;
  source.run_fit(workers, [&] {
    fit = std::move(kmeans::sweep(source, {asked}, random, workers)[0]);
  });
  return write_kmeans_fit(source, fit, asked.init != Init::given, asked.control,
                          workers);
} catch (const Degenerate& failure) {
  return write_failure(failure);
}

Rcpp::List cpp_fit_gmm(const Rcpp::List& data, const Rcpp::List& model,
                       const Rcpp::List& request,
                       const Rcpp::List& session) try {
  Session workers(session);
  const Data given(data);
  const Request asked = read_mixture_request(request);
  ModelReader reader(given.source(), request, workers);
  const BoundModel em = reader.read_em(model);
  Rcpp::List result = em.write(
      fit_mixture(*em.model, given.source(), asked, read_seed(request)));
  result["df"] = static_cast<double>(em.model->count_parameters(asked.k));
  return result;
} catch (const Degenerate& failure) {
  return write_failure(failure);
}

Rcpp::List cpp_fit_vb(const Rcpp::List& data, const Rcpp::List& model,
                      const Rcpp::List& request,
                      const Rcpp::List& session) try {
  Session workers(session);
  const Data given(data);
  const Request asked = read_mixture_request(request);
  ModelReader reader(given.source(), request, workers);
  const BoundModel vb = reader.read_vb(model, asked.k);
  const Fit fit =
      fit_mixture(*vb.model, given.source(), asked, read_seed(request));
  Rcpp::List result = vb.write(fit);
  result["alpha"] = write_vector(Rcpp::as<double>(model["alpha"]) +
                                 fit.winner().estimate.counts);
  return result;
} catch (const Degenerate& failure) {
  return write_failure(failure);
}

Rcpp::List cpp_m_step(const Rcpp::List& data,
                      const Rcpp::NumericMatrix& responsibilities,
                      const Rcpp::List& model, const Rcpp::List& request,
                      const Rcpp::List& session) try {
  Session workers(session);
  const Data given(data);
  ModelReader reader(given.source(), request, workers);
  const BoundModel em = reader.read_em(model);
  // A component's statistics are those of all the rows, weighted by its column.
  Rows rows = given.source().rows();
  Statistics statistics;
  for (int c = 0; c < responsibilities.ncol(); ++c) {
    rows.weights = &responsibilities(0, c);
    statistics.push_back(statistics_of(*em.model, rows)[0]);
  }
  return write_mixture(em.model->start(statistics, nullptr).mixture);
} catch (const Degenerate& failure) {
  return write_failure(failure);
}

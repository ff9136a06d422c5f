// Sweeps over k.
#include <cmath>
#include <numeric>

#include "bindings.h"
#include "bindings/kmeans_data.h"
#include "bindings/models.h"
#include "mixture/held_out.h"
#include "mixture_search/sweep.h"
#include "search/kmeans.h"

using namespace mixwell;
using namespace mixwell::bindings;
using Rcpp::_;

namespace {

// A search has one result. Other initialisers have one for each start.
template <class AnyFit>
RowNumbers reported_runs(const AnyFit& fit, Init init) {
  if (init == Init::search) return {fit.best};
  RowNumbers all(fit.runs.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

// Appends each reported run as a fit of its own, or NULL if it failed.
template <class AnyFit, class Write>
void write_each_run(const AnyFit& fit, Init init, const Write& write,
                    std::vector<Rcpp::RObject>& written) {
  for (const size_t r : reported_runs(fit, init)) {
    AnyFit one;
    one.runs =
        init == Init::search ? fit.runs : decltype(fit.runs){fit.runs[r]};
    one.best = init == Init::search ? r : 0;
    written.emplace_back();
    if (one.has_winner()) written.back() = write(one);
  }
}

// One row for each reported run. Scores are totals over the rows.
Rcpp::List score_runs(const std::vector<MixtureSearch>& candidates,
                      const Rows* test, const arma::vec& least,
                      Workers& workers) {
  std::vector<int> candidate_numbers;
  std::vector<int> starts;
  std::vector<bool> best;
  std::vector<std::string> notes;
  std::vector<const Run*> runs;
  std::vector<double> df;
  for (size_t c = 0; c < candidates.size(); ++c) {
    const Request& request = candidates[c].request;
    const Fit& fit = candidates[c].fit;
    int start = 0;
    for (const size_t r : reported_runs(fit, request.init)) {
      candidate_numbers.push_back(static_cast<int>(c + 1));
      starts.push_back(++start);
      best.push_back(r == fit.best);
      notes.push_back(fit.runs[r].history.note);
      runs.push_back(&fit.runs[r]);
      df.push_back(
          static_cast<double>(candidates[c].model.count_parameters(request.k)));
    }
  }

  arma::mat scores(runs.size(), 4, arma::fill::value(NA_REAL));
  workers.for_each(runs.size(), test != nullptr, [&](size_t r) {
    if (runs[r]->failed()) return;
    scores(r, 0) = runs[r]->objective();
    scores(r, 1) = runs[r]->summary.score.log_certainty;
    if (test == nullptr) return;
    const HeldOutScore held =
        score_held_out(*test, least, runs[r]->mixture(), workers);
    scores(r, 2) = held.total;
    scores(r, 3) = held.sd;
  });
  return Rcpp::List::create(
      _["candidate"] = candidate_numbers, _["start"] = starts, _["best"] = best,
      _["note"] = notes, _["df"] = df, _["train"] = write_vector(scores.col(0)),
      _["log_certainty"] = write_vector(scores.col(1)),
      _["test"] = write_vector(scores.col(2)),
      _["test_sd"] = write_vector(scores.col(3)));
}

Rcpp::List describe_runs(const std::vector<kmeans::Fit>& fits, Init init) {
  std::vector<Rcpp::List> described;
  for (size_t c = 0; c < fits.size(); ++c) {
    int start = 0;
    for (const size_t r : reported_runs(fits[c], init)) {
      const kmeans::Run& run = fits[c].runs[r];
      described.push_back(Rcpp::List::create(
          _["candidate"] = static_cast<int>(c + 1), _["start"] = ++start,
          _["best"] = r == fits[c].best, _["note"] = run.history.note,
          _["centers"] = write_matrix(run.centres.t()),
          _["size"] = write_vector(run.weights), _["sse"] = run.error()));
    }
  }
  return Rcpp::wrap(described);
}

}  // namespace

Rcpp::List cpp_sweep_gmm(const Rcpp::List& data, SEXP test_data,
                         const Rcpp::List& models, const Rcpp::List& requests,
                         SEXP rank, SEXP finalists, bool keeps_all,
                         const Rcpp::List& session) {
  Session workers(session);
  const Data given(data);
  const Source& source = given.source();
  const Rows test = Rf_isNull(test_data) != 0 ? Rows() : read_rows(test_data);
  ModelReader reader(source, requests[0], workers);
  std::vector<BoundModel> made;
  for (const Rcpp::List model : models) made.push_back(reader.read_em(model));
  const auto model_of = [&](const Rcpp::List& request) -> const BoundModel& {
    return made[read_count(request, "model") - 1];
  };
  std::vector<MixtureSearch> candidates;
  for (const Rcpp::List request : requests) {
    candidates.emplace_back(*model_of(request).model, source.rows(),
                            read_mixture_request(request));
  }

  const arma::vec least =
      test.n > 0 ? read_vector(Rcpp::List(test_data)["least"]) : arma::vec();
  const auto score = [&] {
    return score_runs(candidates, test.n > 0 ? &test : nullptr, least, workers);
  };
  const Finalists ask = [&] {
    const Rcpp::IntegerVector numbers = Rcpp::Function(finalists)(score());
    RowNumbers next;
    for (const int number : numbers)
      next.push_back(static_cast<size_t>(number - 1));
    return next;
  };
  sweep(source, candidates, Rf_isNull(finalists) == 0 ? ask : nullptr,
        read_seed(requests[0]));
  const Rcpp::List runs = score();
  const auto writer = [&](size_t c) {
    return [&, c](const Fit& fit) {
      return model_of(requests[static_cast<R_xlen_t>(c)]).write(fit);
    };
  };
  std::vector<Rcpp::RObject> kept;
  for (size_t c = 0; keeps_all && c < candidates.size(); ++c) {
    write_each_run(candidates[c].fit, candidates[c].request.init, writer(c),
                   kept);
  }
  Rcpp::List result = Rcpp::List::create(_["runs"] = runs, _["fits"] = kept);
  if (Rf_isNull(rank) != 0) return result;
  const Rcpp::RObject scores = Rcpp::Function(rank)(runs);
  const size_t best = read_vector(scores).index_min();
  if (candidates[best].has_fit())
    result["best"] = writer(best)(candidates[best].fit);
  return result;
}

Rcpp::List cpp_sweep_kmeans(const Rcpp::List& data, const Rcpp::List& requests,
                            const Rcpp::Function& rank, bool keeps_all,
                            const Rcpp::List& session) {
  Session workers(session);
  std::vector<kmeans::Request> asked;
  for (const Rcpp::List request : requests)
    asked.push_back(read_kmeans_request(request));
  const KmeansData given(data, asked.back().k, asked[0].init == Init::search,
                         workers);
  const Source& source = given.source();
  const Random random = read_seed(requests[0]);
  std::vector<kmeans::Fit> fits;
  source.run_fit(workers,
                 [&] { fits = kmeans::sweep(source, asked, random, workers); });

  const Rcpp::RObject answer = rank(describe_runs(fits, asked[0].init));
  const arma::vec scores = read_vector(answer);
  const auto writer = [&](size_t c) {
    return [&, c](kmeans::Fit& fit) {
      return write_kmeans_fit(source, fit, asked[c].init != Init::given,
                              asked[c].control, workers);
    };
  };
  std::vector<Rcpp::RObject> kept;
  for (size_t c = 0; keeps_all && c < fits.size(); ++c) {
    write_each_run(fits[c], asked[c].init, writer(c), kept);
  }
  Rcpp::List result = Rcpp::List::create(_["fits"] = kept);
  if (scores.empty() || !std::isfinite(scores.min())) return result;
  const size_t best = scores.index_min();
  result["best"] = writer(best)(fits[best]);
  return result;
}

// What is done to one piece of sharded data, wherever it was read.
#include <algorithm>
#include <utility>

#include "bindings.h"
#include "bindings/convert.h"
#include "mixture/packed.h"
#include "search/strata.h"

using namespace mixwell;
using namespace mixwell::bindings;
using Rcpp::_;

Rcpp::List cpp_run_passes(const Rcpp::List& data, const Rcpp::List& requests,
                          const Rcpp::List& session) {
  Session workers(session);
  const Rows rows = read_rows(data);
  std::vector<Sums> sums;
  for (SEXP given : requests) {
    auto request = Rcpp::as<PassRequest>(given);
    sums.push_back(
        request[0] == static_cast<double>(PassKind::mixture)
            ? PackedMixture(std::move(request)).summarise(rows, workers)
            : kmeans::run_pass(rows, request, workers));
  }
  return Rcpp::wrap(sums);
}

Rcpp::List cpp_lowest_keys(const Rcpp::List& data, int piece, double limit,
                           int most, const Rcpp::List& session) {
  Session workers(session);
  const Rows rows = read_rows(data);
  Random random = Random(0).stream(static_cast<size_t>(piece));
  const std::vector<double> boosts =
      boost_rare_rows(rows, random.split(), workers);
  std::vector<std::pair<double, size_t>> keyed;
  const auto size = static_cast<size_t>(most);
  const auto trim = [&] {
    if (keyed.size() <= size) return;
    std::nth_element(keyed.begin(), keyed.begin() + most, keyed.end());
    limit = keyed[size].first;
    keyed.resize(size);
  };
  for (size_t i = 0; i < rows.n; ++i) {
    const double key = random.uniform() / boosts[i];
    if (key < limit) keyed.emplace_back(key, i);
    if (keyed.size() > 2 * size) trim();
  }
  trim();
  std::sort(keyed.begin(), keyed.end(),
            [](auto a, auto b) { return a.second < b.second; });
  arma::mat drawn(keyed.size(), 3);
  for (size_t s = 0; s < keyed.size(); ++s) {
    const auto [key, i] = keyed[s];
    drawn.row(s) = {key, boosts[i], static_cast<double>(i + 1)};
  }
  return Rcpp::List::create(_["keys"] = write_vector(drawn.col(0)),
                            _["boosts"] = write_vector(drawn.col(1)),
                            _["rows"] = write_vector(drawn.col(2)));
}

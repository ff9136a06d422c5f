// What is done to one piece of sharded data, wherever it was read.
#include <algorithm>
#include <utility>

#include "bridge.h"
#include "mixture/packed.h"

using namespace mixwell;
using namespace mixwell::bridge;
using Rcpp::_;

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_answer(const Rcpp::List& data, const Rcpp::List& questions,
                      const Rcpp::List& session) {
  Session workers(session);
  const Rows rows = read_rows(data);
  std::vector<Sums> answers;
  for (SEXP asked : questions) {
    auto question = Rcpp::as<Question>(asked);
    answers.push_back(
        question[0] == static_cast<double>(PassKind::moments)
            ? Packed(rows.d, std::move(question)).sum_moments(rows, workers)
            : kmeans::answer(rows, question, workers));
  }
  return Rcpp::wrap(answers);
}

// Every row of every piece has a random key. Those with the lowest keys are an
// even sample of all the pieces, whatever their sizes and order. Returns up to
// `most` of this piece's rows whose keys are below `limit`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_lowest_keys(int piece, int n, double limit, int most) {
  Random random = Random(0).stream(static_cast<size_t>(piece));
  std::vector<std::pair<double, int>> keyed;
  const auto size = static_cast<size_t>(most);
  const auto trim = [&] {
    if (keyed.size() <= size) return;
    std::nth_element(keyed.begin(), keyed.begin() + most, keyed.end());
    limit = keyed[size].first;
    keyed.resize(size);
  };
  for (int i = 0; i < n; ++i) {
    const double key = random.uniform();
    if (key < limit) keyed.emplace_back(key, i + 1);
    if (keyed.size() > 2 * size) trim();
  }
  trim();
  std::sort(keyed.begin(), keyed.end(),
            [](auto a, auto b) { return a.second < b.second; });
  std::vector<double> keys;
  std::vector<int> rows;
  for (const auto& [key, row] : keyed) {
    keys.push_back(key);
    rows.push_back(row);
  }
  return Rcpp::List::create(_["keys"] = keys, _["rows"] = rows);
}

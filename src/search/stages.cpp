#include "search/stages.h"

#include <algorithm>

#include "core/pieces.h"
#include "core/sample.h"
#include "search/strata.h"

namespace mixwell {
namespace {

// About `size` rows, drawn by weight, and more wherever a stratum would
// otherwise have too few.
RowCopy covering_sample(const Rows& rows, const Strata& strata, size_t size,
                        const Plan& plan, const Random& random,
                        Workers& workers) {
  const double total = rows.total_weight();
  const auto wanted = static_cast<double>(size);
  const double quota =
      stage_policy.stratum_share * wanted / static_cast<double>(plan.k);
  const Chances chances = [&](size_t begin, size_t end, double* out) {
    strata.rarities(begin, end, out);
    for (size_t i = begin; i < end; ++i, ++out) {
      *out = std::max(quota * *out, wanted / total * rows.weight(i));
    }
  };
  return draw_sample(rows, chances, random, workers)
      .copy(rows, plan.keeps_weight ? total : std::min(wanted, total));
}

void run_stage(const Stage& stage, const std::vector<Search*>& searches,
               Workers& workers) {
  const size_t count = searches.size();
  const auto for_each_search = [&](bool in_turn, const auto& step) {
    for_each_fit(stage.rows, count, in_turn, workers,
                 [&](size_t s) { step(*searches[count - 1 - s]); });
  };
  if (stage.rows.pieces != nullptr) {
    // Carrying over shares each reading of the pieces. Repairs are rare.
    for_each_search(false, [&](Search& search) {
      if (search.has_fit()) search.carry_over(stage);
    });
    for_each_search(true, [&](Search& search) {
      if (search.has_fit()) search.repair(stage);
    });
    return;
  }
  workers.expect_steps(count);
  for_each_search(false, [&](Search& search) {
    if (search.has_fit()) search.carry_over(stage);
    search.has_fit() ? search.repair(stage) : search.explore(stage);
    workers.finish_step();
  });
}

// Returns whether there were rows enough for a sample.
bool run_samples(const Rows& rows, const Plan& plan, const Random& random,
                 Workers& workers) {
  size_t size = 0;
  std::vector<Search*> searches;
  for (Search* search : plan.searches) {
    size = std::max(size, search->sample_size());
    if (search->sample_size() > 0) searches.push_back(search);
  }
  size *= rows_per_group(rows);
  const auto saves_work = [&] {
    return size > 0 && rows.n > stage_policy.least_saving * size;
  };
  if (!saves_work()) return false;
  Rows measured = rows;
  if (!plan.scales.empty()) measured.scales = plan.scales.memptr();
  const Strata strata(measured, plan.k, random.stream(0), workers);

  for (size_t s = 1; s <= 2 && !searches.empty() && saves_work(); ++s) {
    const RowCopy sample = covering_sample(rows, strata, size, plan,
                                           random.stream(2 * s), workers);
    Stage stage{sample.view(), random.stream(2 * s + 1)};
    stage.rows.is_sample = true;
    run_stage(stage, searches, workers);
    if (s == 1 && plan.compare) plan.compare(stage);
    const auto is_sure = [](Search* search) { return !search->is_in_doubt(); };
    searches.erase(std::remove_if(searches.begin(), searches.end(), is_sure),
                   searches.end());
    size *= stage_policy.larger_sample;
  }
  return true;
}

}  // namespace

void run_stages(const Rows& rows, const Plan& plan, const Random& random,
                Workers& workers) {
  workers.with_team([&] {
    const bool sampled =
        run_samples(rows.local(), plan, random.stream(0), workers);
    Stage at_hand{rows.local(), random.stream(1)};
    at_hand.rows.is_sample = rows.n < rows.all_rows();
    run_stage(at_hand, plan.searches, workers);
    if (!sampled && plan.compare) plan.compare(at_hand);
  });
  if (rows.pieces != nullptr) {
    run_stage({rows, random.stream(2)}, plan.searches, workers);
  }
}

}  // namespace mixwell

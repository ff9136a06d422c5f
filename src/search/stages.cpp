#include "search/stages.h"

#include <algorithm>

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
  workers.expect_steps(count);
  stage.source.for_each_run(count, workers, [&](size_t s) {
    Search& search = *searches[count - 1 - s];
    if (search.has_fit()) search.carry_over(stage);
    if (search.has_fit()) {
      search.repair(stage);
    } else if (stage.source.affords_trials()) {
      search.explore(stage);
    }
    workers.finish_steps();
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
    Rows sampled = sample.view();
    sampled.is_sample = true;
    const Stage stage{sampled, random.stream(2 * s + 1)};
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

void run_stages(const Source& source, const Plan& plan, const Random& random,
                Workers& workers) {
  workers.with_team([&] {
    Rows rows = source.rows();
    const bool sampled = run_samples(rows, plan, random.stream(0), workers);
    rows.is_sample = rows.n < source.size();
    const Stage at_hand{rows, random.stream(1), source.affords_trials()};
    run_stage(at_hand, plan.searches, workers);
    if (!sampled && plan.compare) plan.compare(at_hand);
  });
  if (!source.affords_trials()) {
    run_stage({source, random.stream(2), true}, plan.searches, workers);
  }
}

}  // namespace mixwell

// The instruction set, and the numbers that the ablation benchmark changes.
#include <map>
#include <type_traits>
#include <variant>

#include "bindings.h"
#include "bindings/convert.h"
#include "gaussian/policy.h"
#include "kmeans/policy.h"
#include "mixture/policy.h"

using namespace mixwell;

std::vector<std::string> cpp_instruction_sets() { return kernels::available(); }

std::string cpp_use_instruction_set(const std::string& name) {
  std::string before = kernels::active().name;
  if (!name.empty()) kernels::activate(name);
  return before;
}

double cpp_set_policy(const std::string& name, double value) {
#define SETTING(policy, field) {#policy "." #field, &(policy).field}
  MixturePolicy& mixture = mixture_policy;
  StagePolicy& stage = stage_policy;
  kmeans::Policy& kmeans = kmeans::policy;
  gaussian::Policy& gaussian = gaussian::policy;
  // clang-format off
  const std::map<std::string, std::variant<double*, size_t*>> settings{
      SETTING(gaussian, least_prior_rows), SETTING(gaussian, most_prior_rows),
      SETTING(gaussian, near_singular), SETTING(gaussian, nested),
      SETTING(kmeans, breath), SETTING(kmeans, close_optima),
      SETTING(kmeans, large_cluster), SETTING(kmeans, most_runs),
      SETTING(kmeans, patience), SETTING(kmeans, region_centres),
      SETTING(kmeans, relocation_promise), SETTING(kmeans, small_cluster),
      SETTING(kmeans, small_cluster_patience),
      SETTING(kmeans, small_cluster_runs),
      SETTING(kmeans, least_rounded_rows), SETTING(kmeans, most_merged),
      SETTING(kmeans, least_rounded_cost), SETTING(kmeans, wide),
      SETTING(kmeans, rounding_centres), SETTING(kmeans, large_gain),
      SETTING(kmeans, narrow_passes), SETTING(kmeans, wide_passes),
      SETTING(mixture, births), SETTING(mixture, decisive),
      SETTING(mixture, least_patience), SETTING(mixture, merged_iterations),
      SETTING(mixture, most_patience), SETTING(mixture, overlap),
      SETTING(mixture, perturbations), SETTING(mixture, prior_steps),
      SETTING(mixture, second_starts), SETTING(mixture, starts),
      SETTING(mixture, tied_iterations), SETTING(stage, stratum_share)};
  // clang-format on
  return std::visit(
      [&](auto* field) {
        const auto before = static_cast<double>(*field);
        *field = static_cast<std::decay_t<decltype(*field)>>(value);
        return before;
      },
      settings.at(name));
}

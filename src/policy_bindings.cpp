// Lets the ablation benchmark change one number of a policy at a time.
#include <map>
#include <type_traits>
#include <variant>

#include "bridge.h"
#include "kmeans/policy.h"
#include "mixture/policy.h"

using namespace mixwell;

// Returns the value that it replaced.
// [[Rcpp::export(rng = false)]]
double cpp_set_policy(const std::string& name, double value) {
#define SETTING(policy, field) {#policy "." #field, &(policy).field}
  MixturePolicy& mixture = mixture_policy;
  StagePolicy& stage = stage_policy;
  kmeans::Policy& kmeans = kmeans::policy;
  // clang-format off
  const std::map<std::string, std::variant<double*, size_t*>> settings{
      SETTING(kmeans, breath), SETTING(kmeans, close_optima),
      SETTING(kmeans, large_cluster), SETTING(kmeans, most_runs),
      SETTING(kmeans, patience), SETTING(kmeans, region_centres),
      SETTING(kmeans, relocation_promise), SETTING(kmeans, rugged_patience),
      SETTING(kmeans, rugged_runs), SETTING(kmeans, small_cluster),
      SETTING(mixture, prior_steps),
      SETTING(mixture, births), 
      SETTING(mixture, decisive), SETTING(mixture, least_patience),
      SETTING(mixture, least_prior_rows), SETTING(mixture, merged_iterations),
      SETTING(mixture, most_patience), SETTING(mixture, most_prior_rows),
      SETTING(mixture, near_singular), SETTING(mixture, nested),
      SETTING(mixture, overlap), SETTING(mixture, perturbations),
      SETTING(mixture, second_starts),
      SETTING(mixture, starts), SETTING(mixture, tied_iterations),
      SETTING(stage, stratum_share)};
  // clang-format on
  return std::visit(
      [&](auto* field) {
        const auto before = static_cast<double>(*field);
        *field = static_cast<std::decay_t<decltype(*field)>>(value);
        return before;
      },
      settings.at(name));
}

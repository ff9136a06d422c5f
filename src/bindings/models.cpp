#include "bindings/models.h"

#include <cmath>

#include "mixture/em.h"
#include "mixture/vb.h"

namespace mixwell::bindings {
namespace {

double read_floor(const Rcpp::List& request) {
  const Rcpp::List control = request["control"];
  SEXP floor = control["variance_floor"];
  return TYPEOF(floor) == STRSXP ? kAutomaticFloor : Rcpp::as<double>(floor);
}

}  // namespace

const FamilyBinding& find_family(const std::string& name) {
  if (name == "gaussian") return kGaussianBinding;
  Rcpp::stop("This mixwell does not know the family of one of the columns.");
}

Rcpp::List BoundModel::write(const Fit& fit) const {
  Rcpp::List result = write_mixture_fit(fit);
  std::vector<Rcpp::List> blocks;
  for (const BoundFamily& bound : families) {
    blocks.push_back(bound.describe(fit.winner().estimate));
  }
  result["blocks"] = blocks;
  return result;
}

ModelReader::ModelReader(const Source& source, const Rcpp::List& request,
                         Workers& workers)
    : rows_(source.rows()),
      columns_(describe_columns(source, read_floor(request), workers)),
      workers_(workers) {}

Families ModelReader::read_families(const Rcpp::List& model, Maker make,
                                    BoundModel& bound) {
  Families families;
  size_t first = 0;
  for (const Rcpp::List settings : Rcpp::List(model["blocks"])) {
    const size_t d = read_count(settings, "d");
    const size_t number = families.size();
    if (blocks_.count(number) == 0) {
      blocks_.emplace(number, DataBlock{number,
                                        first,
                                        rows_.block(first, d),
                                        columns_.block(first, d),
                                        workers_,
                                        {}});
    }
    const FamilyBinding& binding = find_family(settings["family"]);
    bound.families.push_back((binding.*make)(settings, blocks_.at(number)));
    families.push_back(bound.families.back().family);
    first += d;
  }
  return families;
}

BoundModel ModelReader::read_em(const Rcpp::List& model) {
  EmSettings settings{{}, Rcpp::as<bool>(model["prefers_evidence"])};
  for (const double share : read_vector(optional(model, "proportions"))) {
    settings.proportions.push_back(std::isnan(share) ? std::nullopt
                                                     : std::optional(share));
  }
  BoundModel bound;
  bound.model = std::make_unique<MaximumLikelihood>(
      read_families(model, &FamilyBinding::for_em, bound), settings, columns_,
      workers_);
  return bound;
}

BoundModel ModelReader::read_vb(const Rcpp::List& model, size_t k) {
  BoundModel bound;
  bound.model = std::make_unique<VariationalBayes>(
      read_families(model, &FamilyBinding::for_vb, bound),
      Rcpp::as<double>(model["alpha"]), k, columns_, workers_);
  return bound;
}

}  // namespace mixwell::bindings

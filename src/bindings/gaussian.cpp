// The Gaussian family, as R sees it. A block has `means` (k x d), a `form`, and
// `covariances`: d x d x k in the full form, and otherwise d x k variances.
#include <algorithm>

#include "bindings.h"
#include "bindings/models.h"
#include "gaussian/dependence.h"
#include "gaussian/em.h"
#include "gaussian/predictive.h"
#include "gaussian/vb.h"

namespace mixwell::bindings {
namespace {

using gaussian::Covariance;
using gaussian::Covariances;
using gaussian::Form;
using gaussian::Normal;
using gaussian::normal_of;
using Rcpp::_;

constexpr const char* kFormNames[] = {"spherical", "diagonal", "full"};

Form read_form(const Rcpp::List& block) {
  const auto name = Rcpp::as<std::string>(block["form"]);
  return static_cast<Form>(std::find(kFormNames, kFormNames + 2, name) -
                           kFormNames);
}

// From `size` values, d or d x d. A square matrix may turn out to be diagonal.
Covariance read_covariance(const double* values, size_t size, size_t d) {
  if (size == d) return Covariance::diagonal({values, d});
  const Covariance full(Form::full, {values, d, d});
  return full.entries().is_diagmat() ? full.as(Form::diagonal) : full;
}

Covariance read_covariance(SEXP matrix, size_t d) {
  const arma::vec values = read_vector(matrix);
  if (values.empty()) return {};
  return read_covariance(values.memptr(), values.n_elem, d);
}

// All of one form.
Covariances read_covariances(const Rcpp::NumericVector& values, size_t d,
                             size_t k) {
  const size_t each = static_cast<size_t>(values.size()) / k;
  Covariances matrices;
  Form widest = Form::diagonal;
  for (size_t c = 0; c < k; ++c) {
    matrices.push_back(read_covariance(values.begin() + c * each, each, d));
    widest = std::max(widest, matrices[c].form());
  }
  for (Covariance& matrix : matrices) matrix = std::move(matrix).as(widest);
  return matrices;
}

// `matrix_of(c)` gives each of the k.
template <class MatrixOf>
Rcpp::NumericVector write_covariances(size_t k, MatrixOf matrix_of) {
  const Covariance& first = matrix_of(0);
  const size_t d = first.dimension();
  Rcpp::NumericVector values(first.is_full() ? Rcpp::Dimension(d, d, k)
                                             : Rcpp::Dimension(d, k));
  double* to = values.begin();
  for (size_t c = 0; c < k; ++c) {
    const Covariance& matrix = matrix_of(c);
    to = std::copy(matrix.entries().begin(), matrix.entries().end(), to);
  }
  return values;
}

void read(const Rcpp::List& block, Mixture& mixture) {
  const arma::mat means = read_centres(block["means"]);
  Covariances covariances =
      read_covariances(block["covariances"], means.n_rows, means.n_cols);
  for (size_t c = 0; c < mixture.size(); ++c) {
    auto normal =
        std::make_shared<Normal>(means.col(c), std::move(covariances[c]));
    if (!normal->precision.exists()) {
      throw Degenerate("A covariance is not positive definite.");
    }
    mixture[c].blocks.push_back(std::move(normal));
  }
}

Rcpp::List write(const Mixture& mixture, size_t block) {
  const auto covariance_of = [&](size_t c) -> const Covariance& {
    return normal_of(mixture[c], block).covariance;
  };
  arma::mat means(mixture.size(), covariance_of(0).dimension());
  Form form = Form::spherical;
  for (size_t c = 0; c < mixture.size(); ++c) {
    means.row(c) = normal_of(mixture[c], block).mean.t();
    form = std::max(form, covariance_of(c).form());
  }
  return Rcpp::List::create(
      _["family"] = "gaussian", _["means"] = write_matrix(means),
      _["form"] = kFormNames[static_cast<int>(form)],
      _["covariances"] = write_covariances(mixture.size(), covariance_of));
}

// The basis is found once, for the first model that needs it.
const gaussian::Block& gaussian_block(DataBlock& data, bool needs_basis) {
  struct Cache {
    gaussian::Block block;
    bool has_basis;
  };
  if (!data.cache.has_value()) {
    data.cache.emplace<Cache>(
        Cache{{data.number, data.first_column, data.columns, {}, data.workers},
              false});
  }
  auto& [block, has_basis] = std::any_cast<Cache&>(data.cache);
  if (needs_basis && !std::exchange(has_basis, true)) {
    block.basis =
        gaussian::find_dependence(data.rows, data.columns, data.workers).basis;
  }
  return block;
}

Rcpp::List describe_floor(const gaussian::Gaussian& family,
                          const Mixture& mixture) {
  std::vector<bool> at_floor;
  for (size_t c = 0; c < mixture.size(); ++c) {
    at_floor.push_back(family.is_at_floor(mixture, c));
  }
  return Rcpp::List::create(_["floor"] = write_vector(family.floor()),
                            _["at_floor"] = at_floor);
}

// From a structure's `code`, `ridge`, `scale`, and the `known` means and
// covariances.
BoundFamily for_em(const Rcpp::List& given, DataBlock& data) {
  const auto code = Rcpp::as<std::string>(given["code"]);
  const bool unit = code == "fixed";
  gaussian::Settings settings{gaussian::Structure(unit ? "EEI" : code),
                              unit,
                              Rcpp::as<double>(given["ridge"]),
                              {},
                              read_vector(optional(given, "scale"))};
  for (const Rcpp::List part : Rcpp::List(given["known"])) {
    settings.known.push_back(
        {read_vector(optional(part, "mean")),
         read_covariance(optional(part, "covariance"), data.rows.d)});
  }
  const auto family = std::make_shared<gaussian::MaximumLikelihood>(
      gaussian_block(data, !settings.structure.is_diagonal()), settings);
  return {family, [family](const Estimate& estimate) {
            return describe_floor(*family, estimate.mixture);
          }};
}

Rcpp::List describe_posterior(const gaussian::Variational& family,
                              const Estimate& estimate, size_t block) {
  const Mixture& mixture = estimate.mixture;
  arma::vec nu(mixture.size());
  for (size_t c = 0; c < mixture.size(); ++c) {
    nu[c] = family.posterior_nu(estimate, c, normal_of(mixture[c], block).mean);
  }
  const gaussian::Wishart& prior = family.prior_in(estimate);
  const Covariance w = gaussian::Precision(prior.scatter).matrix();
  Rcpp::List result = describe_floor(family, mixture);
  result["beta"] = write_vector(family.beta() + estimate.counts);
  result["nu"] = write_vector(nu);
  result["W"] = write_covariances(mixture.size(), [&](size_t c) {
    return normal_of(mixture[c], block).precision.matrix() / nu[c];
  });
  result["prior_m"] = write_vector(family.m());
  result["prior_nu"] = prior.nu;
  if (w.is_full()) {
    result["prior_W"] = write_matrix(w.entries());
  } else {
    result["prior_W"] = write_vector(w.variances());
  }
  return result;
}

// From a structure's `code`, and the fields of gaussian::Prior.
BoundFamily for_vb(const Rcpp::List& given, DataBlock& data) {
  const gaussian::Structure structure(Rcpp::as<std::string>(given["code"]));
  const gaussian::Prior prior{
      Rcpp::as<double>(given["beta"]), read_vector(optional(given, "m")),
      Rcpp::as<double>(given["nu"]),
      read_covariance(optional(given, "scatter"), data.rows.d)};
  const auto family = std::make_shared<gaussian::Variational>(
      gaussian_block(data, !structure.is_diagonal() && prior.scatter.empty()),
      structure, prior);
  return {family, [family, block = data.number](const Estimate& estimate) {
            return describe_posterior(*family, estimate, block);
          }};
}

PredictiveTerm predictive(const Rcpp::List& posterior, size_t& column) {
  const arma::mat m = read_centres(posterior["m"]);
  const arma::vec beta = read_vector(posterior["beta"]);
  const arma::vec nu = read_vector(posterior["nu"]);
  Covariances w = read_covariances(posterior["W"], m.n_rows, m.n_cols);
  std::vector<gaussian::NormalWishart> components;
  for (size_t c = 0; c < m.n_cols; ++c) {
    components.push_back({m.col(c), beta[c], nu[c], std::move(w[c])});
  }
  return gaussian::predictive_term(components, read_form(posterior),
                                   std::exchange(column, column + m.n_rows));
}

}  // namespace

const FamilyBinding kGaussianBinding{for_em, for_vb, read, write, predictive};

}  // namespace mixwell::bindings

using namespace mixwell;
using namespace mixwell::bindings;

double cpp_count_parameters(const std::string& code, int k, int d) {
  const auto components = static_cast<size_t>(k);
  const auto columns = static_cast<size_t>(d);
  return static_cast<double>(
      components * (columns + 1) - 1 +
      gaussian::Structure(code).count_parameters(components, columns));
}

std::vector<int> cpp_dependent_columns(const Rcpp::List& data,
                                       const Rcpp::List& session) {
  Session workers(session);
  const Rows rows = read_rows(data);
  const Columns columns = describe_columns(rows, kAutomaticFloor, workers);
  std::vector<int> numbers;
  for (const size_t j :
       gaussian::find_dependence(rows, columns, workers).columns) {
    numbers.push_back(static_cast<int>(j + 1));
  }
  return numbers;
}

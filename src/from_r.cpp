#include <algorithm>
#include <cstdint>

#include "bridge.h"
#include "mixture/dependence.h"

namespace mixwell::bridge {
namespace {

SEXP optional(const Rcpp::List& list, const char* name) {
  return list.containsElementNamed(name) ? SEXP(list[name]) : R_NilValue;
}

const double* doubles_or_null(SEXP values) {
  return Rf_isNull(values) != 0 ? nullptr : REAL_RO(values);
}

const int* integers_or_null(SEXP values) {
  return Rf_isNull(values) != 0 ? nullptr : INTEGER_RO(values);
}

size_t read_count(const Rcpp::List& list, const char* name) {
  return static_cast<size_t>(Rcpp::as<double>(list[name]));
}

// R's jump on an interrupt becomes an exception, so destructors run.
Workers::Poll make_poll(const Rcpp::List& session) {
  SEXP progress = optional(session, "progress");
  return [progress](size_t done, size_t expected) {
    Rcpp::unwindProtect([] {
      R_CheckUserInterrupt();
      return R_NilValue;
    });
    if (Rf_isNull(progress) != 0) return;
    const Rcpp::Function show(progress);
    show(static_cast<double>(done), static_cast<double>(expected));
  };
}

Control read_control(const Rcpp::List& request) {
  const Rcpp::List given = request["control"];
  Control control{read_count(given, "max_iter"), Rcpp::as<double>(given["tol"]),
                  Rcpp::as<bool>(given["accelerate"]),
                  Rcpp::as<bool>(given["keep_path"]), nullptr};
  SEXP report = optional(request, "report");
  if (Rf_isNull(report) != 0) return control;
  control.report = [report](const History& history) {
    const Rcpp::Function show(report);
    show(history.origin, history.objective);
  };
  return control;
}

Init read_init(const Rcpp::List& request) {
  const auto name = Rcpp::as<std::string>(request["init"]);
  for (const Init init : {Init::given, Init::kmeans, Init::kmeans_plus_plus,
                          Init::random_points, Init::random_partition}) {
    if (name == init_name(init)) return init;
  }
  return Init::search;
}

}  // namespace

Rows read_rows(const Rcpp::List& data) {
  SEXP x = data["x"];
  Rows rows;
  if (TYPEOF(x) == VECSXP) {
    rows.d = static_cast<size_t>(Rf_xlength(x));
    rows.n = static_cast<size_t>(Rf_xlength(VECTOR_ELT(x, 0)));
    // R frees this when the call returns.
    auto* columns =
        reinterpret_cast<const double**>(R_alloc(rows.d, sizeof(double*)));
    for (size_t j = 0; j < rows.d; ++j)
      columns[j] = REAL_RO(VECTOR_ELT(x, static_cast<R_xlen_t>(j)));
    rows.columns = columns;
  } else {
    rows.d = static_cast<size_t>(Rf_ncols(x));
    rows.n = rows.stride = static_cast<size_t>(Rf_nrows(x));
    rows.values = REAL_RO(x);
  }
  rows.has_gaps = Rcpp::as<bool>(data["has_gaps"]);
  rows.scales = doubles_or_null(optional(data, "scales"));
  rows.weights = doubles_or_null(optional(data, "weights"));
  rows.labels = integers_or_null(optional(data, "labels"));
  rows.groups = integers_or_null(optional(data, "groups"));
  return rows;
}

Source::Source(const Rcpp::List& data) : rows_(read_rows(data)) {
  if (Rf_isNull(optional(data, "pieces")) != 0) return;
  const Rcpp::List pieces = data["pieces"];
  SEXP fetch = pieces["fetch"];
  rows_.pieces = &pieces_.emplace(
      Pieces::Totals{Rcpp::as<double>(pieces["n"]),
                     Rcpp::as<std::vector<double>>(pieces["mean"]),
                     Rcpp::as<std::vector<double>>(pieces["variance"])},
      [fetch](const std::vector<Question>& questions) {
        const Rcpp::Function ask(fetch);
        const Rcpp::List answers = ask(questions);
        return Rcpp::as<std::vector<Sums>>(answers);
      });
}

Session::Session(const Rcpp::List& session)
    : Workers(Rcpp::as<int>(session["threads"]), make_poll(session)) {}

arma::vec read_vector(SEXP values) {
  if (Rf_isNull(values) != 0) return {};
  const Rcpp::NumericVector numbers(values);
  return {numbers.begin(), static_cast<arma::uword>(numbers.size())};
}

arma::mat read_centres(const Rcpp::NumericMatrix& centres) {
  return arma::mat(centres.begin(), static_cast<size_t>(centres.nrow()),
                   static_cast<size_t>(centres.ncol()))
      .t();
}

arma::mat read_covariance(const double* values, size_t d) {
  arma::vec diagonal(d);
  for (size_t j = 0; j < d; ++j) {
    for (size_t i = 0; i < d; ++i) {
      if (i != j && values[i + j * d] != 0) return {values, d, d};
    }
    diagonal[j] = values[j * (d + 1)];
  }
  return diagonal;
}

Mixture read_mixture(const Rcpp::List& mixture) {
  const arma::vec proportions = read_vector(mixture["proportions"]);
  const arma::vec log_weights = read_vector(optional(mixture, "log_weights"));
  const arma::mat means = read_centres(mixture["means"]);
  const Rcpp::NumericVector values = mixture["covariances"];
  const size_t d = means.n_rows;
  Matrices covariances;
  for (size_t c = 0; c < means.n_cols; ++c) {
    const bool whole = static_cast<size_t>(values.size()) > means.n_elem;
    covariances.push_back(whole ? read_covariance(values.begin() + c * d * d, d)
                                : arma::mat(values.begin() + c * d, d, 1));
  }
  const bool diagonal =
      std::all_of(covariances.begin(), covariances.end(), is_diagonal);
  Mixture components;
  for (size_t c = 0; c < means.n_cols; ++c) {
    components.push_back(make_component(proportions[c], means.col(c),
                                        in_form(covariances[c], diagonal)));
    if (!components[c].precision.exists()) {
      throw Degenerate("A covariance is not positive definite.");
    }
    if (!log_weights.empty()) components[c].log_weight = log_weights[c];
  }
  return components;
}

Random read_seed(const Rcpp::List& request) {
  return Random(static_cast<std::uint64_t>(Rcpp::as<double>(request["seed"])));
}

kmeans::Request read_kmeans_request(const Rcpp::List& request) {
  kmeans::Request result{read_count(request, "k"),
                         read_init(request),
                         read_count(request, "restarts"),
                         {},
                         read_control(request)};
  result.control.tol = 0;
  for (SEXP start : Rcpp::List(request["given"])) {
    if (TYPEOF(start) == INTSXP) {
      result.given.emplace_back(INTEGER_RO(start));
    } else {
      result.given.emplace_back(read_centres(start));
    }
  }
  return result;
}

Request read_mixture_request(const Rcpp::List& request) {
  Request result{
      read_count(request, "k"),        read_init(request),
      read_count(request, "restarts"), {},
      read_control(request),           Rcpp::as<bool>(request["quick"])};
  for (SEXP start : Rcpp::List(request["given"])) {
    if (TYPEOF(start) == INTSXP) {
      result.given.emplace_back(INTEGER_RO(start));
    } else if (TYPEOF(start) == REALSXP) {
      result.given.emplace_back(read_centres(start));
    } else {
      result.given.emplace_back(read_mixture(start));
    }
  }
  return result;
}

EmSettings read_em_settings(const Rcpp::List& model, size_t d) {
  const auto code = Rcpp::as<std::string>(model["code"]);
  const bool unit = code == "fixed";
  EmSettings settings{Structure(unit ? "EEI" : code),
                      unit,
                      Rcpp::as<double>(model["ridge"]),
                      {},
                      Rcpp::as<bool>(model["prefers_evidence"])};
  for (const Rcpp::List part : Rcpp::List(model["known"])) {
    Known known{std::nullopt, read_vector(optional(part, "mean")), {}};
    if (const double* value = doubles_or_null(optional(part, "proportion"))) {
      known.proportion = *value;
    }
    if (const double* values = doubles_or_null(optional(part, "covariance"))) {
      known.covariance = read_covariance(values, d);
    }
    settings.known.push_back(known);
  }
  return settings;
}

Columns read_columns(const Rows& rows, const Rcpp::List& request, bool full,
                     Workers& workers) {
  const Rcpp::List control = request["control"];
  SEXP floor = control["variance_floor"];
  Columns columns = describe_columns(
      rows, TYPEOF(floor) == STRSXP ? kAutomaticFloor : Rcpp::as<double>(floor),
      workers);
  if (full) columns.basis = find_dependence(rows, columns, workers).basis;
  return columns;
}

}  // namespace mixwell::bridge

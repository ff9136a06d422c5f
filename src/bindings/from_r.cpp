#include <algorithm>
#include <cstdint>

#include "bindings/models.h"

namespace mixwell::bindings {
namespace {

const double* doubles_or_null(SEXP values) {
  return Rf_isNull(values) != 0 ? nullptr : REAL_RO(values);
}

const int* integers_or_null(SEXP values) {
  return Rf_isNull(values) != 0 ? nullptr : INTEGER_RO(values);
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
  Control control;
  control.max_iter = read_count(given, "max_iter");
  control.gain_per_row = Rcpp::as<double>(given["tol"]);
  control.effort = Rcpp::as<double>(given["effort"]);
  control.accelerate = Rcpp::as<bool>(given["accelerate"]);
  control.keep_path = Rcpp::as<bool>(given["keep_path"]);
  control.is_textbook = Rcpp::as<bool>(request["textbook"]);
  SEXP report = optional(request, "report");
  if (Rf_isNull(report) != 0) return control;
  control.report = [report](const History& history) {
    const Rcpp::Function observe(report);
    return Rcpp::as<bool>(observe(history.origin, history.objective));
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

SEXP optional(const Rcpp::List& list, const char* name) {
  return list.containsElementNamed(name) ? SEXP(list[name]) : R_NilValue;
}

size_t read_count(const Rcpp::List& list, const char* name) {
  return static_cast<size_t>(Rcpp::as<double>(list[name]));
}

Rows read_rows(const Rcpp::List& data) {
  SEXP x = data["x"];
  Rows rows;
  if (Rf_isS4(x) != 0) {
    const int* size = INTEGER_RO(Rcpp::S4(x).slot("Dim"));
    rows.n = static_cast<size_t>(size[0]);
    rows.d = static_cast<size_t>(size[1]);
  } else if (TYPEOF(x) == VECSXP) {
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
  rows.has_missing = Rcpp::as<bool>(data["has_missing"]);
  rows.scales = doubles_or_null(optional(data, "scales"));
  rows.row_scales = doubles_or_null(optional(data, "row_scales"));
  rows.on_sphere = rows.row_scales != nullptr;
  rows.weights = doubles_or_null(optional(data, "weights"));
  rows.labels = integers_or_null(optional(data, "labels"));
  rows.groups = integers_or_null(optional(data, "groups"));
  return rows;
}

Data::Data(const Rcpp::List& data) : source_(read_rows(data)) {
  if (Rf_isNull(optional(data, "shards")) != 0) return;
  const Rcpp::List shards = data["shards"];
  SEXP fetch = shards["fetch"];
  shards_.emplace(Totals{Rcpp::as<double>(shards["n"]),
                         Rcpp::as<std::vector<double>>(shards["mean"]),
                         Rcpp::as<std::vector<double>>(shards["variance"])},
                  [fetch](const std::vector<PassRequest>& requests) {
                    const Rcpp::Function run(fetch);
                    const Rcpp::List sums = run(requests);
                    return Rcpp::as<std::vector<Sums>>(sums);
                  });
  source_ = {source_.rows(), *shards_};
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

Mixture read_mixture(const Rcpp::List& mixture) {
  const arma::vec proportions = read_vector(mixture["proportions"]);
  const arma::vec log_weights = read_vector(optional(mixture, "log_weights"));
  Mixture components(proportions.n_elem);
  for (size_t c = 0; c < components.size(); ++c) {
    components[c].set_proportion(proportions[c]);
    if (!log_weights.empty()) components[c].log_weight = log_weights[c];
  }
  for (const Rcpp::List block : Rcpp::List(mixture["blocks"])) {
    find_family(block["family"]).read(block, components);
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

}  // namespace mixwell::bindings

// Armadillo's mixtures, and a loop that measures the CPU's FMA peak.

// [[Rcpp::depends(RcppArmadillo)]]
// [[Rcpp::plugins(cpp17, openmp)]]
#define ARMA_USE_OPENMP
#include <RcppArmadillo.h>
#include <omp.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __AVX512F__
#include <immintrin.h>
#endif

// Points and means are columns, as Armadillo wants them. Covariances start as
// the identity.
// [[Rcpp::export]]
void armadillo_em(const arma::mat& points, const arma::mat& means, bool full,
                  int iterations) {
  omp_set_num_threads(2);
  const arma::uword d = means.n_rows;
  const arma::uword k = means.n_cols;
  const arma::rowvec shares(k, arma::fill::value(1.0 / k));
  const auto learn = [&](auto& model) {
    model.learn(points, k, arma::eucl_dist, arma::keep_existing, 0, iterations,
                1e-10, false);
  };
  if (full) {
    arma::cube covariances(d, d, k);
    covariances.each_slice() = arma::eye(d, d);
    arma::gmm_full model;
    model.set_params(means, covariances, shares);
    learn(model);
  } else {
    arma::gmm_diag model;
    model.set_params(means, arma::mat(d, k, arma::fill::ones), shares);
    learn(model);
  }
}

// So that memory freed by earlier work cannot hide what a fit needs.
// [[Rcpp::export]]
void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

// Floating-point operations a second, on two threads.
// [[Rcpp::export]]
double fma_peak() {
#ifdef __AVX512F__
  using Vec = __m512d;
  const auto fma = [](Vec a, Vec b) { return _mm512_fmadd_pd(a, b, b); };
#else
  using Vec = double __attribute__((vector_size(32)));
  const auto fma = [](Vec a, Vec b) { return a * b + b; };
#endif
  constexpr int kChains = 12;
  constexpr int kRounds = 20000000;
  volatile double factor = 0.999;
  const double start = omp_get_wtime();
#pragma omp parallel num_threads(2)
  {
    const Vec scale = 0.5 * factor - Vec{};
    Vec chains[kChains];
    for (int c = 0; c < kChains; ++c) {
      for (unsigned lane = 0; lane < sizeof(Vec) / sizeof(double); ++lane)
        chains[c][lane] = factor + c + lane;
    }
    for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 12
      for (Vec& chain : chains) chain = fma(chain, scale);
    }
    for (int c = 1; c < kChains; ++c) chains[0] += chains[c];
    double sum = 0;
    for (unsigned lane = 0; lane < sizeof(Vec) / sizeof(double); ++lane)
      sum += chains[0][lane];
    factor = sum > 0 ? 0.999 : 0.998;
  }
  return 2.0 * 2 * kChains * kRounds * (sizeof(Vec) / sizeof(double)) /
         (omp_get_wtime() - start);
}

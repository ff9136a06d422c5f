// Arithmetic on vectors of doubles.

// R compiles at -O2, which leaves arrays of vectors in memory unless their
// loops are unrolled by request.
#define UNROLLED _Pragma("GCC unroll 16")
#define INLINE inline __attribute__((always_inline))

using Bits = std::uint64_t __attribute__((vector_size(sizeof(Vec))));
using Ints = int __attribute__((vector_size(kLanes * sizeof(int))));

constexpr double kInfinity = __builtin_inf();
constexpr double kLog2 = 0.693147180559945309417;
constexpr double kLog2Pi = 1.837877066409345483561;
constexpr std::uint64_t kAllLanes = (1U << kLanes) - 1;

constexpr size_t round_up(size_t n, size_t step) {
  return (n + step - 1) / step * step;
}
constexpr size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

INLINE Vec splat(double x) { return x - Vec{}; }

INLINE Vec load(const double* from) {
  Vec v;
  __builtin_memcpy(&v, from, sizeof v);
  return v;
}
INLINE void store(double* to, Vec v) { __builtin_memcpy(to, &v, sizeof v); }
INLINE void add_to(double* to, Vec v) { store(to, load(to) + v); }

// Whole numbers, which are kept as integers.
INLINE Vec load_whole(const int* from) {
  Ints whole;
  __builtin_memcpy(&whole, from, sizeof whole);
  return __builtin_convertvector(whole, Vec);
}
INLINE void store_whole(int* to, Vec v) {
  const Ints whole = __builtin_convertvector(v, Ints);
  __builtin_memcpy(to, &whole, sizeof whole);
}
INLINE WideInts load_wide(const int* from) {
  WideInts v;
  __builtin_memcpy(&v, from, sizeof v);
  return v;
}

INLINE double sum_lanes(Vec v) {
  double sum = v[0];
  UNROLLED for (size_t l = 1; l < kLanes; ++l) sum += v[l];
  return sum;
}

INLINE Bits to_bits(Vec v) { return reinterpret_cast<Bits>(v); }
INLINE Vec from_bits(Bits b) { return reinterpret_cast<Vec>(b); }

// NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself.
INLINE Vec if_present(Vec x, Vec yes, Vec no) { return x == x ? yes : no; }

// Appends the position of each set bit, plus `base`, and returns the new count.
INLINE size_t append_positions(std::uint64_t bits, size_t base, size_t* list,
                               size_t count) {
  for (; bits != 0; bits &= bits - 1) {
    list[count++] = base + static_cast<size_t>(__builtin_ctzll(bits));
  }
  return count;
}

// The sign, exponent and first 20 bits of each fraction. As integers they are
// in the order of the numbers, if those are not negative.
INLINE Ints leading_bits(Vec v) {
  return __builtin_convertvector(to_bits(v) >> 32U, Ints);
}

// A bit for each of 64 integers that is not above the limit.
INLINE std::uint64_t word_not_above(const int* values, int limit) {
  std::uint64_t word = 0;
  UNROLLED for (size_t i = 0; i < 64; i += 2 * kLanes) {
    word |= lanes_set(load_wide(values + i) > limit) << i;
  }
  return ~word;
}

// A bit for each of 64 pairs of integers that differ.
INLINE std::uint64_t word_unequal(const int* a, const int* b) {
  std::uint64_t word = 0;
  UNROLLED for (size_t i = 0; i < 64; i += 2 * kLanes) {
    word |= lanes_set(load_wide(a + i) == load_wide(b + i)) << i;
  }
  return ~word;
}

// Interleaves the halves of a and b that begin at lane From.
template <size_t From, size_t... Lane>
INLINE Vec interleave(Vec a, Vec b, std::index_sequence<Lane...> /*lanes*/) {
  return Vec{(Lane % 2 == 0 ? a : b)[From + Lane / 2]...};
}

// log2(kLanes) perfect shuffles transpose a square.
INLINE void transpose(Vec (&square)[kLanes]) {
  constexpr size_t kHalf = kLanes / 2;
  constexpr std::make_index_sequence<kLanes> kLaneNumbers;
  UNROLLED for (size_t span = 1; span < kLanes; span *= 2) {
    Vec shuffled[kLanes];
    UNROLLED for (size_t i = 0; i < kHalf; ++i) {
      const Vec a = square[i];
      const Vec b = square[i + kHalf];
      shuffled[2 * i] = interleave<0>(a, b, kLaneNumbers);
      shuffled[2 * i + 1] = interleave<kHalf>(a, b, kLaneNumbers);
    }
    UNROLLED for (size_t i = 0; i < kLanes; ++i) square[i] = shuffled[i];
  }
}

// The Taylor coefficients of 2^f.
struct Exp2Series {
  static constexpr size_t kDegree = 12;
  double terms[kDegree + 1] = {1};
  constexpr Exp2Series() {
    for (size_t p = 1; p <= kDegree; ++p) {
      terms[p] = terms[p - 1] * kLog2 / static_cast<double>(p);
    }
  }
};
constexpr Exp2Series kExp2;

// Replaces each x <= 0 by exp(x), or by zero at and below `cutoff` > -708.
// Several vectors, and the even and odd terms of each, go through side by side
// to hide the polynomial's latency.
template <size_t N>
INLINE void exp_above(Vec (&x)[N], Vec cutoff) {
  // Adding this rounds to an integer, which is left in the low bits.
  constexpr double kRounder = 0x1.8p52;
  Vec whole[N];
  Vec fraction[N];
  Vec square[N];
  Vec even[N];
  Vec odd[N];
  UNROLLED for (size_t r = 0; r < N; ++r) {
    const Vec exponent = x[r] * (1 / kLog2);
    whole[r] = exponent + kRounder;
    fraction[r] = exponent - (whole[r] - kRounder);
    square[r] = fraction[r] * fraction[r];
    even[r] = splat(kExp2.terms[Exp2Series::kDegree]);
    odd[r] = splat(kExp2.terms[Exp2Series::kDegree - 1]);
  }
  UNROLLED for (size_t p = Exp2Series::kDegree - 2; p > 0; p -= 2) {
    UNROLLED for (size_t r = 0; r < N; ++r) {
      even[r] = even[r] * square[r] + kExp2.terms[p];
      odd[r] = odd[r] * square[r] + kExp2.terms[p - 1];
    }
  }
  UNROLLED for (size_t r = 0; r < N; ++r) {
    const Vec power = (even[r] * fraction[r] + odd[r]) * fraction[r] + 1;
    const Vec value = from_bits(to_bits(power) + (to_bits(whole[r]) << 52U));
    x[r] = x[r] > cutoff ? value : Vec{};
  }
}

// For positive normal x = 2^e m, with m within a factor of sqrt(2) of 1:
// log x = e log 2 + 2 atanh((m - 1) / (m + 1)).
INLINE Vec log(Vec x) {
  constexpr std::uint64_t kOne = 0x3FF0000000000000U;
  constexpr std::uint64_t kRootHalf = 0x3FE6A09E667F3BCDU;
  constexpr std::uint64_t kMantissa = 0x000FFFFFFFFFFFFFU;
  const Bits shifted = to_bits(x) + (kOne - kRootHalf);
  const Vec e =
      from_bits((shifted >> 52U) | to_bits(splat(0x1p52))) - (0x1p52 + 1023);
  const Vec m = from_bits((shifted & kMantissa) + kRootHalf);
  const Vec s = (m - 1) / (m + 1);
  const Vec square = s * s;
  Vec series = splat(2.0 / 19);
  UNROLLED for (int p = 17; p > 0; p -= 2) series = series * square + 2.0 / p;
  return e * kLog2 + s * series;
}

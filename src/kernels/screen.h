// The nearest centres to rounded rows.
//
// Rounding moves a point by its known error, so by the triangle inequality a
// distance between rounded points is within their two errors of the true one.
// The target's narrowest codes give every centre a key. Centres are then
// measured with 16-bit codes in the order of their keys, until the next key
// proves that no other can matter.
//
// This is included in a namespace that defines kCodesInWord, and
// add_screen_products() for words of that many codes. If those are bytes, the
// row's are unsigned.

constexpr size_t kWords = 2 * kLanes;  // of 32 bits, in a vector
using Floats = float __attribute__((vector_size(sizeof(Vec))));
using WideCodes = Code __attribute__((vector_size(sizeof(Vec))));
using Bytes = std::uint8_t __attribute__((vector_size(sizeof(Vec) / 2)));

constexpr bool kScreensBytes = kCodesInWord == 4;
constexpr size_t kRowsAtOnce = 6;
constexpr size_t kPanelVectors = kRegisters / 8;
constexpr size_t kScreenRows = 8 * kRowsAtOnce;
constexpr float kNoKey = 1e37F;
// Keys are summed in floats, which can move their roots by this share of the
// distance plus twice the row's length.
constexpr float kKeyError = 6e-4F;

template <class V, class T>
INLINE V load_as(const T* from) {
  V v;
  __builtin_memcpy(&v, from, sizeof v);
  return v;
}

// The step, error and squared length of a point as the screen sees it.
struct ScreenedPoint {
  INLINE explicit ScreenedPoint(const Rounding& r)
      : step(kScreensBytes ? r.step * static_cast<float>(1 << r.shift)
                           : r.step),
        error(kScreensBytes ? r.error8 : r.error16),
        square(static_cast<float>(static_cast<double>(step) * step *
                                  (kScreensBytes ? r.square8 : r.square16))) {}
  float step;
  float error;
  float square;
};

// Writes the 8-bit codes plus `offset`, where the screen uses those.
INLINE const void* narrow(const RoundedPoints& points, size_t point,
                          Code offset, std::uint8_t* bytes) {
  const Code* codes = points.of(point);
  if constexpr (!kScreensBytes) return codes;
  const int shift = points.roundings[point].shift;
  const auto half = static_cast<Code>((1 << shift) / 2);
  for (size_t j = 0; j < padded_codes(points.d); j += 2 * kWords) {
    const WideCodes wide = load_as<WideCodes>(codes + j);
    const auto low =
        __builtin_convertvector(((wide + half) >> shift) + offset, Bytes);
    __builtin_memcpy(bytes + j, &low, sizeof low);
  }
  return bytes;
}

// A vector of centres is packed as these terms, and then word by word.
struct Packed {
  enum : size_t { factor, square, step, offset, words };
  // The instruction for bytes wants one side unsigned, so rows get this added.
  static constexpr Code kRowOffset = 128;

  static constexpr size_t word_count(size_t d) {
    return padded_codes(d) / kCodesInWord;
  }
  static constexpr size_t size(size_t d) {
    return (words + word_count(d)) * kWords;
  }
};

INLINE void pack_float(float value, int* to) {
  __builtin_memcpy(to, &value, sizeof value);
}

inline void pack_centres(Screen& screen) {
  const size_t d = screen.centres.d;
  const size_t padded_k = round_up(screen.k, kWords);
  Scratch<std::uint8_t> bytes(padded_codes(d));
  __builtin_memset(screen.packed, 0,
                   padded_k / kWords * Packed::size(d) * sizeof(int));
  for (size_t c = 0; c < padded_k; ++c) {
    int* lane = screen.packed + c / kWords * Packed::size(d) + c % kWords;
    if (c >= screen.k) {
      pack_float(kNoKey, lane + Packed::square * kWords);
      continue;
    }
    const ScreenedPoint centre(screen.centres.roundings[c]);
    const auto factor =
        static_cast<float>(screen.factors != nullptr ? screen.factors[c] : 1);
    pack_float(factor, lane + Packed::factor * kWords);
    pack_float(factor * centre.square, lane + Packed::square * kWords);
    pack_float(-2 * factor * centre.step, lane + Packed::step * kWords);
    const auto* words =
        static_cast<const char*>(narrow(screen.centres, c, 0, bytes + 0));
    for (size_t w = 0; w < Packed::word_count(d); ++w) {
      lane[(Packed::words + w) * kWords] = load_as<int>(words + 4 * w);
    }
    const float length = __builtin_sqrtf(centre.square);
    screen.largest_error = __builtin_fmaxf(screen.largest_error, centre.error);
    screen.largest_relative_error = __builtin_fmaxf(
        screen.largest_relative_error,
        centre.error / __builtin_fmaxf(length - centre.error, 1));
  }
  const WideInts offsets = WideInts{} + static_cast<int>(0x80808080U);
  for (size_t v = 0; kScreensBytes && v < padded_k / kWords; ++v) {
    int* packed = screen.packed + v * Packed::size(d);
    WideInts sum{};
    for (size_t w = 0; w < Packed::word_count(d); ++w) {
      sum = add_screen_products(
          sum, offsets, load_wide(packed + (Packed::words + w) * kWords));
    }
    sum = -sum;
    __builtin_memcpy(packed + Packed::offset * kWords, &sum, sizeof sum);
  }
}

template <size_t Span, class V, size_t... Lane>
INLINE V swap_lanes(V v, std::index_sequence<Lane...> /*lanes*/) {
  return V{v[Lane ^ Span]...};
}

template <size_t Span = kWords / 2>
INLINE int sum_words(WideInts v) {
  if constexpr (Span == 0) {
    return v[0];
  } else {
    return sum_words<Span / 2>(
        v + swap_lanes<Span>(v, std::make_index_sequence<kWords>{}));
  }
}

template <size_t Span = kWords / 2>
INLINE float least_lane(Floats v) {
  if constexpr (Span == 0) {
    return v[0];
  } else {
    const Floats other =
        swap_lanes<Span>(v, std::make_index_sequence<kWords>{});
    return least_lane<Span / 2>(other < v ? other : v);
  }
}

template <size_t... Lane>
INLINE WideInts lane_numbers(std::index_sequence<Lane...> /*lanes*/) {
  return WideInts{static_cast<int>(Lane)...};
}

// A key is a squared distance whose last bits are the centre's number. One
// minimum then finds both, and no two keys are equal.
class Screener {
 public:
  Screener(const RoundedPoints& rows, const Screen& screen, double reach)
      : rows_(rows),
        screen_(screen),
        reach_(static_cast<float>(__builtin_sqrt(reach))),
        padded_k_(round_up(screen.k, kWords)),
        bytes_(kScreensBytes ? kScreenRows * padded_codes(rows.d) : 0),
        keys_(kScreenRows * padded_k_) {
    while (static_cast<size_t>(number_bits_) < padded_k_ - 1) {
      number_bits_ = 2 * number_bits_ + 1;
    }
  }

  // The first kScreenRows of `left` chosen rows, or all if they are fewer.
  void find(const size_t* chosen, size_t left, Screened* found) {
    const size_t count = smaller(kScreenRows, left);
    const size_t padded_count = round_up(count, kRowsAtOnce);
    for (size_t i = 0; i < padded_count; ++i) {
      const size_t row = chosen[smaller(i, count - 1)];
      const size_t later = chosen[smaller(i + kScreenRows, left - 1)];
      upcoming_[i] = rows_.of(later);
      __builtin_prefetch(rows_.roundings + later, 0, 2);
      std::uint8_t* bytes =
          bytes_ + (kScreensBytes ? i * padded_codes(rows_.d) : 0);
      words_[i] = static_cast<const char*>(
          narrow(rows_, row, Packed::kRowOffset, bytes));
      const ScreenedPoint point(rows_.roundings[row]);
      steps_[i] = point.step;
      squares_[i] = point.square;
    }
    write_keys(0, padded_count);
    // Two keys and one measure settle most rows. In loops of their own, no
    // branch makes one row wait for another.
    Lead leads[kScreenRows];
    for (size_t i = 0; i < count; ++i) leads[i] = lowest_keys(i);
    for (size_t i = 0; i < count; ++i) {
      leads[i].distance = measure(chosen[i], number_of(leads[i].first));
    }
    for (size_t i = 0; i < count; ++i) found[i] = rank(chosen[i], i, leads[i]);
  }

 private:
  struct Lead {
    float first;
    float second;
    float distance;  // to the first key's centre
  };

  // Takes `Count` vectors of centres at a time, and then what is left.
  template <size_t Count = kPanelVectors>
  INLINE void write_keys(size_t c, size_t rows) {
    for (; c + Count * kWords <= padded_k_; c += Count * kWords) {
      for (size_t i = 0; i < rows; i += kRowsAtOnce) write_panel<Count>(i, c);
    }
    if constexpr (Count > 1) write_keys<Count - 1>(c, rows);
  }

  template <size_t Count>
  __attribute__((noinline)) void write_panel(size_t i, size_t c) {
    const size_t size = Packed::size(rows_.d);
    const int* packed = screen_.packed + c / kWords * size;
    WideInts sums[kRowsAtOnce][Count];
    const char* words[kRowsAtOnce];
    UNROLLED for (size_t r = 0; r < kRowsAtOnce; ++r) {
      words[r] = words_[i + r];
      UNROLLED for (size_t v = 0; v < Count; ++v) {
        sums[r][v] = load_wide(packed + v * size + Packed::offset * kWords);
      }
    }
    constexpr size_t kWordsInLine = padded_codes(1) / kCodesInWord;
    size_t w = 0;
    do {
      // The next rows come from memory while these are multiplied.
      UNROLLED for (size_t r = 0; r < kRowsAtOnce; ++r) {
        __builtin_prefetch(upcoming_[i + r] + w * kCodesInWord, 0, 2);
      }
      do {
        WideInts centres[Count];
        UNROLLED for (size_t v = 0; v < Count; ++v) {
          centres[v] =
              load_wide(packed + v * size + (Packed::words + w) * kWords);
        }
        UNROLLED for (size_t r = 0; r < kRowsAtOnce; ++r) {
          const WideInts row = WideInts{} + load_as<int>(words[r] + 4 * w);
          UNROLLED for (size_t v = 0; v < Count; ++v) {
            sums[r][v] = add_screen_products(sums[r][v], row, centres[v]);
          }
        }
      } while (++w % kWordsInLine != 0);
    } while (w < Packed::word_count(rows_.d));

    const Floats least = Floats{} + 1e-30F;
    UNROLLED for (size_t v = 0; v < Count; ++v) {
      const int* terms = packed + v * size;
      const auto factor = load_as<Floats>(terms + Packed::factor * kWords);
      const auto square = load_as<Floats>(terms + Packed::square * kWords);
      const auto step = load_as<Floats>(terms + Packed::step * kWords);
      const WideInts numbers =
          lane_numbers(std::make_index_sequence<kWords>{}) +
          static_cast<int>(c + v * kWords);
      UNROLLED for (size_t r = 0; r < kRowsAtOnce; ++r) {
        const Floats product = __builtin_convertvector(sums[r][v], Floats);
        const Floats distance = (square + factor * squares_[i + r]) +
                                step * steps_[i + r] * product;
        const WideInts key =
            (reinterpret_cast<WideInts>(distance > least ? distance : least) &
             ~number_bits_) |
            numbers;
        __builtin_memcpy(keys_ + ((i + r) * padded_k_ + c + v * kWords), &key,
                         sizeof key);
      }
    }
  }

  INLINE size_t number_of(float key) const {
    return static_cast<size_t>(load_as<int>(&key) & number_bits_);
  }

  INLINE Lead lowest_keys(size_t i) const {
    Floats lowest = Floats{} + __builtin_inff();
    Floats second = lowest;
    for (size_t c = 0; c < padded_k_; c += kWords) {
      const auto key = load_as<Floats>(keys_ + (i * padded_k_ + c));
      const Floats higher = key > lowest ? key : lowest;
      second = higher < second ? higher : second;
      lowest = key < lowest ? key : lowest;
    }
    const float first = least_lane(lowest);
    return {first, least_lane(lowest == first ? second : lowest), 0};
  }

  INLINE float next_key(const float* keys, float last) const {
    Floats lowest = Floats{} + __builtin_inff();
    for (size_t c = 0; c < padded_k_; c += kWords) {
      const auto key = load_as<Floats>(keys + c);
      const Floats later = key > last ? key : Floats{} + __builtin_inff();
      lowest = later < lowest ? later : lowest;
    }
    return least_lane(lowest);
  }

  // The squared distance between the 16-bit codes, times the centre's factor.
  INLINE float measure(size_t row, size_t c) const {
    const Code* x = rows_.of(row);
    const Code* centre = screen_.centres.of(c);
    WideInts sums[2] = {};
    const size_t length = padded_codes(rows_.d);
    for (size_t j = 0; j < length; j += 2 * kWords) {
      const WideInts sum = add_pair_products(sums[0], load_as<WideInts>(x + j),
                                             load_as<WideInts>(centre + j));
      sums[0] = sums[1];
      sums[1] = sum;
    }
    const WideInts lanes = sums[0] + sums[1];
    const int product = sum_words(lanes);
    const Rounding& a = rows_.roundings[row];
    const Rounding& b = screen_.centres.roundings[c];
    const double s = a.step;
    const double t = b.step;
    const double distance =
        s * s * a.square16 + t * t * b.square16 - 2 * s * t * product;
    return static_cast<float>(
        (distance > 0 ? distance : 0) *
        (screen_.factors != nullptr ? screen_.factors[c] : 1));
  }

  // The most by which a root from measure() can be wrong.
  INLINE float error_of(const Rounding& row, size_t c, float root) const {
    return row.error16 + screen_.centres.roundings[c].error16 + 1e-6F * root +
           1e-2F * row.step;
  }

  INLINE Screened rank(size_t row, size_t i, Lead lead) const {
    const Rounding& rounding = rows_.roundings[row];
    const float length = __builtin_sqrtf(squares_[i]);
    const float own = ScreenedPoint(rounding).error;
    const float slack = own + 2 * kKeyError * length + 1e-14F;
    // A far centre has a large error, but no centre that matters is longer than
    // the row and its distance together.
    const float relative = screen_.largest_relative_error;
    const float margins[2] = {slack + screen_.largest_error,
                              slack + relative * (length + own + 1)};
    const float shrink = 1 / (1 + relative);

    constexpr float kFar = __builtin_inff();
    float best_root = __builtin_sqrtf(lead.distance);
    const size_t first = number_of(lead.first);
    Screened found{static_cast<int>(first),
                   -1,
                   lead.distance,
                   kFar,
                   error_of(rounding, first, best_root),
                   kFar};
    float second_limit = kFar;
    float key = lead.second;
    // A row with very many close centres is left to double precision.
    const size_t most = 32 + screen_.k / 16;
    for (size_t taken = 1; taken < screen_.k; ++taken) {
      if (taken > 1) key = next_key(keys_ + i * padded_k_, key);
      const float limit =
          lesser(second_limit, reach_ * (best_root + 2 * found.error));
      const int floor = load_as<int>(&key) & ~number_bits_;
      const float root =
          __builtin_sqrtf(load_as<float>(&floor)) * (1 - kKeyError);
      const float least =
          larger(root - margins[0], (root - margins[1]) * shrink);
      if (least > limit || taken == most) {
        found.others = lesser(found.others, least);
        break;
      }
      const size_t c = number_of(key);
      const auto label = static_cast<int>(c);
      const float distance = measure(row, c);
      const float measured = __builtin_sqrtf(distance);
      const float error = error_of(rounding, c, measured);
      if (distance < found.distance ||
          (distance == found.distance && label < found.label)) {
        second_limit = best_root + found.error;
        found = {label,    found.label,
                 distance, found.distance,
                 error,    lesser(found.others, best_root - found.error)};
        best_root = measured;
      } else {
        found.others = lesser(found.others, measured - error);
        if (distance < found.second) {
          found.rival = label;
          found.second = distance;
          second_limit = measured + error;
        }
      }
    }
    if (!(found.second < reach_ * reach_ * found.distance)) found.rival = -1;
    return found;
  }

  INLINE static float lesser(float a, float b) { return a < b ? a : b; }
  INLINE static float larger(float a, float b) { return a > b ? a : b; }

  const RoundedPoints& rows_;
  const Screen& screen_;
  float reach_;
  size_t padded_k_;
  int number_bits_ = 1;
  Scratch<std::uint8_t> bytes_;
  Scratch<float> keys_;
  const char* words_[kScreenRows];
  const Code* upcoming_[kScreenRows];
  float steps_[kScreenRows];
  float squares_[kScreenRows];
};

inline void screen_rows(const RoundedPoints& rows, const size_t* chosen,
                        size_t count, const Screen& screen, double reach,
                        Screened* found) {
  Screener screener(rows, screen, reach);
  for (size_t first = 0; first < count; first += kScreenRows) {
    screener.find(chosen + first, count - first, found + first);
  }
}

constexpr ScreenKernels kScreenKernels{pack_centres, screen_rows};

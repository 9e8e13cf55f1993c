#pragma once

#include <cstdint>
#include <cstring>

#include "evidence/plane.h"

// Host code that walks pixels does so eight at a time.

namespace rotofold {

inline constexpr int kRowLength = 8;
using Row = float __attribute__((vector_size(kRowLength * sizeof(float))));
using IntRow = int __attribute__((vector_size(kRowLength * sizeof(int))));

inline constexpr Row kPixelCenters = {0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5};

inline Row Load(const float& first) {
  Row row;
  std::memcpy(&row, &first, sizeof(row));
  return row;
}
inline void Store(Row row, float& first) { std::memcpy(&first, &row, sizeof(row)); }

inline Row Filled(float value) { return Row{} + value; }
inline Row Min(Row a, Row b) { return a < b ? a : b; }
inline Row Max(Row a, Row b) { return a > b ? a : b; }
inline Row Abs(Row row) { return Max(row, -row); }
inline Row Clamp(Row row, float low, float high) {
  return Min(Max(row, Filled(low)), Filled(high));
}
// 1 where a comparison holds, and 0 elsewhere.
inline Row Indicator(IntRow holds) { return holds ? Filled(1) : Row{}; }
inline float Sum(Row r) {
  return ((r[0] + r[4]) + (r[2] + r[6])) + ((r[1] + r[5]) + (r[3] + r[7]));
}
inline bool Any(IntRow holds) {
  std::array<std::uint64_t, 4> words;
  std::memcpy(words.data(), &holds, sizeof(holds));
  return (words[0] | words[1] | words[2] | words[3]) != 0;
}

// Coverage of a pixel whose centre lies `depth` inside an outline.
inline Row Ramp(Row depth) { return Clamp(depth + 0.5F, 0, 1); }

inline Row SquaredDifference(const ColorPlanes& a, int a_index, const ColorPlanes& b, int b_index) {
  Row squared = {};
  for (int c = 0; c < 3; ++c) {
    const Row difference = Load(a[c][a_index]) - Load(b[c][b_index]);
    squared += difference * difference;
  }
  return squared;
}

// Bilinear interpolation at eight positions, in any plane over `rect`. Edge pixels repeat outward.
class RowSampler {
 public:
  RowSampler(PixelRect rect, Row x, Row y) : stride_(rect.width) {
    constexpr float kInside = 1.001F;
    x = Clamp(x - (rect.x + 0.5F), 0, rect.width - kInside);
    y = Clamp(y - (rect.y + 0.5F), 0, rect.height - kInside);
    // Motion is smooth, so the positions are mostly those of eight pixels side by side, give or
    // take a fraction that is safe to extrapolate. Then four loads do for thirty-two.
    const Row lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    const int column = std::clamp(static_cast<int>(x[3] - 3), 0, rect.width - kRowLength - 1);
    const int row = static_cast<int>(y[3]);
    across_ = x - lanes - static_cast<float>(column);
    down_ = y - static_cast<float>(row);
    side_by_side_ = !Any(Max(Abs(across_ - 0.5F), Abs(down_ - 0.5F)) > 0.75F);
    if (side_by_side_) {
      index_ = IntRow{} + (row * stride_ + column);
      return;
    }
    const auto columns = __builtin_convertvector(x, IntRow);
    const auto rows = __builtin_convertvector(y, IntRow);
    index_ = rows * stride_ + columns;
    across_ = x - __builtin_convertvector(columns, Row);
    down_ = y - __builtin_convertvector(rows, Row);
  }

  Row operator()(const Plane& plane) const {
    const Row top = Across(plane.values.data());
    return top + down_ * (Across(plane.values.data() + stride_) - top);
  }

 private:
  Row Across(const float* values) const {
    const auto load = [&](const float* p) {
      const IntRow& i = index_;
      return side_by_side_ ? Load(p[i[0]]) : Row{p[i[0]], p[i[1]], p[i[2]], p[i[3]],
                                                 p[i[4]], p[i[5]], p[i[6]], p[i[7]]};
    };
    const Row left = load(values);
    return left + across_ * (load(values + 1) - left);
  }

  int stride_;
  bool side_by_side_;
  IntRow index_;
  Row across_;
  Row down_;
};

#ifdef __x86_64__
template <typename Body>
[[gnu::target("avx2,fma"), gnu::flatten]] auto RunWithAvx2(const Body& body) {
  return body();
}
#endif

// Runs `body`, and all that it inlines, compiled for AVX2 if the processor has it.
template <typename Body>
auto Vectorized(const Body& body) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return RunWithAvx2(body);
#endif
  return body();
}

// Calls visit(index, x, y) with the first index and the pixel centres of each row of the window.
template <typename Visit>
void ForEachRow(PixelRect window, const Visit& visit) {
  Vectorized([&] {
    for (int y = window.y, index = 0; y < window.bottom(); ++y) {
      for (int x = window.x; x < window.right(); x += kRowLength, index += kRowLength) {
        visit(index, kPixelCenters + static_cast<float>(x), Filled(y + 0.5F));
      }
    }
  });
}

// The same, with the index alone.
template <typename Visit>
void ForEachIndex(PixelRect window, const Visit& visit) {
  ForEachRow(window, [&](int index, Row, Row) { visit(index); });
}

}  // namespace rotofold

#include "evidence/plane.h"

#include <algorithm>
#include <numeric>

#include "evidence/row.h"

namespace rotofold {

PixelRect AlignedWindow(const Box& box, double margin, int alignment) {
  const auto down = [&](double v) {
    return static_cast<int>(std::floor(v / alignment)) * alignment;
  };
  const int x = down(box.min.x - margin);
  const int y = down(box.min.y - margin);
  return {x, y, down(box.max.x + margin) + alignment - x, down(box.max.y + margin) + alignment - y};
}

Plane Reframed(const Plane& plane, PixelRect window, float fill) {
  Plane result(window, fill);
  const PixelRect shared = Intersection(plane.rect, window);
  if (shared.empty()) return result;
  for (int y = shared.y; y < shared.bottom(); ++y) {
    std::copy_n(&plane(shared.x, y), shared.width, &result(shared.x, y));
  }
  return result;
}

Plane Halved(const Plane& plane) {
  return Vectorized([&] {
    const PixelRect r = plane.rect;
    Plane half({r.x / 2, r.y / 2, r.width / 2, r.height / 2});
    for (int y = 0; y < r.height / 2; ++y) {
      const float* top = &plane[2 * y * r.width];
      const float* bottom = top + r.width;
      float* out = &half[y * (r.width / 2)];
      for (int x = 0; x < r.width / 2; ++x) {
        out[x] = 0.25F * (top[2 * x] + top[2 * x + 1] + bottom[2 * x] + bottom[2 * x + 1]);
      }
    }
    return half;
  });
}

Plane BoxBlurred(const Plane& plane, int radius) {
  return Vectorized([&] {
    const int width = plane.rect.width;
    const int height = plane.rect.height;
    const float scale = 1.0F / static_cast<float>((2 * radius + 1) * (2 * radius + 1));
    Plane blurred(plane.rect);
    std::vector<float> padded(width + 2 * radius);
    float* sums = padded.data() + radius;
    for (int y = 0; y < height; ++y) {
      std::fill_n(sums, width, 0.0F);
      for (int dy = -radius; dy <= radius; ++dy) {
        const float* row = &plane[std::clamp(y + dy, 0, height - 1) * width];
        for (int x = 0; x < width; ++x) sums[x] += scale * row[x];
      }
      std::fill_n(padded.data(), radius, sums[0]);
      std::fill_n(sums + width, radius, sums[width - 1]);
      float* out = &blurred[y * width];
      for (int dx = -radius; dx <= radius; ++dx) {
        for (int x = 0; x < width; ++x) out[x] += sums[x + dx];
      }
    }
    return blurred;
  });
}

void NormalizeAndFill(OffsetPlanes& sums, const Plane& weight) {
  constexpr float kNegligible = 1e-20F;
  const PixelRect r = weight.rect;
  const bool can_halve = (r.x | r.y | r.width | r.height) % 2 == 0;
  OffsetPlanes coarse;
  if (can_halve) {
    coarse = {Halved(sums[0]), Halved(sums[1])};
    NormalizeAndFill(coarse, Halved(weight));
  }
  for (const int axis : {0, 1}) {
    Plane& sum = sums[axis];
    Plane fallback;
    if (can_halve) {
      fallback = Doubled(coarse[axis]);
    } else {
      const double total = std::accumulate(weight.values.begin(), weight.values.end(), 1e-30);
      fallback = Plane(r, std::accumulate(sum.values.begin(), sum.values.end(), 0.0) / total);
    }
    for (size_t i = 0; i < sum.size(); ++i) {
      sum[i] = (sum[i] + kNegligible * fallback[i]) / (weight[i] + kNegligible);
    }
  }
}

Plane Doubled(const Plane& plane) {
  return Vectorized([&] {
    const PixelRect r = plane.rect;
    Plane doubled({2 * r.x, 2 * r.y, 2 * r.width, 2 * r.height});
    std::vector<float> padded(r.width + 2);
    float* row = padded.data() + 1;
    for (int y = 0; y < 2 * r.height; ++y) {
      const float* near = &plane[y / 2 * r.width];
      const float* far =
          &plane[std::clamp(y / 2 + (y % 2 == 0 ? -1 : 1), 0, r.height - 1) * r.width];
      for (int x = 0; x < r.width; ++x) row[x] = 0.75F * near[x] + 0.25F * far[x];
      row[-1] = row[0];
      row[r.width] = row[r.width - 1];
      float* out = &doubled[y * 2 * r.width];
      for (int x = 0; x < r.width; ++x) {
        out[2 * x] = 0.75F * row[x] + 0.25F * row[x - 1];
        out[2 * x + 1] = 0.75F * row[x] + 0.25F * row[x + 1];
      }
    }
    return doubled;
  });
}

}  // namespace rotofold

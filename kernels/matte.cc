#include "kernels/matte.h"

#include "kernels/runtime/kernel.h"

namespace rotofold {
namespace {

static_assert(kMatteTileWidth % kLanes == 0, "the lanes of one call must share a tile");

KERNEL_FN Float Saturate(Float v) { return Clamp(v, 0.0f, 1.0f); }

// One call draws a tile's full height, so that each list is walked once for all its rows.
constexpr int kRows = kMatteTileHeight;
using Rows = Float[kRows];

// The winding number's exact mean over each pixel. `x` is the pixel's left side, from the tile's.
KERNEL_FN void Cover(const MatteKernel& k, const MatteDraw& draw, Float x, Rows& coverage) {
  KERNEL_UNROLL for (int row = 0; row < kRows; ++row) coverage[row] = draw.winding[row];
  for (int i = 0; i < draw.num_edges; ++i) {
    const MatteEdge edge = k.edges[draw.first_edge + i];

    Float from = edge.x - x;
    float top = edge.top;
    int row = ToInt(top);
    while (top < edge.bottom) {
      const Float height = Min(edge.bottom, static_cast<float>(row + 1)) - top;
      const Float to = from + height * edge.slope;
      const Float start = Min(from, to);
      // The edge's part in this row lies left of the pixel, then within it, then right of it.
      const Float left = Clamp(-start * edge.steepness, 0.0f, height);
      const Float within = Clamp((1.0f - start) * edge.steepness, 0.0f, height) - left;
      const Float mean_x = 0.5f * (Saturate(from) + Saturate(to));
      coverage[row] += edge.weight * (left + within * (1.0f - mean_x));
      from = to;
      top = static_cast<float>(++row);
    }
  }
  // Rounding must not leave dust in the black or the white.
  constexpr float kDust = 2e-5f;
  KERNEL_UNROLL for (Float& c : coverage) c = Saturate(c * (1 + 2 * kDust) - kDust);
}

// From each pixel's centre to the nearest of the draw's segments.
KERNEL_FN void SquaredDistances(const MatteKernel& k, const MatteDraw& draw, Elements at,
                                Rows& nearest) {
  const Float x = k.pixel_aspect * Iota(static_cast<float>(at.x) + 0.5f);
  const float y = static_cast<float>(at.y * kRows) + 0.5f;
  KERNEL_UNROLL for (Float& squared : nearest) squared = 1e30f;
  for (int i = 0; i < draw.num_segments; ++i) {
    const MatteSegment segment = k.segments[k.segment_indices[draw.first_segment + i]];
    const Float dx = x - segment.x, dy = y - segment.y;
    Float along = dx * segment.direction_x + dy * segment.direction_y;
    Float across = dy * segment.direction_x - dx * segment.direction_y;
    KERNEL_UNROLL for (Float& squared : nearest) {
      const Float beyond = Max(Abs(along) - segment.half_length, 0.0f);
      squared = Min(squared, beyond * beyond + across * across);
      along += segment.direction_y;
      across += segment.direction_x;
    }
  }
}

// A ramp falls from 1 on the outline to 0 at `width`. This is its mean over the part of a pixel
// that lies on its side, so that it meets the exact coverage without a seam and vanishes with its
// width.
KERNEL_FN Float MeanRamp(Float distance, float width) {
  const Float near = Max(distance - 0.5f, 0.0f);
  const Float far = Max(distance + 0.5f, 0.1f);
  const Float from = Min(near, width);
  const Float to = Min(far, width);
  return (to - from) * (width - 0.5f * (from + to)) / (Clamp(far, 0.1f, 1.0f) * width);
}

KERNEL_FN void ApplyFalloff(const MatteStyle& style, Rows& ramp) {
  KERNEL_UNROLL for (Float& v : ramp) {
    v *= style.falloff[0] + v * (style.falloff[1] + v * style.falloff[2]);
  }
  if (style.exponent == 1) return;
  for (Float& v : ramp) v = Select(v > 0.0f, Exp(style.exponent * Log(Max(v, 1e-20f))), 0.0f);
}

// Turns the coverage of a hard edge into that of a uniform feather.
KERNEL_FN void Feather(const MatteKernel& k, const MatteDraw& draw, Elements at, Rows& coverage) {
  const MatteStyle& style = k.styles[draw.style];
  const bool outward = style.feather > 0;
  const auto feathered = [&](int row) { return outward ? 1.0f - coverage[row] : coverage[row]; };
  Rows ramp;
  SquaredDistances(k, draw, at, ramp);
  KERNEL_UNROLL for (int row = 0; row < kRows; ++row) {
    const Float distance = CopySign(Sqrt(ramp[row]), feathered(row) - 0.5f);
    const Float mean = Saturate(MeanRamp(distance, Abs(style.feather)));
    ramp[row] = outward ? mean : 1.0f - mean;
  }
  ApplyFalloff(style, ramp);
  KERNEL_UNROLL for (int row = 0; row < kRows; ++row) {
    coverage[row] = (outward ? coverage[row] : 0.0f) + feathered(row) * ramp[row];
  }
}

KERNEL_FN void Composite(const MatteKernel& k, const MatteDraw& draw, Elements at, Rows& matte) {
  const MatteStyle& style = k.styles[draw.style];
  Rows coverage;
  Cover(k, draw, Iota(static_cast<float>(at.x % kMatteTileWidth)), coverage);
  if (style.swept) ApplyFalloff(style, coverage);
  if (draw.num_segments > 0) Feather(k, draw, at, coverage);
  KERNEL_UNROLL for (int row = 0; row < kRows; ++row) {
    const Float c = style.invert + style.sign * coverage[row], m = matte[row];
    matte[row] =
        Max(m + c * (m * style.keep_by_c + style.add) + m * (style.keep - 1), style.floor * c);
  }
}

}  // namespace

KERNEL_FN void Run(const MatteKernel& k, Elements at) {
  const int* first_link = k.first_links + at.y * k.tiles_across + at.x / kMatteTileWidth;
  const int rows = Min(kRows, k.height - at.y * kRows);
  const auto pixels = [&](int row) {
    return k.matte + static_cast<std::size_t>(at.y * kRows + row) * k.width + at.x;
  };
  Rows sum;
  KERNEL_UNROLL for (int row = 0; row < kRows; ++row) {
    sum[row] = k.continues && row < rows ? Load(pixels(row), at.count) : 0.0f;
  }
  for (int instant = 0; instant < k.instants; ++instant, first_link += k.tiles_per_instant) {
    if (*first_link == kNoMatteLink) continue;
    Rows matte;
    KERNEL_UNROLL for (Float& m : matte) m = 0.0f;
    for (int link = *first_link; link != kNoMatteLink; link = k.links[link].next) {
      Composite(k, k.draws[k.links[link].draw], at, matte);
    }
    KERNEL_UNROLL for (int row = 0; row < kRows; ++row) sum[row] += matte[row];
  }
  KERNEL_UNROLL for (int row = 0; row < kRows; ++row) {
    if (row < rows) Store(k.divisor == 1 ? sum[row] : sum[row] / k.divisor, pixels(row), at.count);
  }
}
ROTOFOLD_ELEMENT_KERNEL(MatteKernel);

}  // namespace rotofold

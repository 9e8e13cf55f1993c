#include "kernels/matte.h"

#include "kernels/runtime/kernel.h"

namespace rotofold {
namespace {

static_assert(kMatteTileWidth % kLanes == 0, "the lanes of one call must share a tile");

KERNEL_FN Float Saturate(Float v) { return Clamp(v, 0.0f, 1.0f); }

// The winding number's exact mean over each pixel. `x` is the pixel's left side, from the tile's.
KERNEL_FN Float Coverage(const MatteKernel& k, const MatteDraw& draw, Float x, int row) {
  Float winding = draw.winding[row];
  for (int i = 0; i < draw.num_edges; ++i) {
    const MatteEdge& edge = k.edges[draw.first_edge + i];
    const float top = Max(edge.top, static_cast<float>(row));
    const float height = Min(edge.bottom, static_cast<float>(row + 1)) - top;
    if (height <= 0) continue;
    const float run = height * edge.slope;
    // The edge's part in this row lies left of the pixel, then within it, then right of it.
    const Float start = edge.x + (top - edge.top) * edge.slope + Min(run, 0.0f) - x;
    const Float left = Clamp(-start * edge.steepness, 0.0f, height);
    const Float within = Clamp((1.0f - start) * edge.steepness, 0.0f, height) - left;
    const Float mean_x = 0.5f * (Saturate(start) + Saturate(start + Abs(run)));
    winding += edge.weight * (left + within * (1.0f - mean_x));
  }
  // Rounding must not leave dust in the black or the white.
  constexpr float kDust = 2e-5f;
  return Saturate(winding * (1 + 2 * kDust) - kDust);
}

// From each pixel's centre to the nearest of the draw's segments.
KERNEL_FN Float Distance(const MatteKernel& k, const MatteDraw& draw, Elements at) {
  const Float x = k.pixel_aspect * Iota(static_cast<float>(at.x) + 0.5f);
  const float y = static_cast<float>(at.y) + 0.5f;
  Float nearest = 1e30f;
  for (int i = 0; i < draw.num_segments; ++i) {
    const MatteSegment& segment = k.segments[k.segment_indices[draw.first_segment + i]];
    Float dx = x - segment.x;
    Float dy = y - segment.y;
    const Float t =
        Saturate((dx * segment.run_x + dy * segment.run_y) * segment.inverse_squared_length);
    dx -= t * segment.run_x;
    dy -= t * segment.run_y;
    nearest = Min(nearest, dx * dx + dy * dy);
  }
  return Sqrt(nearest);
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

KERNEL_FN Float Shaped(const MatteStyle& style, Float v) {
  v *= style.falloff[0] + v * (style.falloff[1] + v * style.falloff[2]);
  if (style.exponent == 1) return v;
  return Select(v > 0.0f, Exp(style.exponent * Log(Max(v, 1e-20f))), 0.0f);
}

KERNEL_FN Float ShapeValue(const MatteKernel& k, const MatteDraw& draw, Elements at) {
  const MatteStyle& style = k.styles[draw.style];
  const Float inside =
      Coverage(k, draw, Iota(static_cast<float>(at.x % kMatteTileWidth)), at.y % kMatteTileHeight);
  if (style.swept) return Shaped(style, inside);
  if (draw.num_segments == 0) return inside;

  const bool outward = style.feather > 0;
  const Float feathered_share = outward ? 1.0f - inside : inside;
  const Float distance = Distance(k, draw, at);
  const Float ramp =
      Saturate(MeanRamp(Select(feathered_share < 0.5f, -distance, distance), Abs(style.feather)));
  return (outward ? inside : 0.0f) + feathered_share * Shaped(style, outward ? ramp : 1.0f - ramp);
}

}  // namespace

KERNEL_FN void Run(const MatteKernel& k, Elements at) {
  const int* first_link =
      k.first_links + at.y / kMatteTileHeight * k.tiles_across + at.x / kMatteTileWidth;
  float* const pixels = k.matte + static_cast<std::size_t>(at.y) * k.width + at.x;
  Float sum = k.continues ? Load(pixels, at.count) : 0.0f;
  for (int instant = 0; instant < k.instants; ++instant, first_link += k.tiles_per_instant) {
    Float matte = 0.0f;
    for (int link = *first_link; link != kNoMatteLink; link = k.links[link].next) {
      const MatteDraw& draw = k.draws[k.links[link].draw];
      const MatteStyle& style = k.styles[draw.style];
      const Float c = style.invert + style.sign * ShapeValue(k, draw, at);
      matte = Max(matte + c * (matte * style.keep_by_c + style.add) + matte * (style.keep - 1),
                  style.floor * c);
    }
    sum += matte;
  }
  Store(k.divisor == 1 ? sum : sum / k.divisor, pixels, at.count);
}
ROTOFOLD_ELEMENT_KERNEL(MatteKernel);

}  // namespace rotofold

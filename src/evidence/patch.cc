#include "evidence/patch.h"

#include "evidence/row.h"

namespace rotofold {
namespace {

// Colour differences.
constexpr float kDifferenceCap = 60;
constexpr float kRobustDifference = 20;
constexpr float kNoise = 3;
// The weight of pixels outside the layer, against the mean of the patch.
constexpr float kContextWeight = 0.4;
constexpr float kLost = 1e6;

static_assert(kPatchSize == kRowLength);

bool Fits(PixelRect rect, int x, int y) {
  return x >= rect.x && y >= rect.y && x + kPatchSize < rect.right() &&
         y + kPatchSize < rect.bottom();
}

}  // namespace

Patch::Patch(const ColorPlanes& source, const Plane& weight, int x, int y)
    : source_(source), x_(x), y_(y) {
  Vectorized([&] {
    Row total = {};
    for (int row = 0; row < kPatchSize; ++row) total += Load(weight(x, y + row));
    mass_ = Sum(total);
    // A little of the surroundings holds a flat-coloured limb to its own edges.
    const float context = kContextWeight * mass_ / (kPatchSize * kPatchSize) + 1e-6F;
    const float scale = 1 / (mass_ + context * kPatchSize * kPatchSize);
    for (int row = 0; row < kPatchSize; ++row) {
      Store(scale * (Load(weight(x, y + row)) + context), weight_[row * kPatchSize]);
      for (int c = 0; c < 3; ++c) Store(Load(source[c](x, y + row)), color_[c][row * kPatchSize]);
    }
  });
}

float Patch::Cost(const ColorPlanes& target, int dx, int dy) const {
  return Vectorized([&] {
    if (!Fits(target[0].rect, x_ + dx, y_ + dy)) return kLost;
    Row total = {};
    int at = target[0].Index(x_ + dx, y_ + dy);
    for (int i = 0; i < kPatchSize * kPatchSize; i += kPatchSize, at += target[0].rect.width) {
      Row difference = {};
      for (int c = 0; c < 3; ++c) difference += Abs(Load(target[c][at]) - Load(color_[c][i]));
      total += Load(weight_[i]) * Min(difference, Filled(kDifferenceCap));
    }
    return Sum(total);
  });
}

PatchMatch Patch::Refine(const ColorPlanes& target, Vec2 start) const {
  return Vectorized([&] {
    constexpr int kMaxIterations = 4;
    constexpr double kConverged = 0.05;
    const int source_stride = source_[0].rect.width;
    const int stride = target[0].rect.width;
    PatchMatch match{start};
    for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
      const Vec2 whole = {std::floor(match.offset.x), std::floor(match.offset.y)};
      const int x = x_ + static_cast<int>(whole.x);
      const int y = y_ + static_cast<int>(whole.y);
      if (!Fits(target[0].rect, x, y)) return PatchMatch{start, {}, kLost};
      const auto across = static_cast<float>(match.offset.x - whole.x);
      const auto down = static_cast<float>(match.offset.y - whole.y);
      const auto load_between = [&](const float* p) {
        return Load(p[0]) + across * (Load(p[1]) - Load(p[0]));
      };
      int at = target[0].Index(x, y);
      int from = source_[0].Index(x_, y_);
      std::array<Row, 3> above;
      for (int c = 0; c < 3; ++c) above[c] = load_between(&target[c][at]);
      Row xx = {}, xy = {}, yy = {}, pull_x = {}, pull_y = {}, cost = {};
      for (int i = 0; i < kPatchSize * kPatchSize; i += kPatchSize, from += source_stride) {
        at += stride;
        Row squared = {}, gxx = {}, gxy = {}, gyy = {}, gx_error = {}, gy_error = {};
        for (int c = 0; c < 3; ++c) {
          const Row below = load_between(&target[c][at]);
          const Row error = above[c] + down * (below - above[c]) - Load(color_[c][i]);
          above[c] = below;
          const float* p = &source_[c][from];
          const Row gx = Load(p[1]) - Load(p[-1]);
          const Row gy = Load(p[source_stride]) - Load(p[-source_stride]);
          squared += error * error;
          gxx += gx * gx;
          gxy += gx * gy;
          gyy += gy * gy;
          gx_error += gx * error;
          gy_error += gy * error;
        }
        const Row weight =
            Load(weight_[i]) / (1 + squared * (1 / (kRobustDifference * kRobustDifference)));
        xx += weight * gxx;
        xy += weight * gxy;
        yy += weight * gyy;
        pull_x += weight * gx_error;
        pull_y += weight * gy_error;
        cost += weight * squared;
      }
      // The gradients above are twice the true ones.
      const Information curvature = {Sum(xx) / 4, Sum(xy) / 4, Sum(yy) / 4};
      const Vec2 pull = {Sum(pull_x) / 2, Sum(pull_y) / 2};
      const double variance = Sum(cost) + kNoise * kNoise;
      const double damping = 0.02 * (curvature.xx + curvature.yy) + 0.02 * variance;
      Vec2 step = -(curvature + Information::Isotropic(damping)).Solve(pull);
      const double length = Length(step);
      if (length > 1) step = step / length;
      match = {match.offset + step, mass_ / (kPatchSize * kPatchSize) / variance * curvature,
               std::sqrt(Sum(cost))};
      if (length < kConverged) break;
    }
    return match;
  });
}

}  // namespace rotofold

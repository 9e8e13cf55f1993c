#include "evidence/passes.h"

#include <algorithm>

#include "base/parallel.h"
#include "evidence/cut.h"
#include "evidence/elastic_match.h"
#include "evidence/region.h"
#include "evidence/subject.h"
#include "spline/curve.h"

namespace rotofold {
namespace {

constexpr float kFusedBridge = 8;  // Working pixels.
constexpr float kFadeShare = 0.6;  // Of a gap, in which both passes have a say.

// The backward pass's share of frame `t` of `count`. In a long gap only the middle is shared, which
// bounds the memory for log odds.
double BackwardShare(int t, int count) {
  constexpr double kLongestFade = 64;
  const double middle = (count - 1) / 2.0;
  return std::clamp(0.5 + (t - middle) / std::min(kFadeShare * 2 * middle, kLongestFade), 0.0, 1.0);
}

bool IsShared(int t, int count) {
  return BackwardShare(t, count) > 0 && BackwardShare(t, count) < 1;
}

Polyline TurningLike(const Polyline& model, Polyline line) {
  if ((SignedArea(line.points) > 0) != (SignedArea(model.points) > 0))
    std::ranges::reverse(line.points);
  return line;
}

template <typename Map>
Polyline Mapped(Polyline line, const Map& map) {
  std::ranges::transform(line.points, line.points.begin(), map);
  return line;
}

}  // namespace

PassRecord RunPass(const PassContext& context, FrameRange frames, int key_frame,
                   const Polyline& key, std::span<const MotionModel> models, bool will_fuse,
                   Progress& progress) {
  const int count = frames.size();
  const Path unmoved(count, key);
  PassRecord record{std::vector<bool>(count), unmoved, std::vector(models.size(), unmoved)};
  if (context.FindsOutlines()) {
    record.outlines = record.snapped = unmoved;
    record.log_odds.resize(count);
  }
  record.seeds.assign(count, context.loose && will_fuse ? SeedsInside(key) : Polyline());
  KeyPass pass(context, key_frame, key);
  const auto carry = [&](Vec2 point) { return point + pass.flow().At(point); };
  const int step = key_frame == frames.first ? 1 : -1;
  for (int t = key_frame - frames.first + step; t >= 0 && t < count; t += step) {
    // Close to the far key, the other pass has the only say.
    const bool counts = !will_fuse || !key.closed || BackwardShare(t, count) != (step > 0 ? 1 : 0);
    if (!pass.Step(frames.first + t, context.FindsOutlines() && counts)) {
      record.blind[t] = true;
      for (Path& path : record.planar) path[t] = path[t - step];
      for (Path* path : {&record.flow, &record.seeds, &record.snapped}) {
        if (!path->empty()) (*path)[t] = (*path)[t - step];
      }
      progress.Advance();
      continue;
    }
    record.flow[t] = Mapped(record.flow[t - step], carry);
    record.seeds[t] = Mapped(record.seeds[t - step], carry);
    for (size_t m = 0; m < models.size(); ++m) {
      record.planar[m][t] = Mapped(record.planar[m][t - step], pass.planar().Fit(models[m]));
    }
    if (context.FindsOutlines()) {
      record.snapped[t] = key.closed ? Mapped(record.snapped[t - step], carry) : pass.outline();
      if (key.closed && counts) {
        const Polyline& outline = record.outlines[t] = TurningLike(key, pass.outline());
        const Polyline carried = context.footage.Confined(record.snapped[t]);
        record.snapped[t] = PointsAt(outline, MatchElastically(carried, outline).in_target);
        if (will_fuse && IsShared(t, count)) record.log_odds[t] = pass.log_odds();
      }
    }
    progress.Advance();
  }
  return record;
}

Path FuseOutlines(const PassContext& context, FrameRange frames, const PassRecord& forward,
                  const PassRecord& backward, Progress& progress) {
  constexpr float kFarOutside = -5;
  const int count = frames.size();
  Path outlines(count);
  ParallelFor(count, [&](int t) {
    progress.ThrowIfCancelled();
    const auto share = static_cast<float>(BackwardShare(t, count));
    const PassRecord& nearer = share < 0.5 ? forward : backward;
    outlines[t] = nearer.outlines[t];
    if (!IsShared(t, count) || forward.blind[t] || backward.blind[t]) return;
    const PixelRect window = nearer.log_odds[t].rect;
    Plane odds = Reframed(forward.log_odds[t], window, kFarOutside);
    const Plane other = Reframed(backward.log_odds[t], window, kFarOutside);
    for (size_t i = 0; i < odds.size(); ++i) odds[i] += share * (other[i] - odds[i]);
    const Plane coverage =
        CutRegion(context.device, odds, context.footage.Read(frames.first + t, window));
    Polyline fused = TraceOutline(coverage, kFusedBridge);
    if (!fused.empty()) outlines[t] = TurningLike(forward.outlines.front(), std::move(fused));
  });
  return outlines;
}

}  // namespace rotofold

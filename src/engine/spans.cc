#include "engine/spans.h"

#include <algorithm>

#include "project/evaluate.h"
#include "project/gaps.h"
#include "project/limits.h"

namespace rotofold {
namespace {

const SolvedFrame* FindLockedFrame(const Shape& shape, int frame) {
  return IsLocked(shape, frame) ? FindSolvedFrame(shape, frame) : nullptr;
}

Anchor AnchorAt(const Project& project, const Shape& shape, int frame) {
  const ShapeKey* key = FindKey(shape, frame);
  const Outline outline = FindLockedFrame(shape, frame)
                              ? OutlineAt(shape, frame)
                              : Interpolate(shape.topology, shape.keys, frame);
  return {frame, Transformed(outline, WorldTransform(project, shape, frame)).controls,
          key ? static_cast<int>(key - shape.keys.data()) : -1};
}

// Without footage there is nothing to track from a key that lies far beyond the shot, so the keys'
// interpolation on a nearer frame stands in for it.
int AnchorFrame(const Project& project, const ShapeKey& key, FrameRange gap) {
  constexpr int kFarthest = 1000;
  return project.plate.empty() ? std::clamp(key.frame, gap.first - kFarthest, gap.last + kFarthest)
                               : key.frame;
}

// A key's feather, turned at each point as the outline has turned there.
std::vector<Vec2> TurnedFeather(const Topology& topology, const Outline& key,
                                std::span<const Vec2> controls) {
  const int count = topology.num_points;
  const int stride = topology.ControlsPerPoint();
  std::vector<Vec2> feather = key.feather;
  for (int i = 0; i < std::ssize(feather); ++i) {
    const auto neighbour = [&](int side) {
      const int point = i / stride + side;
      return stride * (topology.closed ? (point + count) % count : std::clamp(point, 0, count - 1));
    };
    const Vec2 was = key.controls[neighbour(1)] - key.controls[neighbour(-1)];
    const Vec2 is = controls[neighbour(1)] - controls[neighbour(-1)];
    const Similarity turn = {Normalized({Dot(was, is), Cross(was, is)})};
    if (turn.axis != Vec2{}) feather[i] = turn.Linear(feather[i]);
  }
  return feather;
}

// Within what a project may hold, so that one runaway shape cannot keep the others from being
// saved.
double Rounded(double value, double steps) {
  return std::min<double>(std::max<double>(-kMaxCoordinate, std::round(value * steps) / steps),
                          kMaxCoordinate);
}

}  // namespace

std::vector<Span> SpansOf(const Project& project, const Shape& shape, FrameRange gap) {
  const auto next_key = std::ranges::upper_bound(shape.keys, gap.last, {}, &ShapeKey::frame);
  std::optional<int> before;
  if (next_key != shape.keys.begin()) before = AnchorFrame(project, next_key[-1], gap);
  std::vector<Span> spans;
  const auto close_span = [&](std::optional<int> after) {
    Span span{{before.value_or(gap.first), after.value_or(gap.last)}};
    span.wanted = Intersection(
        gap, {span.frames.first + (before ? 1 : 0), span.frames.last - (after ? 1 : 0)});
    if (!span.wanted.empty()) {
      for (const std::optional<int> frame : {before, after}) {
        if (frame) span.anchors.push_back(AnchorAt(project, shape, *frame));
      }
      spans.push_back(std::move(span));
    }
    before = after;
  };
  for (int frame = gap.first; frame <= gap.last; ++frame) {
    if (FindLockedFrame(shape, frame)) close_span(frame);
  }
  // A hold key ends a shot, as it were: the frames after it owe nothing to the next key.
  const bool holds =
      next_key != shape.keys.begin() && next_key[-1].interpolation == Interpolation::kHold;
  close_span(next_key != shape.keys.end() && !holds
                 ? std::optional(AnchorFrame(project, *next_key, gap))
                 : std::nullopt);
  return spans;
}

KeyControls WorldKeys(const Project& project, const Shape& shape) {
  KeyControls keys;
  for (const ShapeKey& key : shape.keys)
    keys.push_back(WorldOutline(project, shape, key.frame).controls);
  return keys;
}

ShotSolver::Options SolverOptions(const SolveSettings& settings, MotionModel motion) {
  return {.motion = motion, .use_deformation = settings.method == SolveMethod::kRotofold};
}

std::vector<double> BlindDoubt(const Topology& topology, const Span& span, int frame) {
  // Of the shape's size, for each frame away from an anchor.
  constexpr double kDrift = 0.003;
  double closeness = 0;
  for (const Anchor& anchor : span.anchors) closeness += 1.0 / std::abs(frame - anchor.frame);
  const double size = Length(BoundingBox(span.anchors[0].controls).Extent());
  return std::vector(topology.num_points, std::min(kDrift / closeness, 1.0) * size);
}

SolvedFrame MakeSolvedFrame(const Project& project, const Shape& shape, int frame,
                            std::vector<Vec2> controls, std::vector<double> doubt) {
  const Homography to_image = WorldTransform(project, shape, frame);
  controls = Transformed({std::move(controls)}, to_image.Inverse()).controls;

  const auto next = std::ranges::upper_bound(shape.keys, frame, {}, &ShapeKey::frame);
  std::vector<ShapeKey> around(next == shape.keys.begin() ? next : next - 1,
                               next == shape.keys.end() ? next : next + 1);
  for (ShapeKey& key : around)
    key.value.feather = TurnedFeather(shape.topology, key.value, controls);
  Outline outline = Interpolate(shape.topology, around, frame);
  outline.controls = std::move(controls);

  // To a thousandth of an image pixel, which keeps the file short.
  const Vec2 center = outline.controls[0];
  const double magnification =
      Length(to_image(center + Vec2{1e-3, 1e-3}) - to_image(center)) / 1.5e-3;
  const double steps = std::pow(10, 3 + std::clamp(std::ceil(std::log10(magnification)), 0.0, 9.0));
  for (auto* points : {&outline.controls, &outline.feather}) {
    for (Vec2& point : *points) point = {Rounded(point.x, steps), Rounded(point.y, steps)};
  }
  for (double& width : outline.widths) width = Rounded(width, 1e4);
  for (double& pixels : doubt) pixels = Rounded(pixels, 100);
  return {std::move(outline), std::move(doubt)};
}

std::vector<SolvedFrame> LockedFrames(const Shape& shape, FrameRange gap) {
  std::vector<SolvedFrame> frames(gap.size());
  for (int frame = gap.first; frame <= gap.last; ++frame) {
    if (const SolvedFrame* locked = FindLockedFrame(shape, frame))
      frames[frame - gap.first] = *locked;
  }
  return frames;
}

std::vector<SolvedGap> WithLockedFramesBeyond(std::vector<SolvedGap> solution, const Shape& shape,
                                              FrameRange shot) {
  const FrameRange life = Lifetime(shape, shot);
  for (const SolvedGap& stored : shape.solution) {
    const auto is_kept = [&](int frame) {
      return stored.Range().Contains(frame) && !life.Contains(frame) && IsLocked(shape, frame) &&
             !FindKey(shape, frame);
    };
    for (FrameRange run = {stored.first}; run.first <= stored.Range().last;
         run.first = run.last + 2) {
      for (run.last = run.first - 1; is_kept(run.last + 1);) ++run.last;
      if (!run.empty()) solution.push_back({run.first, LockedFrames(shape, run)});
    }
  }
  std::ranges::sort(solution, {}, &SolvedGap::first);
  return solution;
}

std::optional<SolvedGap> KeptGap(const Project& project, const Shape& shape, FrameRange gap) {
  const SolvedGap* fresh = FindFreshGap(project, shape, gap);
  if (!fresh) return std::nullopt;
  if (fresh->Range() == gap) return *fresh;
  const auto first = fresh->frames->begin() + (gap.first - fresh->first);
  return SolvedGap{gap.first, std::vector(first, first + gap.size()),
                   GapInputs(project, shape, gap)};
}

}  // namespace rotofold

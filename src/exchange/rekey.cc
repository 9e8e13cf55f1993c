#include "exchange/rekey.h"

#include <numeric>

#include "base/error.h"
#include "exchange/choose_keys.h"
#include "exchange/fit_motion.h"
#include "project/edit_project.h"
#include "project/evaluate.h"
#include "project/limits.h"
#include "project/validate.h"
#include "spline/curve.h"

namespace rotofold {
namespace {

// Leaves room for the rounding of numbers in the host's file.
constexpr double kSafeShare = 0.98;

bool HasBasis(const Host& host, const Topology& topology) {
  const std::vector<double>& knots = topology.knot_intervals;
  const bool uniform = std::ranges::all_of(knots, [&](double knot) { return knot == knots[0]; });
  return topology.basis == Basis::kBezier ||
         (uniform && (topology.closed ? host.closed_bsplines : host.open_bsplines));
}

// Gives all the outlines feather and widths if any has them.
template <typename Items, typename OutlineOf>
void MakeAlike(Items& items, const Topology& topology, const OutlineOf& outline_of) {
  const auto any = [&](auto part) {
    return std::ranges::any_of(
        items, [&](auto& item) { return !(std::invoke(outline_of, item).*part).empty(); });
  };
  const bool feather = any(&Outline::feather);
  const bool widths = any(&Outline::widths);
  for (auto& item : items) {
    Outline& outline = std::invoke(outline_of, item);
    if (feather) outline.feather.resize(topology.NumControls());
    if (widths) outline.widths.resize(topology.num_points, 1);
  }
}

FrameRange Clamp(FrameRange range, FrameRange to) {
  return {std::clamp(range.first, to.first, to.last), std::clamp(range.last, to.first, to.last)};
}

// The part of `frames` beyond which the shape stands still in the image.
FrameRange MovingFrames(const Project& project, const Shape& shape, FrameRange frames) {
  if (!shape.solution.empty()) return frames;
  FrameRange span = {shape.keys.front().frame, shape.keys.back().frame};
  const auto cover = [&](const Animated<Homography>& transform) {
    if (transform.keys.empty()) return;
    span.first = std::min(span.first, transform.keys.front().frame);
    span.last = std::max(span.last, transform.keys.back().frame);
  };
  cover(shape.transform);
  for (const Layer* layer : Ancestry(project, shape.layer)) cover(layer->transform);
  return Clamp(span, frames);
}

Samples Sample(const Project& project, const Shape& shape, FrameRange frames, const Host& host,
               const Topology& topology) {
  const bool converts = topology.basis != shape.topology.basis;
  Samples samples = {topology};
  for (int frame = frames.first; frame <= frames.last; ++frame) {
    const Homography to_image = WorldTransform(project, shape, frame);
    Outline outline = OutlineAt(shape, frame);
    if (converts || !host.layers) outline = Transformed(outline, to_image);
    if (converts) {
      // In the image, since the two bases differ under perspective.
      outline.controls = ToBezier(shape.topology, outline.controls);
      if (!outline.feather.empty()) outline.feather = ToBezier(shape.topology, outline.feather);
      if (host.layers) outline = Transformed(outline, to_image.Inverse());
    }
    if (!std::ranges::all_of(outline.controls, IsWithinReach) ||
        !std::ranges::all_of(outline.feather, IsWithinReach)) {
      throw Error("shape \"{}\", frame {}: it moves over {} pixels from the origin", shape.name,
                  frame, kMaxCoordinate);
    }
    samples.own.push_back(std::move(outline));
    samples.to_image.push_back(host.layers ? to_image : Homography());
  }
  MakeAlike(samples.own, topology, std::identity());
  return samples;
}

// Whether each point runs straight and evenly from key to key in the image, in either basis.
bool MovesLinearly(const Project& project, const Shape& shape) {
  const auto is_still = [](const auto* item) { return item->transform.keys.empty(); };
  const Homography to_image = WorldTransform(project, shape, 0);
  const Host linear = {.interpolations = {Interpolation::kLinear}};
  return shape.solution.empty() && linear.Interpolates(shape.keys) && is_still(&shape) &&
         std::ranges::all_of(Ancestry(project, shape.layer), is_still) && to_image.m[6] == 0 &&
         to_image.m[7] == 0;
}

// The keys of such a shape, at no cost for the frames between them.
std::vector<ShapeKey> SampleAtKeys(const Project& project, const Shape& shape, FrameRange frames,
                                   const Host& host, const Topology& topology) {
  std::vector<ShapeKey> keys;
  for (const ShapeKey& key : shape.keys) {
    const int frame = std::clamp(key.frame, frames.first, frames.last);
    if (!keys.empty() && keys.back().frame == frame) continue;
    keys.push_back({frame, Sample(project, shape, {frame, frame}, host, topology).own[0]});
  }
  MakeAlike(keys, topology, &ShapeKey::value);
  return keys;
}

// Whether a motion leaves a shape fit to edit: neither flipped nor squashed anywhere.
bool IsGentle(const Homography& motion, std::span<const Vec2> controls) {
  return std::ranges::all_of(controls, [&](Vec2 p) {
    const Vec2 x = motion(p + Vec2{1e-3, 0}) - motion(p);
    const Vec2 y = motion(p + Vec2{0, 1e-3}) - motion(p);
    return Cross(x, y) > 0.1 * (SquaredLength(x) + SquaredLength(y)) && Cross(x, y) > 1e-10;
  });
}

struct Plan {
  Samples samples;
  std::vector<Homography> motion;  // Empty for none.
  std::vector<ShapeKey> keys;
};

// Moves what `model` can explain out of the samples and into a motion.
std::optional<Plan> FactorOut(MotionModel model, const Samples& samples, int reference) {
  const std::vector<Vec2>& from = samples.own[reference].controls;
  Plan plan = {{samples.topology}};
  for (int i = 0; i < std::ssize(samples.own); ++i) {
    const Outline& outline = samples.own[i];
    const Homography motion =
        i == reference ? Homography() : FitMotion(model, from, outline.controls);
    if (!IsGentle(motion, from)) return {};
    plan.motion.push_back(motion);
    plan.samples.own.push_back(Transformed(outline, motion.Inverse()));
    plan.samples.to_image.push_back(samples.to_image[i] * motion);
  }
  return plan;
}

// A freer motion must earn its place with fewer keys. A similarity need only do no harm.
Plan ChooseMotion(Plan still, std::span<const int> required, Tolerance tolerance) {
  std::optional<Plan> best;
  for (const MotionModel model :
       {MotionModel::kSimilarity, MotionModel::kAffine, MotionModel::kPerspective}) {
    const size_t fewest = (best ? *best : still).keys.size();
    if (fewest == required.size()) break;
    std::optional<Plan> plan = FactorOut(model, still.samples, required[0]);
    if (!plan) continue;
    plan->keys = KeyLinearly(plan->samples, required, tolerance);
    if (plan->keys.size() < fewest + (best ? 0 : 1)) best = std::move(plan);
  }
  return std::move(best ? *best : still);
}

void TrySmoothKeys(std::vector<int> required, Tolerance tolerance, Plan& plan) {
  // Where nearly every frame needs a key, the motion is noise that no cubic follows either.
  if (plan.keys.size() == required.size() || plan.keys.size() > 0.9 * plan.samples.own.size())
    return;
  if (plan.keys.front().frame < required.front()) required.insert(required.begin(), 0);
  if (plan.keys.back().frame > required.back()) required.push_back(plan.keys.back().frame);
  std::vector<ShapeKey> smooth = KeySmoothly(plan.samples, required, tolerance);
  if (smooth.size() < plan.keys.size()) plan.keys = std::move(smooth);
}

std::vector<int> RequiredSamples(const Shape& shape, FrameRange frames, bool every_frame) {
  std::vector<int> required(every_frame ? frames.size() : 0);
  std::iota(required.begin(), required.end(), 0);
  for (const ShapeKey& key : shape.keys) {
    if (!every_frame && frames.Contains(key.frame)) required.push_back(key.frame - frames.first);
  }
  if (required.empty()) required.push_back(0);
  return required;
}

double GreatestWidth(const Shape& shape) {
  double width = shape.width.constant;
  for (const Key<double>& key : shape.width.keys) width = std::max(width, key.value);
  return width;
}

}  // namespace

Rekeyed Rekey(const Project& project, const Shape& shape, FrameRange frames, const Host& host,
              const ExportOptions& options) {
  Rekeyed result = {{shape.topology.basis, shape.topology.closed, shape.topology.num_points}};
  if (host.layers) result.transform = RekeyTransform(shape.transform, frames, host);
  if (!HasBasis(host, shape.topology)) {
    result.topology.basis = Basis::kBezier;
  } else if (host.layers && shape.solution.empty() && host.Interpolates(shape.keys)) {
    result.keys = shape.keys;
    MakeAlike(result.keys, result.topology, &ShapeKey::value);
    return result;
  }
  if (!options.every_frame && MovesLinearly(project, shape)) {
    result.keys = SampleAtKeys(project, shape, frames, host, result.topology);
    return result;
  }
  if (!options.every_frame) frames = MovingFrames(project, shape, frames);
  const std::vector<int> required = RequiredSamples(shape, frames, options.every_frame);
  const Tolerance tolerance = {kSafeShare * *options.tolerance, GreatestWidth(shape)};
  Plan plan = {Sample(project, shape, frames, host, result.topology)};
  plan.keys = KeyLinearly(plan.samples, required, tolerance);
  if (host.layers && !shape.solution.empty()) {
    plan = ChooseMotion(std::move(plan), required, tolerance);
  }
  if (host.Has(Interpolation::kSmooth)) TrySmoothKeys(required, tolerance, plan);
  result.keys = std::move(plan.keys);
  for (ShapeKey& key : result.keys) key.frame += frames.first;
  if (!plan.motion.empty()) result.transform = {};
  for (int frame = frames.first; const Homography& motion : plan.motion) {
    result.transform.keys.push_back({frame, shape.transform.At(frame) * motion});
    ++frame;
  }
  return result;
}

Animated<Homography> RekeyTransform(const Animated<Homography>& transform, FrameRange frames,
                                    const Host& host) {
  const auto is_plain = [](const Key<Homography>& key) {
    return key.interpolation == Interpolation::kLinear || key.interpolation == Interpolation::kHold;
  };
  const auto& keys = transform.keys;
  if (keys.empty() || (host.sparse_transforms && std::ranges::all_of(keys, is_plain))) {
    return transform;
  }
  frames = Clamp({keys.front().frame, keys.back().frame}, frames);
  Animated<Homography> result;
  for (int frame = frames.first; frame <= frames.last; ++frame) {
    result.keys.push_back({frame, transform.At(frame)});
  }
  return result;
}

Animated<double> RekeyNumber(const std::function<double(int)>& sample, FrameRange frames) {
  std::vector<double> values;
  for (int frame = frames.first; frame <= frames.last; ++frame) values.push_back(sample(frame));
  const auto near = [&](int i, int a, int b) {
    const double t = a == b ? 0 : (i - a) / static_cast<double>(b - a);
    return std::abs(std::lerp(values[a], values[b], t) - values[i]) <= 1e-3;
  };
  Animated<double> result = {values[0]};
  for (const int i : ChooseLinearKeys(frames.size(), std::array{0}, near)) {
    result.keys.push_back({frames.first + i, values[i]});
  }
  if (result.keys.size() == 1) result.keys.clear();
  return result;
}

}  // namespace rotofold

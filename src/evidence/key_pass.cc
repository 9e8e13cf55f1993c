#include "evidence/key_pass.h"

#include <algorithm>

#include "evidence/common_fate.h"
#include "evidence/cut.h"
#include "evidence/guide_odds.h"
#include "evidence/region.h"
#include "evidence/runs.h"

namespace rotofold {
namespace {

// Lengths are in working pixels.
constexpr double kMargin = kBandWidth + kReferenceReach;
constexpr double kSearchMargin = 64;
constexpr double kKeyMargin = 96;
constexpr float kBridge = 6;
// The log odds that the predicted shape gives: a step of this height and width, on a gentle slope.
constexpr float kPriorWeight = 1;
constexpr float kPriorWidth = 2;
constexpr float kPriorSlope = 0.088;
// The same for the warped key, halved where its squared colour difference reaches kKeyMatch.
constexpr float kKeyPriorWeight = 1.8;
constexpr float kKeyPriorWidth = 1.5;
constexpr float kKeyMatch = 150;
// And for the outline that was then cut, as this pass's vote against the other's.
constexpr float kResultWeight = 0.45;
constexpr float kLeastMatched = 0.2;
constexpr float kBackgroundStiffness = 4.8;

Row Saturate(Row value) { return value / (1 + Abs(value)); }

// From 0 to 1, how well the warped key still matches the picture round each pixel.
Plane KeyMatch(const ColorPlanes& color, const Reference& key) {
  constexpr int kRadius = 4;
  constexpr float kOutsideShare = 0.05;
  Plane error(key.weight.rect);
  ForEachIndex(error.rect, [&](int i) {
    const Row squared = Min(SquaredDifference(color, i, key.color, i), Filled(2000));
    Store(squared * (Load(key.weight[i]) + kOutsideShare), error[i]);
  });
  Plane match = BoxBlurred(error, kRadius);
  const Plane support = BoxBlurred(key.weight, kRadius);
  ForEachIndex(match.rect, [&](int i) {
    Store(kKeyMatch / (kKeyMatch + Load(match[i]) / (Load(support[i]) + kOutsideShare)), match[i]);
  });
  return match;
}

// What is about to leave the frame has nothing to be matched with, and would find a lookalike.
Plane Staying(const Plane& weight, Vec2 motion, PixelRect frame) {
  constexpr double kFarthest = 1e6;
  frame.x -= static_cast<int>(std::clamp(motion.x, -kFarthest, kFarthest));
  frame.y -= static_cast<int>(std::clamp(motion.y, -kFarthest, kFarthest));
  return Reframed(Reframed(weight, Intersection(frame, weight.rect)), weight.rect);
}

}  // namespace

KeyPass::KeyPass(const PassContext& context, int frame, const Polyline& key)
    : context_(context),
      key_frame_(frame),
      outline_(context.footage.Confined(key)),
      key_(ReadKey(frame, kKeyMargin)),
      last_(ReadKey(frame, kMargin)),
      object_(key_, last_.distance.rect),
      background_(key_, last_.distance.rect) {
  if (!key.closed) ridge_.emplace(key_.picture[0], key);
}

LabelledFrame KeyPass::Read(int frame, double margin) const {
  const PixelRect window = context_.footage.Window(BoundingBox(outline_.points), margin);
  Plane visible = Reframed(Plane(Intersection(window, context_.footage.bounds()), 1), window);
  for (const Polyline& occluder : context_.occluders(frame)) {
    const Plane distance = SignedDistance(occluder, window);
    ForEachIndex(
        window, [&](int i) { Store(Load(visible[i]) * Ramp(-Load(distance[i]) - 2), visible[i]); });
  }
  return {BuildPyramid(context_.footage.Read(frame, window)), {}, std::move(visible)};
}

LabelledFrame KeyPass::ReadKey(int frame, double margin) const {
  LabelledFrame key = Read(frame, margin);
  key.distance = SignedDistance(outline_, key.visible.rect);
  return key;
}

bool KeyPass::Step(int frame, bool find_outline) {
  Plane weight(last_.distance.rect);
  const auto half_width = static_cast<float>(ridge_ ? ridge_->half_width() : 0);
  ForEachIndex(weight.rect, [&](int i) {
    Store(Load(last_.visible[i]) * Ramp(Load(last_.distance[i]) + half_width), weight[i]);
  });
  if (!TrackObject(frame, weight)) return false;
  LabelledFrame now = Read(frame, kMargin);
  log_odds_ = {};
  if (find_outline && ridge_) {
    outline_ = ridge_->Snap(now.picture[0], outline_);
    // Off the frame, places crowd together, and the stroke's length is not known.
    const auto shown = [&](Vec2 point) { return context_.footage.Shows(point); };
    if (std::ranges::all_of(outline_.points, shown)) outline_ = ridge_->Respaced(outline_);
  } else if (find_outline) {
    FindOutline(frame, now, weight);
  }
  now.distance = SignedDistance(outline_, now.visible.rect);
  ForEachIndex(log_odds_.rect, [&](int i) {
    Store(Load(log_odds_[i]) + kResultWeight * Saturate(Load(now.distance[i])), log_odds_[i]);
  });
  last_ = std::move(now);
  return true;
}

bool KeyPass::TrackObject(int frame, const Plane& weight) {
  const Box box = BoundingBox(outline_.points);
  const Vec2 expected = (skipped_ + 1) * velocity_;
  const PixelRect searched =
      context_.footage.Window({box.min + expected, box.max + expected}, kSearchMargin);
  PatchFlow flow = MatchLayer(last_.picture, Staying(weight, expected, context_.footage.bounds()),
                              BuildPyramid(context_.footage.Read(frame, searched)),
                              {.inner = &last_.distance,
                               .expected = expected,
                               .previous = flow_.empty() ? nullptr : &flow_});
  // A flash or a dropout passes; a change that lasts has to be lived with.
  constexpr int kMostSkipped = 3;
  if (flow.MatchedShare() < kLeastMatched && skipped_ < kMostSkipped) {
    ++skipped_;
    return false;
  }
  flow_ = std::move(flow);
  planar_ = PlanarFit(flow_);
  velocity_ = {};
  for (Vec2& point : outline_.points) {
    const Vec2 motion = flow_.At(point);
    point = context_.footage.Confined(point + motion);
    velocity_ += motion / (outline_.size() * (skipped_ + 1));
  }
  // A shape that has left the frame comes to rest nearby, where the artist will find it.
  constexpr double kCoasting = 0.9;
  if (std::ranges::none_of(outline_.points,
                           [&](Vec2 point) { return context_.footage.Shows(point); }))
    velocity_ = kCoasting * velocity_;
  skipped_ = 0;
  return true;
}

OffsetPlanes KeyPass::TrackBackground(const LabelledFrame& now, const Plane& distance) {
  constexpr float kClearance = 3;
  Plane weight(distance.rect);
  ForEachIndex(weight.rect, [&](int i) {
    Store(Load(now.visible[i]) * Ramp(-Load(distance[i]) - kClearance), weight[i]);
  });
  const PatchFlow flow = MatchLayer(
      now.picture, weight, last_.picture,
      {.finest_level = 1, .expected = background_velocity_, .stiffness = kBackgroundStiffness});
  background_velocity_ = {};
  for (const Vec2 point : outline_.points) background_velocity_ += flow.At(point) / outline_.size();
  return DenseOffsets(flow, weight.rect);
}

void KeyPass::FindOutline(int frame, const LabelledFrame& now, const Plane& weight) {
  const PixelRect window = now.visible.rect;
  const ColorPlanes& color = now.picture[0];
  Arrival arrival = Arrive(flow_, last_.picture[0], weight, color);
  // What cannot be seen is taken to have arrived.
  ForEachIndex(window, [&](int i) {
    Store(Load(arrival.cover[i]) + 1 - Load(now.visible[i]), arrival.cover[i]);
  });
  const ObjectPrediction object = object_.Predict(last_, arrival);
  const auto in_band = [&](int i) { return Abs(Load(object.distance[i])) < kBandWidth; };
  if (context_.use_edges) {
    const std::vector<int> band = RunsWhere(window, kReferenceReach + 1, in_band);
    const OffsetPlanes behind = TrackBackground(now, object.distance);
    log_odds_ =
        AppearanceOdds(context_.device, color, band, object.references,
                       background_.Predict(last_, behind, object.distance), context_.palette);
    const Homography body = planar_.Fit(MotionModel::kAffine).Inverse();
    AddCommonFateOdds(color, band, last_.picture[0], {body, arrival.offsets, behind},
                      std::abs(frame - key_frame_), log_odds_);
  } else {
    log_odds_ = Plane(window);
  }
  // Where the key still matches, so does its line, wherever the artist put that against the edge.
  const Plane key_match = KeyMatch(color, object.references.key);
  ForEachIndex(window, [&](int i) {
    const Row distance = Load(object.distance[i]);
    Store(Indicator(in_band(i)) * Load(now.visible[i]) * Load(log_odds_[i]) +
              kPriorWeight * Saturate(distance / kPriorWidth) + kPriorSlope * distance +
              kKeyPriorWeight * Load(key_match[i]) *
                  Saturate(Load(object.key_distance[i]) / kKeyPriorWidth),
          log_odds_[i]);
  });
  if (context_.guide) {
    AddGuideOdds(*context_.guide, frame, context_.footage.factor(), object.distance, now.visible,
                 log_odds_);
  }
  Polyline found = TraceOutline(CutRegion(context_.device, log_odds_, color), kBridge);
  if (!found.empty()) outline_ = std::move(found);
}

}  // namespace rotofold

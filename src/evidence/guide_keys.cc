#include "evidence/guide_keys.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "evidence/elastic_match.h"
#include "evidence/guide_odds.h"
#include "evidence/region.h"
#include "evidence/working_footage.h"
#include "solver/curve_fit.h"
#include "spline/parameter.h"

namespace rotofold {
namespace {

// Lengths are in working pixels, in which a frame is at most this wide.
constexpr int kWorkingWidth = 1000;
constexpr double kSampleSpacing = 2;
constexpr double kPointSpacing = 18;
constexpr int kKeyInterval = 8;

Polyline TraceFrame(const Plate& guide, int frame, int factor) {
  constexpr double kBridge = 6;
  const PixelRect window = WorkingFootage(guide, factor).bounds();
  const Polyline outline =
      TraceOutline(BoxBlurred(ReadGuide(guide, frame, window, factor), 1), kBridge);
  return outline.empty() ? outline : PointsAt(outline, EvenIndices(outline, kSampleSpacing, 4000));
}

Vec2 Centroid(const Polyline& line) {
  return std::reduce(line.points.begin(), line.points.end()) / line.size();
}

Polyline CenteredOn(const Polyline& other, Polyline line) {
  const Vec2 offset = Centroid(other) - Centroid(line);
  for (Vec2& point : line.points) point += offset;
  return line;
}

// How far an outline strays from its neighbours, as an RMS distance.
double Unrest(const Polyline& outline, std::span<const Polyline* const> neighbours) {
  double sum = 0;
  for (const Polyline* neighbour : neighbours) {
    const Polyline moved = CenteredOn(outline, *neighbour);
    for (const double distance : DistancesTo(moved, outline.points))
      sum += distance * distance / outline.size();
    for (const double distance : DistancesTo(outline, moved.points))
      sum += distance * distance / moved.size();
  }
  return std::sqrt(sum / std::max<double>(neighbours.size(), 1));
}

// Indices into `outlines`: the calmest of the first few, of the last few, and of a few at each
// interval between them.
std::vector<int> ChooseKeys(const std::vector<Polyline>& outlines) {
  constexpr int kChoice = 4;
  const int count = static_cast<int>(outlines.size());
  const int intervals = (count + kKeyInterval - 2) / kKeyInterval;
  std::vector<int> keys;
  for (int k = 0; k <= intervals; ++k) {
    const int first = std::max(count - kChoice, 0) * k / std::max(intervals, 1);
    std::pair<double, int> calmest = {std::numeric_limits<double>::infinity(), first};
    for (int i = first; i < std::min(first + kChoice, count); ++i) {
      std::vector<const Polyline*> neighbours;
      if (i > 0) neighbours.push_back(&outlines[i - 1]);
      if (i + 1 < count) neighbours.push_back(&outlines[i + 1]);
      calmest = std::min(calmest, {Unrest(outlines[i], neighbours), i});
    }
    if (keys.empty() || calmest.second > keys.back()) keys.push_back(calmest.second);
  }
  return keys;
}

// For each point of the outline, a parameter that runs faster round corners, which so get more of
// the spline's points.
std::vector<double> Parametrize(const Polyline& outline, int segments) {
  std::vector<double> speed(outline.size());
  for (int i = 0; i < outline.size(); ++i)
    speed[i] = 1 + 3 * Length(outline.Normal(i + 2) - outline.Normal(i - 2));
  speed = SmoothedAlong(speed, /*closed=*/true, 3);
  const double total = std::reduce(speed.begin(), speed.end());
  std::vector<double> parameters(speed.size());
  std::exclusive_scan(speed.begin(), speed.end(), parameters.begin(), 0.0);
  for (double& parameter : parameters) parameter *= segments / total;
  return parameters;
}

// Turns an even parametrisation round the outline until it best agrees with an earlier spline, and
// moves it most of the way there: points keep to their features, yet never bunch up.
std::vector<double> FollowOn(const Topology& topology, std::span<const Vec2> earlier,
                             const Polyline& outline) {
  constexpr int kSteps = 8;
  constexpr double kLoyalty = 0.85;
  const int segments = topology.NumSegments();
  const Polyline before = {TraceEvenly(topology, earlier, kSteps)};
  const std::vector<double> matched =
      MatchElastically(CenteredOn(outline, before), outline).in_source;
  std::vector<double> parameters = Parametrize(outline, segments);
  std::vector<double> lead(matched.size());
  for (size_t i = 0; i < lead.size(); ++i) {
    const double previous = i > 0 ? lead[i - 1] : 0;
    lead[i] = previous + std::remainder(matched[i] / kSteps - parameters[i] - previous, segments);
  }
  const double mean = std::reduce(lead.begin(), lead.end()) / static_cast<double>(lead.size());
  for (size_t i = 0; i < lead.size(); ++i) {
    parameters[i] =
        std::fmod(parameters[i] + std::lerp(mean, lead[i], kLoyalty) + 2 * segments, segments);
  }
  return parameters;
}

// Fits, slides each parameter towards the spline's nearest place, and fits again.
std::vector<Vec2> FitClosely(const Topology& topology, std::vector<double> parameters,
                             const Polyline& outline) {
  constexpr int kRounds = 4;
  constexpr double kLongestSlide = 0.1;
  const int segments = topology.NumSegments();
  for (int round = 0; round < kRounds; ++round) {
    const std::vector<Vec2> controls = FitSmoothBezier(topology, parameters, outline.points);
    for (int i = 0; i < outline.size(); ++i) {
      const CurvePlace place = PlaceAt(parameters[i], segments);
      const Vec2 tangent = TangentStencil(topology, place)(controls);
      const double slide = Dot(outline[i] - PositionStencil(topology, place)(controls), tangent) /
                           (SquaredLength(tangent) + 1);
      parameters[i] = std::fmod(
          parameters[i] + std::clamp(slide, -kLongestSlide, kLongestSlide) + segments, segments);
    }
  }
  return FitSmoothBezier(topology, parameters, outline.points);
}

}  // namespace

std::vector<ShapeKey> TraceGuideKeys(const Plate& guide, FrameRange frames, Progress& progress) {
  const int factor = (guide.info().size.width + kWorkingWidth - 1) / kWorkingWidth;
  progress.AddWork(frames.size());
  std::vector<Polyline> traced(frames.size());
  ParallelFor(frames.size(), [&](int t) {
    traced[t] = TraceFrame(guide, frames.first + t, factor);
    progress.Advance();
  });
  std::vector<int> frame_of;
  std::vector<Polyline> outlines;
  for (int t = 0; t < frames.size(); ++t) {
    if (traced[t].empty()) continue;
    frame_of.push_back(frames.first + t);
    outlines.push_back(std::move(traced[t]));
  }
  if (outlines.empty()) return {};

  const std::vector<int> chosen = ChooseKeys(outlines);
  int longest = 0;
  for (const int i : chosen) longest = std::max(longest, outlines[i].size());
  const Topology topology{
      .num_points = std::clamp(static_cast<int>(longest * kSampleSpacing / kPointSpacing), 6, 96)};
  std::vector<ShapeKey> keys;
  std::vector<Vec2> controls;
  // Through every frame, since points are easiest to follow over small steps.
  for (int i = chosen.front(); i <= chosen.back(); ++i) {
    const Polyline& outline = outlines[i];
    controls = FitClosely(topology,
                          keys.empty() ? Parametrize(outline, topology.num_points)
                                       : FollowOn(topology, controls, outline),
                          outline);
    progress.ThrowIfCancelled();
    if (!std::ranges::binary_search(chosen, i)) continue;
    Outline& key = keys.emplace_back(frame_of[i]).value;
    for (const Vec2 control : controls) {
      key.controls.push_back(
          Vec2{std::round(100 * factor * control.x), std::round(100 * factor * control.y)} / 100);
    }
  }
  return keys;
}

}  // namespace rotofold

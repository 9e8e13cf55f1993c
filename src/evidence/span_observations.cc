// How far each of a span's sources is trusted: SpanEvidence's observations and doubt.

#include <algorithm>

#include "base/parallel.h"
#include "evidence/elastic_match.h"
#include "evidence/span_evidence.h"

namespace rotofold {
namespace {

// Standard deviations are in working pixels. Each "along" says how firmly a source holds a place
// along the outline, as a share of how firmly across it.

// A tracker: a floor, and a share of its miss that arches between the keys or, with one key, grows
// with each frame.
constexpr float kTrackSigma = 0.23;
constexpr float kMissShare = 0.7;
constexpr float kArchPower = 1.9;
constexpr float kDrift = 0.15;
constexpr float kTrackAlong = 0.08;
constexpr float kOffFrameWeight = 0.002;
// One step of the dense tracker.
constexpr float kSteadySigma = 0.3;
constexpr float kSteadyMiss = 0.1;
// The cut outline: a floor, and shares of the motion across it and of its turning.
constexpr float kEdgeSigma = 0.56;
constexpr float kBlurSigma = 0.087;
constexpr float kCornerSigma = 1;
constexpr float kEdgeAlong = 0.026;
constexpr float kFarAlong = 6;
// A planar track that misses by more does not restrain the outline.
constexpr float kRigidMiss = 3;
constexpr float kFineShare = 0.36;
constexpr float kRidgeSigma = 0.5;
// From disagreement to expected error.
constexpr float kDoubtFloor = 0.2;
constexpr float kDoubtShare = 0.6;
constexpr float kCorrectedShare = 0.5;

}  // namespace

double SpanEvidence::TrackVariance(const TestedPath& track, int t, int place) const {
  const int steps = request_.frames.size() - 1;
  if (track.squared_miss.empty()) {
    const int away = request_.anchors[0].frame == request_.frames.first ? t : steps - t;
    // With no key to land on, a tracker is held against the best-informed one.
    const Polyline& line = track.path[t];
    const Vec2 apart = footage_.Confined(line[place]) - footage_.Confined(opinions_[0][t][place]);
    const double astray = Dot(apart, line.Normal(place));
    return kTrackSigma * kTrackSigma + kDrift * kDrift * away * away + astray * astray;
  }
  const double u = 1.0 * t / steps;
  return kTrackSigma * kTrackSigma + kMissShare * kMissShare *
                                         std::pow(4 * u * (1 - u), kArchPower) *
                                         track.squared_miss[place];
}

void SpanEvidence::SightTracks(int t, std::vector<Sighting>& sightings) const {
  for (const TestedPath& track : tracks_) {
    const Polyline& line = track.path[t];
    for (int i = 0; i < line.size(); ++i) {
      sightings.push_back(
          {1.0 * i, line[i], line.Normal(i), TrackVariance(track, t, i), kTrackAlong});
    }
  }
}

// The flow is far surer of one step than of a whole path, so the neighbouring frames, carried here
// by it, steady an edge that would otherwise boil.
void SpanEvidence::SightNeighbours(int t, const ShotSolver& estimate,
                                   std::vector<Sighting>& sightings) const {
  const Path& flow = flow_.path;
  const Polyline before = places_.Trace(estimate.Controls(request_.frames.first + t - 1));
  const Polyline after = places_.Trace(estimate.Controls(request_.frames.first + t + 1));
  Polyline carried = flow[t];
  for (int i = 0; i < carried.size(); ++i) {
    carried.points[i] += 0.5 * (before[i] - flow[t - 1][i] + after[i] - flow[t + 1][i]);
  }
  for (int i = 0; i < carried.size(); ++i) {
    const double variance =
        kSteadySigma * kSteadySigma + kSteadyMiss * kSteadyMiss * flow_.squared_miss[i];
    sightings.push_back({1.0 * i, carried[i], carried.Normal(i), variance, kTrackAlong});
  }
}

void SpanEvidence::SightOutline(int t, const Polyline& current,
                                std::vector<Sighting>& sightings) const {
  const Polyline outline = PointsAt(outlines_[t], EvenIndices(outlines_[t], 2, 4000));
  const std::vector<double> off_plane = DistancesTo(planar_.path[t], outline.points);
  const bool tested = request_.use_planar && request_.anchors.size() == 2 && !request_.guide;
  const double leeway = 1 + std::pow(planar_.MeanMiss() / kRigidMiss, 3);
  const auto sight = [&](double place, double index, double share) {
    const int near = current.Wrap(static_cast<int>(place));
    const Vec2 point = outline.At(index);
    const Vec2 normal = outline.Normal(index);
    // A cut is unsure within motion blur, and rounds off corners.
    const double blur = kBlurSigma * Dot(normal, Motion(t, near));
    const double corner =
        kCornerSigma * Length(flow_.path[t].Normal(near + 1) - flow_.path[t].Normal(near - 1));
    // If the planar tracker landed well all round, the shape is rigid, and an outline that strays
    // from it has leaked into the background.
    const double leak =
        tested ? std::pow(off_plane[outline.Wrap(static_cast<int>(index))] / leeway, 4) : 0;
    const double variance = kEdgeSigma * kEdgeSigma + blur * blur + corner * corner + leak;
    // From far off, sliding along the tangent would not lead onto the outline.
    const double far = SquaredLength(point - current.At(place)) / (kFarAlong * kFarAlong);
    sightings.push_back(
        {place, point, normal, variance / (share * presence_[near]), kEdgeAlong + far / (1 + far)});
  };
  // Both ways: every part of the outline draws in the spline, and no part of the spline runs loose.
  const ElasticMatch match = MatchElastically(footage_.Confined(current), outline);
  for (int j = 0; j < outline.size(); ++j) sight(match.in_source[j], j, 0.67);
  for (int i = 0; i < current.size(); ++i) sight(i, match.in_target[i], 0.5);
}

void SpanEvidence::SightFineEdge(int t, const Polyline& current,
                                 std::vector<Sighting>& sightings) const {
  const EdgeOffsets edges = MeasureEdgesOn(t, current);
  for (int i = 0; i < current.size(); ++i) {
    const Vec2 normal = current.Normal(i);
    sightings.push_back({1.0 * i, current[i] + (edges.offset[i] - habit_.offset[i]) * normal,
                         normal,
                         kFineShare * (edges.variance[i] + habit_.variance[i]) / presence_[i]});
  }
}

void SpanEvidence::SightRidges(int t, const Polyline& current,
                               std::vector<Sighting>& sightings) const {
  const ColorPlanes picture =
      footage_.ReadAround(request_.frames.first + t, current, Ridge::kReach);
  for (const Ridge& ridge : ridges_) {
    const Polyline found = ridge.Snap(picture, current);
    for (int i = 0; i < found.size(); ++i) {
      sightings.push_back({1.0 * i, found[i], found.Normal(i),
                           kRidgeSigma * kRidgeSigma / ridge.presence(i), kTrackAlong});
    }
  }
}

std::vector<Observation> SpanEvidence::ObserveFrame(int t, const ShotSolver* estimate) const {
  const int frame = request_.frames.first + t;
  const Polyline current = estimate ? places_.Trace(estimate->Controls(frame))
                                    : (snapped_.empty() ? flow_.path : snapped_)[t];
  std::vector<Sighting> sightings;
  SightTracks(t, sightings);
  if (estimate && request_.use_flow && request_.anchors.size() == 2 && !blind_[t - 1] &&
      !blind_[t + 1])
    SightNeighbours(t, *estimate, sightings);
  const size_t tracked = sightings.size();
  if (!outlines_.empty()) SightOutline(t, current, sightings);
  if (estimate && !habit_.offset.empty()) SightFineEdge(t, current, sightings);
  if (estimate && !ridges_.empty()) SightRidges(t, current, sightings);

  const double factor = places_.factor();
  const std::vector<Polyline> occluders = Occluders(frame);
  std::vector<Observation> observations;
  for (size_t i = 0; i < sightings.size(); ++i) {
    const Sighting& seen = sightings[i];
    // Off the frame there are no edges, and a tracker only guesses.
    const bool shown = footage_.Shows(seen.point);
    if (!shown && i >= tracked) continue;
    const auto hides = [&](const Polyline& occluder) {
      return Encloses(occluder, seen.point) || Encloses(occluder, current.At(seen.place));
    };
    if (std::ranges::any_of(occluders, hides)) continue;
    const double weight = (shown ? 1 : kOffFrameWeight) / (factor * factor * seen.variance);
    observations.push_back({frame, places_.At(seen.place), factor * seen.point,
                            Information::Oriented(seen.normal, weight, seen.along * weight)});
  }
  return observations;
}

std::vector<Observation> SpanEvidence::Observe(const ShotSolver* estimate) const {
  std::vector<std::vector<Observation>> frames(request_.frames.size());
  ParallelFor(request_.frames.size(), [&](int t) {
    const auto is_here = [&](const Anchor& anchor) {
      return anchor.frame == request_.frames.first + t;
    };
    if (!blind_[t] && std::ranges::none_of(request_.anchors, is_here))
      frames[t] = ObserveFrame(t, estimate);
  });
  std::vector<Observation> observations;
  for (const auto& frame : frames)
    observations.insert(observations.end(), frame.begin(), frame.end());
  return observations;
}

std::vector<double> SpanEvidence::Doubt(int frame, std::span<const Vec2> controls) const {
  const int t = frame - request_.frames.first;
  const Polyline solved = places_.Trace(controls);
  // How far each pass is from the result. A pass says little near the other key, where it has
  // come a long way and the result has not.
  const double u = t / (request_.frames.size() - 1.0);
  std::vector<double> apart(places_.size());
  for (size_t k = 0; k < opinions_.size(); ++k) {
    const double share = opinions_.size() == 1 ? 1 : k == 0 ? 1 - u : u;
    const std::vector<double> to = DistancesTo(opinions_[k][t], solved.points);
    const std::vector<double> from = DistancesTo(solved, opinions_[k][t].points);
    for (size_t i = 0; i < apart.size(); ++i) apart[i] += share * (to[i] + from[i]) / 2;
  }
  if (opinions_.size() == 1) {
    // One pass agrees with itself, so what it has had to correct stands in for a second opinion.
    const std::vector<double> corrected = DistancesTo(solved, flow_.path[t].points);
    const int away = std::abs(frame - request_.anchors[0].frame);
    for (size_t i = 0; i < apart.size(); ++i)
      apart[i] += kCorrectedShare * corrected[i] + kDrift * std::sqrt(away);
  }
  // Off the frame, a disagreement costs nothing.
  for (int i = 0; i < solved.size(); ++i) {
    const auto shows = [&](const Path& opinion) { return footage_.Shows(opinion[t][i]); };
    if (!footage_.Shows(solved[i]) && std::ranges::none_of(opinions_, shows)) apart[i] = 0;
  }
  apart = SmoothedAlong(apart, solved.closed, 3);
  std::vector<double> doubt(request_.topology.num_points);
  for (int point = 0; point < std::ssize(doubt); ++point) {
    doubt[point] =
        places_.factor() * (kDoubtFloor + kDoubtShare * apart[places_.IndexOfPoint(point)]);
  }
  return doubt;
}

}  // namespace rotofold

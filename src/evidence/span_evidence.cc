#include "evidence/span_evidence.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "evidence/elastic_match.h"
#include "evidence/passes.h"
#include "evidence/region.h"

namespace rotofold {
namespace {

// Standard deviations are in working pixels.
constexpr float kEdgeSigma = 0.56;
constexpr float kFineShare = 0.36;
constexpr float kBlurSigma = 0.087;
constexpr float kCornerSigma = 1;
constexpr float kSteadySigma = 0.3;
constexpr float kSteadyMiss = 0.1;
constexpr float kArchPower = 1.9;
constexpr float kTrackSigma = 0.23;
constexpr float kMissShare = 0.7;
constexpr float kDrift = 0.15;  // For each frame beyond the only anchor.
// How firmly evidence holds a place along the outline, as a share of how firmly across it.
constexpr float kEdgeAlong = 0.026;
constexpr float kTrackAlong = 0.039;
constexpr float kLeastPresence = 0.02;
constexpr float kLoosePresence = 0.2;
constexpr float kDoubtFloor = 0.2;
constexpr float kCorrectedShare = 0.5;
constexpr float kDoubtShare = 0.6;

// From simplest to most general. With one anchor there is nothing to test them against.
std::vector<MotionModel> ModelsToTry(const EvidenceRequest& request) {
  if (request.motion != MotionModel::kAuto) return {request.motion};
  if (request.anchors.size() == 1) return {MotionModel::kSimilarity};
  return {MotionModel::kSimilarity, MotionModel::kAffine, MotionModel::kPerspective};
}

}  // namespace

SpanEvidence::SpanEvidence(const Plate& plate, Device& device, EvidenceRequest request,
                           Progress& progress)
    : request_(std::move(request)),
      places_(request_.topology, request_.anchors),
      footage_(plate, places_.factor()) {
  Path keys;
  for (const Anchor& anchor : request_.anchors) keys.push_back(places_.Trace(anchor.controls));
  const Palette palette = StudyKeys(keys);
  const bool closed = request_.topology.closed;
  const bool use_edges = request_.use_edges && !loose_;
  RunPasses({footage_, device, palette, use_edges, closed ? request_.guide : nullptr,
             [this](int frame) { return Occluders(frame); }},
            keys, progress);
  if (!closed || !use_edges) return;
  std::vector<EdgeOffsets> on_keys;
  for (size_t k = 0; k < keys.size(); ++k) {
    on_keys.push_back(MeasureEdgesOn(request_.anchors[k].frame - request_.frames.first, keys[k]));
  }
  habit_ = LearnHabit(on_keys, closed);
}

Palette SpanEvidence::StudyKeys(const Path& keys) {
  constexpr double kSurroundings = 64;
  Palette palette;
  presence_.assign(places_.size(), 1);
  if (!request_.topology.closed) return palette;
  std::vector<ColorPlanes> pictures;
  for (size_t k = 0; k < keys.size(); ++k) {
    const PixelRect window =
        AlignedWindow(BoundingBox(keys[k].points), kSurroundings, kWindowAlignment);
    pictures.push_back(footage_.Read(request_.anchors[k].frame, window));
    palette.Learn(pictures[k], SignedDistance(keys[k], window), footage_.bounds());
  }
  palette.Finish();
  // A guide has edges where the picture has none.
  if (request_.guide) return palette;
  std::ranges::fill(presence_, kLeastPresence);
  for (size_t k = 0; k < keys.size(); ++k) {
    std::ranges::transform(presence_, EdgePresence(pictures[k], keys[k], palette),
                           presence_.begin(), std::ranges::max);
  }
  loose_ = std::reduce(presence_.begin(), presence_.end()) < kLoosePresence * places_.size();
  return palette;
}

void SpanEvidence::RunPasses(const PassContext& context, const Path& keys, Progress& progress) {
  const std::vector<MotionModel> models = ModelsToTry(request_);
  const bool two_way = keys.size() == 2;
  const bool closed = request_.topology.closed;
  std::vector<PassRecord> passes(keys.size());
  ParallelFor(static_cast<int>(passes.size()), [&](int k) {
    passes[k] = RunPass(context, request_.frames, request_.anchors[k].frame, keys[k], models,
                        two_way, progress);
  });
  const auto combine = [&](const auto& path_of) {
    // Only an outline that follows an edge has anything to slide along.
    return two_way ? Blend(path_of(passes[0]), path_of(passes[1]), closed && !loose_)
                   : Track{path_of(passes[0])};
  };
  Track planar;
  for (size_t m = 0; m < models.size(); ++m) {
    // A more general model must earn its place.
    constexpr double kMargin = 0.95;
    Track track = combine([m](const PassRecord& pass) -> const Path& { return pass.planar[m]; });
    if (m > 0 && !(track.MeanMiss() < kMargin * planar.MeanMiss())) continue;
    planar = std::move(track);
    motion_ = models[m];
  }
  flow_ = combine(std::mem_fn(&PassRecord::flow));
  if (request_.use_flow) tracks_.push_back(flow_);
  if (request_.use_planar) tracks_.push_back(std::move(planar));
  if (context.FindsOutlines() && closed) {
    snapped_ = combine(std::mem_fn(&PassRecord::snapped)).path;
    outlines_ = two_way ? FuseOutlines(context, request_.frames, passes[0], passes[1], progress)
                        : passes[0].outlines;
  } else if (context.FindsOutlines()) {
    tracks_.push_back(combine(std::mem_fn(&PassRecord::snapped)));
  }
  for (PassRecord& pass : passes)
    opinions_.push_back(std::move(context.FindsOutlines() ? pass.snapped : pass.flow));
}

std::vector<Polyline> SpanEvidence::Occluders(int frame) const {
  if (!request_.occluders) return {};
  std::vector<Polyline> outlines = request_.occluders(frame);
  for (Polyline& outline : outlines) {
    for (Vec2& point : outline.points) point = point / places_.factor();
  }
  return outlines;
}

EdgeOffsets SpanEvidence::MeasureEdgesOn(int t, const Polyline& line) const {
  std::vector<Vec2> motion(line.size());
  for (int i = 0; i < line.size(); ++i) motion[i] = Motion(t, i);
  const PixelRect window =
      AlignedWindow(BoundingBox(line.points), kWindowAlignment, kWindowAlignment);
  return MeasureEdges(footage_.Read(request_.frames.first + t, window), line, motion);
}

double SpanEvidence::TrackVariance(const Track& track, int t, int place) const {
  const int steps = request_.frames.size() - 1;
  if (track.squared_miss.empty()) {
    const int away = request_.anchors[0].frame == request_.frames.first ? t : steps - t;
    // With no key to land on, a tracker is held against the best-informed one.
    const Polyline& line = track.path[t];
    const double astray = Dot(line[place] - opinions_[0][t][place], line.Normal(place));
    return kTrackSigma * kTrackSigma + kDrift * kDrift * away * away + astray * astray;
  }
  const double u = 1.0 * t / steps;
  return kTrackSigma * kTrackSigma + kMissShare * kMissShare *
                                         std::pow(4 * u * (1 - u), kArchPower) *
                                         track.squared_miss[place];
}

Vec2 SpanEvidence::Motion(int t, int place) const {
  const int before = std::max(t - 1, 0);
  const int after = std::min(t + 1, request_.frames.size() - 1);
  return (snapped_[after][place] - snapped_[before][place]) / (after - before);
}

void SpanEvidence::SightTracks(int t, std::vector<Sighting>& sightings) const {
  for (const Track& track : tracks_) {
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
  const std::vector<double> matched = MatchElastically(current, outline).in_source;
  for (int j = 0; j < outline.size(); ++j) {
    const int place = current.Wrap(static_cast<int>(matched[j]));
    const Vec2 normal = outline.Normal(j);
    // A cut is unsure within motion blur, and rounds off corners.
    const double blur = kBlurSigma * Dot(normal, Motion(t, place));
    const double corner =
        kCornerSigma * Length(flow_.path[t].Normal(place + 1) - flow_.path[t].Normal(place - 1));
    const double variance = kEdgeSigma * kEdgeSigma + blur * blur + corner * corner;
    sightings.push_back({matched[j], outline[j], normal, variance / presence_[place], kEdgeAlong});
  }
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

std::vector<Observation> SpanEvidence::ObserveFrame(int t, const ShotSolver* estimate) const {
  const int frame = request_.frames.first + t;
  const Polyline current = estimate ? places_.Trace(estimate->Controls(frame))
                                    : (snapped_.empty() ? flow_.path : snapped_)[t];
  std::vector<Sighting> sightings;
  SightTracks(t, sightings);
  if (estimate && request_.use_flow && request_.anchors.size() == 2)
    SightNeighbours(t, *estimate, sightings);
  if (!outlines_.empty()) SightOutline(t, current, sightings);
  if (estimate && !habit_.offset.empty()) SightFineEdge(t, current, sightings);

  const double factor = places_.factor();
  const std::vector<Polyline> occluders = Occluders(frame);
  std::vector<Observation> observations;
  for (const Sighting& seen : sightings) {
    const auto hides = [&](const Polyline& occluder) {
      return Encloses(occluder, seen.point) || Encloses(occluder, current.At(seen.place));
    };
    if (std::ranges::any_of(occluders, hides)) continue;
    const double weight = 1 / (factor * factor * seen.variance);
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
    if (std::ranges::none_of(request_.anchors, is_here)) frames[t] = ObserveFrame(t, estimate);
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
  apart = SmoothedAlong(apart, solved.closed, 3);
  std::vector<double> doubt(request_.topology.num_points);
  for (int point = 0; point < std::ssize(doubt); ++point) {
    doubt[point] =
        places_.factor() * (kDoubtFloor + kDoubtShare * apart[places_.IndexOfPoint(point)]);
  }
  return doubt;
}

}  // namespace rotofold

#include "evidence/span_evidence.h"

#include <algorithm>

#include "base/parallel.h"
#include "evidence/elastic_match.h"
#include "evidence/passes.h"
#include "evidence/region.h"

namespace rotofold {
namespace {

// Standard deviations are in working pixels.
constexpr float kEdgeSigma = 0.7;
constexpr float kEdgeMissShare = 0.0;
constexpr float kEdgeAlong = 0.03;
constexpr float kTrackSigma = 0.3;
constexpr float kTrackMissShare = 0.7;
constexpr float kTrackAlong = 0.03;
constexpr float kDrift = 0.15;
constexpr float kDoubtFloor = 0.2;
constexpr float kDoubtShare = 0.6;

Palette LearnPalette(WorkingFootage& footage, std::span<const Anchor> anchors, const Path& keys) {
  constexpr double kSurroundings = 64;
  Palette palette;
  for (size_t k = 0; k < keys.size(); ++k) {
    const PixelRect window =
        AlignedWindow(BoundingBox(keys[k].points), kSurroundings, kWindowAlignment);
    palette.Learn(footage.Read(anchors[k].frame, window), SignedDistance(keys[k], window),
                  footage.bounds());
  }
  palette.Finish();
  return palette;
}

// From simplest to most general. With one anchor there is nothing to test them against.
std::vector<MotionModel> ModelsToTry(const EvidenceRequest& request) {
  if (request.motion != MotionModel::kAuto) return {request.motion};
  if (request.anchors.size() == 1) return {MotionModel::kSimilarity};
  return {MotionModel::kSimilarity, MotionModel::kAffine, MotionModel::kPerspective};
}

}  // namespace

SpanEvidence::SpanEvidence(const Plate& plate, Device& device, EvidenceRequest request,
                           Progress& progress)
    : request_(std::move(request)), places_(request_.topology, request_.anchors) {
  const std::vector<Anchor>& anchors = request_.anchors;
  Path keys;
  for (const Anchor& anchor : anchors) keys.push_back(places_.Trace(anchor.controls));
  WorkingFootage footage(plate, places_.factor());
  bounds_ = footage.bounds();
  const Palette palette = LearnPalette(footage, anchors, keys);
  const bool closed = request_.topology.closed;
  const PassContext context{footage,
                            device,
                            palette,
                            closed && request_.use_edges,
                            closed ? request_.guide : nullptr,
                            [this](int frame) { return Occluders(frame); }};
  const std::vector<MotionModel> models = ModelsToTry(request_);
  const bool two_way = anchors.size() == 2;
  std::vector<PassRecord> passes(anchors.size());
  ParallelFor(static_cast<int>(passes.size()), [&](int k) {
    passes[k] =
        RunPass(context, request_.frames, anchors[k].frame, keys[k], models, two_way, progress);
  });

  const auto combine = [&](const auto& path_of) {
    return two_way ? Blend(path_of(passes[0]), path_of(passes[1])) : Track{path_of(passes[0])};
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
  if (request_.use_flow) tracks_.push_back(combine(std::mem_fn(&PassRecord::flow)));
  if (request_.use_planar) tracks_.push_back(std::move(planar));
  if (context.FindsOutlines()) {
    snapped_ = combine(std::mem_fn(&PassRecord::snapped));
    outlines_ = two_way ? FuseOutlines(context, request_.frames, passes[0], passes[1], progress)
                        : passes[0].outlines;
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

double SpanEvidence::TrackVariance(const Track& track, int t, int place) const {
  const int steps = request_.frames.size() - 1;
  if (track.squared_miss.empty()) {
    const int away = request_.anchors[0].frame == request_.frames.first ? t : steps - t;
    return kTrackSigma * kTrackSigma + kDrift * kDrift * away * away;
  }
  const double u = 1.0 * t / steps;
  return kTrackSigma * kTrackSigma +
         kTrackMissShare * kTrackMissShare * 4 * u * (1 - u) * track.squared_miss[place];
}

void SpanEvidence::ObserveFrame(int t, const ShotSolver* estimate,
                                std::vector<Observation>& observations) const {
  const int frame = request_.frames.first + t;
  const double factor = places_.factor();
  const std::vector<Polyline> occluders = Occluders(frame);
  const auto observe = [&](double place, const Polyline& line, int index, double variance,
                           double along) {
    const Vec2 point = line[index];
    if (std::ranges::any_of(occluders,
                            [&](const Polyline& occluder) { return Encloses(occluder, point); }))
      return;
    const double weight = 1 / (factor * factor * variance);
    observations.push_back({frame, places_.At(place), factor * point,
                            Information::Oriented(line.Normal(index), weight, along * weight)});
  };
  for (const Track& track : tracks_) {
    for (int i = 0; i < places_.size(); ++i)
      observe(i, track.path[t], i, TrackVariance(track, t, i), kTrackAlong);
  }
  if (outlines_.empty()) return;
  const Polyline outline = PointsAt(outlines_[t], EvenIndices(outlines_[t], 2, 4000));
  const ElasticMatch match = MatchElastically(
      estimate ? places_.Trace(estimate->Controls(frame)) : snapped_.path[t], outline);
  for (int j = 0; j < outline.size(); ++j) {
    observe(match.in_source[j], outline, j, kEdgeSigma * kEdgeSigma, kEdgeAlong);
  }
}

std::vector<Observation> SpanEvidence::Observe(const ShotSolver* estimate) const {
  std::vector<Observation> observations;
  for (int t = 0; t < request_.frames.size(); ++t) {
    const auto is_here = [&](const Anchor& anchor) {
      return anchor.frame == request_.frames.first + t;
    };
    if (std::ranges::none_of(request_.anchors, is_here)) ObserveFrame(t, estimate, observations);
  }
  return observations;
}

std::vector<double> SpanEvidence::Doubt(int frame, std::span<const Vec2> controls) const {
  const int t = frame - request_.frames.first;
  const Polyline solved = places_.Trace(controls);
  std::vector<double> apart(places_.size());
  for (const Path& opinion : opinions_) {
    const std::vector<double> to = DistancesTo(opinion[t], solved.points);
    const std::vector<double> from = DistancesTo(solved, opinion[t].points);
    for (size_t i = 0; i < apart.size(); ++i)
      apart[i] += (to[i] + from[i]) / 2 / static_cast<double>(opinions_.size());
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

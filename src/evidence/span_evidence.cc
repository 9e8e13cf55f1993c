#include "evidence/span_evidence.h"

#include <algorithm>

#include "base/parallel.h"
#include "evidence/passes.h"
#include "evidence/region.h"
#include "evidence/subject.h"

namespace rotofold {
namespace {

constexpr float kLeastPresence = 0.02;

std::vector<MotionModel> ModelsToTry(const EvidenceRequest& request) {
  if (request.motion != MotionModel::kAuto) return {request.motion};
  if (request.anchors.size() == 1) return {MotionModel::kSimilarity};
  return {MotionModel::kSimilarity, MotionModel::kAffine, MotionModel::kPerspective};
}

}  // namespace

SpanEvidence::SpanEvidence(const Plate& plate, Device& device, EvidenceRequest request,
                           Progress& progress)
    : request_(std::move(request)),
      places_(request_.topology, request_.anchors, plate.info().size),
      footage_(plate, places_.factor()) {
  // A key that is off the frame has nothing to be tracked by.
  const size_t unseen = std::erase_if(request_.anchors, [&](const Anchor& anchor) {
    constexpr int kLeastShown = 8;
    const Box box = BoundingBox(places_.Trace(anchor.controls).points);
    const PixelRect shown = PixelsAround(box, kLeastShown / 2.0, footage_.bounds().size());
    return std::min(shown.width, shown.height) < kLeastShown;
  });
  progress.Advance(Steps(request_.frames, unseen));
  blind_.assign(request_.frames.size(), request_.anchors.empty());
  if (request_.anchors.empty()) return;
  Path keys;
  for (const Anchor& anchor : request_.anchors) keys.push_back(places_.Trace(anchor.controls));
  const Palette palette = StudyKeys(keys);
  const bool closed = request_.topology.closed;
  const bool use_edges = request_.use_edges && !loose_;
  RunPasses({footage_, device, palette, use_edges, loose_, closed ? request_.guide : nullptr,
             [this](int frame) { return Occluders(frame); }},
            keys, progress);
  if (use_edges) StudyEdges(keys);
}

void SpanEvidence::StudyEdges(const Path& keys) {
  std::vector<EdgeOffsets> on_keys;
  for (size_t k = 0; k < keys.size(); ++k) {
    const int frame = request_.anchors[k].frame;
    if (request_.topology.closed) {
      on_keys.push_back(MeasureEdgesOn(frame - request_.frames.first, keys[k]));
    } else {
      ridges_.emplace_back(footage_.ReadAround(frame, keys[k], Ridge::kReach), keys[k]);
    }
  }
  if (!on_keys.empty()) habit_ = LearnHabit(on_keys);
}

Palette SpanEvidence::StudyKeys(const Path& keys) {
  constexpr double kSurroundings = 64;
  Palette palette;
  presence_.assign(places_.size(), 1);
  if (!request_.topology.closed) return palette;
  std::vector<ColorPlanes> pictures;
  for (size_t k = 0; k < keys.size(); ++k) {
    pictures.push_back(footage_.ReadAround(request_.anchors[k].frame, keys[k], kSurroundings));
    palette.Learn(pictures[k], SignedDistance(keys[k], pictures[k][0].rect), footage_.bounds());
  }
  palette.Finish();
  // A guide has edges where the picture has none.
  if (request_.guide) return palette;
  std::ranges::fill(presence_, kLeastPresence);
  for (size_t k = 0; k < keys.size(); ++k) {
    std::ranges::transform(presence_, EdgePresence(pictures[k], keys[k], palette),
                           presence_.begin(), std::ranges::max);
  }
  loose_ = IsLoose(presence_);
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
  for (size_t t = 0; t < blind_.size(); ++t)
    blind_[t] = passes.front().blind[t] || passes.back().blind[t];
  for (int k = 0; two_way && k < 2; ++k) {
    PassRecord& pass = passes[k];
    if (const std::optional<Path> path =
            FollowSubject(pass.flow, pass.seeds, keys[1 - k], k == 1)) {
      pass.flow = *path;
      std::ranges::fill(pass.planar, *path);
    }
  }
  const auto combine = [&](const auto& path_of) {
    // Only an outline that follows an edge has anything to slide along.
    return two_way ? Blend(path_of(passes[0]), path_of(passes[1]), closed && !loose_)
                   : TestedPath{path_of(passes[0])};
  };

  for (size_t m = 0; m < models.size(); ++m) {
    // A more general model must earn its place.
    constexpr double kMargin = 0.95;
    TestedPath track =
        combine([m](const PassRecord& pass) -> const Path& { return pass.planar[m]; });
    if (m > 0 && !(track.MeanMiss() < kMargin * planar_.MeanMiss())) continue;
    planar_ = std::move(track);
    motion_ = models[m];
  }
  flow_ = combine(std::mem_fn(&PassRecord::flow));
  if (two_way && !loose_) AllowForBending(flow_, planar_);
  if (request_.use_flow) tracks_.push_back(flow_);
  if (request_.use_planar) tracks_.push_back(planar_);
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
  return MeasureEdges(footage_.ReadAround(request_.frames.first + t, line, kWindowAlignment), line,
                      motion);
}

Vec2 SpanEvidence::Motion(int t, int place) const {
  const int before = std::max(t - 1, 0);
  const int after = std::min(t + 1, request_.frames.size() - 1);
  return (snapped_[after][place] - snapped_[before][place]) / (after - before);
}

}  // namespace rotofold

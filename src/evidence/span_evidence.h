#pragma once

#include <functional>

#include "base/progress.h"
#include "compute/device.h"
#include "evidence/places.h"
#include "evidence/track.h"
#include "plate/plate.h"

namespace rotofold {

struct EvidenceRequest {
  Topology topology;  // It has a segment.
  FrameRange frames;
  std::vector<Anchor> anchors;  // On the first frame, the last, or both.
  MotionModel motion = MotionModel::kAuto;
  bool use_planar = true;
  bool use_flow = true;
  bool use_edges = true;
  // The outlines that hide the shape on a frame, in the image.
  std::function<std::vector<Polyline>(int frame)> occluders;
  const Plate* guide = nullptr;
};

// What the footage says about one shape between two anchors, or beyond one.
class SpanEvidence {
 public:
  // Reads the footage, advancing `progress` by Steps.
  SpanEvidence(const Plate& plate, Device& device, EvidenceRequest request, Progress& progress);
  static int Steps(FrameRange frames, size_t anchors) {
    return (frames.size() - 1) * static_cast<int>(anchors);
  }

  // The request's, or for kAuto the one that carried each anchor onto the other best.
  MotionModel motion() const { return motion_; }

  // An outline found in the picture does not say which place on the spline goes where. Without
  // `estimate` that is taken from the trackers, and with it from the solver's last result.
  std::vector<Observation> Observe(const ShotSolver* estimate) const;

  // For each point of the solved spline, its expected error in pixels.
  std::vector<double> Doubt(int frame, std::span<const Vec2> controls) const;

 private:
  // The variance, in working pixels, of a track's place on frame `t` of the span.
  double TrackVariance(const Track& track, int t, int place) const;
  void ObserveFrame(int t, const ShotSolver* estimate,
                    std::vector<Observation>& observations) const;
  std::vector<Polyline> Occluders(int frame) const;

  EvidenceRequest request_;
  Places places_;
  PixelRect bounds_;
  MotionModel motion_ = MotionModel::kSimilarity;
  std::vector<Track> tracks_;
  Path outlines_;  // Empty without edges or a guide.
  Track snapped_;
  // What each pass found by itself.
  std::vector<Path> opinions_;
};

}  // namespace rotofold

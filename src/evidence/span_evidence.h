#pragma once

#include <functional>

#include "base/progress.h"
#include "compute/device.h"
#include "evidence/fine_edge.h"
#include "evidence/places.h"
#include "evidence/ridge.h"
#include "evidence/track.h"
#include "evidence/working_footage.h"

namespace rotofold {

struct PassContext;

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
  // Reads the footage, advancing `progress` by Steps. The plate must outlive this.
  SpanEvidence(const Plate& plate, Device& device, EvidenceRequest request, Progress& progress);
  static int Steps(FrameRange frames, size_t anchors) {
    return (frames.size() - 1) * static_cast<int>(anchors);
  }

  // The request's, or for kAuto the one that carried each anchor onto the other best.
  MotionModel motion() const { return motion_; }

  // An outline found in the picture does not say which place on the spline goes where. Without
  // `estimate` that is taken from the trackers. With it, it is taken from the solver's last result,
  // beside which the edge is also measured to a fraction of a pixel.
  std::vector<Observation> Observe(const ShotSolver* estimate) const;

  // For each point of the solved spline, its expected error in pixels.
  std::vector<double> Doubt(int frame, std::span<const Vec2> controls) const;

 private:
  // An observation in the making.
  struct Sighting {
    double place;
    Vec2 point;
    Vec2 normal;
    double variance;   // Along the normal.
    double along = 0;  // How firmly it holds along the outline, as a share of how firmly across.
  };

  // Below, `t` counts frames from the span's first, and lengths are in working pixels.
  Palette StudyKeys(const Path& keys);
  void RunPasses(const PassContext& context, const Path& keys, Progress& progress);
  void StudyEdges(const Path& keys);
  std::vector<Polyline> Occluders(int frame) const;
  EdgeOffsets MeasureEdgesOn(int t, const Polyline& line) const;
  double TrackVariance(const TestedPath& track, int t, int place) const;
  Vec2 Motion(int t, int place) const;
  void SightTracks(int t, std::vector<Sighting>& sightings) const;
  void SightNeighbours(int t, const ShotSolver& estimate, std::vector<Sighting>& sightings) const;
  void SightOutline(int t, const Polyline& current, std::vector<Sighting>& sightings) const;
  void SightFineEdge(int t, const Polyline& current, std::vector<Sighting>& sightings) const;
  void SightRidges(int t, const Polyline& current, std::vector<Sighting>& sightings) const;
  std::vector<Observation> ObserveFrame(int t, const ShotSolver* estimate) const;

  EvidenceRequest request_;
  Places places_;
  mutable WorkingFootage footage_;
  MotionModel motion_ = MotionModel::kSimilarity;
  std::vector<bool> blind_;  // The frames on which the footage says nothing.
  TestedPath flow_;
  TestedPath planar_;
  std::vector<TestedPath> tracks_;
  std::vector<double> presence_;  // Of an edge, at each place.
  bool loose_ = false;            // The keys show an edge almost nowhere.
  // The rest is empty unless the picture or a guide gives outlines.
  Path outlines_;
  Path snapped_;
  EdgeOffsets habit_;
  std::vector<Ridge> ridges_;   // Of an open stroke, on each key.
  std::vector<Path> opinions_;  // What each pass found by itself.
};

}  // namespace rotofold

#pragma once

#include <functional>
#include <optional>

#include "evidence/layers.h"
#include "evidence/planar.h"
#include "evidence/ridge.h"

namespace rotofold {

struct PassContext {
  WorkingFootage& footage;
  Device& device;
  const Palette& palette;
  bool use_edges = true;
  bool loose = false;  // The keys follow no edge.
  const Plate* guide = nullptr;
  // The outlines that hide the shape on a frame.
  std::function<std::vector<Polyline>(int frame)> occluders;

  bool FindsOutlines() const { return use_edges || guide; }
};

// Carries one key through the footage, a frame at a time. Each step tracks the object and its
// background as two layers, warps the last frame and the key by both motions, and labels the pixels
// near the predicted outline by which layer they resemble. Everything is in working pixels.
class KeyPass {
 public:
  KeyPass(const PassContext& context, int frame, const Polyline& key);

  // `frame` is next to the last one. Without `find_outline`, the outline is only carried along;
  // once that is so, it must stay so.
  // False, with nothing changed, if the object cannot be seen on that frame.
  bool Step(int frame, bool find_outline);

  // The object's motion over the last step.
  const PatchFlow& flow() const { return flow_; }
  const PlanarFit& planar() const { return planar_; }
  // Where the picture puts the outline now. Its points are not the key's.
  const Polyline& outline() const { return outline_; }
  // The log odds of being inside, from the picture and from this pass's history.
  const Plane& log_odds() const { return log_odds_; }

 private:
  // Its distance is left for the caller to fill in.
  LabelledFrame Read(int frame, double margin) const;
  LabelledFrame ReadKey(int frame, double margin) const;
  bool TrackObject(int frame, const Plane& weight);
  OffsetPlanes TrackBackground(const LabelledFrame& now, const Plane& distance);
  void FindOutline(int frame, const LabelledFrame& now, const Plane& weight);

  const PassContext& context_;
  int key_frame_;
  Polyline outline_;
  LabelledFrame key_;  // Wider than the others, for a background that moves on.
  LabelledFrame last_;
  ObjectLayer object_;
  BackgroundLayer background_;
  std::optional<Ridge> ridge_;  // Of an open stroke.
  PatchFlow flow_;
  PlanarFit planar_;
  int skipped_ = 0;  // Frames since `last_`.
  Vec2 velocity_;
  Vec2 background_velocity_;
  Plane log_odds_;
};

}  // namespace rotofold

#pragma once

#include "evidence/appearance.h"
#include "evidence/dense_motion.h"

// Predicting a frame, layer by layer, from the frame before it and from the key.

namespace rotofold {

// A frame on which the shape is known or has been found.
struct LabelledFrame {
  Pyramid picture;
  Plane distance;  // To the outline, positive inside.
  Plane visible;   // 0 off the frame and behind occluders.
};

struct ObjectPrediction {
  Plane distance;      // The last frame's, moved with the object.
  Plane key_distance;  // The key's, likewise.
  LayerReferences references;
};

class ObjectLayer {
 public:
  // `window` is that of the first frame to be moved on from.
  ObjectLayer(const LabelledFrame& key, PixelRect window);

  // Moves on by a frame. `arrival` is the motion from `last`.
  ObjectPrediction Predict(const LabelledFrame& last, const Arrival& arrival);

 private:
  const LabelledFrame& key_;
  OffsetPlanes to_key_;
};

class BackgroundLayer {
 public:
  // `window` is that of the first frame to be moved on from.
  BackgroundLayer(const LabelledFrame& key, PixelRect window);

  // Moves on by a frame. `offsets` lead back to `last`, and `distance` is the predicted one. Where
  // the object has since covered the background, the recent reference remembers it.
  const LayerReferences& Predict(const LabelledFrame& last, const OffsetPlanes& offsets,
                                 const Plane& distance);

 private:
  const LabelledFrame& key_;
  OffsetPlanes to_key_;
  LayerReferences references_;
};

}  // namespace rotofold

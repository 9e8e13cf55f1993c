#pragma once

namespace rotofold {

// The kind of map that carries a shape as a whole from frame to frame.
enum class MotionModel {
  kAuto,  // Whichever carries one key onto the next best.
  kTranslation,
  kSimilarity,
  kAffine,
  kPerspective,
};

}  // namespace rotofold

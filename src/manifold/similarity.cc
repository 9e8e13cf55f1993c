#include "manifold/similarity.h"

namespace rotofold {

Similarity FitSimilarity(std::span<const Vec2> from, std::span<const Vec2> to) {
  if (from.empty()) return {};
  // Offsets from the first point are exactly zero for a shape with no extent.
  Vec2 from_center, to_center;
  for (size_t i = 0; i < from.size(); ++i) {
    from_center += from[i] - from[0];
    to_center += to[i] - to[0];
  }
  from_center = from[0] + from_center / from.size();
  to_center = to[0] + to_center / from.size();

  Vec2 correlation;
  double spread = 0;
  for (size_t i = 0; i < from.size(); ++i) {
    const Vec2 a = from[i] - from_center, b = to[i] - to_center;
    correlation += {Dot(a, b), Cross(a, b)};
    spread += SquaredLength(a);
  }
  Similarity fit;
  if (spread > 0) fit.axis = correlation / spread;
  fit.translation = to_center - fit.Linear(from_center);
  return fit;
}

}  // namespace rotofold

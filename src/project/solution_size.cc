#include "project/solution_size.h"

#include <set>

#include "base/error.h"
#include "project/gaps.h"
#include "project/limits.h"

namespace rotofold {
namespace {

// A doubt for each point, and the numbers of the fullest key.
std::int64_t NumbersPerFrame(const Shape& shape) {
  size_t most = 0;
  for (const ShapeKey& key : shape.keys) {
    const Outline& outline = key.value;
    most = std::max(most,
                    2 * (outline.controls.size() + outline.feather.size()) + outline.widths.size());
  }
  return static_cast<std::int64_t>(most) + shape.topology.num_points;
}

}  // namespace

void RequireRoomToSolve(const Project& project, FrameRange shot, std::span<const Id> solving) {
  const std::set<Id> ids(solving.begin(), solving.end());
  std::int64_t before = 0;
  std::int64_t after = 0;
  for (const Shape& shape : project.shapes) {
    std::int64_t stored = 0;
    for (const SolvedGap& gap : shape.solution) stored += gap.Range().size();
    std::int64_t frames = stored;
    if (ids.contains(shape.id)) {
      frames = 0;
      for (const FrameRange gap : Gaps(shape, shot)) frames += gap.size();
    }
    const std::int64_t numbers = NumbersPerFrame(shape);
    before += numbers * stored;
    after += numbers * frames;
  }
  if (after > std::max(kMaxSolvedNumbers, before)) {
    throw Error(
        "the solution would hold {} numbers, over the limit of {}; shorten the shapes' lifetimes, "
        "or split the project",
        after, kMaxSolvedNumbers);
  }
}

}  // namespace rotofold

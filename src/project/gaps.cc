#include "project/gaps.h"

#include <algorithm>

#include <xxhash.h>

#include "base/error.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

// Numbers are hashed as floats, so that last-bit differences between machines do not count.
class Hasher {
 public:
  void Add(double number) { numbers_.push_back(static_cast<float>(number) + 0.0F); }
  void Add(Vec2 point) {
    Add(point.x);
    Add(point.y);
  }
  template <typename Range>
  void AddAll(const Range& values) {
    Add(static_cast<double>(values.size()));
    for (const auto& value : values) Add(value);
  }
  std::uint64_t Finish() const {
    return XXH64(numbers_.data(), numbers_.size() * sizeof(float), 0);
  }

 private:
  std::vector<float> numbers_;
};

// The keys in `range` and the nearest on either side, and the motion of the space they are drawn
// in.
void AddGeometry(Hasher& hasher, const Project& project, const Shape& shape, FrameRange range) {
  hasher.Add(shape.topology.basis == Basis::kBezier);
  hasher.Add(shape.topology.closed);
  hasher.AddAll(shape.topology.knot_intervals);
  auto from = std::ranges::lower_bound(shape.keys, range.first, {}, &ShapeKey::frame);
  auto to = std::ranges::upper_bound(shape.keys, range.last, {}, &ShapeKey::frame);
  if (from != shape.keys.begin()) --from;
  if (to != shape.keys.end()) ++to;
  for (const ShapeKey& key : std::span(from, to)) {
    hasher.Add(key.frame);
    hasher.Add(key.frame < range.first && key.interpolation == Interpolation::kHold);
    hasher.AddAll(key.value.controls);
    hasher.AddAll(key.value.feather);
    hasher.AddAll(key.value.widths);
    hasher.AddAll(WorldTransform(project, shape, key.frame).m);
  }
  for (int frame = range.first; frame <= range.last; ++frame) {
    hasher.AddAll(WorldTransform(project, shape, frame).m);
  }
}

const SolvedGap* FindGap(const Shape& shape, int frame) {
  const auto after = std::ranges::upper_bound(shape.solution, frame, {}, &SolvedGap::first);
  if (after == shape.solution.begin() || !after[-1].Range().Contains(frame)) return nullptr;
  return &after[-1];
}

// The frames of `range` that are not both locked and stored, from the first such to the last.
FrameRange Unsettled(const Shape& shape, FrameRange range) {
  const auto settled = [&](int frame) { return IsLocked(shape, frame) && FindGap(shape, frame); };
  while (!range.empty() && settled(range.first)) ++range.first;
  while (!range.empty() && settled(range.last)) --range.last;
  return range;
}

}  // namespace

std::vector<FrameRange> Gaps(const Shape& shape, FrameRange shot) {
  std::vector<FrameRange> gaps;
  if (shape.keys.empty()) return gaps;
  const FrameRange life = Lifetime(shape, shot);
  int first = life.first;
  const auto add_until = [&](int last) {
    const FrameRange gap = Intersection({first, last}, life);
    if (!gap.empty()) gaps.push_back(gap);
  };
  for (const ShapeKey& key : shape.keys) {
    add_until(key.frame - 1);
    first = key.frame + 1;
  }
  add_until(life.last);
  return gaps;
}

std::uint64_t GapInputs(const Project& project, const Shape& shape, FrameRange gap) {
  Hasher hasher;
  AddGeometry(hasher, project, shape, gap);
  hasher.Add(static_cast<int>(shape.settings.method));
  hasher.Add(static_cast<int>(shape.settings.motion));
  hasher.Add(shape.settings.use_edges);
  // By name alone, since the project may move. Sequences tend to differ only in their folders.
  const std::filesystem::path& guide = shape.settings.guide;
  hasher.AddAll(guide.filename().u8string());
  if (guide.filename().string().find_first_of("#%") != std::string::npos) {
    hasher.AddAll(guide.parent_path().filename().u8string());
  }
  for (const Id id : shape.settings.occluders) {
    const Shape* occluder = FindShape(project, id);
    const FrameRange present = occluder ? Lifetime(*occluder, gap) : FrameRange();
    if (present.empty()) continue;
    hasher.AddAll(std::array{present.first, present.last});
    AddGeometry(hasher, project, *occluder, gap);
  }
  return std::max<std::uint64_t>(hasher.Finish(), 1);
}

bool IsLocked(const Shape& shape, int frame) {
  return std::ranges::any_of(shape.locked_ranges,
                             [&](FrameRange range) { return range.Contains(frame); });
}

const SolvedGap* FindFreshGap(const Project& project, const Shape& shape, FrameRange gap) {
  const SolvedGap* stored = FindGap(shape, gap.first);
  const bool fresh = stored && stored->Range().Contains(gap.last) &&
                     stored->inputs == GapInputs(project, shape, stored->Range());
  return fresh ? stored : nullptr;
}

std::vector<FrameRange> StaleGaps(const Project& project, const Shape& shape, FrameRange shot) {
  std::vector<FrameRange> gaps = Gaps(shape, shot);
  std::erase_if(gaps, [&](FrameRange gap) {
    return FindFreshGap(project, shape, gap) || Unsettled(shape, gap).empty();
  });
  return gaps;
}

void CheckFresh(const Project& project, const Shape& shape, FrameRange shot, FrameRange wanted) {
  if (shape.solution.empty()) return;
  for (const FrameRange gap : Gaps(shape, shot)) {
    const FrameRange used = Unsettled(shape, Intersection(gap, wanted));
    if (used.empty() || FindFreshGap(project, shape, gap)) continue;
    throw Error("shape \"{}\", frames {} to {}: the solution is stale; solve again", shape.name,
                used.first, used.last);
  }
}

void KeepFresh(const Project& before, Project& after) {
  for (Shape& shape : after.shapes) {
    const Shape* was = FindShape(before, shape.id);
    if (!was) continue;
    for (SolvedGap& gap : shape.solution) {
      if (FindFreshGap(before, *was, gap.Range()))
        gap.inputs = GapInputs(after, shape, gap.Range());
    }
  }
}

}  // namespace rotofold

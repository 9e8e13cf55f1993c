#include "spline/insert_point.h"

#include "spline/knots.h"
#include "spline/widths.h"

namespace rotofold {
namespace {

// De Casteljau's subdivision.
std::vector<Vec2> SplitBezier(std::vector<Vec2> bezier, CurvePlace place) {
  const size_t from = 3 * static_cast<size_t>(place.segment);
  const size_t to = (from + 3) % bezier.size();
  Vec2& out = bezier[from + kOutHandle];
  Vec2& in = bezier[to + kInHandle];
  const Vec2 middle = Lerp(out, in, place.t);
  out = Lerp(bezier[from], out, place.t);
  in = Lerp(in, bezier[to], place.t);
  const Vec2 before = Lerp(out, middle, place.t);
  const Vec2 after = Lerp(middle, in, place.t);
  bezier.insert(bezier.begin() + from + 3, {Lerp(before, after, place.t), before, after});
  return bezier;
}

std::vector<Vec2> InsertControls(const Topology& topology, std::vector<Vec2> controls,
                                 CurvePlace place) {
  std::vector<Vec2> bezier = SplitBezier(ToBezier(topology, controls), place);
  if (topology.basis == Basis::kBezier) return bezier;

  // Only the new point and its two neighbours move. Each lies on the line through the handles of
  // the segment that it starts.
  const Topology refined = InsertPoint(topology, place);
  controls.insert(controls.begin() + place.segment + 1, Vec2{});
  for (int offset = 0; offset < 3; ++offset) {
    const int point = (place.segment + offset) % refined.num_points;
    if (!refined.closed && (point == 0 || point == refined.num_points - 1)) continue;
    const Vec2 out = bezier[3 * point + kOutHandle];
    const Vec2 in = bezier[3 * ((point + 1) % refined.num_points) + kInHandle];
    controls[point] =
        Lerp(out, in, -KnotInterval(refined, point - 1) / KnotInterval(refined, point));
  }
  return controls;
}

}  // namespace

Topology InsertPoint(const Topology& topology, CurvePlace place) {
  Topology refined = topology;
  ++refined.num_points;
  if (topology.basis == Basis::kBSpline) {
    std::vector<double>& intervals = refined.knot_intervals;
    intervals.resize(topology.NumSegments(), 1.0);
    const double whole = intervals[place.segment];
    intervals[place.segment] = whole * (1 - place.t);
    intervals.insert(intervals.begin() + place.segment, whole * place.t);
  }
  return refined;
}

Outline InsertPoint(const Topology& topology, const Outline& outline, CurvePlace place) {
  Outline refined{InsertControls(topology, outline.controls, place)};
  if (!outline.feather.empty()) refined.feather = InsertControls(topology, outline.feather, place);
  if (!outline.widths.empty()) {
    const std::vector<Vec2> widths =
        InsertControls(topology, WidthControls(topology, outline), place);
    // Rounding must not take a width of zero below it.
    for (size_t i = 0; i < widths.size(); i += topology.ControlsPerPoint())
      refined.widths.push_back(std::max(widths[i].x, 0.0));
  }
  return refined;
}

}  // namespace rotofold

// Plays an artist who corrects a solved frame by dragging its worst point to where it belongs,
// again and again, until the outline is within a pixel of the true one on average.
//
// usage: drag_benchmark PROJECT.json TRUTH.json [PROJECT.json TRUTH.json ...]
// TRUTH.json has a key on every frame.

#include <algorithm>
#include <numeric>
#include <ranges>

#include "base/error.h"
#include "engine/drag.h"
#include "engine/preview.h"
#include "evidence/elastic_match.h"
#include "project/evaluate.h"
#include "project/file.h"
#include "spline/parameter.h"

namespace rotofold {
namespace {

constexpr int kEveryNthFrame = 6;
constexpr std::array kSoftRadii = {10.0, 20.0, 30.0, 45.0, 60.0, 90.0, 130.0};

// Moves one point by an offset.
using Tool = std::function<Outline(const Outline&, int point, Vec2 offset)>;

Polyline Curve(const Topology& topology, const Outline& outline) {
  const Polyline line = {Flatten(topology, outline.controls, 0.1), topology.closed};
  return PointsAt(line, EvenIndices(line, 3, 2000));
}

std::vector<Vec2> Points(const Topology& topology, const Outline& outline) {
  std::vector<Vec2> points(topology.num_points);
  for (int i = 0; i < topology.num_points; ++i)
    points[i] = outline.controls[i * topology.ControlsPerPoint()];
  return points;
}

double Mean(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

struct Outcome {
  int drags = 0;
  bool gave_up = false;
};

// The artist gives up after as many drags as there are points.
Outcome Correct(const Topology& topology, Outline outline, const Outline& truth, const Tool& tool) {
  const Polyline true_curve = Curve(topology, truth);

  for (int drags = 0; drags < topology.num_points; ++drags) {
    const Polyline curve = Curve(topology, outline);
    const std::vector<double> missed = DistancesTo(curve, true_curve.points);
    if (Mean(missed) + Mean(DistancesTo(true_curve, curve.points)) <= 2) return {drags};

    const std::vector<double> off = DistancesTo(true_curve, Points(topology, outline));
    // Each point belongs where an order-keeping match of the two outlines puts it.
    constexpr int kSteps = 6;
    const Polyline places = {TraceEvenly(topology, outline.controls, kSteps)};
    const std::vector<double> matched = MatchElastically(places, true_curve).in_target;
    const auto offset = [&](int point) {
      return true_curve.At(matched[kSteps * point]) - places[kSteps * point];
    };
    const auto wrongness = [&](int point) {
      if (Length(offset(point)) < 1) return 0.0;
      return std::max(missed[true_curve.Wrap(static_cast<int>(matched[kSteps * point]))],
                      off[point]);
    };
    const int worst = std::ranges::max(std::views::iota(0, topology.num_points), {}, wrongness);
    outline = tool(outline, worst, offset(worst));
  }
  return {topology.num_points, true};
}

Tool SoftSelection(const Topology& topology, double radius) {
  return [=](Outline outline, int point, Vec2 offset) {
    const std::vector<Vec2> points = Points(topology, outline);
    for (size_t i = 0; i < outline.controls.size(); ++i) {
      const int owner = static_cast<int>(i) / topology.ControlsPerPoint();
      const double closeness =
          owner == point ? 1
                         : 1 - std::min(Length(outline.controls[i] - points[point]) / radius, 1.0);
      outline.controls[i] += closeness * closeness * (3 - 2 * closeness) * offset;
    }
    return outline;
  };
}

Tool Intelligent(const LoadedShot& loaded, int frame) {
  return [&loaded, frame](const Outline& outline, int point, Vec2 offset) {
    const Shape& before = loaded.project.shapes[0];
    Shape shape = before;
    if (outline != OutlineAt(before, frame)) {
      // An earlier drag has keyed the frame, as it does in the editor.
      shape.keys.insert(std::ranges::upper_bound(shape.keys, frame, {}, &ShapeKey::frame),
                        {frame, outline});
      if (!shape.solution.empty())
        shape.solution = PreviewShape(loaded.project, loaded.shot, before, shape);
    }
    return IntelligentDrag(loaded.project, loaded.shot.plate, shape, frame, std::array{point}, {})
        .Step(offset);
  };
}

void Run(std::span<char*> files) {
  std::vector<std::string> names = {"intelligent drag", "single points"};
  for (const double radius : kSoftRadii)
    names.push_back(fmt::format("soft selection, {} px", radius));
  std::vector<std::vector<Outcome>> outcomes(names.size());
  for (size_t i = 0; i + 1 < files.size(); i += 2) {
    const LoadedShot loaded = LoadShot(files[i]);
    const Shape& shape = loaded.project.shapes.at(0);
    const Shape truth = LoadProject(files[i + 1]).shapes.at(0);
    for (int frame = loaded.shot.frames.first + 3; frame <= loaded.shot.frames.last;
         frame += kEveryNthFrame) {
      std::vector tools = {Intelligent(loaded, frame), SoftSelection(shape.topology, 1e-9)};
      for (const double radius : kSoftRadii) tools.push_back(SoftSelection(shape.topology, radius));
      for (size_t k = 0; k < tools.size(); ++k) {
        const Outcome outcome =
            Correct(shape.topology, OutlineAt(shape, frame), OutlineAt(truth, frame), tools[k]);
        if (outcome.drags > 0) outcomes[k].push_back(outcome);
      }
    }
  }
  fmt::print("{} frames needed correcting.\nmean drags  given up\n", outcomes[0].size());
  for (size_t k = 0; k < names.size(); ++k) {
    double drags = 0;
    for (const Outcome& outcome : outcomes[k])
      drags += outcome.drags / static_cast<double>(outcomes[k].size());
    fmt::print("{:10.1f}  {:8}  {}\n", drags,
               std::ranges::count(outcomes[k], true, &Outcome::gave_up), names[k]);
  }
}

}  // namespace
}  // namespace rotofold

int main(int argc, char** argv) try {
  rotofold::Run({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

#include "synthetic/figure.h"

#include <numbers>

#include <fmt/core.h>

#include "spline/curve.h"

namespace rotofold {
namespace {

using Points = std::vector<Vec2>;

// The right side of the figure, from the front backwards.
Points FrontLeg() {
  return {{0.335, 0.16},  {0.3, 0.245},   {0.34, 0.31},  {0.435, 0.335},
          {0.405, 0.385}, {0.435, 0.455}, {0.36, 0.435}, {0.31, 0.48},
          {0.285, 0.38},  {0.205, 0.285}, {0.2, 0.19}};
}

Points HindLeg() {
  return {{-0.205, 0.22},  {-0.215, 0.315}, {-0.31, 0.385},  {-0.33, 0.485},
          {-0.39, 0.445},  {-0.47, 0.48},   {-0.445, 0.405}, {-0.49, 0.35},
          {-0.385, 0.325}, {-0.32, 0.265},  {-0.345, 0.18}};
}

Points Joined(std::initializer_list<Points> lists) {
  Points all;
  for (const Points& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

Points OnSide(Points points, double side) {
  for (Vec2& point : points) point.y *= side;
  return points;
}

// From a right half that begins and ends on the axis.
Points Symmetric(const Points& half) {
  return Joined({half, OnSide({half.rbegin() + 1, half.rend() - 1}, -1)});
}

Part Closed(std::string name, Points points, Basis basis = Basis::kBSpline) {
  const Topology topology = {basis, true, static_cast<int>(points.size())};
  return {std::move(name), PartKind::kSkin, topology, std::move(points)};
}

Part WholeFigure() {
  const Points half =
      Joined({{{0.78, 0}, {0.745, 0.08}, {0.65, 0.135}, {0.54, 0.14}, {0.45, 0.11}, {0.38, 0.115}},
              FrontLeg(),
              {{0.14, 0.15}, {0, 0.165}, {-0.12, 0.155}, {-0.19, 0.16}},
              HindLeg(),
              {{-0.41, 0.11},
               {-0.55, 0.085},
               {-0.73, 0.07},
               {-0.91, 0.055},
               {-1.07, 0.035},
               {-1.17, 0.017},
               {-1.2, 0}}});
  return Closed("figure", Symmetric(half), Basis::kBezier);
}

std::vector<Part> StudioParts() {
  std::vector<Part> parts = {
      Closed("head",
             Symmetric(
                 {{0.78, 0}, {0.745, 0.08}, {0.65, 0.135}, {0.54, 0.14}, {0.44, 0.09}, {0.4, 0}})),
      Closed("chest",
             Symmetric(
                 {{0.55, 0}, {0.49, 0.09}, {0.36, 0.115}, {0.2, 0.135}, {0.08, 0.1}, {0.03, 0}})),
      Closed(
          "belly",
          Symmetric(
              {{0.29, 0}, {0.21, 0.12}, {0.05, 0.162}, {-0.12, 0.155}, {-0.25, 0.1}, {-0.3, 0}})),
      Closed("hips",
             Symmetric({{-0.08, 0}, {-0.15, 0.12}, {-0.32, 0.125}, {-0.5, 0.085}, {-0.58, 0}})),
      Closed("tail", Symmetric({{-0.38, 0},
                                {-0.44, 0.075},
                                {-0.58, 0.082},
                                {-0.73, 0.07},
                                {-0.87, 0.058},
                                {-0.96, 0.036},
                                {-0.99, 0}})),
      TailTip()};
  for (const auto& [side, name] : {std::pair{-1.0, "left"}, {1.0, "right"}}) {
    parts.push_back(Closed(fmt::format("{} arm", name),
                           OnSide(Joined({FrontLeg(), {{0.2, 0.08}, {0.32, 0.06}}}), side)));
    parts.push_back(Closed(fmt::format("{} leg", name),
                           OnSide(Joined({HindLeg(), {{-0.34, 0.07}, {-0.22, 0.09}}}), side)));
  }
  for (int hair = 0; hair < 6; ++hair) {
    const int pair = hair / 2;
    const Vec2 root = {0.66 - 0.05 * pair, 0.11};
    const Vec2 reach = {0.2 - 0.085 * pair, 0.1 + 0.035 * pair};
    Points points;
    for (const double t : {0.0, 1 / 3.0, 2 / 3.0, 1.0}) {
      points.push_back(root + t * reach + t * (1 - t) * Vec2{-0.1, 0.1});
    }
    parts.push_back({fmt::format("hair {}", hair + 1),
                     PartKind::kHair,
                     {Basis::kBSpline, false, 4},
                     OnSide(points, hair % 2 == 0 ? -1 : 1)});
  }
  parts.push_back(Closed(
      "garbage", Symmetric({{1.02, 0}, {0.7, 0.6}, {-0.3, 0.66}, {-1.1, 0.55}, {-1.35, 0}})));
  parts.back().kind = PartKind::kGarbage;
  return parts;
}

// Bright hues, each far from the last.
std::array<double, 3> Hue(int index) {
  std::array<double, 3> color = {};
  for (int c = 0; c < 3; ++c) {
    color[c] = 0.62 + 0.38 * std::cos(2 * std::numbers::pi * (0.5 + 0.382 * index - c / 3.0));
  }
  return color;
}

}  // namespace

Part TailTip() {
  return Closed(
      "tail tip",
      Symmetric(
          {{-0.81, 0}, {-0.85, 0.05}, {-0.95, 0.05}, {-1.07, 0.035}, {-1.17, 0.017}, {-1.2, 0}}));
}

std::vector<Part> FigureParts(TruthStyle style) {
  std::vector<Part> parts =
      style == TruthStyle::kStudio ? StudioParts() : std::vector{WholeFigure()};
  for (int i = 0; i < std::ssize(parts); ++i) parts[i].color = Hue(i);
  return parts;
}

double HairWidth(Size size) { return 0.016 * PixelsPerRestUnit(size); }

Outline OutlineThrough(const Part& part, const std::vector<Vec2>& points) {
  // A uniform cubic B-spline passes through (before + 4 control + after) / 6. Each sweep takes more
  // than half off the error.
  constexpr int kSweeps = 24;
  const int count = part.topology.num_points;
  const int fixed_ends = part.topology.closed ? 0 : 1;
  Outline outline = {points};
  std::vector<Vec2>& controls = outline.controls;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (int i = fixed_ends; i < count - fixed_ends; ++i) {
      controls[i] =
          (6 * points[i] - controls[(i + count - 1) % count] - controls[(i + 1) % count]) / 4;
    }
  }
  if (part.topology.basis == Basis::kBezier) {
    controls = ToBezier({Basis::kBSpline, part.topology.closed, count}, controls);
  }
  if (part.kind == PartKind::kHair) outline.widths = {1, 0.9, 0.7, 0.4};
  return outline;
}

Outline PosedOutline(const Part& part, const Posture& pose) {
  std::vector<Vec2> points = part.points;
  for (Vec2& point : points) {
    point = part.kind == PartKind::kGarbage ? pose.placement()(point) : pose.ToImage(point);
  }
  return OutlineThrough(part, points);
}

}  // namespace rotofold

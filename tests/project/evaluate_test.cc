#include "project/evaluate.h"

#include <gtest/gtest.h>

namespace rotofold {
namespace {

Outline Dot(double x) { return {{{x, 0}}}; }

Project Nested() {
  Project project;
  project.layers = {{.id = 7, .parent = 2, .transform = {Homography::Scaling({2, 2})}},
                    {.id = 2,
                     .transform = {{}, {{0, {}}, {10, Homography::Translation({100, 0})}}},
                     .opacity = {0.5}}};
  project.shapes = {{.id = 4,
                     .layer = 7,
                     .topology = {Basis::kBSpline, true, 1},
                     .keys = {{0, Dot(0)}, {3, Dot(30)}, {10, Dot(100)}},
                     .transform = {Homography::Translation({0, 1})},
                     .opacity = {0.5},
                     .last_frame = 8,
                     .solution = {{1, std::vector<SolvedFrame>{{Dot(2)}, {Dot(4)}}}}}};
  return project;
}

TEST(Evaluate, FindsByIdInAnyOrder) {
  Project project = Nested();
  EXPECT_EQ(FindLayer(project, 7), &project.layers[0]);
  EXPECT_EQ(FindLayer(project, 2), &project.layers[1]);
  EXPECT_EQ(FindShape(project, 7), nullptr);
  EXPECT_EQ(NextId(project), 8);
}

TEST(Evaluate, PrefersKeysThenTheSolutionThenInterpolation) {
  const Shape shape = Nested().shapes[0];
  const std::vector<std::pair<double, double>> expected = {
      {-1, 0}, {0, 0}, {0.5, 1}, {1, 2}, {1.25, 2.5}, {2.5, 17}, {3, 30}, {4.5, 45}, {11, 100}};
  for (const auto& [frame, x] : expected) {
    EXPECT_DOUBLE_EQ(OutlineAt(shape, frame).controls[0].x, x) << frame;
  }
}

TEST(Evaluate, AppliesTheShapeThenItsLayersOutward) {
  const Project project = Nested();
  EXPECT_EQ(WorldOutline(project, project.shapes[0], 3).controls[0], (Vec2{90, 2}));
  EXPECT_EQ(EffectiveOpacity(project, project.shapes[0], 3), 0.25);
}

TEST(Evaluate, VisibilityFollowsLifetimeAndLayers) {
  Project project = Nested();
  const Shape& shape = project.shapes[0];
  EXPECT_EQ(KeySpan(project), (FrameRange{0, 10}));
  EXPECT_EQ(Lifetime(shape, {-5, 20}), (FrameRange{-5, 8}));
  EXPECT_TRUE(IsVisible(project, shape, 8.25));
  EXPECT_FALSE(IsVisible(project, shape, 8.75));
  project.layers[1].visible = false;
  EXPECT_FALSE(IsVisible(project, shape, 3));
}

}  // namespace
}  // namespace rotofold

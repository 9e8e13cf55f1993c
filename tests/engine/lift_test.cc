#include "engine/lift.h"

#include <gtest/gtest.h>

#include "engine/solve.h"
#include "scenes/score.h"
#include "scenes/turning_figure.h"
#include "support/errors.h"

namespace rotofold::lift {
namespace {

TEST(LiftShape, ASolvedTurningFigureHasUnderHalfTheErrorOfFlatDepth) {
  const TurningFigure figure(36);
  const auto [keyed, shot] = figure.Keyed(12);
  Progress progress;
  const Project project = SolveProject(keyed, shot, {}, {}, progress);
  const Shape& shape = project.shapes[0];
  const Tracks tracks = TrackShape(project, shot, shape, shot.frames, progress);
  const Shapes truth = figure.Truth(tracks, shape.topology.num_points);
  EXPECT_GT(tracks.num_points(), 100);
  const Shapes found = InCameraFrame(Lift(tracks, {}, progress));
  EXPECT_LT(ShapeError(found, truth), 0.5 * FlatError(truth));
  EXPECT_GT(Dot(found[0].Rows(2, 1), truth[0].Rows(2, 1)), 0) << "it came out hollow";

  Project edited = project;
  edited.shapes[0].keys[1].value.controls[0].x += 5;
  EXPECT_THROW(TrackShape(edited, shot, edited.shapes[0], shot.frames, progress), Error);
  EXPECT_THAT([&] { TrackShape(project, shot, shape, {4, 5}, progress); },
              FailsWith("at least 3 frames"));
}

TEST(LiftShape, TheModelPlacesPointsBehindAnOccluder) {
  auto [project, shot] = TurningFigure(30).Keyed(1);
  const Shape whole = project.shapes[0];
  Shape& figure = project.shapes[0];
  std::erase_if(figure.keys, [](const ShapeKey& key) { return key.frame == 8 || key.frame == 9; });
  figure.settings.occluders = {2};
  const Outline bar = {{{0, 100}, {120, 100}, {120, 260}, {0, 260}}};
  project.shapes.push_back({.id = 2,
                            .topology = {Basis::kBSpline, true, 4},
                            .keys = {{8, bar}},
                            .first_frame = 8,
                            .last_frame = 9});

  Progress progress;
  const Tracks tracks = TrackShape(project, shot, project.shapes[0], shot.frames, progress);
  int hidden = 0;
  for (const Observation& observation : ReprojectedObservations(tracks, whole, progress)) {
    if (tracks.Sees(observation.frame, observation.place.segment)) continue;
    ++hidden;
    const Vec2 truth = whole.keys[observation.frame].value.controls[3 * observation.place.segment];
    EXPECT_LT(Length(observation.target - truth), 1);
  }
  EXPECT_GT(hidden, 0);
}

}  // namespace
}  // namespace rotofold::lift

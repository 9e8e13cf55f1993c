#include "editor/lift_control.h"

#include <thread>

#include <gmock/gmock.h>

#include "support/sample_project.h"

namespace rotofold {
namespace {

TEST(LiftControl, LiftsOnceForEachStateOfTheShapeAndReportsFailure) {
  const Project project = SampleProject(1, 12, 4, {1001, 1020});
  const Session session(project, OpenShot(project), {}, {.device = "cpu"});
  LiftControl control;
  const auto lift = [&](FrameRange frames) {
    control.Want(session, project.shapes[0], frames);
    const bool started = control.busy();
    while (control.busy() && !control.Poll())
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return started;
  };

  EXPECT_TRUE(lift({1005, 1030}));
  ASSERT_TRUE(control.lifted().scene);
  EXPECT_EQ(control.lifted().scene->frames().front(), 1005);
  EXPECT_EQ(control.lifted().scene->frames().back(), 1020);
  EXPECT_FALSE(lift({1005, 1030}));

  EXPECT_TRUE(lift({1005, 1006}));
  EXPECT_FALSE(control.lifted().scene);
  EXPECT_THAT(control.lifted().remark, testing::HasSubstr("at least 3 frames"));
}

}  // namespace
}  // namespace rotofold

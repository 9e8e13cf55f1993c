#include "engine/session.h"

#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <random>
#include <thread>

#include "engine/render.h"
#include "engine/solve.h"
#include "project/edit_project.h"
#include "project/edit_shape.h"
#include "project/evaluate.h"
#include "project/file.h"
#include "project/gaps.h"
#include "support/device_choices.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/read_only.h"
#include "support/sample_project.h"
#include "synthetic/synthetic_shot.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<Session> Open(const Project& project, const SessionOptions& options = {},
                              const fs::path& file = {}) {
  return std::make_unique<Session>(project, OpenShot(project), Origin{file, FileStamp(file)},
                                   options);
}

std::unique_ptr<Session> OpenSolved(const Project& project, const std::string& device) {
  Progress progress;
  return Open(SolveProject(project, OpenShot(project), {}, {.device = device}, progress), {device});
}

Shape Bumped(const Shape& shape, int frame, double by = 9) {
  return SetKey(shape, frame,
                TransformPoints(shape.topology, OutlineAt(shape, frame), {0},
                                Homography::Translation({by, 4})));
}

void Apply(Session& session, Shape shape) {
  session.Draft(std::move(shape));
  session.Commit("edit");
}

TEST(Session, RefusesASolveThatCouldNotBeSavedAndKeepsTheProject) {
  const Project project = SampleProject(1, 100, 2, {1, 900'000});
  const auto session = Open(project);
  EXPECT_THAT([&] { session->Commit("Solve", std::array{project.shapes[0].id}); },
              FailsWith("over the limit", "lifetimes"));
  EXPECT_TRUE(session->project() == project);
}

TEST(Session, PassesOverAnOccluderThatIsNotInTheProject) {
  Project project = SampleProject(1, 8, 2, {0, 10});
  project.shapes[0].settings.occluders = {99};
  const auto session = OpenSolved(project, "cpu");
  Apply(*session, Bumped(session->project().shapes[0], 4));
  session->Settle();
  EXPECT_THAT(StaleGaps(session->project(), session->project().shapes[0], {0, 10}),
              testing::IsEmpty());
}

using SessionTest = DeviceChoiceTest;

TEST_P(SessionTest, AnEditChangesOnlyTheGapsThatTouchIt) {
  const auto session = OpenSolved(SampleProject(1, 8, 6, {0, 50}), device());
  const Shape before = session->project().shapes[0];
  const std::vector<std::pair<Shape, FrameRange>> edits = {{Bumped(before, 24), {21, 29}},
                                                           {Bumped(before, 20), {11, 29}},
                                                           {MoveKey(before, 30, 33), {21, 39}},
                                                           {RemoveKey(before, 10), {1, 19}}};
  for (const auto& [edited, touched] : edits) {
    Apply(*session, edited);
    for (const bool refined : {false, true}) {
      if (refined) session->Settle();
      const Shape& after = session->project().shapes[0];
      EXPECT_EQ(StaleGaps(session->project(), after, {0, 50}).empty(), refined);
      for (int frame = 0; frame <= 50; ++frame) {
        EXPECT_EQ(OutlineAt(after, frame) != OutlineAt(before, frame), touched.Contains(frame))
            << frame;
      }
    }
    session->Undo();
  }
}

TEST(Session, RefinesTheFramesNearTheKeysBeforeTheRestOfALongShot) {
  const SyntheticShot synthetic = MakeSyntheticShot({.size = {160, 90}, .frames = 90});
  Project project = synthetic.truth;
  std::erase_if(project.shapes[0].keys, [](auto& key) { return key.frame != 0 && key.frame != 4; });
  const Shot shot = MakeShot(project, synthetic.plate);
  Session session(project, shot, {}, {"cpu"});
  const Shape& shape = project.shapes[0];
  session.Commit("solve", {&shape.id, 1});
  while (!session.Poll()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  const Project early = session.project();
  EXPECT_THAT(StaleGaps(early, early.shapes[0], shot.frames),
              testing::ElementsAre(FrameRange{5, 89}));

  session.Settle();
  Progress progress;
  EXPECT_EQ(session.project(), SolveProject(project, shot, {}, {.device = "cpu"}, progress));
  const auto middle = [](const Project& from) {
    return BoundingBox(OutlineAt(from.shapes[0], 14).controls).Center();
  };
  EXPECT_LT(Length(middle(early) - middle(session.project())), 0.5);
  EXPECT_GT(Length(middle(early) - middle(project)), 2);
}

TEST(Session, SolvesAnOccluderBeforeTheShapeThatItHides) {
  const SyntheticShot synthetic =
      MakeSyntheticShot({.size = {320, 180}, .frames = 7, .hidden = {2, 4}});
  Project project = synthetic.truth;
  project.shapes[0].settings.occluders = {synthetic.occluder->id};
  project.shapes.push_back(*synthetic.occluder);
  project.shapes[1].first_frame = project.shapes[1].last_frame = std::nullopt;
  project.shapes[1].keys = {{3, OutlineAt(*synthetic.occluder, 3)}};
  std::erase_if(project.shapes[0].keys, [](auto& key) { return key.frame % 6 != 0; });
  const Shot shot = MakeShot(project, synthetic.plate);
  Session session(project, shot, {}, {"cpu"});
  session.Commit("solve", AllShapes(project));
  session.Settle();
  Progress progress;
  EXPECT_TRUE(session.project() == SolveProject(project, shot, {}, {.device = "cpu"}, progress));
}

TEST_P(SessionTest, AnInsertedPointChangesNoCurveAndLeavesNothingToSolve) {
  const auto session = OpenSolved(SampleProject(1, 8, 3, {0, 20}), device());
  const Shape before = session->project().shapes[0];
  session->Draft(InsertPoint(session->project(), 1, {2, 0.5}));
  session->Commit("insert");
  session->Settle();
  const Shape& after = session->project().shapes[0];
  for (const ShapeKey& key : after.keys) EXPECT_EQ(key.value.controls.size(), 27);
  for (int frame = 0; frame <= 20; ++frame) {
    const Vec2 was = PositionStencil(before.topology, {2, 0.75})(OutlineAt(before, frame).controls);
    const Vec2 is = PositionStencil(after.topology, {3, 0.5})(OutlineAt(after, frame).controls);
    EXPECT_LT(Length(is - was), 1e-9);
  }
}

TEST_P(SessionTest, LockedFramesSurviveAnEditAndAFullSolve) {
  const auto session = OpenSolved(SampleProject(1, 8, 3, {0, 20}), device());
  const Shape before = session->project().shapes[0];
  Apply(*session, SetRangeLocked(before, {3, 6}, true));
  Apply(*session, MarkStale(Bumped(session->project().shapes[0], 10)));
  session->Settle();
  for (int frame = 3; frame <= 7; ++frame) {
    EXPECT_EQ(OutlineAt(session->project().shapes[0], frame) == OutlineAt(before, frame),
              frame < 7);
  }
}

TEST_P(SessionTest, ASolveOfAnOlderEditNeverOverwritesANewerOne) {
  const auto session = OpenSolved(SampleProject(1, 8, 3, {0, 20}), device());
  const auto direct = OpenSolved(SampleProject(1, 8, 3, {0, 20}), device());
  const Shape start = session->project().shapes[0];
  Apply(*session, Bumped(start, 10, 80));
  session->Poll();
  session->Draft(Bumped(start, 10));
  EXPECT_FALSE(session->Poll());
  session->Commit("newer");
  Apply(*direct, Bumped(start, 10));
  session->Settle();
  direct->Settle();
  EXPECT_EQ(session->project(), direct->project());
}

ROTOFOLD_TEST_ON_DEVICE_CHOICES(SessionTest);

TEST(Session, AShapeThatWasNeverSolvedGoesOnInterpolating) {
  const auto session = Open(SampleProject(1, 8, 3, {0, 20}));
  Apply(*session, Bumped(session->project().shapes[0], 4));
  session->Settle();
  EXPECT_TRUE(session->project().shapes[0].solution.empty());
}

TEST(Session, AnInvalidEditLeavesNoTrace) {
  const Project project = SampleProject(1, 8, 3, {0, 20});
  const auto session = Open(project);
  EXPECT_THROW(Apply(*session, Bumped(project.shapes[0], 4, NAN)), Error);
  EXPECT_EQ(session->project(), project);
  EXPECT_FALSE(session->history().CanUndo());
}

Project RandomEdit(Project project, std::mt19937& random) {
  const auto below = [&](size_t count) { return int(random() % count); };
  Shape& shape = project.shapes[below(project.shapes.size())];
  const std::vector<Id> id = {shape.id};
  const int frame = below(12);
  const int key = shape.keys[below(shape.keys.size())].frame;
  const int points = shape.topology.num_points;
  const int kind = below(10);
  if (kind == 0) shape = Bumped(shape, frame, below(19) - 9);
  if (kind == 1 || kind == 2) shape = RemoveKey(shape, key);
  if (kind == 3) shape = MoveKey(shape, key, frame);
  if (kind == 4) shape = SetRangeLocked(shape, {frame, frame}, below(8) == 0);
  if (kind == 5) shape.opacity.constant = below(100) / 99.0;
  if (kind == 6 && points < 6) return InsertPoint(project, shape.id, {below(points), 0.4});
  if (kind == 7) shape = RemovePoints(shape, {below(points)});
  if (kind == 8) return ReorderShape(project, shape.id, below(3));
  if (kind == 9 && project.shapes.size() > 2) return RemoveItems(project, id);
  if (kind == 9) return PasteShapes(project, ExtractShapes(project, id));
  return project;
}

TEST(Session, RandomEditsWithUndoRedoSaveAndLoadLoseNothing) {
  const ScratchFolder folder;
  const auto session = OpenSolved(SampleProject(2, 4, 3, {0, 11}), "cpu");
  std::vector<Project> states = {session->project()};
  size_t present = 0;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same run each time.
  for (int step = 0; step < 10'000; ++step) {
    if (step % 7 == 6 && present > 0) {
      session->Undo();
      ASSERT_EQ(session->project(), states[--present]);
      if (step % 3 == 0) {
        session->Redo();
        ASSERT_EQ(session->project(), states[++present]);
      }
    }
    try {
      session->Draft(RandomEdit(session->project(), random));
    } catch (const Error&) {
      continue;  // Refused, as a key on a locked frame is.
    }
    session->Commit("edit");
    if (session->project() != states[present]) states.resize(++present + 1);
    if (step % 100 == 99) {
      session->Settle();
      session->Save(folder / "p.json");
      ASSERT_EQ(LoadProject(folder / "p.json"), session->project());
    }
    states[present] = session->project();
  }
  const size_t end = present;
  while (present > 0) {
    session->Undo();
    ASSERT_EQ(session->project(), states[--present]);
  }
  while (present < end) {
    session->Redo();
    ASSERT_EQ(session->project(), states[++present]);
  }
  session->Save(folder / "p.json");
  const LoadedShot fresh = LoadShot(folder / "p.json");
  EXPECT_TRUE(RenderMatte(session->project(), session->shot(), 5) ==
              RenderMatte(fresh.project, fresh.shot, 5));
}

TEST(Session, TwoEditorsDoNotOverwriteEachOtherSilently) {
  const ScratchFolder folder;
  const fs::path file = folder / "p.json";
  const Project project = SampleProject(1, 8, 3, {0, 20});
  SaveProject(project, file);
  const auto first = Open(project, {}, file);
  const auto second = Open(project, {}, file);
  Apply(*first, Bumped(project.shapes[0], 3));
  Apply(*second, Bumped(project.shapes[0], 4));
  first->Save(file);
  first->Save(file);
  EXPECT_THROW(second->Save(file), SaveConflict);
  EXPECT_EQ(LoadProject(file), first->project());
  EXPECT_TRUE(second->modified());
  second->Save(file, /*overwrite=*/true);
  EXPECT_EQ(LoadProject(file), second->project());
}

TEST(Session, AFullDiskGivesAnErrorAndKeepsTheFileAndTheWork) {
  const ScratchFolder folder;
  const Project project = SampleProject(1, 8, 3, {0, 20});
  const auto session = Open(project);
  session->Save(folder / "p.json");
  Apply(*session, Bumped(project.shapes[0], 3));
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit limit = {};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit tiny = {100, limit.rlim_max};
  setrlimit(RLIMIT_FSIZE, &tiny);
  const bool refused =
      testing::Value([&] { session->Save(folder / "p.json"); }, FailsWith("write"));
  setrlimit(RLIMIT_FSIZE, &limit);
  EXPECT_TRUE(refused);
  EXPECT_TRUE(session->modified());
  EXPECT_EQ(LoadProject(folder / "p.json"), project);
}

TEST(Session, AReadOnlyFolderGivesAnErrorAndKeepsTheFileAndTheWork) {
  const ScratchFolder folder;
  const ScratchFolder elsewhere;
  const Project project = SampleProject(1, 8, 3, {0, 20});
  SaveProject(project, folder / "p.json");
  const ReadOnlyFolder read_only(folder.path());
  const auto session = Open(project, {.recovery_folder = folder.path()}, folder / "p.json");
  Apply(*session, Bumped(project.shapes[0], 3));
  EXPECT_THAT([&] { session->Settle(); }, FailsWith("cannot autosave", "Permission denied"));
  EXPECT_THAT([&] { session->Save(folder / "p.json"); }, FailsWith("p.json", "Permission denied"));
  EXPECT_TRUE(session->modified());
  EXPECT_EQ(LoadProject(folder / "p.json"), project);
  session->Save(elsewhere / "p.json");
  EXPECT_EQ(LoadProject(elsewhere / "p.json").shapes[0], Bumped(project.shapes[0], 3));
}

TEST(Session, OnlyTheAutosaveOfAnEditorThatHasGoneIsOffered) {
  const ScratchFolder folder;
  const Project project = SampleProject(1, 8, 3, {0, 20});
  auto session = Open(project, {.recovery_folder = folder.path()}, "/shots/a.json");
  Apply(*session, Bumped(project.shapes[0], 3));
  session->Settle();
  const Project edited = session->project();
  EXPECT_TRUE(FindOrphans(folder.path()).empty());
  session.reset();
  const std::vector<Orphan> orphans = FindOrphans(folder.path());
  ASSERT_EQ(orphans.size(), 1);
  EXPECT_EQ(orphans[0].origin.file, "/shots/a.json");
  EXPECT_EQ(LoadProject(orphans[0].project), edited);
}

// Closes `started` once it is under way.
[[noreturn]] void EditAndSaveForever(const Project& project, const fs::path& file, int started) {
  try {
    const auto session = Open(project, {.recovery_folder = file.parent_path() / "recovery"}, file);
    for (int step = 0;; ++step) {
      Apply(*session, Bumped(project.shapes[0], step % 20));
      session->Settle();
      if (step == 0) close(started);
      if (step % 2 == 0) session->Save(file);
    }
  } catch (...) {
    _exit(1);
  }
}

TEST(Session, KillsWhileSavingAndAutosavingLeaveWholeProjects) {
  const ScratchFolder folder;
  const fs::path file = folder / "p.json";
  const Project project = SampleProject(2, 8, 4, {0, 20});
  SaveProject(project, file);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same run each time.
  int recovered = 0;
  for (int kills = 0; kills < 200; ++kills) {
    std::array<int, 2> started = {};
    ASSERT_EQ(pipe(started.data()), 0);
    const pid_t child = fork();
    if (child == 0) EditAndSaveForever(project, file, started[1]);
    close(started[1]);
    char none = 0;
    ASSERT_EQ(read(started[0], &none, 1), 0);
    close(started[0]);
    usleep(random() % 8000);
    kill(child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    ASSERT_TRUE(WIFSIGNALED(status));
    ASSERT_EQ(LoadProject(file).shapes[1], project.shapes[1]);
    for (const Orphan& orphan : FindOrphans(folder / "recovery")) {
      ASSERT_EQ(LoadProject(orphan.project).shapes[1], project.shapes[1]);
      RemoveOrphan(orphan);
      ++recovered;
    }
  }
  EXPECT_GT(recovered, 0);
}

}  // namespace
}  // namespace rotofold

#include "engine/scrub.h"

#include "engine/solve.h"
#include "project/edit_shape.h"
#include "project/evaluate.h"
#include "support/device_choices.h"
#include "support/sample_project.h"

namespace rotofold {
namespace {

double Distance(std::span<const Vec2> a, std::span<const Vec2> b) {
  double worst = 0;
  for (size_t i = 0; i < a.size(); ++i) worst = std::max(worst, Length(a[i] - b[i]));
  return worst;
}

class ScrubTest : public DeviceChoiceTest {
 protected:
  void Start(int keys) {
    Project project = SampleProject(1, 12, keys, {100, 170});
    project.shapes[0].transform.constant = Homography::Rotation(0.1);
    shot_ = OpenShot(project);
    project_ = std::make_shared<Project>(SolveProject(project, shot_, {}, {}, progress_));
    map_ = std::make_shared<LatentMap>(MapOf(shape(), nullptr));
  }
  LatentMap MapOf(const Shape& mapped, const LatentMap* previous) {
    return MakeLatentMap(*project_, shot_, mapped, previous, device(), progress_);
  }
  const Shape& shape() const { return project_->shapes[0]; }
  Vec2 KeyPoint(int key) const { return map_->manifold.keys()[key].latent; }

  Progress progress_;
  Shot shot_;
  std::shared_ptr<Project> project_;
  std::shared_ptr<LatentMap> map_;
};

TEST_P(ScrubTest, NoOffsetGivesExactlyTheSolution) {
  Start(8);
  Scrub scrub(project_, map_, 124, device());
  scrub.MoveTo(KeyPoint(6));
  scrub.MoveTo(map_->At(124).latent);
  ASSERT_EQ(scrub.range(), (FrameRange{120, 130}));
  for (int frame = 120; frame <= 130; ++frame) {
    EXPECT_EQ(scrub.OutlineAt(frame), OutlineAt(shape(), frame));
  }
}

TEST_P(ScrubTest, AKeysPointGivesThatKeysShapeInThePresentPose) {
  Start(8);
  Scrub scrub(project_, map_, 124, device());
  for (int key = 0; key < 8; ++key) {
    scrub.MoveTo(KeyPoint(key));
    const Homography pose = map_->At(124).pose.ToHomography();
    EXPECT_LT(Distance(Transformed(scrub.OutlineAt(124), shape().transform.constant).controls,
                       Transformed({map_->manifold.keys()[key].shape}, pose).controls),
              1e-8);
  }
}

TEST_P(ScrubTest, TheOffsetFadesTowardsTheKeysAndSparesLockedFrames) {
  Start(8);
  project_->shapes[0].locked_ranges = {{126, 126}};
  map_ = std::make_shared<LatentMap>(MapOf(shape(), map_.get()));
  Scrub scrub(project_, map_, 124, device());
  scrub.MoveTo(map_->At(124).latent + 0.02 * map_->bounds.Extent());
  const auto moved = [&](int frame) {
    return Distance(scrub.OutlineAt(frame).controls, OutlineAt(shape(), frame).controls);
  };
  EXPECT_GT(moved(124), 0.1);
  EXPECT_NEAR(moved(125), moved(124), 0.3 * moved(124));
  EXPECT_LT(std::max(moved(121), moved(129)), 0.3 * moved(124));
  for (const int still : {120, 126, 130}) EXPECT_EQ(moved(still), 0);
}

TEST_P(ScrubTest, OneKeyCannotBeScrubbedAndTwoSpanALine) {
  Start(1);
  EXPECT_FALSE(map_->CanScrub());
  Start(2);
  ASSERT_TRUE(map_->CanScrub());
  const Vec2 held = map_->Constrain(KeyPoint(0) + Vec2{0.3, 0.4});
  EXPECT_NEAR(Cross(held - KeyPoint(0), KeyPoint(1) - KeyPoint(0)), 0, 1e-9);
  EXPECT_EQ(map_->Constrain(KeyPoint(1)), KeyPoint(1));
}

TEST_P(ScrubTest, SimilarShapesLieNearEachOther) {
  Start(24);
  const std::vector<Embedding>& keys = map_->manifold.keys();
  int near = 0;
  for (const Embedding& key : keys) {
    const Embedding& twin = *std::ranges::min_element(keys, {}, [&](const Embedding& other) {
      return &other == &key ? INFINITY : Distance(other.shape, key.shape);
    });
    const auto nearer = std::ranges::count_if(keys, [&](const Embedding& other) {
      return Length(other.latent - key.latent) < Length(twin.latent - key.latent);
    });
    near += nearer <= 3;
  }
  // By chance, 3 keys would have their twin among their three nearest on the map.
  EXPECT_GE(near, 21);
}

TEST_P(ScrubTest, ANewKeyLeavesTheMapWhereItWas) {
  Start(12);
  const LatentMap fewer = MapOf(RemoveKey(shape(), shape().keys[0].frame), nullptr);
  const LatentMap all = MapOf(shape(), &fewer);
  for (int key = 1; key < 12; ++key) {
    EXPECT_LT(Length(all.manifold.keys()[key].latent - fewer.manifold.keys()[key - 1].latent),
              0.2 * fewer.bounds.Extent().x);
  }
}

ROTOFOLD_TEST_ON_DEVICE_CHOICES(ScrubTest);

}  // namespace
}  // namespace rotofold

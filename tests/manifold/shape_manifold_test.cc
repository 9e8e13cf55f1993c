#include "manifold/shape_manifold.h"

#include <gtest/gtest.h>

#include "manifold/sample_keys.h"
#include "support/errors.h"

namespace rotofold {
namespace {

std::vector<Vec2> Posed(const Similarity& pose, std::vector<Vec2> shape) {
  for (Vec2& p : shape) p = pose(p);
  return shape;
}

// Not a number if any distance is not.
double LargestDistance(const std::vector<Vec2>& a, const std::vector<Vec2>& b) {
  double largest = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const double distance = Length(a[i] - b.at(i));
    if (std::isnan(distance)) return distance;
    largest = std::max(largest, distance);
  }
  return largest;
}

void ExpectReproducesKeys(const KeyControls& keys, double pixels) {
  const ShapeManifold manifold = ShapeManifold::Train(keys);
  ASSERT_EQ(manifold.keys().size(), keys.size());
  EXPECT_TRUE(std::isfinite(manifold.model().objective));
  for (size_t i = 0; i < keys.size(); ++i) {
    const Embedding& key = manifold.keys()[i];
    EXPECT_LT(LargestDistance(Posed(key.pose, key.shape), keys[i]), 1e-8);
    EXPECT_LT(LargestDistance(Posed(key.pose.Inverse(), keys[i]), key.shape), 1e-8);
    EXPECT_LT(LargestDistance(Posed(key.pose, manifold.Generate(key.latent)), keys[i]), pixels);
    const Embedding found = manifold.Embed(keys[i]);
    EXPECT_LT(LargestDistance(Posed(found.pose, manifold.Generate(found.latent)), keys[i]), pixels);
    EXPECT_GE(manifold.Variance(key.latent), 0);
  }
}

const std::vector<Vec2> kSquare = {{0, 0}, {100, 0}, {100, 100}, {0, 100}};
const std::vector<Vec2> kKite = {{0, 0}, {100, 0}, {160, 150}, {0, 100}};

TEST(Similarity, IsRecoveredFromPoints) {
  const Similarity truth = {{0.6, -1.1}, {30, -7}};
  const Similarity fit = FitSimilarity(kKite, Posed(truth, kKite));
  EXPECT_LT(Length(fit.axis - truth.axis) + Length(fit.translation - truth.translation), 1e-10);
  EXPECT_LT(Length(truth.ToHomography()({3, 4}) - truth({3, 4})), 1e-12);
  EXPECT_EQ(FitSimilarity(std::vector<Vec2>(4, {0.1, 0.7}), kKite).axis, (Vec2{1, 0}));
}

TEST(ShapeManifold, ReproducesItsKeys) { ExpectReproducesKeys(SampleKeys({.keys = 20}), 3); }

TEST(ShapeManifold, TakesDegenerateKeys) {
  const std::vector<Vec2> dot(4, {0.1, 0.7});
  const std::vector<Vec2> line = {{0, 0}, {10, 10}, {20, 20}, {50, 50}};
  ExpectReproducesKeys({kSquare}, 1e-8);
  ExpectReproducesKeys({dot}, 1e-8);
  ExpectReproducesKeys({{{1, 2}}, {{5, 6}}}, 1e-8);
  ExpectReproducesKeys({{}, {}}, 1e-8);
  ExpectReproducesKeys({kSquare, kSquare, kSquare}, 1e-8);
  ExpectReproducesKeys({kSquare, kKite}, 8);
  ExpectReproducesKeys({kSquare, kKite, kSquare, kKite, kKite}, 1);
  ExpectReproducesKeys({dot, line, kSquare, dot}, 30);
}

TEST(ShapeManifold, KeysThatDifferInPoseAloneHaveOneShape) {
  const ShapeManifold manifold = ShapeManifold::Train({kKite, Posed({{-2, 1}, {9, 9}}, kKite)});
  EXPECT_EQ(manifold.deviation(), 0);
  EXPECT_LT(Length(manifold.keys()[0].pose.axis / manifold.keys()[0].pose.Scale() - Vec2{1, 0}),
            1e-9);
  EXPECT_LT(LargestDistance(manifold.Generate({0.3, 2}), manifold.keys()[1].shape), 1e-9);
}

TEST(ShapeManifold, RefusesBadKeys) {
  EXPECT_THAT([] { ShapeManifold::Train({}); }, FailsWith("at least one key"));
  EXPECT_THAT([] { ShapeManifold::Train({kSquare, {{1, 2}}}); }, FailsWith("key 2", "1 controls"));
  EXPECT_THAT([] { ShapeManifold::Train({{{NAN, 2}}}); }, FailsWith("key 1", "not finite"));
}

TEST(ShapeManifold, DerivativesMatchFiniteDifferences) {
  const ShapeManifold manifold = ShapeManifold::Train(SampleKeys({.keys = 9, .points = 8}));
  const Vec2 at = manifold.keys()[3].latent + Vec2{0.2, -0.1};
  const ManifoldSample sample = manifold.Sample(at);
  EXPECT_EQ(sample.shape, manifold.Generate(at));
  EXPECT_DOUBLE_EQ(sample.variance, manifold.Variance(at));
  constexpr double kStep = 1e-5;
  for (const Vec2 direction : {Vec2{1, 0}, Vec2{0, 1}}) {
    const ManifoldSample ahead = manifold.Sample(at + kStep * direction);
    const ManifoldSample behind = manifold.Sample(at - kStep * direction);
    std::vector<Vec2> slope = ahead.shape;
    for (size_t i = 0; i < slope.size(); ++i) slope[i] = (slope[i] - behind.shape[i]) / (2 * kStep);
    EXPECT_LT(LargestDistance(slope, direction.x > 0 ? sample.shape_by_x : sample.shape_by_y),
              1e-6);
    EXPECT_NEAR((ahead.variance - behind.variance) / (2 * kStep),
                Dot(sample.variance_gradient, direction), 1e-6);
  }
}

TEST(ShapeManifold, EmbedInvertsGenerate) {
  const ShapeManifold manifold = ShapeManifold::Train(SampleKeys({.keys = 30}));
  const Similarity pose = {{-150, 90}, {800, 300}};
  const Vec2 latent = Lerp(manifold.keys()[7].latent, manifold.keys()[8].latent, 0.4);
  const std::vector<Vec2> controls = Posed(pose, manifold.Generate(latent));
  for (const auto start : {std::optional<Vec2>(), std::optional(manifold.keys()[8].latent)}) {
    const Embedding found = manifold.Embed(controls, start);
    EXPECT_LT(Length(found.latent - latent), 0.01);
    EXPECT_LT(LargestDistance(Posed(found.pose, manifold.Generate(found.latent)), controls), 0.2);
  }
}

TEST(ShapeManifold, RetrainingFromThePreviousModelKeepsTheMap) {
  const KeyControls keys = SampleKeys({.keys = 24});
  const ShapeManifold before = ShapeManifold::Train({keys.begin() + 1, keys.end()});
  const ShapeManifold after = ShapeManifold::Train(keys, {.previous = &before});
  double moved = 0;
  for (size_t i = 1; i < keys.size(); ++i) {
    moved += Length(after.keys()[i].latent - before.keys()[i - 1].latent) / keys.size();
  }
  EXPECT_LT(moved, 0.1 * before.LatentBounds().Extent().x);
}

}  // namespace
}  // namespace rotofold

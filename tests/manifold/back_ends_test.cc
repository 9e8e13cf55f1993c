#include "support/back_ends.h"

#include <functional>

#include "base/parallel.h"
#include "kernels/train_small.h"
#include "manifold/generation.h"
#include "manifold/likelihood.h"
#include "manifold/sample_keys.h"
#include "manifold/starts.h"
#include "manifold/training.h"
#include "reference.h"

namespace rotofold {
namespace {

class GplvmTest : public BackEndTest {
 protected:
  // The imitation GPU is there for the sanitizers, under which large models are slow to train.
  int Keys(int wanted) const { return GetParam() == std::string("threads") ? wanted % 11 : wanted; }
};

GplvmData SampleData(const SampleKeysOptions& options) {
  return ShapeManifold::Train(SampleKeys(options)).TrainingData();
}

// Derivatives can be checked on any numbers.
GplvmData AnyData(int rows, int columns) {
  GplvmData data = {rows, columns};
  for (int i = 0; i < rows * columns; ++i) data.values.push_back(std::sin(1.0 * i * i));
  return data;
}

// An array as kernels/descent.h lays it out, far from any minimum.
std::vector<double> SomeParameters(int keys) {
  std::vector<double> packed(ParameterCount(keys));
  for (int i = 0; i < 2 * keys; ++i) packed[i] = std::sin(i * i + 1.0);
  std::ranges::copy(std::array{0.4, -0.3, -3.0}, packed.end() - 3);
  return packed;
}

GplvmParameters Unpack(const std::vector<double>& packed) {
  const int keys = (packed.size() - 3) / 2;
  GplvmParameters result = {{},
                            std::exp(packed[2 * keys]),
                            std::exp(packed[2 * keys + 1]),
                            kNoiseFloor + std::exp(packed[2 * keys + 2])};
  for (int i = 0; i < keys; ++i)
    result.latent.push_back(Vec2{packed[i], packed[keys + i]} / std::sqrt(result.beta));
  return result;
}

// Compares some latent derivatives and all the others with central differences of `function`.
void ExpectGradient(const std::vector<double>& gradient, const std::vector<double>& at,
                    double tolerance,
                    const std::function<double(const GplvmParameters&)>& function) {
  constexpr double kStep = 1e-5;
  const int count = at.size();
  for (int i = 0; i < count; i = i >= count - 5 ? i + 1 : std::min(i + 1 + count / 20, count - 5)) {
    std::vector<double> ahead = at, behind = at;
    ahead[i] += kStep;
    behind[i] -= kStep;
    const double slope = (function(Unpack(ahead)) - function(Unpack(behind))) / (2 * kStep);
    EXPECT_NEAR(gradient[i], slope, tolerance * (10 + std::abs(slope))) << i << " of " << count;
  }
}

TEST_P(GplvmTest, TheSmallObjectiveAndItsGradientMatchTheReference) {
  for (const int keys : {2, 7, 16, 21, TrainSmallKernel::kMaxKeys}) {
    const GplvmData data = AnyData(keys, 12);
    const std::vector<double> at = SomeParameters(keys);
    const Buffer<double> gram(device(), GramMatrix(data)), parameters(device(), at),
        gradient(device(), at.size());
    const Buffer<SmallDescent> job(device(), std::array{SmallDescent{keys, data.columns}});
    device().Launch(
        TrainSmallKernel{job.data(), gram.data(), parameters.data(), {1}, gradient.data()},
        Blocks{1, 64, TrainSmallKernel::SharedBytes(keys)});
    const auto objective = [&](const GplvmParameters& p) {
      return ReferenceGplvm(data, p).Objective();
    };
    EXPECT_NEAR(job.Download()[0].result.objective, objective(Unpack(at)) / data.values.size(),
                1e-10);
    ExpectGradient(gradient.Download(), at, 1e-5, objective);
  }
}

TEST_P(GplvmTest, TheLargeLikelihoodAndItsGradientMatchTheReference) {
  for (const auto [keys, columns] : {std::array{45, 72}, {150, 24}}) {
    const GplvmData data = AnyData(keys, columns);
    DeviceData on_device(device(), data);
    on_device.Compress();
    const std::vector<double> at = SomeParameters(keys);
    const GplvmParameters model = Unpack(at);
    const auto likelihood = [&](const GplvmParameters& p) {
      return ReferenceGplvm(data, p).likelihood();
    };
    for (const auto method : {Factorisation::kExact, Factorisation::kLowRank}) {
      const bool exact = method == Factorisation::kExact;
      std::vector<double> gradient(at.size());
      const Likelihood result = GplvmLikelihood(on_device, method)(
          {at.data(), at.data() + keys}, model.alpha, model.noise, gradient.data());
      const double excess = (result.value - likelihood(model)) / data.values.size();
      EXPECT_GT(excess, -1e-8);
      EXPECT_LT(excess, exact ? 1e-8 : 10 * GplvmLikelihood::kLowRankTolerance);
      gradient[2 * keys] = result.by_log_alpha;
      gradient[2 * keys + 2] = result.by_noise * (model.noise - kNoiseFloor);
      ExpectGradient(gradient, at, exact ? 1e-4 : 2e-2, likelihood);
    }
  }
}

TEST_P(GplvmTest, TrainingReachesTheObjectiveThatItReports) {
  std::vector<GplvmProblem> problems = {{SampleData({.keys = 1, .points = 4})}};
  for (const int keys : {3, 9, 50, 130})
    problems.push_back({SampleData({.keys = Keys(keys), .points = 4})});
  for (size_t i = 2; i < problems.size() && Keys(50) < 50; ++i) {
    problems[i].start =
        ShapeManifold::Train(SampleKeys({problems[i].data.rows, 4})).model().parameters;
  }
  Progress progress;
  const std::vector<Gplvm> models = TrainGplvms(problems, device(), progress);
  EXPECT_EQ(progress.Fraction(), 1);
  EXPECT_EQ(models[0].parameters.latent.size(), 1);
  for (size_t i = 1; i < models.size(); ++i) {
    const GplvmData& data = problems[i].data;
    const double exact =
        ReferenceGplvm(data, models[i].parameters).Objective() / data.values.size();
    EXPECT_NEAR(models[i].objective, exact, 1e-3) << data.rows;
    // Calling all the data noise scores 0.5.
    EXPECT_LT(exact, data.rows < 50 ? 0.5 : -1) << data.rows;
  }
}

TEST_P(GplvmTest, GeneratedSplinesAreWithinAHundredthOfAPixelAt4K) {
  const std::vector<ShapeManifold> manifolds = {
      ShapeManifold::Train(SampleKeys({.keys = 1, .points = 3})),
      ShapeManifold::Train(SampleKeys({.keys = 6, .points = 7})),
      ShapeManifold::Train(SampleKeys({.keys = Keys(61), .points = 5, .rough = true})),
      ShapeManifold::Train(SampleKeys({.keys = Keys(150), .points = 16}))};
  std::vector<std::vector<Placement>> frames(manifolds.size());
  std::vector<ShapePath> paths = {{&manifolds[1], {}}};
  std::vector<double> expected;
  for (size_t m = 0; m < manifolds.size(); ++m) {
    const ShapeManifold& manifold = manifolds[m];
    const ReferenceGplvm reference(manifold.TrainingData(), manifold.model().parameters);
    const std::vector<Vec2>& latent = manifold.model().parameters.latent;
    for (size_t frame = 0; frame < 1 + 23 * m; ++frame) {
      const Placement place = {
          {1000 * Vec2{std::cos(frame), std::sin(frame)}, {2800, 1100}},
          Lerp(latent[frame % latent.size()], latent[(frame + 1) % latent.size()], 0.1)};
      frames[m].push_back(place);
      const std::vector<double> offsets = reference.Mean(place.latent);
      const std::vector<Vec2> in_double = manifold.Generate(place.latent);
      for (size_t c = 0; c < in_double.size(); ++c) {
        const Vec2 exact =
            manifold.mean()[c] + manifold.deviation() * Vec2{offsets[2 * c], offsets[2 * c + 1]};
        ASSERT_LT(1000 * Length(in_double[c] - exact), 0.01) << m;
        expected.insert(expected.end(), {place.pose(in_double[c]).x, place.pose(in_double[c]).y});
      }
    }
    paths.push_back({&manifold, frames[m]});
  }
  const std::vector<float> splines = GenerateSplines(paths, device());
  ASSERT_EQ(splines.size(), expected.size());
  for (size_t i = 0; i < splines.size(); ++i) ASSERT_NEAR(splines[i], expected[i], 0.005) << i;
  EXPECT_TRUE(GenerateSplines({}, device()).empty());
}

TEST_P(GplvmTest, TheVarianceMapMatchesTheReference) {
  for (const int keys : {1, 10, Keys(150)}) {
    const ShapeManifold manifold = ShapeManifold::Train(SampleKeys({.keys = keys, .points = 4}));
    const ReferenceGplvm reference(manifold.TrainingData(), manifold.model().parameters);
    const Box box = manifold.LatentBounds();
    const std::vector<float> map = VarianceMap(manifold, box, {19, 11}, device());
    for (int i = 0; i < 19 * 11; ++i) {
      const int row = i / 19;
      const Vec2 at = box.min + box.Extent().x * Vec2{(i % 19 + 0.5) / 19, (row + 0.5) / 11};
      ASSERT_NEAR(map[i], manifold.Variance(at), 1e-5) << keys;
      ASSERT_NEAR(map[i], reference.Variance(at),
                  (keys > 10 ? 2e-2 : 1e-6) * manifold.model().parameters.alpha)
          << keys;
    }
  }
}

ROTOFOLD_TEST_ON_BACK_ENDS(GplvmTest);

TEST(Training, GivesTheSameBitsOnAnyNumberOfThreadsAndInABatch) {
  // The large one's products are split between threads.
  const std::vector<KeyControls> shapes = {
      SampleKeys({.keys = 12}), SampleKeys({.keys = 150, .points = 24}), SampleKeys({.keys = 5})};
  Progress progress;
  SetThreadCount(3);
  const std::vector<ShapeManifold> batch =
      ShapeManifold::TrainAll(shapes, DeviceChoice::kCpu, progress);
  SetThreadCount(1);
  for (size_t i = 0; i < shapes.size(); ++i) {
    const ShapeManifold alone = ShapeManifold::Train(shapes[i]);
    EXPECT_EQ(alone.model().parameters.latent, batch[i].model().parameters.latent);
    EXPECT_EQ(alone.model().posterior.basis, batch[i].model().posterior.basis);
  }
  SetThreadCount(0);
}

TEST(Training, TakesManyRepeatsOfAFewShapes) {
  // Small, large, and so large that the starts and the centres come from a sample of the keys.
  for (const auto [count, points] : {std::array{36, 12}, {60, 12}, {516, 4}}) {
    const KeyControls few = SampleKeys({.keys = 4, .points = points});
    KeyControls keys(count);
    for (int i = 0; i < count; ++i) keys[i] = few[i % few.size()];
    const ShapeManifold manifold = ShapeManifold::Train(keys);
    for (const Embedding& key : manifold.keys()) {
      ASSERT_LT(key.pose.Scale() * Length(manifold.Generate(key.latent)[5] - key.shape[5]), 0.05)
          << count;
    }
  }
}

TEST(Training, DoesNotStallOnKeysWithoutNoise) {
  const KeyControls ends = SampleKeys({.keys = 2, .points = 8});
  KeyControls keys(30, ends[0]);
  for (size_t i = 0; i < keys.size(); ++i) {
    for (size_t c = 0; c < ends[0].size(); ++c) keys[i][c] = Lerp(ends[0][c], ends[1][c], i / 29.0);
  }
  // With sigma at its floor, each direction that the model does not need scores log(0.001) = -6.9.
  EXPECT_LT(ShapeManifold::Train(keys).model().objective, -5.8);
}

TEST(Training, StopsWhenCancelled) {
  Progress progress;
  progress.Cancel();
  for (const int keys : {5, 100}) {
    EXPECT_THROW(ShapeManifold::Train(SampleKeys({.keys = keys}), {.progress = &progress}),
                 Cancelled);
  }
}

}  // namespace
}  // namespace rotofold

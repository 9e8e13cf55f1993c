#include "scenes/generate.h"

#include <numeric>
#include <random>

#include "lift/csv.h"

namespace rotofold::lift {
namespace {

constexpr double kSize = 70;

std::vector<int> Count(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace

Scene GenerateScene(const SceneOptions& options) {
  const int terms = options.modes + 1;
  Matrix basis = Stacked(RandomMatrix(3, options.points, options.seed),
                         Matrix(3 * options.modes, options.points));
  const Matrix waves = RandomMatrix(6, 3 * terms, options.seed + 1000);
  for (int row = 3; row < basis.rows(); ++row) {
    const double size = 1.4 * options.deformation * std::pow(0.8, row / 3 - 1);
    for (int j = 0; j < options.points; ++j) {
      basis[row][j] =
          size * std::sin(Dot(PointOf(waves, row), PointOf(basis, j)) + 2 * waves[3][row]);
    }
  }
  Scale(basis, kSize);
  CenterRows(basis);

  Scene scene{Tracks(Count(options.frames), Count(options.points)),
              options.perspective ? Lens::Pinhole(800, 800, {640, 360}) : Lens{},
              {}};
  Reconstruction world(scene.tracks, scene.lens);
  const Matrix noise = RandomMatrix(2 * options.frames, options.points, options.seed + 2000);
  Matrix weights(1, terms, 1);
  for (int t = 0; t < options.frames; ++t) {
    const double time = static_cast<double>(t) / options.frames;
    for (int k = 1; k < terms; ++k)
      weights[0][k] = 1.4 * std::sin((10 + 7 * k) * time + 2 * waves[4][k]);
    Multiply(weights, basis.Reshaped(terms, 3 * options.points), world.shapes[t]);
    const Vec3 turn = {0.5 * std::sin(11 * time + waves[5][0]), std::sin(7 * time), 0.2 * time};
    world.poses[t] = {RotationFromVector(options.turn * turn),
                      std::exp(options.zoom * (time - 0.5)),
                      {120 * std::sin(4 * time), 40 * std::cos(3 * time)}};
    for (int j = 0; j < options.points; ++j) {
      scene.tracks.Set(
          t, j, world.Pixel(t, j) + options.noise * Vec2{noise[2 * t][j], noise[2 * t + 1][j]});
    }
  }
  scene.tracks = HideAtRandom(std::move(scene.tracks), options.missing, options.seed);
  scene.truth = InCameraFrame(world);
  return scene;
}

Scene LoadScene(const std::filesystem::path& folder, const char* tracks) {
  const std::filesystem::path lens = folder / "intrinsics.csv";
  return {ReadTracks(folder / tracks), exists(lens) ? ReadLens(lens) : Lens{},
          ReadShapes(folder / "truth.csv")};
}

Tracks HideAtRandom(Tracks tracks, double share, unsigned seed) {
  std::mt19937 generator(seed);
  for (int t = 0; t < tracks.num_frames(); ++t) {
    for (int j = 0; j < tracks.num_points(); ++j) {
      if (generator() < share * std::mt19937::max()) tracks.Hide(t, j);
    }
  }
  return tracks;
}

}  // namespace rotofold::lift

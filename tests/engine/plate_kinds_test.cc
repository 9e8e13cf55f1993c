#include <cstdlib>
#include <functional>
#include <random>

#include <gtest/gtest.h>

#include "engine/render.h"
#include "engine/solve.h"
#include "plate/image_file.h"
#include "support/files.h"
#include "synthetic/synthetic_shot.h"

namespace rotofold {
namespace {

constexpr int kFrames = 6;

float Linear(float v) { return v <= 0.04045f ? v / 12.92f : std::pow((v + 0.055f) / 1.055f, 2.4f); }

Image Mapped(Image image, const std::function<float(float)>& curve) {
  for (float& value : image.values) value = curve(value);
  return image;
}

struct PlateKind {
  std::string name;  // With its extension.
  std::function<Image(const Image& srgb, int frame)> encode;
  std::string color_space;
};

// The area, in pixels, by which the solved mattes differ from the true ones. Without `kind`, the
// keys are only interpolated.
double MatteError(const SyntheticShot& synthetic, const PlateKind* kind) {
  const ScratchFolder folder;
  Project project = KeepEveryNthKey(synthetic.truth, kFrames);
  if (kind) {
    for (int frame = 0; frame < kFrames; ++frame) {
      WriteImage(folder / (std::to_string(frame) + kind->name),
                 kind->encode(synthetic.plate->Read(frame), frame),
                 {.bits = kind->name.find("deep") == std::string::npos ? 8 : 16});
    }
    project.plate = folder / ("#" + kind->name);
    project.color_space = kind->color_space;
    Progress progress;
    project = SolveProject(project, OpenShot(project), {}, {}, progress);
  }
  const Shot shot = OpenShot(synthetic.truth);
  double error = 0;
  for (int frame = 1; frame + 1 < kFrames; ++frame) {
    const Image truth = RenderMatte(synthetic.truth, shot, frame);
    const Image matte = RenderMatte(project, shot, frame);
    for (size_t i = 0; i < matte.values.size(); ++i) {
      error += std::abs(matte.values[i] - truth.values[i]);
    }
  }
  return error;
}

Image WithBadPixels(const Image& srgb, int frame) {
  Image image = Mapped(srgb, Linear);
  std::mt19937 random(frame);
  for (int i = 0; i < 40; ++i) {
    for (const float bad : {NAN, INFINITY, -INFINITY})
      image.values[random() % image.values.size()] = bad;
  }
  return image;
}

Image Grey(const Image& srgb, int channels) {
  Image grey(srgb.size(), channels);
  for (size_t i = 0; i < grey.values.size(); ++i) grey.values[i] = srgb.values[i / channels * 3];
  return grey;
}

Image Cineon(const Image& srgb, int /*frame*/) {
  return Mapped(srgb, [](float v) {
    return (685 + 300 * std::log10(std::max(Linear(v), 0.0f) * 0.9892f + 0.0108f)) / 1023;
  });
}

Image HalfTransparent(const Image& srgb, int /*frame*/) {
  Image rgba = WithChannels(srgb, 4);
  for (size_t i = 3; i < rgba.values.size(); i += 8) rgba.values[i] = 0;
  return rgba;
}

TEST(PlateKinds, AreTrackedAsWellAsEightBitSrgb) {
  unsetenv("OCIO");
  const SyntheticShot synthetic = MakeSyntheticShot({.size = {320, 180}, .frames = kFrames});
  const auto as_is = [](const Image& srgb, int) { return srgb; };
  const auto exposed = [](float gain) {
    return [=](const Image& srgb, int) {
      return Mapped(srgb, [=](float v) { return gain * Linear(v); });
    };
  };
  const PlateKind plain = {".png", as_is};
  const double reference = MatteError(synthetic, &plain);
  ASSERT_LT(reference, 0.5 * MatteError(synthetic, nullptr));
  for (const PlateKind& kind : std::vector<PlateKind>{{"deep.tif", as_is},
                                                      {"alpha.png", HalfTransparent},
                                                      {"log.dpx", Cineon, "Cineon"},
                                                      {"linear.exr", exposed(1)},
                                                      {"bright.exr", exposed(32)},
                                                      {"dark.exr", exposed(1 / 32.0f)},
                                                      {"bad.exr", WithBadPixels}}) {
    EXPECT_LT(MatteError(synthetic, &kind), 1.3 * reference) << kind.name;
  }
}

TEST(PlateKinds, GreyIsTrackedAsTheSamePictureInRgb) {
  const SyntheticShot synthetic = MakeSyntheticShot({.size = {320, 180}, .frames = kFrames});
  const PlateKind grey = {".png", [](const Image& srgb, int) { return Grey(srgb, 1); }};
  const PlateKind rgb = {".png", [](const Image& srgb, int) { return Grey(srgb, 3); }};
  const double error = MatteError(synthetic, &grey);
  EXPECT_EQ(error, MatteError(synthetic, &rgb));
  EXPECT_LT(error, 0.5 * MatteError(synthetic, nullptr));
}

}  // namespace
}  // namespace rotofold

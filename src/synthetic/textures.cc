#include "synthetic/textures.h"

#include <numbers>
#include <random>

#include <stb_perlin.h>

#include "base/parallel.h"
#include "compute/device.h"
#include "matte/rasterize.h"
#include "plate/canvas.h"
#include "synthetic/figure.h"

namespace rotofold {
namespace {

// Towards the light, which is high and a little to the top left.
constexpr std::array<double, 3> kLight = {-0.35, -0.45, 0.82};

// Smooth, roughly within [-1, 1], with features about 1 apart.
double Noise(Vec2 p, unsigned seed) {
  return stb_perlin_noise3_seed(static_cast<float>(p.x), static_cast<float>(p.y), 0.37f, 0, 0, 0,
                                static_cast<int>(seed % 256));
}

// In [-1, 1], different for every texel.
double Speckle(int x, int y, unsigned seed) {
  return Scramble(x, Scramble(y, seed)) / 2147483648.0 - 1;
}

double Saturate(double value) { return std::clamp(value, 0.0, 1.0); }

Color Mix(Color a, Color b, double t) {
  const auto share = static_cast<float>(t);
  return {a.r + share * (b.r - a.r), a.g + share * (b.g - a.g), a.b + share * (b.b - a.b)};
}

Color Dimmed(Color color, double factor) { return Mix({}, color, factor); }
Color ColorAt(const float* texel) { return {texel[0], texel[1], texel[2]}; }
void Put(Color color, float* texel) {
  std::ranges::copy(std::array{color.r, color.g, color.b}, texel);
}

// `tilt` is the x and y of the surface's unit normal.
Color Lit(Color color, Vec2 tilt, double gloss) {
  const double up = std::sqrt(std::max(1 - SquaredLength(tilt), 0.0));
  const double facing = Saturate(kLight[0] * tilt.x + kLight[1] * tilt.y + kLight[2] * up);
  const double glint = Saturate(1 - 7 * SquaredLength(tilt - 0.5 * Vec2{kLight[0], kLight[1]}));
  return Mix(Dimmed(color, 0.4 + 0.7 * facing), {1, 1, 1}, gloss * glint * glint);
}

// A box blur of any length, whose two end taps take the fraction. It wraps round.
void Smear(Image& image, int rows_apart, int columns_apart, double length) {
  const int reach = static_cast<int>(std::ceil(length / 2 - 0.5));
  if (reach < 1) return;
  const Image sharp = image;
  std::ranges::fill(image.values, 0.0f);
  const int row_size = image.width * image.channels;
  ParallelFor(image.height, [&](int y) {
    for (int tap = -reach; tap <= reach; ++tap) {
      const auto weight = static_cast<float>(Saturate(length / 2 + 0.5 - std::abs(tap)) / length);
      const auto wrap = [](int i, int count) { return (i % count + count) % count; };
      const float* from = sharp.Pixel(0, wrap(y + tap * rows_apart, image.height));
      const int shift = wrap(tap * columns_apart, image.width) * image.channels;
      float* to = image.Pixel(0, y);
      for (int i = 0; i < row_size - shift; ++i) to[i] += weight * from[i + shift];
      for (int i = 0; i < shift; ++i) to[row_size - shift + i] += weight * from[i];
    }
  });
}

// From 0 beside the figure to 1 along its back.
Image Relief(Size size, double density) {
  const Part figure = FigureParts(TruthStyle::kOutline).front();
  std::vector<Vec2> points = figure.points;
  for (Vec2& point : points) point = density * (point - kSkinBounds.min);
  const MatteShape dome = {.topology = figure.topology,
                           .outline = OutlineThrough(figure, points),
                           .feather = -0.14 * density,
                           .falloff = {FalloffProfile::kEaseOut}};
  Image relief(size, 1);
  Rasterize({{size}, {{dome}}}, CpuDevice(), relief.values);
  Smear(relief, 0, 1, 0.03 * density);
  Smear(relief, 1, 0, 0.03 * density);
  return relief;
}

Color SkinColor(Vec2 rest, double height, double edge_width, unsigned seed) {
  constexpr Color kFlank = {0.98f, 0.68f, 0.2f};
  constexpr Color kBack = {0.9f, 0.3f, 0.08f};
  constexpr Color kSpot = {0.16f, 0.08f, 0.07f};
  const double spot = Noise(15 * rest, seed) + 0.25 * Noise(41 * rest, seed + 1);
  const Color ground = Mix(kFlank, kBack, Saturate(1.3 * height + 0.3 * Noise(6 * rest, seed + 2)));
  return Mix(ground, kSpot, Saturate((spot - 0.22) / (30 * edge_width)));
}

struct Pebble {
  Vec2 center;
  Vec2 radii;
  double angle;
  Color color;
};

void PaintPebble(const Pebble& pebble, unsigned seed, Image& bed) {
  const double radius = std::max(pebble.radii.x, pebble.radii.y);
  const Homography turn = Homography::Rotation(pebble.angle);
  const Vec2 long_axis = turn({1, 0});
  const auto local = [&](Vec2 offset) {
    return Vec2{Dot(long_axis, offset) / pebble.radii.x, Cross(long_axis, offset) / pebble.radii.y};
  };
  const Vec2 shadow = local({0.15 * radius, 0.2 * radius});
  const int reach = static_cast<int>(1.5 * radius) + 1;
  for (int dy = -reach; dy <= reach; ++dy) {
    for (int dx = -reach; dx <= reach; ++dx) {
      const Vec2 offset = {1.0 * dx, 1.0 * dy};
      const Vec2 p = local(offset);
      const double shade = Saturate(2.2 * (1.25 - Length(p - shadow)));
      if (shade == 0 && SquaredLength(p) > 1.2) continue;
      const int x = (static_cast<int>(pebble.center.x) + dx + bed.width) % bed.width;
      const int y = (static_cast<int>(pebble.center.y) + dy + bed.height) % bed.height;
      Color color = Dimmed(ColorAt(bed.Pixel(x, y)), 1 - 0.45 * shade);
      const double cover = Saturate((1 - Length(p)) * pebble.radii.y + 0.5);
      if (cover > 0) {
        const double mottle =
            0.16 * Noise(3 * p + pebble.center, seed) + 0.07 * Speckle(x, y, seed);
        const Vec2 tilt = 0.9 * SquaredLength(p) * Normalized(offset);
        color = Mix(color, Lit(Dimmed(pebble.color, 1 + mottle), tilt, 0.05), cover);
      }
      Put(color, bed.Pixel(x, y));
    }
  }
}

}  // namespace

Image PaintSkin(unsigned seed, double density) {
  const Size size = {static_cast<int>(density * kSkinBounds.Extent().x),
                     static_cast<int>(density * kSkinBounds.Extent().y)};
  const Image relief = Relief(size, density);
  Image skin(size, 3);
  ParallelFor(size.height - 2, [&](int row) {
    const int y = row + 1;
    for (int x = 1; x + 1 < size.width; ++x) {
      const Vec2 rest = kSkinBounds.min + Vec2{x + 0.5, y + 0.5} / density;
      const float* height = relief.Pixel(x, y);
      const Vec2 slope = {height[1] - height[-1], height[size.width] - height[-size.width]};
      const Vec2 bumps = {Noise(90 * rest, seed + 3), Noise(90 * rest, seed + 4)};
      const Vec2 tilt = -0.022 * density * slope + 0.2 * bumps;
      const Color color = SkinColor(rest, *height, 1 / density, seed);
      Put(Dimmed(Lit(color, tilt, 0.25), 1 + 0.04 * Speckle(x, y, seed)), skin.Pixel(x, y));
    }
  });
  for (const double side : {-1, 1}) {
    const Vec2 eye = density * (Vec2{0.665, 0.075 * side} - kSkinBounds.min);
    DrawDisc(skin, eye, 0.034 * density, {1, 0.9f, 0.55f});
    DrawDisc(skin, eye, 0.025 * density, {0.03f, 0.03f, 0.04f});
    DrawDisc(skin, eye - density * Vec2{0.008, 0.009}, 0.007 * density, {1, 1, 1});
  }
  return skin;
}

Image PaintRiverBed(unsigned seed, double density, double smear) {
  constexpr Vec2 kExtent = {3.2, 1.8};
  constexpr int kPebbles = 1100;
  constexpr Color kSand = {0.3f, 0.35f, 0.31f};
  constexpr std::array<Color, 5> kStones = {{{0.36f, 0.47f, 0.5f},
                                             {0.24f, 0.36f, 0.4f},
                                             {0.55f, 0.58f, 0.53f},
                                             {0.33f, 0.44f, 0.33f},
                                             {0.56f, 0.48f, 0.38f}}};
  Image bed({static_cast<int>(density * kExtent.x), static_cast<int>(density * kExtent.y)}, 3);
  ParallelFor(bed.height, [&](int y) {
    for (int x = 0; x < bed.width; ++x) {
      Put(Dimmed(kSand, 1 + 0.2 * Speckle(x, y, seed + 1)), bed.Pixel(x, y));
    }
  });
  std::mt19937 random(seed);
  const auto uniform = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
  for (int i = 0; i < kPebbles; ++i) {
    // Gravel first, and a few large stones on top.
    const double radius = density * (0.014 + 0.085 * std::pow(1.0 * i / kPebbles, 3.5));
    const Pebble pebble = {{uniform() * bed.width, uniform() * bed.height},
                           {radius * (1 + 0.4 * uniform()), radius * (0.7 + 0.2 * uniform())},
                           std::numbers::pi * uniform(),
                           kStones[random() % kStones.size()]};
    PaintPebble(pebble, seed, bed);
  }
  Smear(bed, 0, 1, smear);
  return bed;
}

Image PaintBar(unsigned seed, double density, Size size) {
  constexpr Color kBark = {0.42f, 0.31f, 0.22f};
  Image bar(size, 3);
  ParallelFor(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const double furrow = Noise(Vec2{45.0 * x, 5.0 * y} / density, seed + 5);
      const Color color = Dimmed(kBark, 1 + 0.5 * furrow + 0.1 * Speckle(x, y, seed));
      Put(Lit(color, {0.95 * ((2.0 * x + 1) / size.width - 1), 0}, 0), bar.Pixel(x, y));
    }
  });
  return bar;
}

}  // namespace rotofold

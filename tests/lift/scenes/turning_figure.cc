#include "scenes/turning_figure.h"

#include <algorithm>
#include <numbers>

#include "synthetic/textures.h"

namespace rotofold::lift {
namespace {

constexpr Size kSize = {320, 280};
constexpr double kTop = 20;
constexpr double kHeight = 240;
constexpr int kRowsOfPoints = 14;

// Smooth noise from 0 to 1, with features about one unit across.
double Noise(Vec2 p, unsigned seed) {
  const Vec2 cell = {std::floor(p.x), std::floor(p.y)};
  const auto at = [&](int i, int j) {
    return Scramble(Scramble(static_cast<int>(cell.x) + i, static_cast<int>(cell.y) + j), seed) /
           0x1p32;
  };
  const auto ease = [](double t) { return t * t * (3 - 2 * t); };
  const double u = ease(p.x - cell.x);
  return std::lerp(std::lerp(at(0, 0), at(1, 0), u), std::lerp(at(0, 1), at(1, 1), u),
                   ease(p.y - cell.y));
}

}  // namespace

// The points center + reach sin(a + lag) across, at the depth below, for a round the ellipse.
struct TurningFigure::Section {
  double center;
  double width;
  double depth;
  double turn;

  double Reach() const { return std::hypot(width * std::cos(turn), depth * std::sin(turn)); }
  double Lag() const { return std::atan2(depth * std::sin(turn), width * std::cos(turn)); }
  // The angle of the near side at `x`, or of the rim if `x` is beyond it.
  double AngleAt(double x) const {
    return std::asin(std::clamp((x - center) / Reach(), -1.0, 1.0)) - Lag();
  }
  Vec3 At(double angle, double y) const {
    return {center + Reach() * std::sin(angle + Lag()), y,
            width * std::sin(angle) * std::sin(turn) - depth * std::cos(angle) * std::cos(turn)};
  }
};

TurningFigure::Section TurningFigure::SectionAt(int frame, double y) const {
  const double v = std::clamp((y - kTop) / kHeight, 0.0, 1.0);
  const double time = 2 * std::numbers::pi * frame / frames_;
  const double neck = 1 - 0.4 * std::exp(-std::pow((v - 0.42) / 0.12, 2));
  const double round = neck * std::sqrt(4 * v * (1 - v)) + 1e-6;
  const double head = (1 - v) * (1 - v);
  const double turn = turn_ * std::sin(time) + 0.25 * head * std::sin(2.3 * time + seed_);
  return {kSize.width / 2.0 + 12 * std::sin(0.7 * time) +
              14 * head * std::sin(1.6 * time + 2 * seed_) * std::cos(turn),
          (55 + 50 * v) * round, 62 * round, turn};
}

Image TurningFigure::Paint(int frame) const {
  Image image(kSize, 3);
  for (int row = 0; row < kSize.height; ++row) {
    const double y = row + 0.5;
    const Section section = SectionAt(frame, y);
    for (int column = 0; column < kSize.width; ++column) {
      const double x = column + 0.5;
      const double inside =
          std::clamp(section.Reach() - std::abs(x - section.center) + 0.5, 0.0, 1.0);
      const double cover = kTop < y && y < kTop + kHeight ? inside : 0;
      const Vec2 skin = {section.AngleAt(x) * section.depth, y};
      const double wall = 0.2 + 0.2 * Noise(Vec2{x, y} / 14, seed_);
      for (int c = 0; c < 3; ++c) {
        const double mottle = cover > 0 ? 0.65 - 0.2 * c + 0.3 * Noise(skin / 5, seed_ + 1 + c) : 0;
        const double grain = 0.02 * (Scramble(Scramble(row, column), 3 * frame + c) / 0x1p32 - 0.5);
        image.Pixel(column, row)[c] =
            static_cast<float>(std::lerp(wall + 0.1 * c, mottle, cover) + grain);
      }
    }
  }
  return image;
}

LoadedShot TurningFigure::Keyed(int interval) const {
  constexpr int kPoints = 2 * kRowsOfPoints;
  Shape shape{.id = 1, .name = "figure", .topology = {.num_points = kPoints}};
  for (int frame = 0; frame < frames_; ++frame) {
    if (frame % interval != 0 && frame != frames_ - 1) continue;
    const auto rim = [&](double point) {
      const double angle = 2 * std::numbers::pi * point / kPoints;
      const double y = kTop + kHeight * (1 - std::cos(angle)) / 2;
      const Section section = SectionAt(frame, y);
      return Vec2{section.center + std::copysign(section.Reach(), std::sin(angle)), y};
    };
    Outline outline;
    for (int i = 0; i < kPoints; ++i) {
      const Vec2 handle = (rim(i + 0.1) - rim(i - 0.1)) / 0.6;
      outline.controls.insert(outline.controls.end(), {rim(i), rim(i) - handle, rim(i) + handle});
    }
    shape.keys.push_back({frame, outline});
  }
  Project project;
  project.shapes = {shape};
  const auto paint = [figure = *this](int frame) { return figure.Paint(frame); };
  return {project, MakeShot(project, MakePlate({kSize, {0, frames_ - 1}}, paint))};
}

Shapes TurningFigure::Truth(const Tracks& tracks, int spline_points) const {
  Shapes truth = Reconstruction(tracks, {}).shapes;
  for (int j = 0; j < tracks.num_points(); ++j) {
    int first = 0;
    while (!tracks.Sees(first, j)) ++first;
    for (int t = 0; t < tracks.num_frames(); ++t) {
      const int source = j < spline_points ? t : first;
      const Vec2 p = tracks.At(source, j);
      const Section seen = SectionAt(tracks.frames[source], p.y);
      const double x =
          j < spline_points ? seen.center + std::copysign(kSize.width, p.x - seen.center) : p.x;
      SetPoint(truth[t], j, SectionAt(tracks.frames[t], p.y).At(seen.AngleAt(x), p.y));
    }
  }
  return truth;
}

}  // namespace rotofold::lift

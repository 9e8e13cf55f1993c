#include <algorithm>
#include <numbers>

#include <fmt/core.h>

#include "engine/lift_files.h"
#include "lift/orbit.h"
#include "plate/canvas.h"
#include "plate/image_file.h"

namespace rotofold {
namespace {

constexpr int kColumns = 6;
constexpr int kCell = 260;
constexpr int kHeader = 40;
constexpr int kMargin = 110;
constexpr double kTextHeight = 17;
constexpr Color kInk = {0.15F, 0.15F, 0.17F};

struct Row {
  const char* title;
  lift::Orbit orbit;
};
constexpr std::array<Row, 3> kRows = {{{"camera", {}},
                                       {"from the right", {std::numbers::pi / 2, 0}},
                                       {"from above", {0, std::numbers::pi / 2}}}};

// `depths` are from the shot's camera, so that a point has one colour in every view.
void DrawPicture(Image& image, Vec2 middle, const lift::OrbitPicture& picture,
                 const std::vector<lift::Vec3>& depths) {
  const auto place = [&](Vec2 p) { return middle + 0.44 * kCell * p; };
  for (const lift::Facet& facet : picture.facets) {
    std::array<Vec2, 3> corners;
    std::ranges::transform(facet.corners, corners.begin(), place);
    DrawPolyline(image, corners, true, 0.8, {0.72F, 0.74F, 0.77F});
  }
  const double radius = std::clamp(22 / std::sqrt(picture.points.size()), 1.0, 3.0);
  for (std::size_t j = 0; j < picture.points.size(); ++j) {
    const auto far = static_cast<float>(std::clamp(0.5 + depths[j].z, 0.0, 1.0));
    DrawDisc(image, place({picture.points[j].x, picture.points[j].y}), radius,
             {0.9F - 0.8F * far, 0.4F, 0.1F + 0.75F * far});
  }
}

}  // namespace

void PlotLift(const lift::Reconstruction& reconstruction, const std::filesystem::path& path) {
  const lift::OrbitScene scene(reconstruction);
  const int frames = static_cast<int>(scene.frames().size());
  const int columns = std::min(frames, kColumns);
  Image image({kMargin + columns * kCell, kHeader + static_cast<int>(kRows.size()) * kCell}, 3, 1);
  const auto middle = [](int column, int row) {
    return Vec2{kMargin + (column + 0.5) * kCell, kHeader + (row + 0.5) * kCell};
  };
  DrawText(image, {10, kHeader / 2.0}, "near", kTextHeight, {0.9F, 0.4F, 0.1F});
  DrawText(image, {55, kHeader / 2.0}, "far", kTextHeight, {0.1F, 0.4F, 0.85F});
  for (int row = 0; row < std::ssize(kRows); ++row) {
    DrawText(image, {10, middle(0, row).y}, kRows[row].title, kTextHeight, kInk);
  }
  for (int column = 0; column < columns; ++column) {
    const int t = column * (frames - 1) / std::max(columns - 1, 1);
    DrawText(image, {middle(column, 0).x, kHeader / 2.0},
             fmt::format("frame {}", scene.frames()[t]), kTextHeight, kInk, TextAlign::kCenter);
    const std::vector<lift::Vec3> depths = scene.Picture(t, {}).points;
    for (int row = 0; row < std::ssize(kRows); ++row) {
      DrawPicture(image, middle(column, row), scene.Picture(t, kRows[row].orbit), depths);
    }
  }
  WriteImage(path, image);
}

}  // namespace rotofold

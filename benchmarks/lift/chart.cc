#include "chart.h"

#include <fmt/core.h>

#include "plate/canvas.h"
#include "plate/image_file.h"

namespace rotofold {
namespace {

constexpr Size kPanel = {560, 440};
constexpr double kText = 16;
constexpr Color kInk = {0.15F, 0.15F, 0.17F};
constexpr Color kGrid = {0.87F, 0.87F, 0.89F};
constexpr std::array<Color, 2> kColors = {{{0.1F, 0.4F, 0.85F}, {0.9F, 0.4F, 0.1F}}};

void DrawChart(Image& image, const Chart& chart, double left) {
  const Box plot = {{left + 70, 70}, {left + kPanel.width - 25, kPanel.height - 65.0}};
  const std::vector<Vec2>& ticks = chart.series[0].points;
  const auto place = [&](double x, double error) {
    return Vec2{std::lerp(plot.min.x, plot.max.x, (x - ticks[0].x) / (ticks.back().x - ticks[0].x)),
                std::lerp(plot.min.y, plot.max.y, std::clamp(-std::log10(error) / 3, 0.0, 1.0))};
  };
  DrawText(image, {plot.Center().x, 20}, chart.title, kText + 2, kInk, TextAlign::kCenter);
  DrawText(image, {plot.Center().x, plot.max.y + 45}, chart.x_label, kText, kInk,
           TextAlign::kCenter);
  DrawText(image, {plot.min.x - 10, 46}, "e3D", kText, kInk, TextAlign::kRight);
  for (const double error : {0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0}) {
    const Vec2 start = place(ticks[0].x, error);
    DrawLine(image, start, {plot.max.x, start.y}, 1, kGrid);
    DrawText(image, start - Vec2{10, 0}, fmt::format("{}", error), kText, kInk, TextAlign::kRight);
  }
  for (const Vec2 tick : ticks) {
    DrawText(image, {place(tick.x, 1).x, plot.max.y + 18}, fmt::format("{}", tick.x), kText, kInk,
             TextAlign::kCenter);
  }
  for (std::size_t i = 0; i < chart.series.size(); ++i) {
    const Color color = kColors[i % kColors.size()];
    std::vector<Vec2> line;
    for (const Vec2 point : chart.series[i].points) {
      DrawDisc(image, line.emplace_back(place(point.x, point.y)), 3.5, color);
    }
    DrawPolyline(image, line, false, 2, color);
    DrawText(image, {plot.min.x + 20 + 70.0 * i, 46}, chart.series[i].name, kText, color);
  }
}

}  // namespace

void WriteCharts(const std::vector<Chart>& charts, const std::filesystem::path& path) {
  Image image({kPanel.width * static_cast<int>(charts.size()), kPanel.height}, 3, 1);
  for (std::size_t i = 0; i < charts.size(); ++i)
    DrawChart(image, charts[i], 1.0 * kPanel.width * i);
  WriteImage(path, image);
}

}  // namespace rotofold

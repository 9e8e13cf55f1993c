#include <algorithm>

#include <fmt/format.h>

#include "engine/bench.h"
#include "plate/canvas.h"
#include "project/json_text.h"

namespace rotofold {
namespace {

std::string Duration(double seconds) {
  if (seconds < 0.9995e-3) return fmt::format("{:.3g} us", seconds * 1e6);
  return seconds < 0.9995 ? fmt::format("{:.3g} ms", seconds * 1e3)
                          : fmt::format("{:.4g} s", seconds);
}

std::string Counted(int count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Setting(const BenchRow& row) {
  return fmt::format("{}, {}", row.device_name, Counted(row.threads, "thread"));
}

std::string Job(const BenchRow& row) {
  const auto [keys, points, shapes, frames] = row.size;
  return fmt::format("{}: {}, {}, {}{}", row.work, Counted(shapes, "shape"), Counted(keys, "key"),
                     Counted(points, "point"), frames > 0 ? ", " + Counted(frames, "frame") : "");
}

// The place of `name` in `names`, to which it is added if it is new.
int Number(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
  return std::ranges::find(names, name) - names.begin();
}

}  // namespace

std::string BenchLines(const BenchRow& row, const BenchRow* previous) {
  constexpr const char* kColumns = "{:<14}{:>6}{:>7}{:>7}{:>7}{:>11}{:>9}{:>9}{:>10}\n";
  std::string text;
  if (!previous || Setting(*previous) != Setting(row)) {
    text = fmt::format("{}{}: at most {:.0f} GFLOP/s in double and {:.0f} GB/s\n",
                       previous ? "\n" : "", Setting(row), row.limits.operations / 1e9,
                       row.limits.bytes / 1e9) +
           fmt::format(kColumns, "work", "keys", "points", "shapes", "frames", "time", "peak MB",
                       "of limit", "objective");
  }
  const auto [keys, points, shapes, frames] = row.size;
  return text + fmt::format(kColumns, row.work, keys, points, shapes,
                            frames > 0 ? std::to_string(frames) : "-", Duration(row.seconds),
                            std::lround(row.peak_bytes / 1e6),
                            fmt::format("{:.1f}%", 100 * row.share_of_limit),
                            row.objective ? fmt::format("{:.4f}", *row.objective) : "-");
}

std::string BenchAsJson(std::span<const BenchRow> rows) {
  std::vector<std::string> lines;
  for (const BenchRow& row : rows) {
    lines.push_back(fmt::format(
        R"( {{"work": {}, "device": {}, "device_name": {}, "threads": {}, "keys": {}, "points": {}, )"
        R"("shapes": {}, "frames": {}, "seconds": {}, "cpu_seconds": {}, "peak_bytes": {}, )"
        R"("share_of_limit": {}, "limit_flops": {}, "limit_bytes_per_second": {}, "objective": {}}})",
        JsonString(row.work), JsonString(row.device), JsonString(row.device_name), row.threads,
        row.size.keys, row.size.points, row.size.shapes, row.size.frames, row.seconds,
        row.cpu_seconds, row.peak_bytes, row.share_of_limit, row.limits.operations,
        row.limits.bytes, row.objective ? fmt::format("{}", *row.objective) : "null"));
  }
  return fmt::format("{{\"rows\": [\n{}]}}\n", fmt::join(lines, ",\n"));
}

// A line for each job, with a dot for each device and thread count, on a logarithmic axis of time.
Image PlotBench(std::span<const BenchRow> rows) {
  constexpr double kText = 16, kLine = 22, kLeft = 500, kWidth = 620;
  constexpr Color kInk = {0.15F, 0.15F, 0.17F}, kRule = {0.88F, 0.88F, 0.9F};
  constexpr std::array<Color, 6> kColors = {{{0.1F, 0.4F, 0.85F},
                                             {0.9F, 0.4F, 0.1F},
                                             {0.1F, 0.6F, 0.3F},
                                             {0.6F, 0.25F, 0.7F},
                                             {0.8F, 0.1F, 0.3F},
                                             {0.45F, 0.4F, 0.2F}}};
  std::vector<std::string> jobs, settings;
  int first = -2, last = -1;  // Powers of ten.
  for (const BenchRow& row : rows) {
    Number(jobs, Job(row));
    Number(settings, Setting(row));
    first = std::min<int>(first, std::floor(std::log10(row.seconds)));
    last = std::max<int>(last, std::ceil(std::log10(row.seconds)));
  }
  const double top = 30 + kLine * settings.size(), band = 10 + 14.0 * settings.size();
  const double bottom = top + band * jobs.size();
  Image image({static_cast<int>(kLeft + kWidth + 90), static_cast<int>(bottom + 45)}, 3, 1);
  const auto across = [&](double power) {
    return kLeft + kWidth * (power - first) / (last - first);
  };
  for (int power = first; power <= last; ++power) {
    DrawLine(image, {across(power), top}, {across(power), bottom + 5}, 1, kRule);
    DrawText(image, {across(power), bottom + 20}, Duration(std::pow(10, power)), kText, kInk,
             TextAlign::kCenter);
  }
  for (size_t i = 0; i < settings.size(); ++i) {
    DrawDisc(image, {kLeft + 5, 20 + kLine * i}, 5, kColors[i % kColors.size()]);
    DrawText(image, {kLeft + 18, 20 + kLine * i}, settings[i], kText, kInk);
  }
  for (size_t i = 0; i < jobs.size(); ++i) {
    DrawLine(image, {20, top + band * i}, {kLeft + kWidth, top + band * i}, 1, kRule);
    DrawText(image, {20, top + band * (i + 0.5)}, jobs[i], kText, kInk);
  }
  for (const BenchRow& row : rows) {
    const int setting = Number(settings, Setting(row));
    const Vec2 dot = {across(std::log10(row.seconds)),
                      top + band * Number(jobs, Job(row)) + 12 + 14 * setting};
    DrawDisc(image, dot, 5, kColors[setting % kColors.size()]);
    DrawText(image, dot + Vec2{9, 0}, Duration(row.seconds), kText - 2,
             kColors[setting % kColors.size()]);
  }
  return image;
}

}  // namespace rotofold

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/geometry.h"

namespace rotofold {

struct Series {
  std::string name;
  std::vector<Vec2> points;
};

// Lines of error against one setting. Every series has the same x values, which become the ticks.
struct Chart {
  std::string title;
  std::string x_label;
  std::vector<Series> series;
};

// Side by side, each with a logarithmic y axis from 0.001 to 1.
void WriteCharts(const std::vector<Chart>& charts, const std::filesystem::path& path);

}  // namespace rotofold

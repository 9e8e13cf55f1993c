#include "evidence/offset_search.h"

#include <algorithm>
#include <limits>

namespace rotofold {

std::vector<double> CheapestOffsets(const std::vector<OffsetCosts>& costs, float kink_cost) {
  constexpr int kOffsets = std::tuple_size_v<OffsetCosts>;
  const int count = static_cast<int>(costs.size());
  const auto kink = [&](int a, int b) { return kink_cost * (a - b) * (a - b); };
  std::vector<OffsetCosts> totals = costs;
  const auto best_before = [&](int i, int k) {
    std::pair<float, int> best = {std::numeric_limits<float>::infinity(), k};
    for (int j = std::max(k - 3, 0); j < std::min(k + 4, kOffsets); ++j)
      best = std::min(best, {totals[i - 1][j] + kink(j, k), j});
    return best;
  };
  for (int i = 1; i < count; ++i) {
    for (int k = 0; k < kOffsets; ++k) totals[i][k] += best_before(i, k).first;
  }
  std::vector<double> offsets(count);
  int k = static_cast<int>(std::ranges::min_element(totals.back()) - totals.back().begin());
  for (int i = count - 1; i >= 0; --i) {
    const auto cost = [&](int j) { return costs[i][std::clamp(j, 0, kOffsets - 1)]; };
    const double curvature = std::max(cost(k - 1) - 2 * cost(k) + cost(k + 1), 0.02F);
    offsets[i] =
        k - kOffsetReach + std::clamp((cost(k - 1) - cost(k + 1)) / (2 * curvature), -1.0, 1.0);
    if (i > 0) k = best_before(i, k).second;
  }
  return offsets;
}

}  // namespace rotofold

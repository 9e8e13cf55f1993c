#pragma once

#include <array>
#include <vector>

namespace rotofold {

inline constexpr int kOffsetReach = 15;

// What it costs to move one place of a line along its normal by each whole offset, from
// -kOffsetReach to kOffsetReach.
using OffsetCosts = std::array<float, 2 * kOffsetReach + 1>;

// The cheapest offsets for a run of places, by dynamic programming and then to a fraction. Each
// squared step from a place's offset to the next one's adds `kink_cost`.
std::vector<double> CheapestOffsets(const std::vector<OffsetCosts>& costs, float kink_cost);

}  // namespace rotofold

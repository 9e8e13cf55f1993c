#pragma once

#include <algorithm>
#include <vector>

namespace rotofold {

// The value that this `share` of them, from 0 to under 1, lies below. There must be a value.
inline double Quantile(std::vector<double> values, double share) {
  const auto nth = values.begin() + static_cast<int>(share * static_cast<double>(values.size()));
  std::ranges::nth_element(values, nth);
  return *nth;
}

}  // namespace rotofold

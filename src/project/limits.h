#pragma once

#include <cstdint>

#include "base/limits.h"

// What a project may hold. docs/limits.md states the same figures.

namespace rotofold {

inline constexpr std::uintmax_t kMaxProjectBytes = 4'000'000'000;
inline constexpr std::int64_t kMaxSolvedNumbers =
    420'000'000;  // About as many as fit in those bytes.
inline constexpr int kMaxJsonNesting = 32;
inline constexpr int kMaxShapes = 100'000;
inline constexpr int kMaxLayers = 100'000;
inline constexpr int kMaxLayerDepth = 100;
inline constexpr int kMaxShapePoints = 100'000;
inline constexpr double kMaxCoordinate = 1e7;
inline constexpr double kLeastKnotInterval = 1e-30;
inline constexpr std::int64_t kMaxId = std::int64_t{1} << 53;  // Exact in any JSON reader.

}  // namespace rotofold

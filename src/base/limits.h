#pragma once

#include <cstdint>

// What footage and projects are both held to. docs/limits.md states every limit.

namespace rotofold {

inline constexpr int kMaxImageSide = 32'768;
inline constexpr std::int64_t kMaxImagePixels = std::int64_t{1} << 28;
inline constexpr int kMaxFrameNumber = 100'000'000;  // Either side of zero.
inline constexpr int kMaxFrameSpan = 1'000'000;

}  // namespace rotofold

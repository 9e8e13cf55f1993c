#pragma once

#include <cstddef>

// The GP-LVM's optimiser works on one array: every latent x, every latent y, then log alpha,
// log beta and log(sigma^2 - kNoiseFloor). Its latent points are sqrt(beta) X, so that beta appears
// in the prior alone, and the curved valley along which X shrinks as beta grows becomes straight.

namespace rotofold {

constexpr int ParameterCount(int keys) { return 2 * keys + 3; }

struct DescentLimits {
  int max_evaluations = 1000;
  // Stops when kDescentWindow steps together gain less than this for each element of Y.
  double tolerance = 0;
};

struct DescentResult {
  double objective = 0;  // For each element of Y; infinite if the start was no use.
  int evaluations = 0;
};

inline constexpr int kDescentWindow = 10;
inline constexpr int kDescentMemory = 8;

// In doubles.
constexpr std::size_t DescentWorkspace(int keys) {
  return (2 * kDescentMemory + 6) * static_cast<std::size_t>((ParameterCount(keys) + 7) / 8 * 8);
}

// The objective without its prior, and its derivatives by all but the latent points.
struct Likelihood {
  double value = 0;  // Infinite where the kernel matrix could not be factorised.
  double by_log_alpha = 0;
  double by_noise = 0;
  double inverse_trace = 0;  // Of C, from which the curvature is estimated.
};

}  // namespace rotofold

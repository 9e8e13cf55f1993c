#pragma once

#include <algorithm>
#include <functional>
#include <limits>

namespace rotofold {

struct DescentOptions {
  int max_steps = 0;
  double tolerance = 0;  // Stop once a step gains less than this share of the cost.
  double first_damping = 1e-4;
  // The damping is multiplied by `rise` after a step that fails, and divided by `fall` otherwise.
  double rise = 30;
  double fall = 10;
  double least_damping = 0;
  double most_damping = std::numeric_limits<double>::infinity();  // Give up beyond it.
};

// Levenberg and Marquardt's control of the step. `stepped(state, damping)` returns a trial state,
// and `cost_of` reads the cost that a state carries. A trial whose cost is not a number fails.
template <typename State, typename Cost, typename Stepped>
State LevenbergMarquardt(const DescentOptions& options, State state, const Cost& cost_of,
                         const Stepped& stepped) {
  double damping = options.first_damping;
  for (int step = 0; step < options.max_steps && damping <= options.most_damping; ++step) {
    State trial = stepped(state, damping);
    const double before = std::invoke(cost_of, state);
    const double after = std::invoke(cost_of, trial);
    if (!(after < before)) {
      damping *= options.rise;
      continue;
    }
    state = std::move(trial);
    if (after > (1 - options.tolerance) * before) break;
    damping = std::max(damping / options.fall, options.least_damping);
  }
  return state;
}

}  // namespace rotofold

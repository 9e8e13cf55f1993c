#pragma once

#include <numeric>
#include <vector>

namespace rotofold {

// What ConjugateGradients needs of a vector. Other types bring their own.
inline double Dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}
inline void AddScaled(std::vector<double>& to, double scale, const std::vector<double>& from) {
  for (size_t i = 0; i < from.size(); ++i) to[i] += scale * from[i];
}

struct GradientOptions {
  int max_steps = 0;
  // Stop once the preconditioned squared residual is this small, or this share of the first.
  double absolute_tolerance = 0;
  double relative_tolerance = 0;
};

// Moves `x` towards the solution of A x = b, where A is positive definite. `residual` is b - A x,
// `multiply` applies A, and `precondition` applies something near its inverse.
template <typename Vector, typename Multiply, typename Precondition>
void ConjugateGradients(const GradientOptions& options, const Multiply& multiply,
                        const Precondition& precondition, Vector residual, Vector& x) {
  Vector direction = precondition(residual);
  double error = Dot(residual, direction);
  const double enough = options.absolute_tolerance + options.relative_tolerance * error;
  for (int step = 0; step < options.max_steps && error > enough; ++step) {
    const Vector curved = multiply(direction);
    const double length = error / Dot(direction, curved);
    AddScaled(x, length, direction);
    AddScaled(residual, -length, curved);
    Vector next = precondition(residual);
    const double next_error = Dot(residual, next);
    AddScaled(next, next_error / error, direction);
    direction = std::move(next);
    error = next_error;
  }
}

}  // namespace rotofold

#pragma once

#include "kernels/covariance.h"
#include "kernels/descent.h"
#include "kernels/runtime/kernel.h"

namespace rotofold {

// Preconditioned L-BFGS on the GP-LVM's objective, run by all the workers of a block. It is the
// same code inside the kernel that trains small models and on the host, where it drives large ones.
//
// likelihood(points, alpha, noise, gradient) returns a Likelihood and writes its derivative by
// every x and then every y.
template <typename LikelihoodFunction>
class Descender {
 public:
  KERNEL_FN Descender(const Block& block, LikelihoodFunction& likelihood, int keys, int columns,
                      double* workspace)
      : block_(block),
        likelihood_(likelihood),
        keys_(keys),
        columns_(columns),
        size_((ParameterCount(keys) + 7) / 8 * 8),
        workspace_(workspace) {}

  // Improves `parameters` in place. With one evaluation, it leaves their gradient in gradient().
  KERNEL_FN DescentResult Minimize(double* parameters, const DescentLimits& limits) {
    const int count = ParameterCount(keys_);
    const double elements = 1.0 * keys_ * columns_;
    Each([&](int i) {
      Store(Load(parameters + i, count - i), Vector(kPoint) + i);
      for (int v = kPoint + 1; v < kSteps; ++v) Store(Double(0.0), Vector(v) + i);
    });
    DescentResult result = {.objective = INFINITY};
    double value = INFINITY, window_start = INFINITY, slope = 0, length = 0;
    for (int steps = 0, failures = 0; result.evaluations < limits.max_evaluations;) {
      Each([&](int i) { Store(At(kPoint, i) + length * At(kDirection, i), Vector(kTrial) + i); });
      const double trial = Evaluate();
      ++result.evaluations;
      // The slack covers the jump when a low-rank factor is renewed.
      if (!(trial < value + 1e-4 * length * slope + 1e-6 * elements)) {
        if (length == 0) break;
        if (++failures == kMaxFailures) {
          // Starts afresh from where it stands. A run of these ends through the window.
          value = INFINITY;
          length = remembered_ = 0;
          gain_ = 1;
          continue;
        }
        const double shrink = -0.5 * length * slope / (trial - value - length * slope);
        length *= shrink > 0.1 ? Min(shrink, 0.5) : 0.1;
        continue;
      }
      Accept(length > 0);
      value = trial;
      failures = 0;
      if (steps++ % kDescentWindow == 0) {
        if (window_start - value < limits.tolerance * elements) break;
        window_start = value;
      }
      ChooseDirection();
      slope = Dot(kGradient, kDirection);
      // No step is longer than one length scale for each key.
      length = Min(1.0, Sqrt(keys_ / Dot(kDirection, kDirection)) * (remembered_ > 0 ? 1 : 0.2));
    }
    Each([&](int i) { Store(At(kPoint, i), parameters + i, count - i); });
    result.objective = value / elements;
    return result;
  }

  KERNEL_FN const double* gradient() const { return Vector(kGradient); }

 private:
  // The workspace's vectors. Outside Evaluate, each worker touches only its own part of them.
  static constexpr int kPoint = 0, kGradient = 1, kTrial = 2, kTrialGradient = 3, kDirection = 4;
  static constexpr int kCompliance = 5;  // The inverse of the estimated curvature.
  static constexpr int kSteps = 6, kChanges = kSteps + kDescentMemory;
  static constexpr int kMaxFailures = 5;

  KERNEL_FN double* Vector(int v) const { return workspace_ + v * size_; }
  KERNEL_FN Double At(int v, int i) const { return Load(Vector(v) + i); }

  // The same, with zeros for the hyperparameters.
  KERNEL_FN Double Latent(int v, int i) const {
    return Select(Iota<double>(i) < 2 * keys_, At(v, i), 0.0);
  }

  template <typename Body>
  KERNEL_FN void Each(const Body& body) const {
    for (int i = block_.worker() * kDoubleLanes; i < size_; i += block_.workers() * kDoubleLanes)
      body(i);
  }
  template <typename Term>
  KERNEL_FN double Total(const Term& term) const {
    Double sum = 0;
    Each([&](int i) { sum += term(i); });
    return block_.Sum(SumOfLanes(sum));
  }
  KERNEL_FN double Dot(int a, int b) const {
    return Total([&](int i) { return At(a, i) * At(b, i); });
  }

  // The objective, its gradient and its curvature at kTrial.
  KERNEL_FN double Evaluate() {
    const int latents = 2 * keys_;
    const double spread = Total([&](int i) { return Latent(kTrial, i) * At(kTrial, i); });
    const double* trial = Vector(kTrial);
    const double log_alpha = trial[latents], log_beta = trial[latents + 1];
    const double alpha = Exp(log_alpha), stiffness = Exp(-log_beta),
                 excess = Exp(trial[latents + 2]);
    const double noise = kNoiseFloor + excess, prior = 0.5 * stiffness * spread;
    const Likelihood fit =
        likelihood_(LatentPoints{trial, trial + keys_}, alpha, noise, Vector(kTrialGradient));
    block_.Sync();

    // The diagonal of the Fisher information, roughly. `used` counts the directions in which the
    // model follows the data and does not call it noise.
    const double used = Clamp(keys_ - noise * fit.inverse_trace, 0.0, 1.0 * keys_);
    const double by_latent = stiffness + 0.3 * columns_ * alpha * fit.inverse_trace / keys_;
    const double by_noise = 1 + 0.5 * columns_ * Sqrt(excess / noise) * Max(keys_ - used, 1.0);
    // Moving all the points apart is far easier than moving any one of them.
    zoom_compliance_ = 1 / (1 + 8 * columns_ * used);
    Each([&](int i) {
      const Double place = Iota<double>(i - latents);
      const auto pick = [&](Double latent, double for_alpha, double for_beta, double for_noise) {
        const Double last = Select(place == 1.0, for_beta, Select(place == 2.0, for_noise, 0.0));
        return Select(place < 0.0, latent, Select(place == 0.0, for_alpha, last));
      };
      Store(pick(At(kTrialGradient, i) + stiffness * At(kTrial, i), fit.by_log_alpha + log_alpha,
                 log_beta - prior, excess * fit.by_noise),
            Vector(kTrialGradient) + i);
      Store(pick(1 / by_latent, 1 / (1 + 0.5 * columns_ * used), 1 / (1 + prior), 1 / by_noise),
            Vector(kCompliance) + i);
    });
    return fit.value + prior + 0.5 * (log_alpha * log_alpha + log_beta * log_beta);
  }

  // Moves to kTrial, and remembers the step if it shows positive curvature.
  KERNEL_FN void Accept(bool is_step) {
    const auto step = [&](int i) { return At(kTrial, i) - At(kPoint, i); };
    const auto change = [&](int i) { return At(kTrialGradient, i) - At(kGradient, i); };
    const double curvature = Total([&](int i) { return step(i) * change(i); });
    if (is_step && curvature > 0) {
      const int slot = remembered_++ % kDescentMemory;
      const double zoom = Total([&](int i) { return change(i) * Latent(kTrial, i); });
      gain_ = curvature / (zoom_compliance_ * zoom * zoom + Total([&](int i) {
                             return change(i) * change(i) * At(kCompliance, i);
                           }));
      // Scaled so that their product is 1, which spares the recursion a divisor.
      const double scale = 1 / Sqrt(curvature);
      Each([&](int i) {
        Store(scale * step(i), Vector(kSteps + slot) + i);
        Store(scale * change(i), Vector(kChanges + slot) + i);
      });
    }
    Each([&](int i) {
      Store(At(kTrial, i), Vector(kPoint) + i);
      Store(At(kTrialGradient, i), Vector(kGradient) + i);
    });
  }

  // The two-loop recursion.
  KERNEL_FN void ChooseDirection() {
    const auto add = [&](double factor, int v) {
      Each([&](int i) { Store(At(kDirection, i) + factor * At(v, i), Vector(kDirection) + i); });
    };
    const int oldest = Max(remembered_ - kDescentMemory, 0);
    double shares[kDescentMemory] = {};
    Each([&](int i) { Store(-At(kGradient, i), Vector(kDirection) + i); });
    for (int age = remembered_ - 1; age >= oldest; --age) {
      const int slot = age % kDescentMemory;
      shares[slot] = Dot(kSteps + slot, kDirection);
      add(-shares[slot], kChanges + slot);
    }
    const double zoom =
        zoom_compliance_ * Total([&](int i) { return At(kDirection, i) * Latent(kPoint, i); });
    Each([&](int i) {
      Store(gain_ * (At(kCompliance, i) * At(kDirection, i) + zoom * Latent(kPoint, i)),
            Vector(kDirection) + i);
    });
    for (int age = oldest; age < remembered_; ++age) {
      const int slot = age % kDescentMemory;
      add(shares[slot] - Dot(kChanges + slot, kDirection), kSteps + slot);
    }
  }

  const Block& block_;
  LikelihoodFunction& likelihood_;
  int keys_, columns_;
  int size_;  // Of each vector, padded with zeros to whole lanes.
  double* workspace_;
  int remembered_ = 0;
  double gain_ = 1;
  double zoom_compliance_ = 0;
};

}  // namespace rotofold

#include "manifold/sample_keys.h"

#include <array>
#include <numbers>
#include <random>

namespace rotofold {

KeyControls SampleKeys(const SampleKeysOptions& options) {
  constexpr double kTurn = 2 * std::numbers::pi;
  std::mt19937 random(options.seed);
  std::normal_distribution<double> normal;
  std::uniform_real_distribution<double> any_angle(0, kTurn);
  struct Ripple {
    Vec2 response;  // To the drivers.
    double delay, rotation;
  };
  std::array<Ripple, 6> ripples;
  for (Ripple& ripple : ripples) {
    ripple = {(options.rough ? 8 : 1) * Vec2{normal(random), normal(random)}, any_angle(random),
              any_angle(random)};
  }

  const int points = options.points;
  KeyControls keys(options.keys);
  std::vector<Vec2> ring(points);
  for (int key = 0; key < options.keys; ++key) {
    const double time = key / std::max(options.keys - 1.0, 1.0);
    const Vec2 drivers = {std::sin(9 * time), std::cos(14 * time)};
    const Similarity pose = {(1 + 0.2 * time) * Vec2{std::cos(time / 2), std::sin(time / 2)},
                             {700 + 400 * time, 540}};
    for (int i = 0; i < points; ++i) {
      const double angle = kTurn * i / points;
      double radius = 200;
      for (int lobes = 2; const Ripple& ripple : ripples) {
        radius += 25.0 / lobes * std::sin(Dot(ripple.response, drivers) + ripple.delay) *
                  std::cos(lobes * angle + ripple.rotation);
        ++lobes;
      }
      ring[i] = pose(radius * Vec2{std::cos(angle), std::sin(angle)});
    }
    for (int i = 0; i < points; ++i) {
      const Vec2 handle = (ring[(i + 1) % points] - ring[(i + points - 1) % points]) / 6;
      for (const Vec2 control : {ring[i], ring[i] - handle, ring[i] + handle}) {
        keys[key].push_back(control + 0.3 * Vec2{normal(random), normal(random)});
      }
    }
  }
  return keys;
}

}  // namespace rotofold

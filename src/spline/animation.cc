#include "spline/animation.h"

#include <algorithm>

namespace rotofold {
namespace {

// Interpolates any one number of a keyed value at a fixed time.
template <typename T>
class Interpolator {
 public:
  Interpolator(std::span<const Key<T>> keys, double frame) : keys_(keys) {
    const auto after = std::ranges::upper_bound(keys, frame, {}, &Key<T>::frame);
    from_ = std::max(static_cast<int>(after - keys.begin()) - 1, 0);
    if (after != keys.begin() && after != keys.end() &&
        from().interpolation != Interpolation::kHold) {
      t_ = (frame - from().frame) / Span(from_, from_ + 1);
    }
  }

  const Key<T>& from() const { return keys_[from_]; }
  const Key<T>& to() const { return keys_[from_ + 1]; }
  bool holds() const { return t_ == 0; }

  // `number` picks the number from a key's value. Must not be called if the value holds.
  template <typename Number>
  double operator()(const Number& number) const {
    const double a = number(from().value);
    const double b = number(to().value);
    const double line = a + t_ * (b - a);
    if (from().interpolation == Interpolation::kLinear || keys_.size() == 2) return line;
    const double span = Span(from_, from_ + 1);
    const double leaving = Slope(number, from_) * span - (b - a);
    const double arriving = Slope(number, from_ + 1) * span - (b - a);
    return line + t_ * (1 - t_) * ((1 - t_) * leaving - t_ * arriving);
  }

 private:
  double Span(int a, int b) const { return double(keys_[b].frame) - keys_[a].frame; }

  template <typename Number>
  double Slope(const Number& number, int key) const {
    const int last = static_cast<int>(keys_.size()) - 1;
    const auto secant = [&](int a, int b) {
      return (number(keys_[b].value) - number(keys_[a].value)) / Span(a, b);
    };
    if (from().interpolation == Interpolation::kCatmullRom) {
      return secant(std::max(key - 1, 0), std::min(key + 1, last));
    }
    const auto limited = [&](int inner) {
      const double before = secant(inner - 1, inner);
      const double after = secant(inner, inner + 1);
      if (before * after <= 0) return 0.0;
      const double limit = 3 * std::min(std::abs(before), std::abs(after));
      return std::clamp(secant(inner - 1, inner + 1), -limit, limit);
    };
    if (key == 0) return (3 * secant(0, 1) - limited(1)) / 2;
    if (key == last) return (3 * secant(last - 1, last) - limited(last - 1)) / 2;
    return limited(key);
  }

  std::span<const Key<T>> keys_;
  int from_ = 0;
  double t_ = 0;
};

template <typename Vector>
Vec2 InterpolateVector(const Interpolator<Outline>& interpolator, const Vector& vector) {
  return {interpolator([&](const Outline& outline) { return vector(outline).x; }),
          interpolator([&](const Outline& outline) { return vector(outline).y; })};
}

}  // namespace

double Interpolate(std::span<const Key<double>> keys, double frame) {
  const Interpolator interpolator(keys, frame);
  return interpolator.holds() ? interpolator.from().value : interpolator(std::identity());
}

Homography Interpolate(std::span<const Key<Homography>> keys, double frame) {
  const Interpolator interpolator(keys, frame);
  Homography result = interpolator.from().value;
  if (interpolator.holds()) return result;
  for (int i = 0; i < 9; ++i)
    result.m[i] = interpolator([i](const Homography& h) { return h.m[i]; });
  return result;
}

Outline Interpolate(const Topology& topology, std::span<const ShapeKey> keys, double frame) {
  const Interpolator interpolator(keys, frame);
  Outline result = interpolator.from().value;
  if (interpolator.holds()) return result;
  const Outline& next = interpolator.to().value;
  const auto interpolate_controls = [&](std::vector<Vec2>& into, const auto& control) {
    for (int i = 0; i < std::ssize(into); ++i) {
      const int point = i - i % topology.ControlsPerPoint();
      into[i] = InterpolateVector(interpolator, [&](const Outline& outline) {
        return i == point ? control(outline, i) : control(outline, i) - control(outline, point);
      });
      if (i != point) into[i] += into[point];
    }
  };
  interpolate_controls(result.controls, [](const Outline& o, int i) { return o.controls[i]; });
  result.feather.resize(std::max(result.feather.size(), next.feather.size()));
  interpolate_controls(result.feather, [](const Outline& o, int i) {
    return o.feather.empty() ? Vec2{} : o.feather[i];
  });
  result.widths.resize(std::max(result.widths.size(), next.widths.size()));
  for (size_t i = 0; i < result.widths.size(); ++i) {
    result.widths[i] =
        interpolator([i](const Outline& o) { return o.widths.empty() ? 1 : o.widths[i]; });
  }
  return result;
}

}  // namespace rotofold

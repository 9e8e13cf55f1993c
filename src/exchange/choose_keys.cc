#include "exchange/choose_keys.h"

#include <algorithm>

#include "exchange/curves_near.h"

namespace rotofold {
namespace {

bool AllNear(int first, int last, int a, int b, const NearLine& near) {
  // The middle is the likeliest to fail.
  if (first < last && !near((first + last) / 2, a, b)) return false;
  for (int sample = first; sample <= last; ++sample) {
    if (!near(sample, a, b)) return false;
  }
  return true;
}

// Doubles the stretch until it fails and then bisects, so that the cost follows its length.
int Reach(int from, int limit, const NearLine& near) {
  const auto fits = [&](int to) { return AllNear(from + 1, to - 1, from, to, near); };
  int good = from + 1;
  int bad = limit + 1;
  while (bad - good > 1) {
    const int next = bad > limit ? std::min(2 * good - from, limit) : (good + bad) / 2;
    (fits(next) ? good : bad) = next;
  }
  return good;
}

// Whether the blend of `a` and `b` looks like a sample in the image.
bool IsNear(const Samples& samples, int sample, const Outline& a, const Outline& b, double t,
            Tolerance tolerance) {
  const Outline& wanted = samples.own[sample];
  for (size_t i = 0; i < wanted.widths.size(); ++i) {
    const double change = std::lerp(a.widths[i], b.widths[i], t) - wanted.widths[i];
    if (std::abs(change) * tolerance.stroke_width / 2 > tolerance.pixels) return false;
  }
  std::vector<Vec2> blended(wanted.controls.size());
  std::vector<Vec2> target(wanted.controls.size());
  const auto is_near = [&](const auto& control) {
    for (size_t i = 0; i < target.size(); ++i) {
      blended[i] = samples.to_image[sample](Lerp(control(a, i), control(b, i), t));
      target[i] = samples.to_image[sample](control(wanted, i));
    }
    return AreCurvesNear(samples.topology, blended, target, tolerance.pixels);
  };
  return is_near([](const Outline& o, size_t i) { return o.controls[i]; }) &&
         (wanted.feather.empty() ||
          is_near([](const Outline& o, size_t i) { return o.controls[i] + o.feather[i]; }));
}

}  // namespace

std::vector<int> ChooseLinearKeys(int count, std::span<const int> required, const NearLine& near) {
  std::vector<int> stops(required.begin(), required.end());
  const int first = stops.front();
  const int last = stops.back();
  if (!AllNear(0, first - 1, first, first, near)) stops.insert(stops.begin(), 0);
  if (!AllNear(last + 1, count - 1, last, last, near)) stops.push_back(count - 1);
  std::vector<int> keys = {stops[0]};
  for (const int stop : std::span(stops).subspan(1)) {
    if (AllNear(keys.back() + 1, stop - 1, keys.back(), stop, near)) keys.push_back(stop);
    while (keys.back() < stop) keys.push_back(Reach(keys.back(), stop, near));
  }
  return keys;
}

std::vector<ShapeKey> KeyLinearly(const Samples& samples, std::span<const int> required,
                                  Tolerance tolerance) {
  const auto near = [&](int sample, int a, int b) {
    const double t = a == b ? 0 : (sample - a) / static_cast<double>(b - a);
    return IsNear(samples, sample, samples.own[a], samples.own[b], t, tolerance);
  };
  std::vector<ShapeKey> keys;
  for (const int sample : ChooseLinearKeys(static_cast<int>(samples.own.size()), required, near)) {
    keys.push_back({sample, samples.own[sample]});
  }
  return keys;
}

std::vector<ShapeKey> KeySmoothly(const Samples& samples, std::span<const int> required,
                                  Tolerance tolerance) {
  const auto key_on = [&](int sample) {
    return ShapeKey{sample, samples.own[sample], Interpolation::kSmooth};
  };
  // Whether the stretch after keys[i] is near enough.
  const auto fits = [&](std::span<const ShapeKey> keys, size_t i) {
    const auto near = [&](int sample, int /*a*/, int /*b*/) {
      const Outline outline = Interpolate(samples.topology, keys, sample);
      return IsNear(samples, sample, outline, outline, 0, tolerance);
    };
    return AllNear(keys[i].frame + 1, keys[i + 1].frame - 1, 0, 0, near);
  };
  std::vector<ShapeKey> keys;
  for (const int sample : required) keys.push_back(key_on(sample));
  // Halve every stretch that misses, until none does.
  for (size_t before = 0; before != keys.size();) {
    before = keys.size();
    std::vector<ShapeKey> refined;
    for (size_t i = 0; i < keys.size(); ++i) {
      refined.push_back(keys[i]);
      if (i + 1 == keys.size() || fits(keys, i)) continue;
      refined.push_back(key_on((keys[i].frame + keys[i + 1].frame) / 2));
    }
    keys = std::move(refined);
  }
  // Then drop each key that its neighbours can do without. It sways two stretches on either side,
  // and those depend on one more key each way.
  std::vector<ShapeKey> kept;
  for (auto key = keys.begin(); key != keys.end(); ++key) {
    bool needed = std::ranges::binary_search(required, key->frame);
    if (!needed) {
      const auto behind = std::min<std::ptrdiff_t>(std::ssize(kept), 3);
      const auto ahead = std::min<std::ptrdiff_t>(keys.end() - key - 1, 3);
      std::vector<ShapeKey> window(kept.end() - behind, kept.end());
      window.insert(window.end(), key + 1, key + 1 + ahead);
      const auto end = behind + std::min<std::ptrdiff_t>(ahead, 2) - 1;
      for (auto i = std::max<std::ptrdiff_t>(behind - 2, 0); i < end && !needed; ++i) {
        needed = !fits(window, i);
      }
    }
    if (needed) kept.push_back(*key);
  }
  return kept;
}

}  // namespace rotofold

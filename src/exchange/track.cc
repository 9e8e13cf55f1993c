#include "exchange/track.h"

#include "project/limits.h"

namespace rotofold {
namespace {

constexpr double kPixelTolerance = 0.005;
constexpr double kNumberTolerance = 1e-4;

template <typename T>
struct Source {
  std::function<T(int)> sample;
  // Whether the keys give the source's value on a frame.
  std::function<bool(std::span<const Key<T>>, int)> matches;
  int numbers = 1;  // In one value.
};

template <typename T>
std::vector<Key<T>> SampleKeys(const Timing& timing, const Source<T>& source, Importer& importer) {
  importer.Spend(static_cast<double>(timing.frames().size()) * source.numbers);
  std::vector<Key<T>> keys;
  keys.reserve(timing.frames().size());
  for (const auto& [frame, interpolation] : timing.frames()) {
    keys.push_back({frame, source.sample(frame), interpolation});
  }
  return keys;
}

// Between two keys every channel follows one cubic, so a long stretch need not be tried on each
// frame.
template <typename T>
bool MatchesBetween(std::span<const Key<T>> keys, const Source<T>& source, Importer& importer) {
  constexpr int kMostTries = 128;
  for (size_t i = 1; i < keys.size(); ++i) {
    const int step = 1 + (keys[i].frame - keys[i - 1].frame) / kMostTries;
    for (int frame = keys[i].frame - 1; frame > keys[i - 1].frame; frame -= step) {
      importer.Spend(source.numbers);
      if (!source.matches(keys, frame)) return false;
    }
  }
  return true;
}

// Returns whether it had to add any. A smooth key's slope depends on its neighbours, so once one
// stretch needs more keys, each of the others must be straight or held, or be filled too.
template <typename T>
bool AddInBetweens(std::vector<Key<T>>& keys, const Source<T>& source, Importer& importer) {
  CheckKeyTime(keys.back().frame, keys.front().frame);
  if (MatchesBetween<T>(keys, source, importer)) return false;
  std::vector<Key<T>> filled;
  for (size_t i = 0; i + 1 < keys.size(); ++i) {
    const auto matches_as = [&](Interpolation interpolation) {
      keys[i].interpolation = interpolation;
      return MatchesBetween<T>(std::span(keys).subspan(i, 2), source, importer);
    };
    const bool simple = matches_as(Interpolation::kLinear) || matches_as(Interpolation::kHold);
    filled.push_back(keys[i]);
    if (simple) continue;
    importer.Spend((keys[i + 1].frame - keys[i].frame - 1.0) * source.numbers);
    filled.back().interpolation = Interpolation::kLinear;
    for (int frame = keys[i].frame + 1; frame < keys[i + 1].frame; ++frame) {
      filled.push_back({frame, source.sample(frame)});
    }
  }
  filled.push_back({keys.back().frame, keys.back().value});
  keys.swap(filled);
  return keys.size() > filled.size();
}

template <typename T>
Animated<T> KeyValue(const Timing& timing, const Source<T>& source, Importer& importer) {
  if (timing.frames().empty()) return {source.sample(0)};
  std::vector<Key<T>> keys = SampleKeys(timing, source, importer);
  AddInBetweens(keys, source, importer);
  return {keys.front().value, std::move(keys)};
}

// The feather's handles are left out: they are not worth a key on every frame.
bool IsNear(const Topology& topology, const Outline& a, const Outline& b) {
  const auto near = [](Vec2 p, Vec2 q) { return Length(p - q) <= kPixelTolerance; };
  for (size_t i = 0; i < a.feather.size(); i += topology.ControlsPerPoint()) {
    if (!near(a.feather[i], b.feather[i])) return false;
  }
  return std::ranges::equal(a.controls, b.controls, near) &&
         std::ranges::equal(a.widths, b.widths, [&](double p, double q) { return near({p}, {q}); });
}

// It refers to both arguments.
Source<Outline> OutlineSource(const Topology& topology, const std::function<Outline(int)>& sample) {
  const auto matches = [&](std::span<const ShapeKey> keys, int frame) {
    return IsNear(topology, Interpolate(topology, keys, frame), sample(frame));
  };
  return {sample, matches, 2 * topology.NumControls() + 10};
}

}  // namespace

void CheckKeyTime(double time, double origin) {
  if (!(std::abs(time) <= kMaxFrameNumber)) throw Error("frame {} is out of range", time);
  if (std::abs(time - origin) > kMaxFrameSpan) {
    throw Error("keys on frames {} and {} are over {} frames apart", origin, time, kMaxFrameSpan);
  }
}

void Timing::AddTimes(bool moves) {
  if (times_ == moving_) return;
  const bool leads = moves && moving_.empty();
  if (leads) moving_ = times_;
  if (moves && !leads) regular_ = false;
  for (const auto& [time, interpolation] : times_) {
    const auto before = static_cast<int>(std::floor(time));
    const auto after = static_cast<int>(std::ceil(time));
    if (moves && before != after) regular_ = false;
    frames_.emplace(before, interpolation);
    frames_.emplace(after, interpolation);
    if (leads) frames_[after] = interpolation;
  }
}

Animated<double> KeyNumber(const Timing& timing, const std::function<double(int)>& sample,
                           Importer& importer) {
  const auto matches = [&](std::span<const Key<double>> keys, int frame) {
    return std::abs(Interpolate(keys, frame) - sample(frame)) <= kNumberTolerance;
  };
  return KeyValue<double>(timing, {sample, matches, 3}, importer);
}

Animated<Homography> KeyTransform(const Timing& timing,
                                  const std::function<Homography(int)>& sample,
                                  Importer& importer) {
  const double width = importer.project.size->width;
  const double height = importer.project.size->height;
  const std::array<Vec2, 4> corners = {{{0, 0}, {width, 0}, {0, height}, {width, height}}};
  const auto matches = [&](std::span<const Key<Homography>> keys, int frame) {
    const Homography keyed = Interpolate(keys, frame);
    const Homography wanted = sample(frame);
    return std::ranges::all_of(
        corners, [&](Vec2 p) { return Length(keyed(p) - wanted(p)) <= kPixelTolerance; });
  };
  return KeyValue<Homography>(timing, {sample, matches, 11}, importer);
}

void KeepInBetweens(const std::function<Outline(int)>& sample, std::string_view cause,
                    std::string_view name, Shape& shape, Importer& importer) {
  if (!importer.options.keep_in_betweens) {
    importer.notes.Add(fmt::format("{}, so in-betweens may differ", cause), name);
  } else if (AddInBetweens(shape.keys, OutlineSource(shape.topology, sample), importer)) {
    importer.notes.Add(
        fmt::format("{}, so in-betweens became keys (--keys-only leaves them to the solver)",
                    cause),
        name);
  }
}

void KeyOutline(const Timing& timing, const std::function<Outline(int)>& sample,
                std::string_view name, Shape& shape, Importer& importer) {
  if (timing.frames().empty()) {
    const int frame = importer.project.frames ? importer.project.frames->first : 1;
    shape.keys = {{frame, sample(frame)}};
  } else {
    shape.keys = SampleKeys(timing, OutlineSource(shape.topology, sample), importer);
  }
  if (!timing.IsRegular())
    KeepInBetweens(sample, "points were keyed unevenly", name, shape, importer);
  const auto is_unfeathered = [](const ShapeKey& key) {
    return std::ranges::all_of(key.value.feather, [](Vec2 v) { return Length(v) < 1e-3; });
  };
  if (std::ranges::all_of(shape.keys, is_unfeathered)) {
    for (ShapeKey& key : shape.keys) key.value.feather = std::vector<Vec2>();
  }
}

void KeyOutline(const Track<Outline>& track, std::string_view name, Shape& shape,
                Importer& importer) {
  Timing timing;
  timing.Add(track);
  const auto sample = [&](int frame) {
    return Interpolate(shape.topology, track.ticks.keys, track.Tick(frame));
  };
  KeyOutline(timing, sample, name, shape, importer);
}

}  // namespace rotofold

#include "evidence/layers.h"

#include "evidence/region.h"
#include "evidence/row.h"

namespace rotofold {
namespace {

// How far either side of the last outline each layer starts, since that outline is not exact.
constexpr float kObjectInset = 4;
constexpr float kBackgroundInset = 1;

void SampleColor(const RowSampler& at, const ColorPlanes& from, ColorPlanes& to, int index) {
  for (int c = 0; c < 3; ++c) Store(at(from[c]), to[c][index]);
}

Row Within(PixelRect rect, Row x, Row y) {
  return Indicator((x >= Filled(rect.x)) & (y >= Filled(rect.y)) & (x < Filled(rect.right())) &
                   (y < Filled(rect.bottom())));
}

// Where a row of pixels was on the last frame, and on the key.
struct Origins {
  Row last_x;
  Row last_y;
  RowSampler on_last;
  Row key_x;
  Row key_y;
};

// Chains the offsets to the last frame with those from there to the key, into `to_key`.
Origins StepBack(int index, Row x, Row y, const OffsetPlanes& to_last,
                 const OffsetPlanes& last_to_key, OffsetPlanes& to_key) {
  const Row last_x = x + Load(to_last[0][index]);
  const Row last_y = y + Load(to_last[1][index]);
  const RowSampler on_last(last_to_key[0].rect, last_x, last_y);
  const Row key_x = last_x + on_last(last_to_key[0]);
  const Row key_y = last_y + on_last(last_to_key[1]);
  Store(key_x - x, to_key[0][index]);
  Store(key_y - y, to_key[1][index]);
  return {last_x, last_y, on_last, key_x, key_y};
}

}  // namespace

ObjectLayer::ObjectLayer(const LabelledFrame& key, PixelRect window)
    : key_(key), to_key_(NoOffsets(window)) {}

ObjectPrediction ObjectLayer::Predict(const LabelledFrame& last, const Arrival& arrival) {
  const PixelRect window = arrival.cover.rect;
  ObjectPrediction prediction{
      Plane(window), Plane(window, -kFarDistance), {Reference(window), Reference(window)}};
  auto& [recent, key] = prediction.references;
  OffsetPlanes to_key = NoOffsets(window);
  ForEachRow(window, [&](int i, Row x, Row y) {
    const auto [last_x, last_y, on_last, key_x, key_y] =
        StepBack(i, x, y, arrival.offsets, to_key_, to_key);
    Row distance = on_last(last.distance);
    Store(distance, prediction.distance[i]);
    if (!Any(distance > 1 - kFarDistance)) return;

    // Where parts have drawn apart, nothing of the object has landed between them.
    const IntRow parted = (Load(arrival.cover[i]) < 0.05F) & (on_last(last.visible) > 0.5F);
    distance = parted ? Min(distance, Filled(-1)) : distance;
    Store(distance, prediction.distance[i]);
    SampleColor(on_last, last.picture[0], recent.color, i);
    Store(Ramp(distance - kObjectInset), recent.weight[i]);

    const RowSampler on_key(key_.distance.rect, key_x, key_y);
    const Row key_distance = on_key(key_.distance);
    Store(key_distance, prediction.key_distance[i]);
    SampleColor(on_key, key_.picture[0], key.color, i);
    Store(Ramp(key_distance) * Clamp(on_key(key_.visible), 0, 1), key.weight[i]);
  });
  to_key_ = std::move(to_key);
  return prediction;
}

BackgroundLayer::BackgroundLayer(const LabelledFrame& key, PixelRect window)
    : key_(key), to_key_(NoOffsets(window)), references_{Reference(window)} {}

const LayerReferences& BackgroundLayer::Predict(const LabelledFrame& last,
                                                const OffsetPlanes& offsets,
                                                const Plane& distance) {
  const PixelRect window = offsets[0].rect;
  const Reference& remembered = references_.recent;
  Reference recent(window);
  Reference key(window);
  OffsetPlanes to_key = NoOffsets(window);
  ForEachRow(window, [&](int i, Row x, Row y) {
    const auto [last_x, last_y, on_last, key_x, key_y] =
        StepBack(i, x, y, offsets, to_key_, to_key);
    if (!Any(Load(distance[i]) > 1 - kFarDistance)) return;

    SampleColor(on_last, last.picture[0], recent.color, i);
    Row weight = Within(last.distance.rect, last_x, last_y) * on_last(last.visible);
    const IntRow covered = on_last(last.distance) > -kBackgroundInset;
    if (Any(covered)) {
      for (int c = 0; c < 3; ++c) {
        Store(covered ? on_last(remembered.color[c]) : Load(recent.color[c][i]),
              recent.color[c][i]);
      }
      weight = covered ? Indicator(on_last(remembered.weight) > 0.9F) : weight;
    }
    Store(Clamp(weight, 0, 1), recent.weight[i]);

    if (!Any(Load(distance[i]) < kFarDistance - 1)) return;
    const RowSampler on_key(key_.distance.rect, key_x, key_y);
    SampleColor(on_key, key_.picture[0], key.color, i);
    Store(Within(key_.distance.rect, key_x, key_y) * Ramp(-on_key(key_.distance)) *
              Clamp(on_key(key_.visible), 0, 1),
          key.weight[i]);
  });
  to_key_ = std::move(to_key);
  references_ = {std::move(recent), std::move(key)};
  return references_;
}

}  // namespace rotofold

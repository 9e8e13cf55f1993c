#include "exchange/delivery.h"

#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "base/parallel.h"
#include "exchange/animated_parts.h"
#include "exchange/rekey.h"
#include "project/edit_project.h"
#include "project/evaluate.h"
#include "project/gaps.h"
#include "project/json_text.h"

namespace rotofold {
namespace {

// No host's name holds a control character, and XML cannot.
std::string Printable(std::string_view name) {
  std::string text = ValidUtf8(name);
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
}

Animated<double> ForHost(const Animated<double>& number, FrameRange frames, const Host& host) {
  if (host.Interpolates(number.keys)) return number;
  return RekeyNumber([&](int frame) { return number.At(frame); }, frames);
}

// With the layers' opacity, and the shape's value if the host has none. Only linear keys are left
// for a host without lifetimes, which HideOutside needs.
Animated<double> FoldOpacity(const Project& project, const Shape& shape,
                             const Animated<double>& value, FrameRange frames, const Host& host) {
  bool moves = !shape.opacity.keys.empty() || !value.keys.empty();
  bool alone = value == Animated<double>{1};
  for (const Layer* layer : Ancestry(project, shape.layer)) {
    moves = moves || !layer->opacity.keys.empty();
    alone = alone && layer->opacity == Animated<double>{1};
  }
  if (alone && host.lifetimes) return ForHost(shape.opacity, frames, host);
  const auto sample = [&](int frame) {
    return EffectiveOpacity(project, shape, frame) * std::clamp(value.At(frame), 0.0, 1.0);
  };
  return RekeyNumber(sample, moves ? frames : FrameRange{frames.first, frames.first});
}

// The hold keys are a frame from the next, so a host that draws them linearly agrees.
void HideOutside(FrameRange life, FrameRange shot, Animated<double>& opacity) {
  if (life.empty()) opacity = {0};
  if (life.empty() || life == shot) return;
  std::vector<Key<double>>& keys = opacity.keys;
  if (keys.empty()) keys.push_back({life.first, opacity.constant, Interpolation::kHold});
  keys.back().interpolation = Interpolation::kHold;
  if (life.last < shot.last) {
    if (keys.back().frame < life.last) {
      keys.push_back({life.last, keys.back().value, Interpolation::kHold});
    }
    keys.push_back({life.last + 1, 0, Interpolation::kHold});
  }
  if (life.first > shot.first) keys.insert(keys.begin(), {life.first - 1, 0, Interpolation::kHold});
}

// The result's transform is yet to move to a layer.
Shape DeliverShape(const Project& project, const Shape& shape, FrameRange wanted, const Host& host,
                   const ExportOptions& options) {
  const FrameRange life = Lifetime(shape, wanted);
  const FrameRange frames = life.empty() ? FrameRange{wanted.first, wanted.first} : life;
  Rekeyed rekeyed = Rekey(project, shape, frames, host, options);
  Shape result = shape;
  result.name = Printable(shape.name);
  result.solution.clear();
  result.topology = std::move(rekeyed.topology);
  result.keys = std::move(rekeyed.keys);
  result.transform = std::move(rekeyed.transform);
  if (!host.layers) {
    result.layer = kNoId;
    result.visible = IsShown(project, shape);
  }
  if (shape.blend == BlendMode::kAdd && shape.value == Animated<double>{0}) {
    result.blend = BlendMode::kSubtract;
    result.value = {1};
  }
  if (shape.blend == BlendMode::kIntersect) result.value = {1};
  const bool keeps_value = host.values && result.blend != BlendMode::kSubtract;
  const Animated<double> folded =
      keeps_value ? Animated<double>{1} : std::exchange(result.value, {1});
  result.opacity = FoldOpacity(project, shape, folded, frames, host);
  for (auto* number : {&result.value, &result.feather, &result.width}) {
    *number = ForHost(*number, frames, host);
  }
  if (!host.lifetimes) HideOutside(life, wanted, result.opacity);
  return result;
}

void DeliverLayers(const Project& project, const Host& host, Project& delivered) {
  for (const Layer& layer : project.layers) {
    delivered.layers.push_back(
        {.id = layer.id,
         .name = Printable(layer.name),
         .parent = layer.parent,
         .transform = RekeyTransform(layer.transform, *delivered.frames, host),
         .visible = layer.visible,
         .locked = layer.locked});
  }
  Id next = NextId(project);
  for (Shape& shape : delivered.shapes) {
    if (shape.transform == Animated<Homography>()) continue;
    delivered.layers.push_back(
        {next, shape.name + "_motion", shape.layer, std::exchange(shape.transform, {})});
    shape.layer = next++;
  }
}

}  // namespace

Delivery Deliver(const Project& project, const Host& host, const ExportOptions& options,
                 Progress& progress) {
  const FrameRange shot = *project.frames;
  const FrameRange wanted = options.frames.value_or(shot);
  const std::unordered_set<Id> chosen(options.shapes.begin(), options.shapes.end());
  Delivery delivery = {{.size = project.size,
                        .frames = wanted,
                        .pixel_aspect = project.pixel_aspect,
                        .frame_rate = project.frame_rate}};
  std::vector<const Shape*> shapes;
  for (const Shape& shape : project.shapes) {
    if (!chosen.empty() && !chosen.contains(shape.id)) continue;
    CheckFresh(project, shape, shot, wanted);
    shapes.push_back(&shape);
    if (shape.value == Animated<double>{1}) continue;
    if (shape.blend == BlendMode::kIntersect) {
      delivery.notes.Add("the value of an intersecting shape is left out", Printable(shape.name));
    } else if (!host.values && shape.value != Animated<double>{0}) {
      delivery.notes.Add("a grey value became opacity", Printable(shape.name));
    }
  }
  delivery.project.shapes.resize(shapes.size());
  progress.AddWork(std::ssize(shapes));
  ParallelFor(static_cast<int>(shapes.size()), [&](int i) {
    delivery.project.shapes[i] = DeliverShape(project, *shapes[i], wanted, host, options);
    progress.Advance();
  });
  if (host.layers) DeliverLayers(project, host, delivery.project);
  ShiftFrames(delivery.project, options.frame_offset);
  delivery.shot_start = shot.first + options.frame_offset;
  return delivery;
}

void WalkTree(const Project& project, Stacking order, const TreeVisitor& visitor) {
  std::vector<const Layer*> open;
  const auto move_to = [&](const std::vector<const Layer*>& layers) {
    const size_t shared = std::ranges::mismatch(open, layers).in1 - open.begin();
    for (size_t i = shared; i < open.size(); ++i) visitor.leave();
    for (size_t i = shared; i < layers.size(); ++i) visitor.enter(*layers[i]);
    open = layers;
  };
  const size_t count = project.shapes.size();
  for (size_t i = 0; i < count; ++i) {
    const Shape& shape = project.shapes[order == Stacking::kTopFirst ? count - 1 - i : i];
    std::vector<const Layer*> layers = Ancestry(project, shape.layer);
    std::ranges::reverse(layers);
    move_to(layers);
    visitor.shape(shape);
  }
  move_to({});
}

bool IsFeathered(const Shape& shape) {
  return shape.feather != Animated<double>{0} || !shape.keys[0].value.feather.empty();
}

std::string Decimal(double number, int places) {
  std::string text = fmt::format("{:.{}f}", number, places);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

}  // namespace rotofold

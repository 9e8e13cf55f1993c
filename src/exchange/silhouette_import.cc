#include <numbers>

#include <pugixml.hpp>

#include "base/text.h"
#include "exchange/fit_motion.h"
#include "exchange/scanner.h"
#include "exchange/silhouette.h"
#include "exchange/track.h"
#include "project/limits.h"

namespace rotofold {
namespace {

using Node = pugi::xml_node;

bool SameWord(std::string_view a, std::string_view b) {
  return a.size() == b.size() && LowerCase(std::string(a)) == LowerCase(std::string(b));
}

// The index of `word`, or the number of words.
template <size_t kCount>
size_t FindWord(const std::array<std::string_view, kCount>& words, std::string_view word) {
  return std::ranges::find_if(words, [&](auto known) { return SameWord(known, word); }) -
         words.begin();
}

// From text such as "5", "true" or "(1,2),(3,4)".
std::vector<double> Numbers(std::string_view text) {
  constexpr std::string_view kSeparators = "(), \t\r\n";
  std::vector<double> numbers;
  for (size_t at = text.find_first_not_of(kSeparators); at < text.size();) {
    const std::string_view word = text.substr(at, text.find_first_of(kSeparators, at) - at);
    std::optional<double> number = ParseNumber(word);
    if (SameWord(word, "true") || SameWord(word, "false")) number = SameWord(word, "true");
    if (!number) throw Error("expected a number, not \"{}\"", word.substr(0, 30));
    numbers.push_back(*number);
    at = text.find_first_not_of(kSeparators, at + word.size());
  }
  return numbers;
}

double NumberAttribute(Node node, const char* name, double standard) {
  const std::vector<double> numbers = Numbers(node.attribute(name).value());
  return numbers.empty() ? standard : numbers[0];
}

Node Property(Node object, const char* id) {
  return object.child("Properties").find_child_by_attribute("Property", "id", id);
}

// Silhouette has no lifetimes: artists hold the opacity at 0 instead.
void TurnOpacityIntoLifetime(Shape& shape) {
  std::vector<Key<double>>& keys = shape.opacity.keys;
  if (keys.size() > 1 && keys[0].value == 0 && keys[0].interpolation == Interpolation::kHold) {
    shape.first_frame = keys[1].frame;
    keys.erase(keys.begin());
  }
  if (keys.size() > 1 && keys.back().value == 0 &&
      keys.end()[-2].interpolation == Interpolation::kHold) {
    shape.last_frame = keys.back().frame - 1;
    keys.pop_back();
  }
  if (keys.empty()) return;
  shape.opacity.constant = keys[0].value;
  if (!Channel{shape.opacity}.Moves()) keys.clear();
}

class SilhouetteReader {
 public:
  // `place` follows the node being read, for errors.
  SilhouetteReader(Node& place, Importer& importer) : place_(place), importer_(importer) {}

  void Read(Node root) {
    place_ = root;
    if (std::string_view(root.name()) != "Silhouette") throw Error("expected <Silhouette>");
    Project& project = importer_.project;
    const auto integer = [&](const char* name, double standard) {
      const double number = NumberAttribute(root, name, standard);
      if (std::abs(number) > kMaxFrameNumber) throw Error("{} is out of range", name);
      return static_cast<int>(number);
    };
    project.size = importer_.options.size.value_or(Size{integer("width", 0), integer("height", 0)});
    if (project.size->width < 1 || project.size->height < 1) {
      throw Error("the width or height is missing (see --size)");
    }
    const double pixel_aspect = NumberAttribute(root, "pixelAspect", 1);
    if (pixel_aspect != 1) project.pixel_aspect = pixel_aspect;
    to_pixels_ = silhouette::ToPixels(*project.size, pixel_aspect);
    start_ = integer("sessionStartFrame", 0);
    const std::optional<FrameRange> footage = importer_.options.frames;
    if (const std::int64_t start = std::int64_t{start_} + importer_.options.frame_offset;
        footage && start != footage->first) {
      importer_.notes.Add(
          fmt::format("the session starts on frame {}, but the footage on {} (see --offset)", start,
                      footage->first));
    }
    const FrameRange work = {integer("workRangeStart", 0), integer("workRangeEnd", -1)};
    if (!work.empty()) project.frames = work;
    ReadObjects(root, kNoId, 1);
  }

 private:
  void Note(std::string_view cause, Node object) {
    importer_.notes.Add(cause, object.attribute("label").as_string("(unnamed)"));
  }

  void ReadObjects(Node list, Id layer, int depth) {
    if (depth > kMaxLayerDepth) throw Error("layers nest over {} deep", kMaxLayerDepth);
    for (const Node object : list.children()) {
      if (object.type() != pugi::node_element) continue;
      place_ = object;
      const std::string_view type = object.attribute("type").as_string(object.name());
      if (type == "Layer") {
        ReadObjects(Property(object, "objects"), ReadLayer(object, layer), depth + 1);
      } else if (type == "Shape") {
        ReadShape(object, layer);
      } else {
        Note("objects that are neither shapes nor layers are left out", object);
      }
    }
  }

  Interpolation InterpolationOf(Node key, Node object) {
    const std::string_view word = key.attribute("interp").value();
    if (word.empty()) return Interpolation::kLinear;
    const size_t index = FindWord(silhouette::kInterpolations, word);
    if (index < silhouette::kInterpolations.size()) return static_cast<Interpolation>(index);
    Note("keys of an unknown kind became linear", object);
    return Interpolation::kLinear;
  }

  double TimeOf(Node key) { return start_ + NumberAttribute(key, "frame", 0); }

  // One channel for each number of `standard`, which stands in for those that are missing.
  std::vector<Channel> Channels(Node object, const char* id, const std::vector<double>& standard) {
    const auto read = [&](Node node) {
      if (node) place_ = node;
      std::vector<double> numbers = Numbers(node.child_value());
      while (numbers.size() < standard.size()) numbers.push_back(standard[numbers.size()]);
      return numbers;
    };
    const Node property = Property(object, id);
    const std::vector<double> constant = read(property.child("Value"));
    std::vector<Channel> channels(standard.size());
    for (size_t i = 0; i < channels.size(); ++i) channels[i].ticks.constant = constant[i];
    for (const Node key : property.children("Key")) {
      const std::vector<double> numbers = read(key);
      const double time = TimeOf(key);
      const Interpolation interpolation = InterpolationOf(key, object);
      for (size_t i = 0; i < channels.size(); ++i) {
        channels[i].AddKey(time, numbers[i], interpolation);
      }
    }
    for (Channel& channel : channels) channel.SortKeys();
    return channels;
  }

  Animated<double> Number(Node object, const char* id, double standard,
                          const std::function<double(double)>& convert) {
    const Channel channel = Channels(object, id, {standard})[0];
    Timing timing;
    timing.AddIfMoving(channel);
    return KeyNumber(timing, [&](int frame) { return convert(channel.At(frame)); }, importer_);
  }

  Animated<double> Opacity(Node object) {
    return Number(object, "opacity", 100, [](double v) { return std::clamp(v / 100, 0.0, 1.0); });
  }

  bool IsSet(Node object, const char* id, bool standard = false) {
    const Channel channel = Channels(object, id, {standard ? 1.0 : 0.0})[0];
    return channel.Moves() || channel.At(0) != 0;
  }

  BlendMode Mode(Node object) {
    const std::string_view word = Property(object, "mode").child_value("Value");
    const size_t index = word.empty() ? 0 : FindWord(silhouette::kModes, word);
    if (index < silhouette::kModes.size()) return static_cast<BlendMode>(index);
    Note("an unknown blend mode became add", object);
    return BlendMode::kAdd;
  }

  Animated<Homography> Transform(Node object) {
    const std::vector<Vec2> unit = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    Timing timing;
    const auto part = [&](const char* id, const std::vector<double>& standard) {
      std::vector<Channel> channels = Channels(object, id, standard);
      for (const Channel& channel : channels) timing.AddIfMoving(channel);
      return channels;
    };
    const auto matrix = part("transform.matrix", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    const auto anchor = part("transform.anchor", {0, 0});
    const auto position = part("transform.position", {0, 0});
    const auto scale = part("transform.scale", {1, 1});
    const auto rotation = part("transform.rotate", {0});
    const std::array pins = {part("transform.pin_ul", {0, 0}), part("transform.pin_ur", {1, 0}),
                             part("transform.pin_lr", {1, 1}), part("transform.pin_ll", {0, 1})};
    const Size size = *importer_.project.size;
    const Homography from_pins =
        to_pixels_.Inverse() * Homography::Scaling({1.0 * size.width, 1.0 * size.height});
    const auto sample = [&](int frame) {
      const auto at = [&](const auto& xy) { return Vec2{xy[0].At(frame), xy[1].At(frame)}; };
      Homography tracked;
      for (int i = 0; i < 9; ++i) tracked.m[i] = matrix[silhouette::kMatrixIndex[i]].At(frame);
      const std::vector<Vec2> pinned = {at(pins[0]), at(pins[1]), at(pins[2]), at(pins[3])};
      if (pinned != unit) {
        tracked = tracked * from_pins * FitMotion(MotionModel::kPerspective, unit, pinned) *
                  from_pins.Inverse();
      }
      const Homography whole =
          tracked * Homography::Translation(at(anchor) + at(position)) *
          Homography::Rotation(rotation[0].At(frame) * std::numbers::pi / 180) *
          Homography::Scaling(at(scale)) * Homography::Translation(-at(anchor));
      return whole == Homography() ? whole : to_pixels_ * whole * to_pixels_.Inverse();
    };
    return KeyTransform(timing, sample, importer_);
  }

  Id ReadLayer(Node object, Id parent) {
    if (Mode(object) != BlendMode::kAdd || IsSet(object, "invert") || IsSet(object, "blur")) {
      Note("a layer's blend mode, inversion and blur are left out", object);
    }
    importer_.project.layers.push_back({.id = importer_.NewId(),
                                        .name = object.attribute("label").value(),
                                        .parent = parent,
                                        .transform = Transform(object),
                                        .opacity = Opacity(object),
                                        .visible = !object.attribute("hidden").as_bool(),
                                        .locked = object.attribute("locked").as_bool()});
    return importer_.project.layers.back().id;
  }

  Outline ReadPath(Node path, const Topology& topology) {
    Outline outline;
    for (const Node point : path.children("Point")) {
      place_ = point;
      const std::vector<double> numbers = Numbers(point.child_value());
      // A lone pair is a corner.
      if (numbers.size() != 2 && std::ssize(numbers) != 2 * topology.ControlsPerPoint()) {
        throw Error("a point has {} numbers", numbers.size());
      }
      for (int i = 0; i < topology.ControlsPerPoint(); ++i) {
        const size_t at = size_t{2} * i % numbers.size();
        outline.controls.push_back(to_pixels_({numbers[at], numbers[at + 1]}));
      }
    }
    place_ = path;
    if (std::ssize(outline.controls) != topology.NumControls()) {
      throw Error("this key has {} points, but the first has {}",
                  outline.controls.size() / topology.ControlsPerPoint(), topology.num_points);
    }
    return outline;
  }

  // Returns whether there is an outline.
  bool ReadOutline(Node object, Shape& shape) {
    const Node property = Property(object, "path");
    const Node first = property.find_node([](Node n) { return SameWord(n.name(), "Path"); });
    const std::string_view type =
        first.attribute("type").as_string(object.attribute("shape_type").as_string("Bezier"));
    if (SameWord(type, "Xspline")) Note("X-splines became B-splines", object);
    const bool smooth = SameWord(type, "Bspline") || SameWord(type, "Xspline");
    const auto points = first.children("Point");
    shape.topology = {smooth ? Basis::kBSpline : Basis::kBezier,
                      first.attribute("closed").as_bool(true),
                      static_cast<int>(std::distance(points.begin(), points.end()))};
    if (shape.topology.num_points == 0) return false;
    Track<Outline> track;
    for (const Node key : property.children("Key")) {
      place_ = key;
      track.AddKey(TimeOf(key), ReadPath(key.child("Path"), shape.topology),
                   InterpolationOf(key, object));
    }
    if (track.ticks.keys.empty()) track.AddKey(start_, ReadPath(first, shape.topology), {});
    track.SortKeys();
    KeyOutline(track, shape.name, shape, importer_);
    return true;
  }

  void ReadShape(Node object, Id layer) {
    Shape shape = {
        .id = importer_.NewId(), .name = object.attribute("label").value(), .layer = layer};
    if (!ReadOutline(object, shape)) return Note("shapes without points are left out", object);
    shape.transform = Transform(object);
    shape.blend = Mode(object);
    const Channel invert = Channels(object, "invert", {0})[0];
    if (invert.Moves()) Note("an animated inversion keeps its first key only", object);
    shape.invert = invert.At(-kMaxFrameNumber) != 0;
    shape.opacity = Opacity(object);
    TurnOpacityIntoLifetime(shape);
    shape.motion_blur = IsSet(object, "motionBlur", true);
    shape.visible = !object.attribute("hidden").as_bool();
    shape.locked = object.attribute("locked").as_bool();
    const auto color = Channels(object, "outlineColor", {shape.color.begin(), shape.color.end()});
    for (int i = 0; i < 3; ++i) shape.color[i] = std::clamp(color[i].At(0), 0.0, 1.0);
    if (IsSet(object, "blur") || IsSet(object, "feather") || IsSet(object, "adjust")) {
      Note("blur, feather and shrink or grow are left out", object);
    }
    if (!shape.topology.closed) {
      // The unit is not documented. No stroke is a quarter of a pixel, or of the image, wide.
      const double height = importer_.project.size->height;
      shape.width = Number(object, "strokeWidth", shape.width.constant,
                           [&](double v) { return v < 0.25 ? std::max(v, 0.0) * height : v; });
    }
    importer_.project.shapes.push_back(std::move(shape));
  }

  Node& place_;
  Importer& importer_;
  Homography to_pixels_;
  int start_ = 0;
};

}  // namespace

void ReadSilhouette(std::string_view text, Importer& importer) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata);
  if (!parsed) {
    throw Error(
        "{}", AtLine(text, parsed.offset, fmt::format("malformed XML: {}", parsed.description())));
  }
  Node place;
  try {
    SilhouetteReader(place, importer).Read(document.document_element());
  } catch (const Error& error) {
    throw Error("{}", AtLine(text, std::max<ptrdiff_t>(place.offset_debug(), 0), error.what()));
  }
}

}  // namespace rotofold

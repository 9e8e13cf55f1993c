#include <numbers>
#include <ranges>

#include "exchange/nuke_tree.h"
#include "project/limits.h"

namespace rotofold::nuke {
namespace {

// A lookup that gives Nuke's default for what a file leaves out.
Channel Attribute(const Attributes& attributes, std::string_view name, double standard) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? Channel{{standard}} : found->second;
}

bool IsAlways(const Channel& channel, double value) {
  return !channel.Moves() && channel.At(0) == value;
}

int CountShapes(const Element& element, const std::function<bool(const Element&)>& counts) {
  int count = element.kind == Element::Kind::kShape && counts(element) ? 1 : 0;
  for (const Element& child : element.children) count += CountShapes(child, counts);
  return count;
}

bool IsBlurred(const Element& shape) { return !IsAlways(Attribute(shape.attributes, "mbo", 0), 0); }

// In Nuke's own coordinates.
Homography TransformAt(const std::vector<Channel>& slots, int frame) {
  const auto at = [&](int slot) {
    return slot < std::ssize(slots) ? slots[slot].At(frame) : SlotDefault(slot);
  };
  const auto pair = [&](int slot) { return Vec2{at(slot), at(slot + 1)}; };
  Homography extra;
  for (int i = 0; i < 9; ++i) extra.m[i] = at(kMatrixSlot + kMatrixIndex[i]);
  const Homography skew_x = {{1, at(kSkew), 0, 0, 1, 0, 0, 0, 1}};
  const Homography skew_y = {{1, 0, 0, at(kSkew + 1), 1, 0, 0, 0, 1}};
  return extra * Homography::Translation(pair(kPivot) + pair(kTranslation)) *
         Homography::Rotation(at(kRotation + 2) * std::numbers::pi / 180) *
         (at(kSkewOrder) == 0 ? skew_y * skew_x : skew_x * skew_y) *
         Homography::Scaling(pair(kScale)) * Homography::Translation(-pair(kPivot));
}

// Converts one layer or shape.
class ElementConverter {
 public:
  ElementConverter(const Element& element, std::string path, Importer& importer)
      : element_(element), path_(std::move(path)), importer_(importer) {
    for (const std::string_view loss : element.losses) Note(loss);
  }

  Layer ToLayer(Id parent) {
    if (!IsAlways(Get("fx", 0), 0)) Note("a layer's feather is left out");
    return {.id = importer_.NewId(),
            .name = element_.name,
            .parent = parent,
            .transform = Transform(),
            .opacity = Opacity(/*darkens=*/false),
            .visible = !IsAlways(Get("vis", 1), 0),
            .locked = (element_.flags & kLockedFlag) != 0};
  }

  std::optional<Shape> ToShape(Id layer) {
    if (element_.splines.empty() || element_.splines[0].points.empty()) {
      Note("shapes without points are left out");
      return {};
    }
    Shape shape = {.id = importer_.NewId(), .name = element_.name, .layer = layer};
    SetOutline(shape);
    shape.transform = Transform();
    SetBlend(shape);
    SetEdge(shape);
    SetLifetime(shape);
    shape.invert = Setting("inv", 0) != 0;
    shape.visible = !IsAlways(Get("vis", 1), 0);
    shape.locked = (element_.flags & kLockedFlag) != 0;
    const auto color = [&](const char* name) { return std::clamp(Get(name, 0).At(0), 0.0, 1.0); };
    const std::array<double, 3> outline = {color("ro"), color("go"), color("bo")};
    if (outline != std::array<double, 3>{}) shape.color = outline;
    return shape;
  }

 private:
  void Note(std::string_view cause) { importer_.notes.Add(cause, path_); }
  double height() const { return importer_.project.size->height; }

  Channel Get(std::string_view name, double standard) const {
    return Attribute(element_.attributes, name, standard);
  }

  // An attribute that Rotofold cannot animate.
  double Setting(std::string_view name, double standard) {
    const Channel channel = Get(name, standard);
    if (channel.Moves()) Note(fmt::format("the setting \"{}\" keeps its first key only", name));
    const double first = channel.At(-kMaxFrameNumber);
    return std::clamp<double>(first, -kMaxFrameNumber, kMaxFrameNumber);
  }

  Animated<double> Number(const Channel& channel) {
    Timing timing;
    timing.AddIfMoving(channel);
    return KeyNumber(timing, [&](int frame) { return channel.At(frame); }, importer_);
  }

  Animated<Homography> Transform() {
    const std::vector<Channel>& slots = element_.transform;
    Timing timing;
    for (const Channel& slot : slots) timing.AddIfMoving(slot);
    for (const size_t slot : {kRotation + 0, kRotation + 1}) {
      if (slot < slots.size() && !IsAlways(slots[slot], 0)) Note("rotation in depth is left out");
    }
    return KeyTransform(
        timing, [&](int frame) { return Flipped(TransformAt(slots, frame), height()); }, importer_);
  }

  // A shape that `darkens` has the more effect the blacker it is.
  Animated<double> Opacity(bool darkens) {
    const Channel opacity = Get("opc", 1);
    const Channel visible = Get("vis", 1);
    const Channel value = darkens ? Get("a", 1) : Channel();
    Timing timing;
    for (const Channel* channel : {&opacity, &visible, &value}) timing.AddIfMoving(*channel);
    const bool blinks = visible.Moves();
    const auto sample = [&](int frame) {
      if (blinks && visible.At(frame) < 0.5) return 0.0;
      return std::clamp(opacity.At(frame) * (1 - value.At(frame)), 0.0, 1.0);
    };
    return KeyNumber(timing, sample, importer_);
  }

  // Nuke's modes act only where the shape covers, so multiplying by it cuts a hole if it is black.
  void SetBlend(Shape& shape) {
    const int mode = static_cast<int>(Setting("bm", kOver));
    const Channel value = Get("a", 1);
    const bool darkens = mode == kMultiply || mode == kMin || (mode == kOver && IsAlways(value, 0));
    shape.opacity = Opacity(darkens);
    if (!darkens) shape.value = Number(value);
    if (darkens || mode == kMinus) {
      shape.blend = BlendMode::kSubtract;
    } else if (mode == kMax) {
      shape.blend = BlendMode::kMax;
    } else if (mode == kFrom || mode == kDifference || mode == kExclusion) {
      shape.blend = BlendMode::kDifference;
    } else if (mode != kOver && mode != kScreen && mode != kPlus) {
      Note("a blend mode meant for colour became add");
    }
  }

  void SetEdge(Shape& shape) {
    if (!shape.topology.closed) {
      shape.width = Number(Get("osw", 10));
      shape.feather = Number(Get("osf", 0));
    } else if (Setting("fo", 1) != 0) {
      shape.feather = Number(Get("fx", 0));
      if (Number(Get("fy", 0)) != shape.feather) Note("the feather's height now equals its width");
    }
    shape.falloff = {static_cast<FalloffProfile>(std::clamp(Setting("ft", 0), 0.0, 3.0)),
                     std::clamp(Setting("ff", 1), 0.0, 1000.0)};
  }

  void SetLifetime(Shape& shape) {
    const auto type = static_cast<int>(Setting("ltt", kAllFrames));
    if (type == kAllFrames) return;
    const auto from = static_cast<int>(Setting("ltn", 1));
    const auto to = static_cast<int>(Setting("ltm", 1));
    if (type == kUntilFrame) shape.last_frame = to;
    if (type == kOneFrame || type == kFromFrame) shape.first_frame = from;
    if (type == kOneFrame) shape.last_frame = from;
    if (type == kFrameRange) std::tie(shape.first_frame, shape.last_frame) = std::minmax(from, to);
  }

  // Rotofold's order and direction. Handles are still offsets.
  std::vector<Vec2> PointsAt(const Spline& spline, int frame) const {
    std::vector<Vec2> points;
    points.reserve(spline.points.size());
    for (const Point& point : spline.points) {
      points.push_back({point.x.At(frame), 0 - point.y.At(frame)});
    }
    for (size_t i = 0; element_.basis == Basis::kBezier && i < points.size(); i += 3) {
      std::swap(points[i], points[i + 1]);
    }
    return points;
  }

  Outline OutlineAt(const Topology& topology, const Spline* feather, int frame) const {
    Outline outline = {PointsAt(element_.splines[0], frame)};
    if (feather) outline.feather = PointsAt(*feather, frame);
    const int stride = topology.ControlsPerPoint();
    for (int point = 0; point < topology.NumControls(); point += stride) {
      outline.controls[point].y += height();
      for (int handle = point + 1; handle < point + stride; ++handle) {
        // The feather's handles hang from the feather's own point.
        if (feather) outline.feather[handle] += outline.feather[point] - outline.controls[handle];
        outline.controls[handle] += outline.controls[point];
      }
    }
    return outline;
  }

  // Each vertex's factor on the width, or none if all are 1.
  std::vector<Channel> ReadVertexAttributes(const Topology& topology) {
    std::vector<Channel> widths;
    const int stride = topology.ControlsPerPoint();
    for (int i = stride / 2; i < topology.NumControls(); i += stride) {
      const Attributes& attributes = element_.splines[0].points[i].attributes;
      if (topology.basis == Basis::kBSpline && !IsAlways(Attribute(attributes, "t", 1), 1)) {
        Note("the tension of B-spline points is left out");
      }
      if (topology.closed) continue;
      widths.push_back(Attribute(attributes, "osw", 1));
      if (!IsAlways(Attribute(attributes, "osf", 0), 0)) {
        Note("the feather of single points on a stroke is left out");
      }
    }
    if (std::ranges::all_of(widths, [](const Channel& c) { return IsAlways(c, 1); })) return {};
    return widths;
  }

  void SetOutline(Shape& shape) {
    const Spline& main = element_.splines[0];
    Topology& topology = shape.topology = {element_.basis, (main.flags & kOpenFlag) == 0};
    topology.num_points = static_cast<int>(main.points.size()) / topology.ControlsPerPoint();
    if (topology.NumControls() != std::ssize(main.points)) {
      throw Error("{}: {} points are not three for each vertex", path_, main.points.size());
    }
    const bool feathered = element_.splines.size() > 1 && !element_.splines[1].points.empty() &&
                           topology.closed && Setting("fo", 1) != 0;
    const Spline* feather = feathered ? &element_.splines[1] : nullptr;
    if (feather && feather->points.size() != main.points.size()) {
      Note("a feather that has other points than its shape is left out");
      feather = nullptr;
    }
    const std::vector<Channel> widths = ReadVertexAttributes(topology);
    Timing timing;
    timing.Add(main.times);
    for (size_t i = 0; i < main.points.size(); ++i) {
      for (const auto axis : {&Point::x, &Point::y}) {
        timing.Add(main.points[i].*axis);
        if (feather) timing.AddIfMoving(feather->points[i].*axis);
      }
    }
    for (const Channel& width : widths) timing.AddIfMoving(width);
    const auto sample = [&](int frame) {
      Outline outline = OutlineAt(topology, feather, frame);
      for (const Channel& width : widths) outline.widths.push_back(width.At(frame));
      return outline;
    };
    KeyOutline(timing, sample, path_, shape, importer_);
  }

  const Element& element_;
  const std::string path_;
  Importer& importer_;
};

void Add(const Element& element, const std::string& path, Id parent, bool chooses_blur,
         Importer& importer) {
  if (element.kind == Element::Kind::kPaintStroke) {
    return importer.notes.Add("paint strokes are left out", path);
  }
  ElementConverter converter(element, path, importer);
  if (element.kind == Element::Kind::kShape) {
    if (std::optional<Shape> shape = converter.ToShape(parent)) {
      shape->motion_blur = !chooses_blur || IsBlurred(element);
      importer.project.shapes.push_back(std::move(*shape));
    }
    return;
  }
  if (CountShapes(element, [](const Element&) { return true; }) > 0) {
    parent = importer.project.layers.emplace_back(converter.ToLayer(parent)).id;
  }
  for (const Element& child : std::views::reverse(element.children)) {
    importer.Spend(static_cast<double>(path.size()));
    Add(child, path + "/" + child.name, parent, chooses_blur, importer);
  }
}

}  // namespace

void Convert(const Element& root, Importer& importer) {
  // Blur is off until an artist asks for it, so only a node that uses it says anything by that.
  Add(root, root.name, kNoId, CountShapes(root, IsBlurred) > 0, importer);
}

}  // namespace rotofold::nuke

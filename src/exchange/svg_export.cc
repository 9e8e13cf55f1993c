#include <fmt/core.h>

#include "exchange/delivery.h"
#include "exchange/xml_text.h"
#include "spline/curve.h"

namespace rotofold {
namespace {

using Node = pugi::xml_node;

std::string Pair(Vec2 point) { return Decimal(point.x, 3) + "," + Decimal(point.y, 3); }

std::string PathData(const Topology& topology, const Outline& outline) {
  std::string data = "M" + Pair(outline.controls[0]);
  for (int segment = 0; segment < topology.NumSegments(); ++segment) {
    const Cubic cubic = SegmentCubic(topology, outline.controls, segment);
    data += fmt::format(" C{} {} {}", Pair(cubic[1]), Pair(cubic[2]), Pair(cubic[3]));
  }
  return topology.closed ? data + " Z" : data;
}

// A viewer that does not animate shows the attribute itself, which has the first frame's value.
template <typename ValueAt, typename Keys>
void SetAnimated(Node node, const char* name, const Project& project, const Keys& keys,
                 const ValueAt& value_at) {
  const FrameRange frames = *project.frames;
  SetAttribute(node, name, value_at(frames.first));
  if (keys.size() < 2 || frames.size() < 2) return;
  std::string times = "0";
  std::string values = value_at(frames.first);
  for (const auto& key : keys) {
    if (key.frame <= frames.first || key.frame >= frames.last) continue;
    times += ";" + Decimal((key.frame - frames.first) / (frames.size() - 1.0), 9);
    values += ";" + value_at(key.frame);
  }
  Node animate = node.append_child("animate");
  animate.append_attribute("attributeName") = name;
  SetAttribute(animate, "dur", Decimal((frames.size() - 1) / *project.frame_rate, 6) + "s");
  animate.append_attribute("repeatCount") = "indefinite";
  SetAttribute(animate, "keyTimes", times + ";1");
  SetAttribute(animate, "values", values + ";" + value_at(frames.last));
}

void SetNumber(Node node, const char* name, const Project& project,
               const Animated<double>& number) {
  SetAnimated(node, name, project, number.keys,
              [&](int frame) { return Decimal(number.At(frame)); });
}

Node AddFrame(Node parent, const char* fill) {
  Node rectangle = parent.append_child("rect");
  rectangle.append_attribute("width") = "100%";
  rectangle.append_attribute("height") = "100%";
  rectangle.append_attribute("fill") = fill;
  return rectangle;
}

Node AddMask(Node parent, const std::string& id, const char* ground) {
  Node mask = parent.append_child("mask");
  SetAttribute(mask, "id", id);
  AddFrame(mask, ground);
  return mask;
}

// The shape's own area, in the colour that it inherits.
Node AddPath(Node parent, const Project& project, const Shape& shape) {
  Node path = parent.append_child("path");
  path.append_child("title").text() = shape.name.c_str();
  path.append_attribute("fill") = shape.topology.closed ? "currentColor" : "none";
  if (!shape.topology.closed) {
    path.append_attribute("stroke") = "currentColor";
    path.append_attribute("stroke-linecap") = "round";
    path.append_attribute("stroke-linejoin") = "round";
    SetNumber(path, "stroke-width", project, shape.width);
  }
  SetAnimated(path, "d", project, shape.keys, [&](int frame) {
    return PathData(shape.topology, Interpolate(shape.topology, shape.keys, frame));
  });
  return path;
}

// Intersecting is cutting away the outside.
void AddShape(Node root, Node matte, const Project& project, const Shape& shape) {
  const bool intersects = shape.blend == BlendMode::kIntersect;
  Node node;
  if (shape.invert == intersects) {
    node = AddPath(matte, project, shape);
  } else {
    const std::string id = fmt::format("outside{}", shape.id);
    AddPath(AddMask(root, id, "white"), project, shape).append_attribute("color") = "black";
    node = AddFrame(matte, "currentColor");
    SetAttribute(node, "mask", "url(#" + id + ")");
  }
  const bool cuts = intersects || shape.blend == BlendMode::kSubtract;
  SetAnimated(node, "color", project, shape.value.keys, [&](int frame) {
    const double value = cuts ? 0 : std::clamp(shape.value.At(frame), 0.0, 1.0);
    return fmt::format("#{0:02x}{0:02x}{0:02x}", std::lround(255 * value));
  });
  if (shape.opacity != Animated<double>{1}) SetNumber(node, "opacity", project, shape.opacity);
  if (!shape.visible) node.append_attribute("display") = "none";
  if (shape.blend == BlendMode::kMax) node.append_attribute("style") = "mix-blend-mode:lighten";
  if (shape.blend == BlendMode::kDifference) {
    node.append_attribute("style") = "mix-blend-mode:difference";
  }
}

}  // namespace

// White on a clear ground. Shapes that do more than add are combined in a mask.
std::string WriteSvg(Delivery& delivery) {
  const Project& project = delivery.project;
  pugi::xml_document document;
  Node root = document.append_child("svg");
  root.append_attribute("xmlns") = "http://www.w3.org/2000/svg";
  root.append_attribute("width") = project.size->width;
  root.append_attribute("height") = project.size->height;
  SetAttribute(root, "viewBox",
               fmt::format("0 0 {} {}", project.size->width, project.size->height));
  const bool only_adds = std::ranges::all_of(project.shapes, [](const Shape& shape) {
    return shape.blend == BlendMode::kAdd && shape.value == Animated<double>{1};
  });
  const Node matte = only_adds ? root : AddMask(root, "matte", "black");
  for (const Shape& shape : project.shapes) {
    AddShape(root, matte, project, shape);
    if (IsFeathered(shape)) delivery.notes.Add("feather is left out", shape.name);
    if (!shape.keys[0].value.widths.empty()) {
      delivery.notes.Add("a stroke's taper is left out", shape.name);
    }
  }
  if (!only_adds) AddFrame(root, "white").append_attribute("mask") = "url(#matte)";
  return XmlText(document);
}

}  // namespace rotofold

#include "exchange/delivery.h"
#include "exchange/silhouette.h"
#include "exchange/xml_text.h"

namespace rotofold {
namespace {

using Node = pugi::xml_node;

// Silhouette can reject exponents, and itself writes nine places.
std::string Plain(double number) { return Decimal(number, 9); }

std::string Tuple(std::span<const double> numbers) {
  std::string text;
  for (const double number : numbers) text.append(text.empty() ? "(" : ",").append(Plain(number));
  return text + ")";
}

const char* Flag(bool value) { return value ? "True" : "False"; }

Node AddProperty(Node object, const char* id, bool constant) {
  Node property = object.child("Properties").append_child("Property");
  property.append_attribute("id") = id;
  if (constant) property.append_attribute("constant") = "True";
  return property;
}

void AddConstant(Node object, const char* id, const std::string& value) {
  AddProperty(object, id, /*constant=*/true).append_child("Value").text() = value.c_str();
}

class SilhouetteWriter {
 public:
  explicit SilhouetteWriter(Delivery& delivery)
      : delivery_(delivery),
        to_pixels_(silhouette::ToPixels(*delivery.project.size, *delivery.project.pixel_aspect)),
        from_pixels_(to_pixels_.Inverse()) {}

  std::string Write() {
    const Project& project = delivery_.project;
    pugi::xml_document document;
    Node root = document.append_child("Silhouette");
    root.append_attribute("width") = project.size->width;
    root.append_attribute("height") = project.size->height;
    SetAttribute(root, "pixelAspect", Plain(*project.pixel_aspect));
    root.append_attribute("workRangeStart") = project.frames->first;
    root.append_attribute("workRangeEnd") = project.frames->last;
    root.append_attribute("sessionStartFrame") = delivery_.shot_start;
    lists_ = {root};
    WalkTree(project, Stacking::kBottomFirst,
             {[&](const Layer& layer) { Enter(layer); }, [&](const Shape& shape) { Put(shape); },
              [&] { lists_.pop_back(); }});
    return XmlText(document);
  }

 private:
  template <typename Item>
  Node AddObject(const char* type, const Item& item) {
    Node object = lists_.back().append_child(lists_.size() == 1 ? type : "Object");
    object.append_attribute("type") = type;
    SetAttribute(object, "label", item.name);
    object.append_attribute("hidden") = Flag(!item.visible);
    object.append_attribute("locked") = Flag(item.locked);
    object.append_child("Properties");
    return object;
  }

  template <typename T>
  Node AddKey(Node property, const Key<T>& key) {
    Node node = property.append_child("Key");
    node.append_attribute("frame") = key.frame - delivery_.shot_start;
    SetAttribute(node, "interp",
                 std::string(silhouette::kInterpolations[static_cast<size_t>(key.interpolation)]));
    return node;
  }

  template <typename T, typename Spell>
  void AddAnimated(Node object, const char* id, const Animated<T>& value, const Spell& spell) {
    if (value.keys.empty()) return AddConstant(object, id, spell(value.constant));
    const Node property = AddProperty(object, id, /*constant=*/false);
    for (const Key<T>& key : value.keys) AddKey(property, key).text() = spell(key.value).c_str();
  }

  void Enter(const Layer& layer) {
    const Node object = AddObject("Layer", layer);
    AddAnimated(object, "transform.matrix", layer.transform, [&](const Homography& transform) {
      const Homography normalised = from_pixels_ * transform * to_pixels_;
      std::array<double, 16> matrix = {};
      matrix[10] = 1;
      for (int i = 0; i < 9; ++i) matrix[silhouette::kMatrixIndex[i]] = normalised.m[i];
      return Tuple(matrix);
    });
    lists_.push_back(AddProperty(object, "objects", /*constant=*/true));
  }

  void AddPath(Node key, const Topology& topology, const char* type, const Outline& outline) {
    Node path = key.append_child("Path");
    path.append_attribute("closed") = Flag(topology.closed);
    path.append_attribute("type") = type;
    const int stride = topology.ControlsPerPoint();
    for (int point = 0; point < topology.NumControls(); point += stride) {
      std::string text;
      for (const Vec2 control : std::span(outline.controls).subspan(point, stride)) {
        const auto [x, y] = from_pixels_(control);
        text.append(text.empty() ? "" : ",").append(Tuple(std::array{x, y}));
      }
      path.append_child("Point").text() = text.c_str();
    }
  }

  void Put(const Shape& shape) {
    const char* type = shape.topology.basis == Basis::kBezier ? "Bezier" : "Bspline";
    Node object = AddObject("Shape", shape);
    object.append_attribute("shape_type") = type;
    const Node path = AddProperty(object, "path", /*constant=*/false);
    for (const ShapeKey& key : shape.keys)
      AddPath(AddKey(path, key), shape.topology, type, key.value);
    AddAnimated(object, "opacity", shape.opacity, [](double value) { return Plain(100 * value); });
    AddConstant(object, "mode", std::string(silhouette::kModes[static_cast<size_t>(shape.blend)]));
    AddConstant(object, "invert", shape.invert ? "true" : "false");
    AddConstant(object, "motionBlur", shape.motion_blur ? "true" : "false");
    AddConstant(object, "outlineColor", Tuple(shape.color));
    Notes& notes = delivery_.notes;
    if (IsFeathered(shape)) notes.Add("feather is left out", shape.name);
    if (shape.topology.closed) return;
    const double height = delivery_.project.size->height;
    AddAnimated(object, "strokeWidth", shape.width, [&](double w) { return Plain(w / height); });
    notes.Add("check the width of strokes, whose unit is unconfirmed", shape.name);
    if (!shape.keys[0].value.widths.empty()) notes.Add("a stroke's taper is left out", shape.name);
  }

  Delivery& delivery_;
  const Homography to_pixels_;
  const Homography from_pixels_;
  std::vector<Node> lists_;  // Of the open layers' objects.
};

}  // namespace

std::string WriteSilhouette(Delivery& delivery) { return SilhouetteWriter(delivery).Write(); }

}  // namespace rotofold

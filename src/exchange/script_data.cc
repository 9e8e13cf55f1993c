#include "exchange/script_data.h"

#include <fmt/format.h>

#include "project/json_text.h"
#include "spline/curve.h"

namespace rotofold {
namespace {

std::string Numbers(const Animated<double>& number, int first_frame) {
  if (number.keys.empty()) return fmt::format("[[{}, {}]]", first_frame, Decimal(number.constant));
  std::vector<std::string> keys;
  keys.reserve(number.keys.size());
  for (const Key<double>& key : number.keys) {
    keys.push_back(fmt::format("[{}, {}]", key.frame, Decimal(key.value)));
  }
  return fmt::format("[{}]", fmt::join(keys, ", "));
}

std::string Keys(const Shape& shape) {
  const bool clockwise = IsClockwise(shape);
  std::string text = "[\n";
  for (const ShapeKey& key : shape.keys) {
    text += fmt::format("   [{}, [", key.frame);
    for (int point = 0; point < shape.topology.num_points; ++point) {
      text += point == 0 ? "[" : ", [";
      for (const Vec2 control : std::span(key.value.controls).subspan(3 * point, 3)) {
        text.append(Decimal(control.x)).append(", ").append(Decimal(control.y)).append(", ");
      }
      text.append(Decimal(Reach(shape.topology, key.value, point, clockwise))).append("]");
    }
    text += &key == &shape.keys.back() ? "]]]" : "]],\n";
  }
  return text;
}

std::string ShapeData(const Shape& shape, int first_frame, bool ascii) {
  return fmt::format(
      R"( {{"name": {}, "color": [{}], "blend": {}, "smooth": {:d},
  "closed": {:d}, "invert": {:d}, "visible": {:d}, "locked": {:d},
  "opacity": {}, "feather": {}, "width": {},
  "keys": {}}})",
      JsonString(shape.name, ascii), fmt::join(shape.color, ", "), static_cast<int>(shape.blend),
      shape.falloff.profile == FalloffProfile::kSmooth, shape.topology.closed, shape.invert,
      shape.visible, shape.locked, Numbers(shape.opacity, first_frame),
      Numbers(shape.feather, first_frame), Numbers(shape.width, first_frame), Keys(shape));
}

}  // namespace

bool IsClockwise(const Shape& shape) {
  return SignedArea(Flatten(shape.topology, shape.keys[0].value.controls, 1)) > 0;
}

double Reach(const Topology& topology, const Outline& outline, int point, bool clockwise) {
  if (!topology.closed) return outline.widths.empty() ? 1 : outline.widths[point];
  if (outline.feather.empty()) return 0;
  // From just either side of the point, which has no tangent at a corner.
  const int before = (point + topology.num_points - 1) % topology.num_points;
  const Vec2 along = Normalized(PositionStencil(topology, {point, 0.01})(outline.controls) -
                                PositionStencil(topology, {before, 0.99})(outline.controls));
  return Cross(outline.feather[3 * point], along) * (clockwise ? 1 : -1);
}

std::string ScriptData(const Delivery& delivery, bool ascii) {
  const Project& project = delivery.project;
  std::vector<std::string> shapes;
  shapes.reserve(project.shapes.size());
  for (const Shape& shape : project.shapes) {
    shapes.push_back(ShapeData(shape, project.frames->first, ascii));
  }
  return fmt::format(R"({{"width": {}, "height": {}, "aspect": {}, "rate": {},
 "start": {}, "first": {}, "last": {}, "shapes": [
{}]}})",
                     project.size->width, project.size->height, *project.pixel_aspect,
                     *project.frame_rate, delivery.shot_start, project.frames->first,
                     project.frames->last, fmt::join(shapes, ",\n"));
}

}  // namespace rotofold

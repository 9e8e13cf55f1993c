#include "base/error.h"
#include "base/parallel.h"
#include "exchange/blender_keys.h"
#include "exchange/script_data.h"

namespace rotofold {
namespace {

constexpr int kFurthestFrame = 1'048'574;  // Blender takes any frame beyond it for this one.

constexpr std::string_view kStart =
    R"("""Builds a mask from Rotofold: run it in Blender's text editor, or with blender --python."""

import bpy

SHOT = )";

constexpr std::string_view kCode = R"(

BLENDS = ["MERGE_ADD", "MERGE_SUBTRACT", "MUL", "LIGHTEN", "DIFFERENCE"]
# Mask space has its centre at 0.5 and y up, and the image's longer side spans 0 to 1.
UNIT = max(SHOT["width"], SHOT["height"])


def to_mask(x, y):
    return (0.5 + (x - SHOT["width"] / 2) / UNIT, 0.5 - (y - SHOT["height"] / 2) / UNIT)


def value_at(keys, frame):
    for (start, a), (end, b) in zip(keys, keys[1:]):
        if frame <= end:
            return a + (b - a) * max(frame - start, 0) / (end - start)
    return keys[-1][1]


def place(spline, shape, frame, points):
    feather = value_at(shape["feather"], frame)
    # An open spline is all feather, so half of its ramp stands for the stroke's edge.
    scale = 1 if shape["closed"] else value_at(shape["width"], frame)
    for point, (x, y, in_x, in_y, out_x, out_y, reach) in zip(spline.points, points):
        point.co = to_mask(x, y)
        point.handle_left = to_mask(in_x, in_y)
        point.handle_right = to_mask(out_x, out_y)
        point.weight = (feather + scale * reach) / UNIT


def add_layer(mask, shape):
    layer = mask.layers.new(name=shape["name"])
    layer.blend = BLENDS[shape["blend"]]
    layer.invert = bool(shape["invert"])
    layer.falloff = "SMOOTH" if shape["smooth"] else "LINEAR"
    layer.use_fill_overlap = True
    spline = layer.splines.new()
    spline.use_cyclic = spline.use_fill = bool(shape["closed"])
    spline.points.add(len(shape["keys"][0][1]) - len(spline.points))
    for point in spline.points:
        point.handle_type = "FREE"
    # The operator keys each layer that has a selected point.
    spline.points[0].select = True
    for frame, points in shape["keys"]:
        bpy.context.scene.frame_set(frame)
        place(spline, shape, frame, points)
        bpy.ops.mask.shape_key_insert()
    spline.points[0].select = False
    for frame, opacity in shape["opacity"]:
        layer.alpha = opacity
        if len(shape["opacity"]) > 1:
            layer.keyframe_insert("alpha", frame=frame)
    layer.hide = layer.hide_render = not shape["visible"]
    layer.hide_select = bool(shape["locked"])


def main():
    mask = bpy.data.masks.new("Rotofold")
    mask.use_fake_user = True
    mask.frame_start, mask.frame_end = SHOT["first"], SHOT["last"]
    scene = bpy.context.scene
    editing = bpy.context.preferences.edit
    # Shape keys have no data API, and their operator needs an editor that shows the mask.
    window = bpy.context.window_manager.windows[0]
    area = window.screen.areas[0]
    before = (area.type, scene.frame_current, editing.keyframe_new_interpolation_type)
    try:
        editing.keyframe_new_interpolation_type = "LINEAR"
        area.type = "IMAGE_EDITOR"
        area.spaces.active.mode = "MASK"
        area.spaces.active.mask = mask
        with bpy.context.temp_override(window=window, area=area):
            for shape in SHOT["shapes"]:
                add_layer(mask, shape)
    finally:
        area.type, frame, editing.keyframe_new_interpolation_type = before
        scene.frame_set(frame)


main()
)";

}  // namespace

std::string WriteBlender(Delivery& delivery) {
  const FrameRange frames = *delivery.project.frames;
  if (std::max(-frames.first, frames.last) > kFurthestFrame) {
    throw Error("frames {} to {} are beyond Blender's limit of {} (see --offset)", frames.first,
                frames.last, kFurthestFrame);
  }
  std::vector<Shape>& shapes = delivery.project.shapes;
  std::vector<char> whole(shapes.size());
  ParallelFor(static_cast<int>(shapes.size()), [&](int i) {
    whole[i] = !shapes[i].topology.closed || AdaptKeysToBlender(shapes[i], *delivery.project.size);
  });
  for (size_t i = 0; i < shapes.size(); ++i) {
    const Shape& shape = shapes[i];
    if (!whole[i]) {
      delivery.notes.Add("Blender may fill the loops of a self-crossing shape wrongly", shape.name);
    }
    if (!shape.topology.closed) {
      delivery.notes.Add("strokes became soft lines of about their width", shape.name);
    } else if (IsFeathered(shape)) {
      delivery.notes.Add("feather keeps only its outward width", shape.name);
    }
  }
  return std::string(kStart).append(ScriptData(delivery, /*ascii=*/false)).append(kCode);
}

}  // namespace rotofold

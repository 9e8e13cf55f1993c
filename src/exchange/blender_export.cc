#include "exchange/script_data.h"

namespace rotofold {
namespace {

constexpr std::string_view kStart =
    R"("""Builds a mask from Rotofold: run it in Blender's text editor, or with blender --python."""

import bpy
from mathutils import Vector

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


def inward(cubic, t):
    """Half of the ramp with which Blender smooths a hard edge, all of which lies outside it."""
    a, b, c, d = cubic
    along = (1 - t) ** 2 * (b - a) + 2 * t * (1 - t) * (c - b) + t**2 * (d - c)
    along = Vector((along.x / SHOT["width"], along.y / SHOT["height"])).normalized()
    half = 0.5 / min(SHOT["width"], SHOT["height"])
    return half * Vector((-along.y * SHOT["width"], along.x * SHOT["height"]))


def inset(controls):
    """The steps of each point and its handles that put that ramp astride the curve."""
    pairs = zip(controls, controls[1:] + controls[:1])
    cubics = [(here[0], here[2], after[1], after[0]) for here, after in pairs]
    steps = [[(inward(cubics[i - 1], 0.99) + inward(cubic, 0.01)) / 2] * 3
             for i, cubic in enumerate(cubics)]
    for cubic, here, after in zip(cubics, steps, steps[1:] + steps[:1]):
        early, late = inward(cubic, 1 / 3), inward(cubic, 2 / 3)
        if cubic[0] != cubic[1]:
            here[2] = (18 * early - 9 * late - 5 * here[0] + 2 * after[0]) / 6
        if cubic[2] != cubic[3]:
            after[1] = (18 * late - 9 * early - 5 * after[0] + 2 * here[0]) / 6
    return steps


def place(spline, shape, frame, points):
    # Blender's feather lies on one side of a spline, which is the outside of a clockwise one.
    if not shape["clockwise"]:
        points = [p[:2] + p[4:6] + p[2:4] + p[6:] for p in reversed(points)]
    feather = value_at(shape["feather"], frame)
    # An open spline is all feather, so half of its ramp stands for the stroke's edge.
    scale = 1 if shape["closed"] else value_at(shape["width"], frame)
    controls = [[Vector(p[i : i + 2]) for i in (0, 2, 4)] for p in points]
    for point, p, three, steps in zip(spline.points, points, controls, inset(controls)):
        softness = feather + scale * p[6]
        if shape["closed"] and softness < 1:
            three = [control + step for control, step in zip(three, steps)]
        point.co, point.handle_left, point.handle_right = (to_mask(*xy) for xy in three)
        point.weight = softness / UNIT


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
  for (const Shape& shape : delivery.project.shapes) {
    if (!shape.topology.closed) {
      delivery.notes.Add("strokes became soft lines of about their width", shape.name);
    } else if (IsFeathered(shape)) {
      delivery.notes.Add("feather keeps only its outward width", shape.name);
    }
  }
  return std::string(kStart).append(ScriptData(delivery, /*ascii=*/false)).append(kCode);
}

}  // namespace rotofold

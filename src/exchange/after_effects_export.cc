#include "exchange/script_data.h"

namespace rotofold {
namespace {

constexpr std::string_view kStart =
    R"(// Masks from Rotofold. Select the footage layer and choose File > Scripts > Run Script File.
// With no layer selected, they go on a solid in a new composition.
(function () {
var shot = )";

// ExtendScript is ECMAScript 3.
constexpr std::string_view kCode = R"(;

function chooseLayer() {
  var comp = app.project.activeItem;
  if (comp instanceof CompItem && comp.selectedLayers.length > 0) {
    if (comp.selectedLayers[0].property("ADBE Mask Parade")) return comp.selectedLayers[0];
  }
  var duration = (shot.last - shot.start + 1) / shot.rate;
  comp = app.project.items.addComp("Rotofold", shot.width, shot.height, shot.aspect, duration,
                                   shot.rate);
  comp.openInViewer();
  return comp.layers.addSolid([1, 1, 1], "Rotofold", shot.width, shot.height, shot.aspect);
}

function setKeys(layer, property, keys, convert) {
  if (keys.length == 1) return property.setValue(convert(keys[0][1]));
  // The footage's own rate, as After Effects interprets it, puts each key on its frame.
  var rate = (layer.source && layer.source.frameRate) || layer.containingComp.frameRate;
  var times = [], values = [], i;
  for (i = 0; i < keys.length; i++) {
    times.push(layer.startTime + (keys[i][0] - shot.start) / rate * layer.stretch / 100);
    values.push(convert(keys[i][1]));
  }
  property.setValuesAtTimes(times, values);
  for (i = 1; i <= keys.length; i++) {
    property.setInterpolationTypeAtKey(i, KeyframeInterpolationType.LINEAR);
  }
}

function toPath(shape, points) {
  var vertices = [], ins = [], outs = [], segments = [], along = [], radii = [], types = [];
  for (var i = 0; i < points.length; i++) {
    var p = points[i];
    vertices.push([p[0], p[1]]);
    ins.push([p[2] - p[0], p[3] - p[1]]);
    outs.push([p[4] - p[0], p[5] - p[1]]);
    segments.push(i);
    along.push(0);
    radii.push(p[6]);
    types.push(p[6] < 0 ? 1 : 0);
  }
  var path = new Shape();
  path.vertices = vertices;
  path.inTangents = ins;
  path.outTangents = outs;
  path.closed = shape.closed == 1;
  if (shape.closed && (Math.max.apply(null, radii) > 0 || Math.min.apply(null, radii) < 0)) {
    path.featherSegLocs = segments;
    path.featherRelSegLocs = along;
    path.featherRadii = radii;
    path.featherTypes = types;
  }
  return path;
}

function addMask(layer, shape, mode) {
  var mask = layer.property("ADBE Mask Parade").addProperty("ADBE Mask Atom");
  mask.name = shape.name;
  mask.color = shape.color;
  mask.maskMode = mode;
  mask.inverted = shape.invert == 1;
  mask.maskFeatherFalloff = shape.smooth ? MaskFeatherFalloff.FFO_SMOOTH
                                         : MaskFeatherFalloff.FFO_LINEAR;
  setKeys(layer, mask.property("ADBE Mask Shape"), shape.keys,
          function (points) { return toPath(shape, points); });
  setKeys(layer, mask.property("ADBE Mask Opacity"), shape.opacity,
          function (opacity) { return 100 * opacity; });
  // Mask Feather is centred on the edge, so the edge moves to the middle of the feather.
  setKeys(layer, mask.property("ADBE Mask Feather"), shape.feather,
          function (feather) { return [Math.abs(feather), Math.abs(feather)]; });
  setKeys(layer, mask.property("ADBE Mask Offset"), shape.feather,
          function (feather) { return feather / 2; });
  mask.locked = shape.locked == 1;
}

app.beginUndoGroup("Rotofold masks");
var modes = [MaskMode.ADD, MaskMode.SUBTRACT, MaskMode.INTERSECT, MaskMode.LIGHTEN,
             MaskMode.DIFFERENCE];
var layer = chooseLayer();
var painted = false;
for (var s = 0; s < shot.shapes.length; s++) {
  var shape = shot.shapes[s];
  var mode = modes[shape.blend];
  var active = shape.visible && shape.closed;
  // A first mask that does not add would start from the whole layer, not from nothing.
  if (active && !painted) {
    active = painted = mode != MaskMode.SUBTRACT && mode != MaskMode.INTERSECT;
    mode = MaskMode.ADD;
  }
  addMask(layer, shape, active ? mode : MaskMode.NONE);
}
app.endUndoGroup();
})();
)";

}  // namespace

std::string WriteAfterEffects(Delivery& delivery) {
  for (const Shape& shape : delivery.project.shapes) {
    if (!shape.topology.closed) {
      delivery.notes.Add("an open mask paints nothing until it is given a Stroke effect",
                         shape.name);
    } else if (IsFeathered(shape)) {
      delivery.notes.Add("feather keeps its width, but not its direction or ramp", shape.name);
    }
  }
  return std::string(kStart).append(ScriptData(delivery, /*ascii=*/true)).append(kCode);
}

}  // namespace rotofold

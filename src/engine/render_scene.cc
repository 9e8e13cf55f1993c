#include "engine/render_scene.h"

#include <set>

#include "compute/device.h"
#include "plate/canvas.h"
#include "project/evaluate.h"
#include "spline/curve.h"

namespace rotofold {
namespace {

constexpr int kMostAutomaticSamples = 128;

// Whether a shape shows, and how strongly, is the frame's own affair: a shape that is switched on
// for one frame must not fade with the shutter.
MatteShape ShapeAt(const Project& project, const Shape& shape, int frame, double time) {
  return {shape.topology,         WorldOutline(project, shape, time),
          shape.feather.At(time), shape.width.At(time),
          shape.falloff,          shape.blend,
          shape.invert,           EffectiveOpacity(project, shape, frame),
          shape.value.At(frame)};
}

// The farthest that any part of the shape's edge moves.
double Travel(const MatteShape& from, const MatteShape& to) {
  const auto feather = [](const Outline& o, size_t i) {
    return o.feather.empty() ? Vec2{} : o.feather[i];
  };
  double farthest = 0;
  for (size_t i = 0; i < from.outline.controls.size(); ++i) {
    const Vec2 move = to.outline.controls[i] - from.outline.controls[i];
    farthest = std::max(
        {farthest, Length(move), Length(move + feather(to.outline, i) - feather(from.outline, i))});
  }
  return farthest + std::abs(to.feather - from.feather) + std::abs(to.width - from.width) / 2;
}

int CountSamples(const Project& project, const std::vector<const Shape*>& shapes, int frame,
                 const Shutter& shutter) {
  if (shutter.angle == 0) return 1;
  if (shutter.samples > 0) return shutter.samples;
  const auto [open, close] = ShutterInterval(shutter);
  // Motion changes course on whole frames, so a path is measured in legs of under half a frame.
  const int legs = 2 * static_cast<int>(std::ceil(close - open));
  double longest_leg = 0;
  for (const Shape* shape : shapes) {
    if (!shape->motion_blur) continue;
    MatteShape from = ShapeAt(project, *shape, frame, frame + open);
    for (int leg = 1; leg <= legs; ++leg) {
      MatteShape to = ShapeAt(project, *shape, frame, frame + open + (close - open) * leg / legs);
      longest_leg = std::max(longest_leg, Travel(from, to));
      from = std::move(to);
    }
  }
  return static_cast<int>(
      std::clamp<double>(std::ceil(legs * longest_leg), 1, kMostAutomaticSamples));
}

std::vector<const Shape*> VisibleShapes(const Project& project, int frame,
                                        const std::vector<Id>& only) {
  std::vector<const Shape*> shapes = SelectShapes(project, only);
  std::erase_if(shapes, [&](const Shape* shape) { return !IsVisible(project, *shape, frame); });
  return shapes;
}

void DrawOutline(const Project& project, const Shape& shape, int frame, Image& image) {
  constexpr double kTolerance = 0.1;
  constexpr Color kShadow = {0, 0, 0, 0.45f};
  const double width = std::max(1.5, image.height / 540.0);
  const Color color = {static_cast<float>(shape.color[0]), static_cast<float>(shape.color[1]),
                       static_cast<float>(shape.color[2])};
  const Topology& topology = shape.topology;
  Outline outline = WorldOutline(project, shape, frame);
  const std::vector<Vec2> curve = Flatten(topology, outline.controls, kTolerance);
  if (!outline.feather.empty()) {
    for (size_t i = 0; i < outline.feather.size(); ++i) outline.feather[i] += outline.controls[i];
    DrawPolyline(image, Flatten(topology, outline.feather, kTolerance), topology.closed, width / 2,
                 color);
  }
  DrawPolyline(image, curve, topology.closed, 2 * width, kShadow);
  DrawPolyline(image, curve, topology.closed, width, color);
  if (!FindKey(shape, frame)) return;
  for (int control = 0; control < topology.NumControls(); control += topology.ControlsPerPoint()) {
    DrawDisc(image, outline.controls[control], 2 * width, kShadow);
    DrawDisc(image, outline.controls[control], 1.5 * width, {1, 1, 1});
  }
}

}  // namespace

std::vector<const Shape*> SelectShapes(const Project& project, const std::vector<Id>& only) {
  const std::set<Id> wanted(only.begin(), only.end());
  std::vector<const Shape*> shapes;
  for (const Shape& shape : project.shapes) {
    bool selected = wanted.empty() || wanted.contains(shape.id);
    for (Id layer = shape.layer; !selected && layer != kNoId;
         layer = FindLayer(project, layer)->parent) {
      selected = wanted.contains(layer);
    }
    if (selected && !shape.keys.empty() && IsShown(project, shape)) shapes.push_back(&shape);
  }
  return shapes;
}

std::array<double, 2> ShutterInterval(const Shutter& shutter) {
  if (shutter.angle == 0) return {0, 0};
  const double phase = shutter.phase.value_or(-shutter.angle / 2);
  return {phase / 360, (phase + shutter.angle) / 360};
}

MatteScene SceneAt(const Project& project, const Shot& shot, int frame,
                   const MatteOptions& options) {
  const std::vector<const Shape*> shapes = VisibleShapes(project, frame, options.only);
  const int samples = CountSamples(project, shapes, frame, options.shutter);
  const auto [open, close] = ShutterInterval(options.shutter);
  MatteScene scene = {{shot.size, shot.pixel_aspect}};
  for (int sample = 0; sample < samples; ++sample) {
    const double time = frame + open + (close - open) * (sample + 0.5) / samples;
    std::vector<MatteShape>& instant = scene.instants.emplace_back();
    for (const Shape* shape : shapes) {
      instant.push_back(ShapeAt(project, *shape, frame, shape->motion_blur ? time : frame));
    }
  }
  return scene;
}

void RenderMatte(const Project& project, const Shot& shot, int frame, const MatteOptions& options,
                 Image& matte) {
  if (matte.size() != shot.size || matte.channels != 1) matte = Image(shot.size, 1);
  const MatteScene scene = SceneAt(project, shot, frame, options);
  RunOnDevice(options.device, RasterizeSeconds(scene),
              [&](Device& device) { Rasterize(scene, device, matte.values); });
}

Image RenderMatte(const Project& project, const Shot& shot, int frame,
                  const MatteOptions& options) {
  Image matte;
  RenderMatte(project, shot, frame, options, matte);
  return matte;
}

Image RenderReview(const Project& project, const Shot& shot, int frame, RenderView view,
                   const MatteOptions& options) {
  constexpr float kGrey = 0.3f;
  Image image = shot.plate ? shot.plate->Read(frame, Encoding::kMonitor)
                           : Image(shot.size, 3, view == RenderView::kCutout ? 1 : kGrey);
  if (view == RenderView::kOutlines) {
    for (const Shape* shape : VisibleShapes(project, frame, options.only)) {
      DrawOutline(project, *shape, frame, image);
    }
    return image;
  }
  const Image matte = RenderMatte(project, shot, frame, options);
  for (size_t i = 0; i < image.values.size(); ++i) {
    image.values[i] = kGrey + matte.values[i / 3] * (image.values[i] - kGrey);
  }
  return image;
}

}  // namespace rotofold

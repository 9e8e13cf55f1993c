#include "editor/viewport.h"

namespace rotofold {
namespace {

constexpr double kMinZoom = 1.0 / 128;
constexpr double kMaxZoom = 128;

}  // namespace

void Viewport::Layout(Box area, Size image, double pixel_aspect) {
  area_ = area;
  pixel_aspect_ = pixel_aspect;
  if (fitted_) Show({{0, 0}, {double(image.width), double(image.height)}}, 0.97);
}

void Viewport::Frame(Box part) {
  fitted_ = false;
  Show(part, 0.75);
}

void Viewport::Show(Box part, double share) {
  const double zoom = std::min(area_.Extent().x / std::max(pixel_aspect_ * part.Extent().x, 1.0),
                               area_.Extent().y / std::max(part.Extent().y, 1.0));
  zoom_ = std::clamp(share * zoom, kMinZoom, kMaxZoom);
  center_ = part.Center();
}

void Viewport::Zoom(double factor, Vec2 anchor) {
  const Vec2 under = ToWindow().Inverse()(anchor);
  zoom_ = std::clamp(zoom_ * factor, kMinZoom, kMaxZoom);
  Pan(anchor - ToWindow()(under));
}

void Viewport::Pan(Vec2 offset) {
  fitted_ = false;
  center_ -= Vec2{offset.x / pixel_aspect_, offset.y} / zoom_;
}

Homography Viewport::ToWindow() const {
  return Homography::Translation(area_.Center()) *
         Homography::Scaling({zoom_ * pixel_aspect_, zoom_}) * Homography::Translation(-center_);
}

}  // namespace rotofold

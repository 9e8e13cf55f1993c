#include "evidence/places.h"

#include <algorithm>

#include "plate/image.h"
#include "spline/parameter.h"

namespace rotofold {
namespace {

// In working pixels.
constexpr float kPlaceSpacing = 3;
constexpr float kWorkingSize = 520;  // The most that a shape's width and height average.

constexpr float kWidestFrame = 1900;
constexpr float kLeastSize = 30;

double RoughLength(const Cubic& c) {
  return (Length(c[1] - c[0]) + Length(c[2] - c[1]) + Length(c[3] - c[2]) + Length(c[3] - c[0])) /
         2;
}

}  // namespace

Places::Places(const Topology& topology, std::span<const Anchor> anchors, Size frame)
    : num_segments_(topology.NumSegments()), closed_(topology.closed) {
  for (const Anchor& anchor : anchors) {
    const PixelRect shown =
        PixelsAround(BoundingBox(Flatten(topology, anchor.controls, 1)), 0, frame);
    const double size = (shown.width + shown.height) / 2.0;
    // Motion and blur grow with the plate, so on a large one even a small shape is shrunk.
    const double for_plate =
        std::min(frame.width / kWidestFrame, static_cast<float>(size) / kLeastSize);
    factor_ = std::max(
        {factor_, static_cast<int>(std::ceil(size / kWorkingSize)), static_cast<int>(for_plate)});
  }
  for (int segment = 0; segment < num_segments_; ++segment) {
    double length = 0;
    for (const Anchor& anchor : anchors)
      length += RoughLength(SegmentCubic(topology, anchor.controls, segment));
    length /= static_cast<double>(anchors.size()) * factor_;
    // Three places at least, so that both handles are held.
    const int steps = static_cast<int>(std::clamp(std::round(length / kPlaceSpacing), 3.0, 500.0));
    for (int i = 0; i < steps; ++i) parameters_.push_back(segment + 1.0 * i / steps);
  }
  parameters_.push_back(num_segments_);
  stencils_.resize(parameters_.size() - (closed_ ? 1 : 0));
  for (int i = 0; i < size(); ++i) stencils_[i] = PositionStencil(topology, At(i));
}

CurvePlace Places::At(double index) const {
  const int i = std::clamp(static_cast<int>(index), 0, static_cast<int>(parameters_.size()) - 2);
  return PlaceAt(std::lerp(parameters_[i], parameters_[i + 1], index - i), num_segments_);
}

int Places::IndexOfPoint(int point) const {
  return static_cast<int>(std::ranges::lower_bound(parameters_, point) - parameters_.begin());
}

Polyline Places::Trace(std::span<const Vec2> controls) const {
  Polyline line{std::vector<Vec2>(size()), closed_};
  for (int i = 0; i < size(); ++i) line.points[i] = stencils_[i](controls) / factor_;
  return line;
}

}  // namespace rotofold

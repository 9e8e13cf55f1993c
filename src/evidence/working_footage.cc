#include "evidence/working_footage.h"

#include <algorithm>

namespace rotofold {
namespace {

constexpr float kChromaGain = 1.6;

PixelRect ShrunkBounds(const Plate& plate, int factor) {
  const Size size = plate.info().size;
  return {0, 0, std::max(size.width / factor, 1), std::max(size.height / factor, 1)};
}

ColorPlanes ToLumaChroma(std::vector<Plane> rgb) {
  // Highlights far over range would drown everything else in squared differences.
  const auto level = [](float value) { return 255 * std::clamp(value, -1.0F, 4.0F); };
  float* first = rgb[0].values.data();
  float* second = rgb[1].values.data();
  float* third = rgb[2].values.data();
  const size_t count = rgb[0].size();
  for (size_t i = 0; i < count; ++i) {
    const float red = level(first[i]);
    const float blue = level(third[i]);
    const float luma = 0.299F * red + 0.587F * level(second[i]) + 0.114F * blue;
    first[i] = luma;
    second[i] = kChromaGain * 0.564F * (blue - luma);
    third[i] = kChromaGain * 0.713F * (red - luma);
  }
  return {std::move(rgb[0]), std::move(rgb[1]), std::move(rgb[2])};
}

}  // namespace

std::vector<Plane> ReadShrunk(const Plate& plate, int frame, PixelRect window, int factor,
                              Encoding encoding) {
  const PixelRect bounds = ShrunkBounds(plate, factor);
  const int left = std::clamp(window.x, 0, bounds.width - 1);
  const int top = std::clamp(window.y, 0, bounds.height - 1);
  const int width = std::clamp(window.right(), left + 1, bounds.width) - left;
  const int height = std::clamp(window.bottom(), top + 1, bounds.height) - top;
  const PixelRect region =
      Intersection({left * factor, top * factor, width * factor, height * factor},
                   PixelRect::Whole(plate.info().size));
  const Image image = plate.Read(frame, region, encoding);
  const int channels = image.channels;
  const int block_width = std::min(factor, image.width);
  const int block_height = std::min(factor, image.height);
  const float scale = 1.0F / static_cast<float>(block_width * block_height);

  std::vector<Plane> planes(channels, Plane(window));
  std::vector<float> sums(static_cast<size_t>(image.width) * channels);
  std::vector<float> shrunk(width);
  for (int y = window.y; y < window.bottom(); ++y) {
    const int row = std::clamp(y - top, 0, height - 1) * factor;
    std::copy_n(image.Pixel(0, row), sums.size(), sums.begin());
    for (int dy = 1; dy < block_height; ++dy) {
      std::transform(sums.begin(), sums.end(), image.Pixel(0, row + dy), sums.begin(), std::plus());
    }
    for (int channel = 0; channel < channels; ++channel) {
      std::ranges::fill(shrunk, 0.0F);
      for (int dx = 0; dx < block_width; ++dx) {
        const float* in = &sums[dx * channels + channel];
        for (int x = 0; x < width; ++x) shrunk[x] += scale * in[x * factor * channels];
      }
      float* out = &planes[channel](window.x, y);
      const int lead = std::clamp(left - window.x, 0, window.width);
      const int body = std::min(width, window.width - lead);
      std::fill_n(out, lead, shrunk.front());
      std::copy_n(shrunk.begin(), body, out + lead);
      std::fill(out + lead + body, out + window.width, shrunk.back());
    }
  }
  return planes;
}

PixelRect WorkingFootage::bounds() const { return ShrunkBounds(plate_, factor_); }

bool WorkingFootage::Shows(Vec2 position) const {
  constexpr double kSlack = 2;
  const PixelRect frame = bounds();
  return Box{{-kSlack, -kSlack}, {frame.width + kSlack, frame.height + kSlack}}.Contains(position);
}

Vec2 WorkingFootage::Confined(Vec2 position) const {
  constexpr double kBeyond = 32;
  const PixelRect frame = bounds();
  // In this order, a coordinate that is not a number is confined too.
  return {std::min(std::max(-kBeyond, position.x), frame.width + kBeyond),
          std::min(std::max(-kBeyond, position.y), frame.height + kBeyond)};
}

Polyline WorkingFootage::Confined(Polyline line) const {
  for (Vec2& point : line.points) point = Confined(point);
  return line;
}

PixelRect WorkingFootage::Window(const Box& box, double margin) const {
  const std::array corners = {Confined(box.min), Confined(box.max)};
  return AlignedWindow(BoundingBox(corners), margin, kWindowAlignment);
}

ColorPlanes WorkingFootage::Read(int frame, PixelRect window) {
  constexpr size_t kMaxFrames = 48;
  // Later requests for this frame will be for nearly the same window.
  constexpr int kSlack = 48;
  std::unique_lock lock(mutex_);
  std::shared_ptr<const ColorPlanes> picture = held_[frame];
  if (!picture || Intersection((*picture)[0].rect, window) != window) {
    lock.unlock();
    const PixelRect wider = {window.x - kSlack, window.y - kSlack, window.width + 2 * kSlack,
                             window.height + 2 * kSlack};
    picture = std::make_shared<ColorPlanes>(
        ToLumaChroma(ReadShrunk(plate_, frame, wider, factor_, Encoding::kDisplay)));
    lock.lock();
    held_[frame] = picture;
    if (held_.size() > kMaxFrames) {
      const bool first_is_further = frame - held_.begin()->first > held_.rbegin()->first - frame;
      held_.erase(first_is_further ? held_.begin() : std::prev(held_.end()));
    }
  }
  lock.unlock();
  return {Reframed((*picture)[0], window), Reframed((*picture)[1], window),
          Reframed((*picture)[2], window)};
}

Pyramid BuildPyramid(ColorPlanes picture) {
  Pyramid pyramid = {std::move(picture)};
  for (int level = 1; level < kPyramidLevels; ++level) {
    std::ranges::transform(pyramid[level - 1], pyramid[level].begin(), Halved);
  }
  return pyramid;
}

}  // namespace rotofold

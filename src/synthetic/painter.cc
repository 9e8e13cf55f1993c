#include "synthetic/painter.h"

#include <mutex>

#include "compute/device.h"
#include "matte/rasterize.h"
#include "synthetic/figure.h"
#include "synthetic/textures.h"

namespace rotofold {
namespace {

constexpr int kMostSamples = 16;
constexpr std::array<float, 3> kHairColor = {1, 0.86f, 0.7f};

// One channel over a part of the frame.
struct Coverage {
  PixelRect rect;
  Image image;

  float At(int x, int y) const { return *image.Pixel(x - rect.x, y - rect.y); }
};

// Rest space across a rectangle of the frame, exact on a grid and interpolated between. Only the
// nodes that are needed are worked out.
class RestMap {
 public:
  RestMap(const Posture& pose, PixelRect rect, int spacing)
      : pose_(pose),
        first_x_(rect.x / spacing),
        first_y_(rect.y / spacing),
        spacing_(spacing),
        across_(rect.width / spacing + 3),
        nodes_(static_cast<size_t>(across_) * (rect.height / spacing + 3)) {}

  Vec2 At(int x, int y) {
    const int column = x / spacing_;
    const int row = y / spacing_;
    const double right = (x % spacing_ + 0.5) / spacing_;
    return Lerp(Lerp(Node(column, row), Node(column + 1, row), right),
                Lerp(Node(column, row + 1), Node(column + 1, row + 1), right),
                (y % spacing_ + 0.5) / spacing_);
  }

 private:
  Vec2 Node(int column, int row) {
    std::optional<Vec2>& node = nodes_[(row - first_y_) * across_ + column - first_x_];
    if (!node) node = pose_.ToRest({1.0 * column * spacing_, 1.0 * row * spacing_});
    return *node;
  }

  const Posture& pose_;
  int first_x_, first_y_, spacing_, across_;
  std::vector<std::optional<Vec2>> nodes_;
};

std::array<float, 3> Sample(const Image& texture, Vec2 at) {
  const double x = std::clamp(at.x - 0.5, 0.0, texture.width - 1.001);
  const double y = std::clamp(at.y - 0.5, 0.0, texture.height - 1.001);
  const float* top = texture.Pixel(static_cast<int>(x), static_cast<int>(y));
  const float* bottom = top + texture.Offset(0, 1);
  const auto right = static_cast<float>(x - static_cast<int>(x));
  const auto down = static_cast<float>(y - static_cast<int>(y));
  std::array<float, 3> color = {};
  for (int c = 0; c < 3; ++c) {
    const float upper = top[c] + right * (top[c + 3] - top[c]);
    color[c] = upper + down * (bottom[c] + right * (bottom[c + 3] - bottom[c]) - upper);
  }
  return color;
}

class Painter : public Plate {
 public:
  Painter(const SyntheticOptions& options, PixelRect bar)
      : Plate({options.size, {0, options.frames - 1}}),
        options_(options),
        parts_(FigureParts(options.style)),
        unit_(PixelsPerRestUnit(options.size)),
        density_(std::max(unit_, 16.0)),
        bar_rect_(bar) {}

 private:
  struct Textures {
    Image bed, skin, bar;
  };

  const Textures& textures() const {
    std::call_once(painted_, [&] {
      textures_ = {
          PaintRiverBed(options_.seed, density_, GroundSpeed(options_) * options_.shutter / 360),
          PaintSkin(options_.seed, density_), PaintBar(options_.seed, density_, bar_rect_.size())};
    });
    return textures_;
  }

  Image Decode(int frame, PixelRect region, int channels) const override {
    Image image(region.size(), 3);
    PaintGround(frame, region, image);
    PaintShadow(frame, region, image);
    PaintFigure(frame, region, image);
    const PixelRect bar = Intersection(bar_rect_, region);
    if (options_.hidden.Contains(frame) && !bar.empty()) {
      for (int y = bar.y; y < bar.bottom(); ++y) {
        std::copy_n(textures().bar.Pixel(bar.x - bar_rect_.x, y), 3 * bar.width,
                    image.Pixel(bar.x - region.x, y - region.y));
      }
    }
    AddGrain(frame, region, image);
    return WithChannels(std::move(image), channels);
  }

  void PaintGround(int frame, PixelRect region, Image& image) const {
    const Image& bed = textures().bed;
    const double slid = GroundSpeed(options_) * frame;
    const auto share = static_cast<float>(slid - std::floor(slid));
    const auto first = static_cast<int>(std::fmod(slid, bed.width)) + region.x;
    std::vector<float> row(3 * static_cast<size_t>(region.width + 1));
    for (int y = 0; y < region.height; ++y) {
      for (int x = 0; x <= region.width;) {
        const int from = (first + x) % bed.width;
        const int count = std::min(bed.width - from, region.width + 1 - x);
        std::copy_n(bed.Pixel(from, (region.y + y) % bed.height), 3 * count, &row[3 * x]);
        x += count;
      }
      float* to = image.Pixel(0, y);
      for (int i = 0; i < 3 * region.width; ++i) to[i] = row[i] + share * (row[i + 3] - row[i]);
    }
  }

  // Its rectangle depends on the shapes alone, so that a region is an exact crop of the frame.
  Coverage Cover(const Posture& pose, PartKind kind, Vec2 shift = {}, double feather = 0) const {
    std::vector<MatteShape> shapes;
    Box box;
    for (const Part& part : parts_) {
      if (part.kind != kind) continue;
      shapes.push_back({part.topology,
                        PosedOutline(part, pose),
                        feather,
                        HairWidth(options_.size),
                        {FalloffProfile::kEaseIn}});
      for (const Vec2 control : shapes.back().outline.controls) box.Extend(control + shift);
    }
    const PixelRect rect = PixelsAround(box, feather + HairWidth(options_.size), options_.size);
    Coverage coverage = {rect, {rect.size(), 1}};
    for (MatteShape& shape : shapes) {
      for (Vec2& control : shape.outline.controls)
        control += shift - Vec2{1.0 * rect.x, 1.0 * rect.y};
    }
    Rasterize({{rect.size()}, {shapes}}, CpuDevice(), coverage.image.values);
    return coverage;
  }

  // Calls visit(x, y, coverage) for the covered pixels of a region.
  template <typename Visit>
  static void ForCovered(const Coverage& coverage, PixelRect region, const Visit& visit) {
    const PixelRect rect = Intersection(coverage.rect, region);
    for (int y = rect.y; y < rect.bottom(); ++y) {
      for (int x = rect.x; x < rect.right(); ++x) {
        if (const float value = coverage.At(x, y); value > 0) visit(x, y, value);
      }
    }
  }

  void PaintShadow(int frame, PixelRect region, Image& image) const {
    const Coverage shadow =
        Cover({options_, 1.0 * frame}, PartKind::kSkin, unit_ * Vec2{0.015, 0.02}, 0.05 * unit_);
    ForCovered(shadow, region, [&](int x, int y, float value) {
      float* pixel = image.Pixel(x - region.x, y - region.y);
      for (int c = 0; c < 3; ++c) pixel[c] *= 1 - 0.35f * value;
    });
  }

  // About one for each pixel and a half that the fastest point moves while the shutter is open.
  int CountSamples(int frame) const {
    const Posture open(options_, frame - options_.shutter / 720);
    const Posture close(options_, frame + options_.shutter / 720);
    double travel = 0;
    for (const Part& part : parts_) {
      if (part.kind != PartKind::kSkin) continue;
      for (const Vec2 p : part.points) {
        travel = std::max(travel, Length(close.ToImage(p) - open.ToImage(p)));
      }
    }
    return std::clamp(static_cast<int>(std::ceil(travel / 1.5)), 1, kMostSamples);
  }

  void PaintFigure(int frame, PixelRect region, Image& image) const {
    const int samples = CountSamples(frame);
    // Each instant adds its share of how it differs from the ground.
    const Image still_ground = samples > 1 ? image : Image();
    const Image& ground = samples > 1 ? still_ground : image;
    const auto paint = [&](int x, int y, float weight, const std::array<float, 3>& color) {
      const size_t at = image.Offset(x - region.x, y - region.y);
      weight /= static_cast<float>(samples);
      for (int c = 0; c < 3; ++c)
        image.values[at + c] += weight * (color[c] - ground.values[at + c]);
    };
    const Image& skin = textures().skin;
    for (int sample = 0; sample < samples; ++sample) {
      const Posture pose(options_,
                         frame + options_.shutter / 360 * ((sample + 0.5) / samples - 0.5));
      const Coverage body = Cover(pose, PartKind::kSkin);
      RestMap rest(pose, body.rect, std::max(static_cast<int>(unit_ / 160), 4));
      ForCovered(body, region, [&](int x, int y, float value) {
        paint(x, y, value, Sample(skin, density_ * (rest.At(x, y) - kSkinBounds.min)));
      });
      ForCovered(Cover(pose, PartKind::kHair), region, [&](int x, int y, float value) {
        const bool near_body = !Intersection(body.rect, {x, y, 1, 1}).empty();
        paint(x, y, value * (near_body ? 1 - body.At(x, y) : 1), kHairColor);
      });
    }
  }

  void AddGrain(int frame, PixelRect region, Image& image) const {
    if (options_.grain == 0) return;
    // The difference of two uniform numbers, whose variance is a sixth.
    const auto scale = static_cast<float>(options_.grain * std::sqrt(6.0) / 65536);
    for (int y = 0; y < region.height; ++y) {
      const unsigned row = Scramble(region.y + y, Scramble(frame, options_.seed));
      float* values = image.Pixel(0, y);
      for (int i = 0; i < 3 * region.width; ++i) {
        const unsigned bits = Scramble(3 * region.x + i, row);
        values[i] += scale * static_cast<float>(static_cast<int>(bits >> 16) -
                                                static_cast<int>(bits & 0xFFFF));
      }
    }
  }

  SyntheticOptions options_;
  std::vector<Part> parts_;
  double unit_;
  double density_;
  PixelRect bar_rect_;
  mutable std::once_flag painted_;
  mutable Textures textures_;
};

}  // namespace

std::shared_ptr<const Plate> MakePainter(const SyntheticOptions& options, PixelRect bar) {
  return std::make_shared<Painter>(options, bar);
}

}  // namespace rotofold

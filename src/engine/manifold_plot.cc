#include <fmt/core.h>

#include "engine/manifold_report.h"
#include "manifold/generation.h"
#include "plate/canvas.h"
#include "spline/curve.h"

namespace rotofold {
namespace {

constexpr int kMap = 630;  // Pixels across.
constexpr int kSamplesAcross = 9;
constexpr Size kPanel = {kMap + 170, kMap + 150};
constexpr Vec2 kMargin = {62, 72};
constexpr double kText = 16;
constexpr Color kInk = {0.15F, 0.15F, 0.17F};
constexpr Color kKey = {1, 0.62F, 0.15F};
constexpr Color kNight = {0.05F, 0.06F, 0.14F};

// From 0 on a key to 1 where the model knows nothing.
Color DoubtColor(double doubt) {
  constexpr std::array<Color, 3> kStops = {{{0.16F, 0.62F, 0.60F}, {0.14F, 0.30F, 0.50F}, kNight}};
  const float place = 2 * std::clamp(doubt, 0.0, 1.0), share = place > 1 ? place - 1 : place;
  const Color a = kStops[place > 1], b = kStops[1 + (place > 1)];
  return {std::lerp(a.r, b.r, share), std::lerp(a.g, b.g, share), std::lerp(a.b, b.b, share)};
}

class Panel {
 public:
  Panel(Image& image, Vec2 corner, const Shape& shape, const ShapeManifold& manifold)
      : image_(image),
        origin_(corner + kMargin),
        shape_(shape),
        manifold_(manifold),
        bounds_(manifold.LatentBounds()),
        zoom_(kMap / bounds_.Extent().x) {}

  void Draw(DeviceChoice device) {
    DrawDoubt(device);
    DrawSamples();
    DrawKeys();
    DrawAxes();
    const GplvmParameters& model = manifold_.model().parameters;
    const double fitted = std::min(22.0, 22.0 * kMap / TextWidth(shape_.name, 22));
    DrawText(image_, origin_ - Vec2{0, 46}, shape_.name, fitted, kInk);
    DrawText(image_, origin_ - Vec2{0, 19},
             fmt::format("{} key{}    alpha {:.3g}    beta {:.3g}    sigma {:.2g}",
                         shape_.keys.size(), shape_.keys.size() == 1 ? "" : "s", model.alpha,
                         model.beta, std::sqrt(model.noise)),
             kText, kInk);
    DrawText(image_, origin_ + Vec2{0, kMap + 58},
             "Dots are keys, by frame. Outlines are the shapes generated at their places.", kText,
             kInk);
  }

 private:
  Vec2 Place(Vec2 latent) const { return origin_ + zoom_ * (latent - bounds_.min); }

  void DrawDoubt(DeviceChoice device) {
    const std::vector<float> variance = VarianceMap(manifold_, bounds_, {kMap, kMap}, device);
    const int left = origin_.x, top = origin_.y, bar = left + kMap + 20;
    for (int y = 0; y < kMap; ++y) {
      for (int x = 0; x < kMap; ++x) {
        const Color color =
            DoubtColor(std::sqrt(variance[y * kMap + x] / manifold_.model().parameters.alpha));
        std::ranges::copy(std::array{color.r, color.g, color.b}, image_.Pixel(left + x, top + y));
      }
      FillRect(image_, {bar, top + y, 16, 1}, DoubtColor(1 - (y + 0.5) / kMap));
    }
    DrawText(image_, {bar + 22.0, top + 8.0}, "unknown", kText, kInk);
    DrawText(image_, {bar + 22.0, top + kMap - 8.0}, "sure", kText, kInk);
  }

  void DrawSamples() {
    constexpr double kCell = 1.0 * kMap / kSamplesAcross;
    double reach = 1;
    for (const Embedding& key : manifold_.keys()) {
      for (const Vec2 p : key.shape) reach = std::max({reach, std::abs(p.x), std::abs(p.y)});
    }
    for (int row = 0; row < kSamplesAcross; ++row) {
      for (int column = 0; column < kSamplesAcross; ++column) {
        const Vec2 latent = bounds_.min + kCell / zoom_ * Vec2{column + 0.5, row + 0.5};
        std::vector<Vec2> controls = manifold_.Generate(latent);
        for (Vec2& p : controls) p = Place(latent) + 0.44 * kCell / reach * p;
        const float sure = 1 - manifold_.Variance(latent) / manifold_.model().parameters.alpha;
        DrawPolyline(image_, Flatten(shape_.topology, controls, 0.1), shape_.topology.closed, 1.1,
                     {1, 1, 1, 0.15F + 0.65F * sure});
      }
    }
  }

  void DrawKeys() {
    std::vector<Vec2> path, labelled;
    for (const Embedding& key : manifold_.keys()) path.push_back(Place(key.latent));
    const bool few = path.size() <= 64;
    DrawPolyline(image_, path, false, few ? 1.5 : 1, {kKey.r, kKey.g, kKey.b, 0.6F});
    for (const Vec2 dot : path) DrawDisc(image_, dot, few ? 4.5 : 2, kKey);
    // A key is labelled unless that would crowd an earlier label.
    const double spacing = few ? 28 : 70;
    for (size_t i = 0; i < path.size(); ++i) {
      if (std::ranges::any_of(labelled, [&](Vec2 p) { return Length(p - path[i]) < spacing; }))
        continue;
      labelled.push_back(path[i]);
      const std::string label = std::to_string(shape_.keys[i].frame);
      const int x = path[i].x + 5, y = path[i].y - 21, width = TextWidth(label, 15) + 6;
      FillRect(image_, {x, y, width, 17}, {kNight.r, kNight.g, kNight.b, 0.75F});
      DrawText(image_, {x + 3.0, y + 8.5}, label, 15, kKey);
    }
  }

  void DrawAxes() {
    const double rough = bounds_.Extent().x / 8,
                 decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
    for (int i = std::ceil(bounds_.min.x / step); i * step < bounds_.max.x; ++i) {
      const Vec2 tick = {Place({i * step, 0}).x, origin_.y + kMap};
      DrawLine(image_, tick, tick + Vec2{0, 5}, 1, kInk);
      DrawText(image_, tick + Vec2{0, 16}, fmt::format("{:g}", i * step), kText, kInk,
               TextAlign::kCenter);
    }
    for (int i = std::ceil(bounds_.min.y / step); i * step < bounds_.max.y; ++i) {
      const Vec2 tick = {origin_.x, Place({0, i * step}).y};
      DrawLine(image_, tick, tick - Vec2{5, 0}, 1, kInk);
      DrawText(image_, tick - Vec2{9, 0}, fmt::format("{:g}", i * step), kText, kInk,
               TextAlign::kRight);
    }
    DrawText(image_, origin_ + Vec2{kMap / 2.0, kMap + 35}, "latent x (across) and y (down)", kText,
             kInk, TextAlign::kCenter);
  }

  Image& image_;
  Vec2 origin_;
  const Shape& shape_;
  const ShapeManifold& manifold_;
  Box bounds_;
  double zoom_;  // Pixels for each latent unit.
};

}  // namespace

Image PlotManifolds(const Project& project, std::span<const ShapeManifold> manifolds,
                    DeviceChoice device) {
  const int count = std::min<int>(manifolds.size(), kMaxPlottedShapes);
  const int across = std::ceil(std::sqrt(std::max(count, 1))),
            down = std::max(count - 1, 0) / across + 1;
  Image image({across * kPanel.width, down * kPanel.height}, 3, 1);
  for (int i = 0; i < count; ++i) {
    const int row = i / across;
    const Vec2 corner = {1.0 * kPanel.width * (i % across), 1.0 * kPanel.height * row};
    Panel(image, corner, project.shapes[i], manifolds[i]).Draw(device);
  }
  return image;
}

}  // namespace rotofold

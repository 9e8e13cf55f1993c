#include "plate/canvas.h"

#include <cstdint>
#include <filesystem>

#include <stb_truetype.h>

#include "base/embed.h"
#include "base/error.h"

ROTOFOLD_EMBED(label_font, ROTOFOLD_LABEL_FONT);

namespace rotofold {
namespace {

void Blend(float* pixel, Color color, float coverage) {
  const float alpha = color.alpha * coverage;
  pixel[0] += alpha * (color.r - pixel[0]);
  pixel[1] += alpha * (color.g - pixel[1]);
  pixel[2] += alpha * (color.b - pixel[2]);
}

struct Touch {
  std::size_t offset;
  float coverage;
};

// Halves long lines, so that the work follows the visible length and not the bounding box.
void TouchLine(const Image& image, Vec2 from, Vec2 to, double radius, std::vector<Touch>& touches) {
  constexpr double kLongestPiece = 16;
  const PixelRect rect = PixelsAround(BoundingBox(std::array{from, to}), radius + 1, image.size());
  const Vec2 along = to - from;
  const double length_squared = SquaredLength(along);
  if (rect.empty() || !std::isfinite(length_squared)) return;
  if (std::sqrt(length_squared) > kLongestPiece + radius) {
    TouchLine(image, from, Lerp(from, to, 0.5), radius, touches);
    TouchLine(image, Lerp(from, to, 0.5), to, radius, touches);
    return;
  }
  for (int y = rect.y; y < rect.bottom(); ++y) {
    for (int x = rect.x; x < rect.right(); ++x) {
      const Vec2 offset = Vec2{x + 0.5, y + 0.5} - from;
      const double t =
          length_squared > 0 ? std::clamp(Dot(offset, along) / length_squared, 0.0, 1.0) : 0;
      const double coverage =
          std::min({radius + 0.5 - Length(offset - t * along), 2 * radius, 1.0});
      if (coverage > 0) touches.push_back({image.Offset(x, y), static_cast<float>(coverage)});
    }
  }
}

const stbtt_fontinfo* LabelFont() {
  static const stbtt_fontinfo font = [] {
    const auto* bytes =
        reinterpret_cast<const unsigned char*>(ROTOFOLD_EMBEDDED(label_font).data());
    stbtt_fontinfo info = {};
    if (!stbtt_InitFont(&info, bytes, 0)) throw Error("the label font is not a TrueType font");
    return info;
  }();
  return &font;
}

float FontScale(double height) {
  return stbtt_ScaleForPixelHeight(LabelFont(), static_cast<float>(height));
}

std::u32string CodePoints(std::string_view text) {
  return std::filesystem::path(std::u8string(text.begin(), text.end())).u32string();
}

double Advance(char32_t code, float scale) {
  int advance = 0;
  stbtt_GetCodepointHMetrics(LabelFont(), static_cast<int>(code), &advance, nullptr);
  return advance * static_cast<double>(scale);
}

void DrawGlyph(Image& image, Vec2 origin, char32_t code, float scale, Color color) {
  const double left = std::floor(origin.x);
  PixelRect rect;
  unsigned char* bitmap = stbtt_GetCodepointBitmapSubpixel(
      LabelFont(), scale, scale, static_cast<float>(origin.x - left), 0, static_cast<int>(code),
      &rect.width, &rect.height, &rect.x, &rect.y);
  rect.x += static_cast<int>(left);
  rect.y += static_cast<int>(std::lround(origin.y));
  const PixelRect visible = Intersection(rect, PixelRect::Whole(image.size()));
  for (int y = visible.y; y < visible.bottom(); ++y) {
    for (int x = visible.x; x < visible.right(); ++x) {
      Blend(image.Pixel(x, y), color, bitmap[(y - rect.y) * rect.width + x - rect.x] / 255.0f);
    }
  }
  stbtt_FreeBitmap(bitmap, nullptr);
}

}  // namespace

void DrawPolyline(Image& image, std::span<const Vec2> points, bool closed, double width,
                  Color color) {
  std::vector<Touch> touches;
  for (size_t i = 0; i + (closed ? 0 : 1) < points.size(); ++i) {
    TouchLine(image, points[i], points[(i + 1) % points.size()], width / 2, touches);
  }
  // A pixel near a join is touched twice, and takes the greater coverage once.
  std::ranges::sort(touches, {}, [](Touch t) { return std::pair(t.offset, -t.coverage); });
  for (size_t i = 0; i < touches.size(); ++i) {
    if (i > 0 && touches[i].offset == touches[i - 1].offset) continue;
    Blend(&image.values[touches[i].offset], color, touches[i].coverage);
  }
}

void DrawLine(Image& image, Vec2 from, Vec2 to, double width, Color color) {
  DrawPolyline(image, std::array{from, to}, false, width, color);
}

void DrawDisc(Image& image, Vec2 center, double radius, Color color) {
  DrawLine(image, center, center, 2 * radius, color);
}

void FillRect(Image& image, PixelRect rect, Color color) {
  rect = Intersection(rect, PixelRect::Whole(image.size()));
  for (int y = rect.y; y < rect.bottom(); ++y) {
    for (int x = rect.x; x < rect.right(); ++x) Blend(image.Pixel(x, y), color, 1);
  }
}

void DrawText(Image& image, Vec2 anchor, std::string_view text, double height, Color color,
              TextAlign align) {
  const float scale = FontScale(height);
  int ascent = 0;
  int descent = 0;
  stbtt_GetFontVMetrics(LabelFont(), &ascent, &descent, nullptr);
  const double share_left = align == TextAlign::kLeft ? 0 : align == TextAlign::kCenter ? 0.5 : 1;
  Vec2 pen = anchor + Vec2{-share_left * TextWidth(text, height), 0.5 * scale * (ascent + descent)};
  const Box reach = {{-height, -height}, {image.width + height, image.height + height}};
  for (const char32_t code : CodePoints(text)) {
    if (reach.Contains(pen)) DrawGlyph(image, pen, code, scale, color);
    pen.x += Advance(code, scale);
  }
}

double TextWidth(std::string_view text, double height) {
  double width = 0;
  for (const char32_t code : CodePoints(text)) width += Advance(code, FontScale(height));
  return width;
}

}  // namespace rotofold

#pragma once

#include <span>
#include <string_view>

#include "plate/image.h"

// Anti-aliased drawing on an RGB Image, for previews and plots. Whatever falls outside is clipped.

namespace rotofold {

struct Color {
  float r = 0;
  float g = 0;
  float b = 0;
  float alpha = 1;
};

// With round ends and joins.
void DrawPolyline(Image& image, std::span<const Vec2> points, bool closed, double width,
                  Color color);
void DrawLine(Image& image, Vec2 from, Vec2 to, double width, Color color);
void DrawDisc(Image& image, Vec2 center, double radius, Color color);
void FillRect(Image& image, PixelRect rect, Color color);

enum class TextAlign { kLeft, kCenter, kRight };

// One line of UTF-8, `height` pixels from ascender to descender, and centred vertically on
// `anchor`.
void DrawText(Image& image, Vec2 anchor, std::string_view text, double height, Color color,
              TextAlign align = TextAlign::kLeft);
double TextWidth(std::string_view text, double height);

}  // namespace rotofold

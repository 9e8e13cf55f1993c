#pragma once

#include <fontconfig/fontconfig.h>

#include <map>
#include <memory>
#include <optional>
#include <string>

namespace rotofold {

struct FontFace {
  std::string file;  // Its contents.
  int index = 0;     // In a collection.
};

// In ems. Zero if ImGui cannot draw that face.
float LineHeight(std::string_view file, int index);

// The desktop's fonts, in the order that it prefers. Nothing is read until a letter is asked for.
class SystemFonts {
 public:
  // The first that has `letter` and that ImGui can draw, or null. It lasts as long as this does.
  const FontFace* FaceWith(unsigned letter);

 private:
  std::shared_ptr<FcFontSet> fonts_;
  std::map<const FcPattern*, std::optional<FontFace>> faces_;
};

}  // namespace rotofold

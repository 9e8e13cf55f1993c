#pragma once

#include <string_view>

namespace rotofold {

// Files that are built into the program, so that it runs from anywhere.
struct EmbeddedFiles {
  std::string_view text_font, bold_font, icon_font;
  std::string_view image_vert, plate_frag, heat_map_frag, stroke_vert, stroke_frag;
};

const EmbeddedFiles& Embedded();

}  // namespace rotofold

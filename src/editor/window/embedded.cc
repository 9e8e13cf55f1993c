#include "editor/window/embedded.h"

#include "base/embed.h"

ROTOFOLD_EMBED(text_font, TEXT_FONT);
ROTOFOLD_EMBED(bold_font, BOLD_FONT);
ROTOFOLD_EMBED(icon_font, ICON_FONT);
ROTOFOLD_EMBED(image_vert, SHADERS "image.vert");
ROTOFOLD_EMBED(plate_frag, SHADERS "plate.frag");
ROTOFOLD_EMBED(heat_map_frag, SHADERS "heat_map.frag");
ROTOFOLD_EMBED(stroke_vert, SHADERS "stroke.vert");
ROTOFOLD_EMBED(stroke_frag, SHADERS "stroke.frag");

namespace rotofold {

const EmbeddedFiles& Embedded() {
  static const EmbeddedFiles files = {
      ROTOFOLD_EMBEDDED(text_font),   ROTOFOLD_EMBEDDED(bold_font),
      ROTOFOLD_EMBEDDED(icon_font),   ROTOFOLD_EMBEDDED(image_vert),
      ROTOFOLD_EMBEDDED(plate_frag),  ROTOFOLD_EMBEDDED(heat_map_frag),
      ROTOFOLD_EMBEDDED(stroke_vert), ROTOFOLD_EMBEDDED(stroke_frag)};
  return files;
}

}  // namespace rotofold

#include "editor/window/embedded.h"

// The assembler reads the file, which is far quicker than compiling it as an array.
#define EMBED(name, path)                                                    \
  asm(".pushsection .rodata\n" #name "_begin:\n.incbin \"" path "\"\n" #name \
      "_end:\n"                                                              \
      ".popsection");                                                        \
  extern "C" __attribute__((visibility("hidden"))) const char name##_begin[], name##_end[]
#define CONTENTS(name) std::string_view(name##_begin, name##_end)

EMBED(text_font, TEXT_FONT);
EMBED(bold_font, BOLD_FONT);
EMBED(icon_font, ICON_FONT);
EMBED(image_vert, SHADERS "image.vert");
EMBED(plate_frag, SHADERS "plate.frag");
EMBED(heat_map_frag, SHADERS "heat_map.frag");
EMBED(stroke_vert, SHADERS "stroke.vert");
EMBED(stroke_frag, SHADERS "stroke.frag");

namespace rotofold {

const EmbeddedFiles& Embedded() {
  static const EmbeddedFiles files = {
      CONTENTS(text_font),  CONTENTS(bold_font),     CONTENTS(icon_font),   CONTENTS(image_vert),
      CONTENTS(plate_frag), CONTENTS(heat_map_frag), CONTENTS(stroke_vert), CONTENTS(stroke_frag)};
  return files;
}

}  // namespace rotofold

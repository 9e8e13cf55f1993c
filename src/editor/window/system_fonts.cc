#include "editor/window/system_fonts.h"

#include <stb_truetype.h>

#include <span>

#include "base/error.h"
#include "base/file.h"

namespace rotofold {
namespace {

std::shared_ptr<FcFontSet> ListFonts() {
  const std::shared_ptr<FcPattern> wanted(
      FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif")), FcPatternDestroy);
  FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result = FcResultMatch;
  // Not trimmed, since the first font with a letter may be of a kind that cannot be drawn.
  FcFontSet* fonts = FcFontSort(nullptr, wanted.get(), /*trim=*/FcFalse, nullptr, &result);
  return {fonts ? fonts : FcFontSetCreate(), FcFontSetDestroy};
}

std::optional<FontFace> ReadFace(const FcPattern* font) {
  constexpr std::uintmax_t kMaxFontBytes = 200 << 20;
  FcChar8* path = nullptr;
  FontFace face;
  if (FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch) return {};
  FcPatternGetInteger(font, FC_INDEX, 0, &face.index);
  face.index &= 0xffff;  // The upper half names an instance of a variable font.
  try {
    face.file = ReadFile(reinterpret_cast<const char*>(path), kMaxFontBytes);
  } catch (const Error&) {
    return {};
  }
  if (LineHeight(face.file, face.index) <= 0) return {};
  return face;
}

}  // namespace

float LineHeight(std::string_view file, int index) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
  const int offset = stbtt_GetFontOffsetForIndex(bytes, index);
  stbtt_fontinfo font;
  if (offset < 0 || !stbtt_InitFont(&font, bytes, offset)) return 0;
  return stbtt_ScaleForMappingEmToPixels(&font, 1) / stbtt_ScaleForPixelHeight(&font, 1);
}

const FontFace* SystemFonts::FaceWith(unsigned letter) {
  if (!fonts_) fonts_ = ListFonts();
  for (const FcPattern* font : std::span(fonts_->fonts, fonts_->nfont)) {
    FcCharSet* letters = nullptr;
    if (FcPatternGetCharSet(font, FC_CHARSET, 0, &letters) != FcResultMatch) continue;
    if (!FcCharSetHasChar(letters, letter)) continue;
    const auto [face, is_new] = faces_.try_emplace(font);
    if (is_new) face->second = ReadFace(font);
    if (face->second) return &*face->second;
  }
  return nullptr;
}

}  // namespace rotofold

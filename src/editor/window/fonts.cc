#include "editor/window/fonts.h"

#include <cmath>
#include <set>
#include <utility>

#include "editor/window/embedded.h"
#include "editor/window/imgui_version.h"
#include "editor/window/system_fonts.h"

namespace rotofold {
namespace {

constexpr float kTextSize = 15;
constexpr float kSmallSize = 13;
constexpr float kTitleSize = 40;
// So that the atlas fits in a texture.
constexpr size_t kMostBorrowed = 2000;

// Like the atlas, which points into it, there is one for the process.
struct Borrowed {
  SystemFonts fonts;
  std::set<unsigned> noted;
  std::vector<unsigned> waiting;
  std::map<const FontFace*, std::vector<ImWchar>> ranges;

  static Borrowed& Get() {
    static Borrowed borrowed;
    return borrowed;
  }
};

void AddFace(std::string_view file, float size, const ImWchar* ranges, ImFontConfig config = {}) {
  config.FontDataOwnedByAtlas = false;
  config.RasterizerMultiply = 1.15F;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(file.data()), int(file.size()),
                                             std::round(size), &config, ranges);
}

void AddFont(std::string_view file, float size) {
  // Latin, Greek, Cyrillic and punctuation.
  static constexpr ImWchar kLetters[] = {0x20, 0x17f, 0x370, 0x4ff, 0x2010, 0x2027, 0};
  AddFace(file, size, kLetters);
  for (const auto& [face, ranges] : Borrowed::Get().ranges) {
    ImFontConfig config;
    config.MergeMode = true;
    config.FontNo = face->index;
    // ImGui's size is a line's height, of which the letters fill more in one font than in another.
    AddFace(face->file, size * LineHeight(face->file, face->index) / LineHeight(file, 0),
            ranges.data(), config);
  }
}

}  // namespace

void LoadFonts(float scale) {
  static constexpr ImWchar kAscii[] = {0x20, 0x7e, 0};
  static constexpr ImWchar kIcons[] = {0xf000, 0xf13e, 0xf245, 0xf24d, 0};
  ImGui::GetIO().Fonts->Clear();
  Borrowed& borrowed = Borrowed::Get();
  for (const unsigned letter : std::exchange(borrowed.waiting, {})) {
    const FontFace* face = borrowed.fonts.FaceWith(letter);
    if (!face) continue;
    std::vector<ImWchar>& ranges = borrowed.ranges.try_emplace(face, 1, 0).first->second;
    ranges.insert(ranges.end() - 1, 2, static_cast<ImWchar>(letter));
  }
  AddFont(Embedded().text_font, scale * kTextSize);
  ImFontConfig icons;
  icons.MergeMode = true;
  icons.GlyphMinAdvanceX = scale * kTextSize;
  AddFace(Embedded().icon_font, scale * (kTextSize - 1), kIcons, icons);
  AddFont(Embedded().bold_font, scale * kTextSize);
  AddFont(Embedded().text_font, scale * kSmallSize);
  AddFace(Embedded().bold_font, scale * kTitleSize, kAscii);
  ImGui::GetIO().Fonts->Build();
}

ImFont* GetFont(Font font) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]; }

void NoteLetters(std::string_view text) {
  constexpr unsigned char kLastAscii = 0x7f;
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte <= kLastAscii; })) return;
  Borrowed& borrowed = Borrowed::Get();
  for (const unsigned letter : CodePoints(text)) {
    if (letter <= kLastAscii || borrowed.noted.size() >= kMostBorrowed) continue;
    if (GetFont(Font::kText)->FindGlyphNoFallback(static_cast<ImWchar>(letter))) continue;
    if (borrowed.noted.insert(letter).second) borrowed.waiting.push_back(letter);
  }
}

bool FontsLackLetters() { return !Borrowed::Get().waiting.empty(); }

float Scaled(float length) {
  return length * GetFont(Font::kText)->FontSize * ImGui::GetIO().FontGlobalScale / kTextSize;
}

}  // namespace rotofold

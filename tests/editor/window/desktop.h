#pragma once

#include <sys/types.h>

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "support/files.h"

namespace rotofold {

using Rgb = std::array<int, 3>;

struct Screenshot {
  Size size;
  std::vector<Rgb> pixels;

  Rgb At(Vec2 place) const { return pixels[int(place.y) * size.width + int(place.x)]; }
  // The bounds of the pixels of exactly this colour, within `area`.
  Box Find(Rgb color, Box area) const;
};

// A private X server with a real pointer and keyboard, and a home for the editor's settings.
class Desktop {
 public:
  static constexpr Size kSize = {1100, 720};

  Desktop();
  ~Desktop();

  // Runs `rotofold ARGUMENTS` and waits for its window.
  void StartEditor(const std::vector<std::string>& arguments);
  void KillEditor();
  // Waits for the editor to end by itself.
  int EditorStatus();

  void Keys(const std::vector<std::string>& chords) const;
  void Type(const std::string& text) const;
  void MoveTo(Vec2 place) const;
  void Drag(Vec2 from, Vec2 to) const;
  void Click(Vec2 place) const { Drag(place, place); }
  // As from a file manager.
  void Drop(const std::vector<std::filesystem::path>& files) const;

  Screenshot Look() const;
  std::string Title() const;
  const ScratchFolder& home() const { return home_; }

 private:
  std::string Xdotool(std::vector<std::string> arguments) const;

  ScratchFolder home_;
  std::string display_;
  pid_t server_ = 0;
  pid_t editor_ = 0;
};

// Polls for as long as a very slow machine could need.
bool Eventually(const std::function<bool()>& condition);

}  // namespace rotofold

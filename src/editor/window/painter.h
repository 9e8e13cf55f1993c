#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>

#include "editor/editor.h"
#include "editor/picture.h"
#include "editor/strokes.h"

struct ImDrawCmd;
struct ImDrawList;

namespace rotofold {

// Draws with the programs in shaders/, at the present place in ImGui's draw list. Calls only take
// note of what to draw: OpenGL is not touched until ImGui renders the frame.
class Painter {
 public:
  Painter();
  ~Painter();

  // Forgets the last frame, and the textures that it did not use.
  void NewFrame();

  // Boxes and transforms are in the window. `to_window` is from the unit square of the images.
  void Plate(Box area, const Homography& to_window, const Picture& image, const Picture& matte,
             const ViewOptions& view);
  void HeatMap(Box area, const Picture& variance);
  void Draw(Box area, Strokes strokes);

 private:
  class Gl;
  struct Pass {
    Painter* painter;
    Box area;
    std::function<void(Gl&, Box)> draw;
  };

  void Add(Box area, std::function<void(Gl&, Box)> draw);
  static void RunPass(const ImDrawList* list, const ImDrawCmd* command);

  std::deque<Pass> passes_;
  std::unique_ptr<Gl> gl_;
};

}  // namespace rotofold

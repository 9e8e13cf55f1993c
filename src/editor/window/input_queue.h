#pragma once

#include <deque>
#include <filesystem>
#include <string>

#include "base/geometry.h"

struct GLFWwindow;

namespace rotofold {

// Keeps the window's events in order, and hands ImGui one at a time. Dear ImGui polls its input
// once a frame, so on a slow frame it would lose a quick tap, or put a click in the wrong place.
class InputQueue {
 public:
  // Takes over the window's callbacks and its user pointer.
  explicit InputQueue(GLFWwindow* window);

  // What one frame is given, beyond what ImGui itself has been told.
  struct Step {
    std::string key;
    bool repeated = false;
    std::filesystem::path dropped;
    bool closing = false;
    bool moved = false;  // Only the pointer.
  };

  bool empty() const { return events_.empty(); }
  // Both start the platform's frame: one with the next event, and one with none.
  Step BeginFrame();
  void BeginIdleFrame();

 private:
  struct Event {
    enum class Kind { kMove, kButton, kWheel, kKey, kText, kDrop, kClose, kRefresh };
    Kind kind = Kind::kRefresh;
    Vec2 vector;
    int code = 0, scancode = 0, action = 0, modifiers = 0;
    std::filesystem::path path;
  };

  static void Push(GLFWwindow* window, Event event);

  GLFWwindow* window_;
  std::deque<Event> events_;
  Vec2 pointer_;
  unsigned buttons_ = 0;
};

}  // namespace rotofold

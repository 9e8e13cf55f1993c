#include "editor/window/input_queue.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>

#include <cfloat>
#include <map>

#include "editor/window/imgui_version.h"
#include "engine/import.h"

namespace rotofold {
namespace {

// Where ImGui takes the pointer to be absent.
constexpr Vec2 kNowhere = {-FLT_MAX, -FLT_MAX};

// As editor/actions.h spells it; empty for a key that has no name there.
std::string KeyName(int key, int scancode) {
  static const std::map<int, const char*> names = {
      {GLFW_KEY_SPACE, "Space"},    {GLFW_KEY_ENTER, "Enter"},
      {GLFW_KEY_KP_ENTER, "Enter"}, {GLFW_KEY_ESCAPE, "Esc"},
      {GLFW_KEY_DELETE, "Delete"},  {GLFW_KEY_BACKSPACE, "Backspace"},
      {GLFW_KEY_LEFT, "Left"},      {GLFW_KEY_RIGHT, "Right"},
      {GLFW_KEY_UP, "Up"},          {GLFW_KEY_DOWN, "Down"},
      {GLFW_KEY_HOME, "Home"},      {GLFW_KEY_END, "End"},
      {GLFW_KEY_PAGE_UP, "PageUp"}, {GLFW_KEY_PAGE_DOWN, "PageDown"},
      {GLFW_KEY_KP_ADD, "+"},       {GLFW_KEY_KP_SUBTRACT, "-"}};
  if (names.contains(key)) return names.at(key);
  if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return "F" + std::to_string(key - GLFW_KEY_F1 + 1);
  if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9)
    return "Num" + std::to_string(key - GLFW_KEY_KP_0);
  if (key < GLFW_KEY_SPACE || key > GLFW_KEY_GRAVE_ACCENT) return {};
  // The letter on the key cap, or on a layout that is not Latin the one at that place in the US.
  const char* cap = glfwGetKeyName(key, scancode);
  return {char(cap && cap[0] && !cap[1] ? std::toupper(cap[0]) : key)};
}

// X11 reports the modifiers as they were before the key, which may be one of them.
int ModifiersAfter(int key, int action, int modifiers) {
  static const std::map<int, int> bits = {
      {GLFW_KEY_LEFT_CONTROL, GLFW_MOD_CONTROL}, {GLFW_KEY_RIGHT_CONTROL, GLFW_MOD_CONTROL},
      {GLFW_KEY_LEFT_SHIFT, GLFW_MOD_SHIFT},     {GLFW_KEY_RIGHT_SHIFT, GLFW_MOD_SHIFT},
      {GLFW_KEY_LEFT_ALT, GLFW_MOD_ALT},         {GLFW_KEY_RIGHT_ALT, GLFW_MOD_ALT}};
  if (!bits.contains(key)) return modifiers;
  return action == GLFW_RELEASE ? modifiers & ~bits.at(key) : modifiers | bits.at(key);
}

std::string Chord(int key, int scancode, int modifiers) {
  const std::string name = KeyName(key, scancode);
  if (name.empty()) return {};
  return std::string(modifiers & GLFW_MOD_CONTROL ? "Ctrl+" : "") +
         (modifiers & GLFW_MOD_ALT ? "Alt+" : "") + (modifiers & GLFW_MOD_SHIFT ? "Shift+" : "") +
         name;
}

}  // namespace

InputQueue::InputQueue(GLFWwindow* window) : window_(window), pointer_(kNowhere) {
  using Kind = Event::Kind;
  glfwSetWindowUserPointer(window, this);
  glfwSetCursorPosCallback(
      window, [](GLFWwindow* at, double x, double y) { Push(at, {Kind::kMove, {x, y}}); });
  glfwSetCursorEnterCallback(window, [](GLFWwindow* at, int entered) {
    if (!entered) Push(at, {Kind::kMove, kNowhere});
  });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* at, int button, int action, int /*modifiers*/) {
    Push(at, {.kind = Kind::kButton, .code = button, .action = action});
  });
  glfwSetScrollCallback(
      window, [](GLFWwindow* at, double x, double y) { Push(at, {Kind::kWheel, {x, y}}); });
  glfwSetKeyCallback(window, [](GLFWwindow* at, int key, int scancode, int action, int modifiers) {
    Push(at, {Kind::kKey, {}, key, scancode, action, modifiers});
  });
  glfwSetCharCallback(window, [](GLFWwindow* at, unsigned letter) {
    Push(at, {.kind = Kind::kText, .code = int(letter)});
  });
  glfwSetDropCallback(window, [](GLFWwindow* at, int count, const char** paths) {
    // Several pictures are most likely frames of one sequence. Splines follow what they belong to.
    const std::span files(paths, count);
    const auto footage = std::ranges::find_if_not(files, IsSplineFile);
    if (footage != files.end()) Push(at, {.kind = Kind::kDrop, .path = *footage});
    for (const char* file : files) {
      if (IsSplineFile(file)) Push(at, {.kind = Kind::kDrop, .path = file});
    }
  });
  glfwSetWindowCloseCallback(window, [](GLFWwindow* at) { Push(at, {Kind::kClose}); });
  glfwSetWindowRefreshCallback(window, [](GLFWwindow* at) { Push(at, {}); });
  glfwSetFramebufferSizeCallback(window, [](GLFWwindow* at, int, int) { Push(at, {}); });
}

void InputQueue::Push(GLFWwindow* window, Event event) {
  std::deque<Event>& events = static_cast<InputQueue*>(glfwGetWindowUserPointer(window))->events_;
  const bool repeats = event.kind == Event::Kind::kKey && event.action == GLFW_REPEAT;
  // Only the latest of a run of moves matters, and a held key must not outrun the editor.
  if (repeats && !events.empty()) return;
  if (event.kind == Event::Kind::kMove && !events.empty() && events.back().kind == event.kind &&
      event.vector != kNowhere) {
    events.pop_back();
  }
  events.push_back(std::move(event));
}

InputQueue::Step InputQueue::BeginFrame() {
  using Kind = Event::Kind;
  const Event event = std::move(events_.front());
  events_.pop_front();
  Step step = {.dropped = event.path, .closing = event.kind == Kind::kClose};
  if (event.kind == Kind::kMove) {
    // A drag goes on outside the window.
    if (event.vector != kNowhere || buttons_ == 0) pointer_ = event.vector;
    step.moved = true;
  } else if (event.kind == Kind::kButton) {
    const unsigned bit = 1U << event.code;
    buttons_ = event.action == GLFW_PRESS ? buttons_ | bit : buttons_ & ~bit;
  } else if (event.kind == Kind::kWheel) {
    ImGui_ImplGlfw_ScrollCallback(window_, event.vector.x, event.vector.y);
  } else if (event.kind == Kind::kText) {
    ImGui_ImplGlfw_CharCallback(window_, event.code);
  } else if (event.kind == Kind::kKey) {
    ImGui_ImplGlfw_KeyCallback(window_, event.code, event.scancode, event.action, event.modifiers);
    SetModifiers(ModifiersAfter(event.code, event.action, event.modifiers));
    if (event.action != GLFW_RELEASE) step.key = Chord(event.code, event.scancode, event.modifiers);
    step.repeated = event.action == GLFW_REPEAT;
  }
  BeginIdleFrame();
  return step;
}

void InputQueue::BeginIdleFrame() {
  ImGui_ImplGlfw_NewFrame();
  SetPointer(pointer_, buttons_);
}

}  // namespace rotofold

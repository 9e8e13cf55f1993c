#include "editor/window/window.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>

#include "editor/window/imgui_version.h"
#include "editor/window/input_queue.h"
#include "editor/window/interface.h"
#include "editor/window/theme.h"

namespace rotofold {
namespace {

// All in seconds.
constexpr double kTooltipDelay = 0.4;
constexpr double kBusyPoll = 0.004;
constexpr double kProgressRedraw = 0.25;
constexpr double kIdlePoll = 0.5;

[[noreturn]] void ThrowGlfwError(const char* failure) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  throw Error("{}: {}", failure, cause ? cause : "no reason given");
}

GLFWwindow* OpenWindow() {
  if (!glfwInit()) ThrowGlfwError("cannot open the display");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_MAXIMIZED, GLFW_TRUE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "Rotofold");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "rotofold");
  int width = 1600, height = 900;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
  }
  GLFWwindow* window = glfwCreateWindow(width, height, "Rotofold", nullptr, nullptr);
  if (!window) ThrowGlfwError("cannot open a window with OpenGL 3.3");
  glfwSetWindowSizeLimits(window, 800, 500, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  return window;
}

class Window {
 public:
  explicit Window(Workspace& workspace) : workspace_(workspace), interface_(workspace) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(window_, /*install_callbacks=*/false);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    workspace.read_clipboard = [] {
      const char* text = glfwGetClipboardString(nullptr);
      return std::string(text ? text : "");
    };
    workspace.write_clipboard = [](const std::string& text) {
      glfwSetClipboardString(nullptr, text.c_str());
    };
  }

  ~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
  }

  void Run() {
    Settle();
    while (!workspace_.quitting()) {
      Present();
      while (!Update()) glfwWaitEventsTimeout(Patience());
    }
  }

 private:
  double Patience() const {
    if (workspace_.busy()) return kBusyPoll;
    return resting_ ? kIdlePoll : kTooltipDelay / 4;
  }

  // Builds a frame for each event, of which only the last is drawn. False if there is no news.
  bool Update() {
    glfwPollEvents();
    bool built = false;
    while (!input_.empty() && !workspace_.quitting()) {
      FollowScale();
      const InputQueue::Step step = input_.BeginFrame();
      if (step.moved) moved_at_ = glfwGetTime();
      resting_ = resting_ && !step.moved;
      const bool posted = Build({step.key, step.repeated, resting_, step.dropped});
      if (step.closing) workspace_.Try([&] { workspace_.Quit(); });
      if (posted || !step.moved) Settle();
      built = true;
    }
    const double now = glfwGetTime();
    const bool busy = workspace_.busy();
    bool changed = workspace_.Poll(now);
    changed |= busy && (!workspace_.busy() || now - presented_at_ > kProgressRedraw);
    if (!resting_ && now - moved_at_ > kTooltipDelay) {
      resting_ = true;
      changed |= ImGui::IsAnyItemHovered();
    }
    changed |= FontsLackLetters();
    if (changed) Settle();
    return built || changed;
  }

  // ImGui takes a frame or two to size a popup and to move the focus.
  void Settle() {
    for (int frame = 0; frame < 2; ++frame) {
      FollowScale();
      input_.BeginIdleFrame();
      Build({.pointer_resting = resting_});
    }
  }

  bool Build(const Interface::Input& input) {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
    const bool posted = interface_.Draw(input);
    ImGui::Render();
    return posted;
  }

  void FollowScale() {
    float content = 1;
    int points = 0, pixels = 0;
    glfwGetWindowContentScale(window_, &content, nullptr);
    glfwGetWindowSize(window_, &points, nullptr);
    glfwGetFramebufferSize(window_, &pixels, nullptr);
    const float density = points > 0 && pixels > 0 ? float(pixels) / float(points) : 1;
    const std::pair scale(workspace_.preferences.interface_scale * content / density, density);
    if (std::exchange(scale_, scale) == scale && !FontsLackLetters()) return;
    ApplyTheme(scale.first, scale.second);
    ReloadFontTexture();
  }

  void Present() {
    if (const std::string title = workspace_.Title(); std::exchange(title_, title) != title) {
      glfwSetWindowTitle(window_, title.c_str());
    }
    const ImVec4 well = ImGui::ColorConvertU32ToFloat4(kWellColor);
    glClearColor(well.x, well.y, well.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_);
    presented_at_ = glfwGetTime();
  }

  Workspace& workspace_;
  GLFWwindow* window_ = OpenWindow();
  InputQueue input_{window_};
  Interface interface_;
  std::pair<float, float> scale_;
  std::string title_;
  double moved_at_ = 0;
  double presented_at_ = 0;
  bool resting_ = true;
};

}  // namespace

void RunWindow(Workspace& workspace, const std::filesystem::path& file) {
  // The GL driver loads first, so that it gets the system's libraries and not a decoder's copies.
  Window window(workspace);
  if (!file.empty()) workspace.Try([&] { workspace.Open(file); });
  window.Run();
}

}  // namespace rotofold

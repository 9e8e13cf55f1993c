#include "editor/window/imgui_version.h"

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

namespace rotofold {

void BeginPlatformFrame(Vec2 pointer, unsigned buttons) {
  ImGui_ImplGlfw_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18700
  // The window spreads events over frames itself.
  io.ConfigInputTrickleEventQueue = false;
  io.AddMousePosEvent(float(pointer.x), float(pointer.y));
  for (int i = 0; i < ImGuiMouseButton_COUNT; ++i) io.AddMouseButtonEvent(i, buttons >> i & 1);
#else
  io.MousePos = {float(pointer.x), float(pointer.y)};
  for (int i = 0; i < ImGuiMouseButton_COUNT; ++i) io.MouseDown[i] = buttons >> i & 1;
#endif
}

void ReloadFontTexture() {
  // From 1.92 the back end does this by itself.
#if IMGUI_VERSION_NUM < 19200
  ImGui_ImplOpenGL3_DestroyDeviceObjects();
  ImGui_ImplOpenGL3_CreateDeviceObjects();
#endif
}

}  // namespace rotofold

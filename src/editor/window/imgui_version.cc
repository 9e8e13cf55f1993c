#include "editor/window/imgui_version.h"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

namespace rotofold {

void SetPointer(Vec2 pointer, unsigned buttons) {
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
  ImGui_ImplOpenGL3_DestroyDeviceObjects();
  ImGui_ImplOpenGL3_CreateDeviceObjects();
}

}  // namespace rotofold

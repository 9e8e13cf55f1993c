#include "editor/window/imgui_version.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>
#include <imgui_internal.h>

namespace rotofold {
namespace {

// Between frames, ImGui no longer knows what kind of field is active.
ImGuiID last_text_field = 0;

}  // namespace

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

void SetModifiers([[maybe_unused]] int modifiers) {
#if IMGUI_VERSION_NUM >= 18900
  ImGuiIO& io = ImGui::GetIO();
  io.AddKeyEvent(ImGuiMod_Ctrl, (modifiers & GLFW_MOD_CONTROL) != 0);
  io.AddKeyEvent(ImGuiMod_Shift, (modifiers & GLFW_MOD_SHIFT) != 0);
  io.AddKeyEvent(ImGuiMod_Alt, (modifiers & GLFW_MOD_ALT) != 0);
#endif
}

void ReloadFontTexture() {
  // The texture alone: 1.86 would take remade buffers to be as large as the old, and draw nothing.
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
}

Field ActiveField() {
  const ImGuiID id = ImGui::GetActiveID();
  if (id == 0 || !ImGui::GetInputTextState(id)) return Field::kNone;
  return id == last_text_field ? Field::kText : Field::kNumber;
}

void MarkAsTextField() {
  if (ImGui::IsItemActive()) last_text_field = ImGui::GetActiveID();
}

void LeaveField() { ImGui::ClearActiveID(); }

std::vector<unsigned> CodePoints(std::string_view text) {
  std::vector<unsigned> codes;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at < end;) {
    at += std::max(ImTextCharFromUtf8(&codes.emplace_back(), at, end), 1);
  }
  return codes;
}

}  // namespace rotofold

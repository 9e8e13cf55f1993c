#include "editor/window/theme.h"

namespace rotofold {
namespace {

void SetColors(ImGuiStyle& style) {
  const auto set = [&](Rgba color, std::initializer_list<ImGuiCol> slots) {
    for (const ImGuiCol slot : slots) style.Colors[slot] = ImGui::ColorConvertU32ToFloat4(color);
  };
  const auto grey = [](int level) { return MakeRgba(level, level, level); };
  set(kTextColor, {ImGuiCol_Text});
  set(kDimColor, {ImGuiCol_TextDisabled});
  set(kWellColor, {ImGuiCol_WindowBg});
  set(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_Tab, ImGuiCol_NavHighlight});
  set(grey(44), {ImGuiCol_PopupBg});
  set(kBarColor, {ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  set(grey(26), {ImGuiCol_FrameBg});
  set(grey(58), {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_Button});
  set(kLineColor, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_Header, ImGuiCol_ScrollbarGrab});
  set(grey(78), {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrabHovered});
  set(grey(96), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrabActive});
  set(Faded(kAccentColor, 0.3), {ImGuiCol_SliderGrab});
  set(Faded(kAccentColor, 0.55), {ImGuiCol_SliderGrabActive});
  set(kAccentColor, {ImGuiCol_CheckMark, ImGuiCol_DragDropTarget});
  set(Faded(kAccentColor, 0.35), {ImGuiCol_TextSelectedBg});
  // A dimmed background fades in, which would need redrawing with no event to cause it.
  set(0, {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void ApplyTheme(float scale, float pixels_per_point) {
  ImGuiStyle style;
  style.WindowPadding = {10, 8};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {6, 5};
  style.ScrollbarSize = 11;
  style.GrabMinSize = 5;
  style.FrameRounding = style.GrabRounding = 3;
  style.PopupRounding = style.WindowRounding = 5;
  style.WindowTitleAlign = {0.5F, 0.5F};
  style.DisabledAlpha = 0.4F;
  style.ScaleAllSizes(scale);
  SetColors(style);
  ImGui::GetStyle() = style;
  LoadFonts(scale * pixels_per_point);
  ImGui::GetIO().FontGlobalScale = 1 / pixels_per_point;
}

}  // namespace rotofold

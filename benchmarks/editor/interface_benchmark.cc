// The interface's own work for each frame of a 1920x1080 window, up to the draw lists that OpenGL
// would be given. It needs no display: interface_benchmark [cpu | cuda | auto]

#include "editor/actions.h"
#include "editor/window/imgui_version.h"
#include "editor/window/interface.h"
#include "editor/window/theme.h"
#include "latency.h"

namespace rotofold {
namespace {

void Run(Workspace& workspace) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().DisplaySize = {1920, 1080};
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  ApplyTheme(1, 1);
  Interface interface(workspace);
  Editor& editor = *workspace.editor();
  const auto frame = [&](Vec2 pointer, unsigned buttons) {
    SetPointer(pointer, buttons);
    workspace.Poll(0);
    ImGui::NewFrame();
    interface.Draw({});
    ImGui::Render();
  };
  const auto wander = [](int i) { return Vec2{std::sin(0.11 * i), std::cos(0.07 * i)}; };
  const auto settle = [&](Vec2 pointer) {
    frame(pointer, 0);
    while (workspace.busy()) frame(pointer, 0);
  };
  settle({});
  PressKey(workspace, "U");

  Measure("frame, hovering over the shapes", 1000,
          [&](int i) { frame(editor.viewport.area().Center() + 350 * wander(i), 0); });
  Measure("frame, stepping through the shot", 1000, [&](int i) {
    editor.playhead.Seek(i % 300);
    frame({}, 0);
  });

  editor.playhead.Seek(150);
  const Vec2 map = {1750, 220};
  settle(map);
  Measure("frame, scrubbing the manifold", 1000, [&](int i) { frame(map + 100 * wander(i), 1); });
  if (!editor.latent.scrub()) throw Error("the pointer missed the manifold");
  PressKey(workspace, "Esc");

  PressKey(workspace, "D");
  const Vec2 point = editor.ToWindow()(editor.ShownOutline(*editor.ActiveShape(), 150).controls[0]);
  settle(point);
  frame(point, 1);
  Measure("frame, in an intelligent drag", 1000, [&](int i) { frame(point + 30 * wander(i), 1); });
  if (!editor.session().drafting()) throw Error("the pointer missed the point");
  ImGui::DestroyContext();
}

}  // namespace
}  // namespace rotofold

int main(int argc, char** argv) { return rotofold::RunLatencyBenchmark(argc, argv, rotofold::Run); }

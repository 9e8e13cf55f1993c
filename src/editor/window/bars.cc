#include "editor/window/bars.h"

#include "compute/device.h"
#include "editor/actions.h"
#include "editor/window/widgets.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

// The font has no pictures of splines. These lie in a square from -8 to 8.
void PaintToolIcon(Tool tool, Rgba color) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Vec2 center = 0.5 * (FromIm(ImGui::GetItemRectMin()) + FromIm(ImGui::GetItemRectMax()));
  const auto at = [&](Vec2 place) { return ToIm(center + Scaled(1.1F) * place); };
  const auto curve = [&](Vec2 a, Vec2 b, Vec2 c, Vec2 d, double opacity = 1) {
    list.AddBezierCubic(at(a), at(b), at(c), at(d), Faded(color, opacity), Scaled(1.5));
  };
  const auto line = [&](Vec2 a, Vec2 b) {
    list.AddLine(at(a), at(b), Faded(color, 0.7), Scaled(1));
  };
  const auto dot = [&](Vec2 place) { list.AddCircleFilled(at(place), Scaled(2.1F), color); };
  if (tool == Tool::kLasso) {
    curve({-4, 3}, {-13, -2}, {-3, -9}, {4, -7});
    curve({4, -7}, {12, -4}, {7, 5}, {-4, 3});
    curve({-4, 3}, {-1, 6}, {-3, 8}, {-6, 8});
  } else if (tool == Tool::kFeather) {
    for (const double k : {0, 1, 2}) {
      curve({-7, 1 - 4 * k}, {-3 + 2 * k, 1 - 4 * k}, {-1 + 4 * k, 3 - 2 * k}, {-1 + 4 * k, 7},
            1 - 0.33 * k);
    }
  } else if (tool == Tool::kBezier) {
    curve({-8, 7}, {-7, -8}, {7, -8}, {8, 7});
    line({-8, -4.6}, {8, -4.6});
    for (const double x : {-8, 8}) dot({x, -4.3});
    list.AddRectFilled(at({-2.4, -6.7}), at({2.4, -1.9}), color);
  } else if (tool == Tool::kBSpline) {
    curve({-8, 7}, {-2, -3}, {2, -3}, {8, 7});
    for (const double x : {-8, 8}) line({x, 7}, {0, -7});
    for (const Vec2 place : {Vec2{-8, 7}, Vec2{0, -7}, Vec2{8, 7}}) dot(place);
  } else if (tool == Tool::kStroke) {
    curve({-7, 7}, {7, 7}, {-7, -7}, {7, -7});
    for (const double side : {-7, 7}) dot({side, -side});
  }
}

// Returns whether its cancel button was pressed.
bool DrawProgress(Ui& ui, const std::string& label, double fraction) {
  ImGui::SameLine(0, Scaled(24));
  Label(label, kTextColor, Font::kSmall);
  ImGui::SameLine();
  ImGui::Dummy({Scaled(120), Scaled(13)});
  Box bar = {FromIm(ImGui::GetItemRectMin()) + Vec2{0, Scaled(5)},
             FromIm(ImGui::GetItemRectMax()) - Vec2{0, Scaled(3)}};
  PaintBox(bar, kLineColor, 2);
  bar.max.x = std::lerp(bar.min.x, bar.max.x, fraction);
  PaintBox(bar, kAccentColor, 2);
  ImGui::SameLine();
  Label("Cancel", kDimColor, Font::kSmall);
  Tooltip(ui, "Stop this");
  return ImGui::IsItemClicked();
}

std::string DeviceName(const std::string& choice) {
  // Work of an interactive size, which is what `auto` keeps on the CPU.
  return ChooseDevice(ParseDeviceChoice(choice), /*cpu_seconds=*/0).name();
}

}  // namespace

void DrawMenus(Ui& ui) {
  const std::span<const Action> actions = Actions();
  for (auto first = actions.begin(); first != actions.end();) {
    const auto end = std::find_if(first, actions.end(),
                                  [&](const Action& action) { return action.menu != first->menu; });
    if (ImGui::BeginMenu(std::string(first->menu).c_str())) {
      for (auto action = first; action != end; ++action) {
        if (action->starts_group && action != first) ImGui::Separator();
        ActionMenuItem(ui, action->label);
      }
      ImGui::EndMenu();
    }
    first = end;
  }
}

void DrawToolbar(Ui& ui) {
  const float side = ImGui::GetContentRegionAvail().x;
  const auto tool = [&](const char* label, Tool drawn) {
    ActionButton(ui, label, "##tool", side);
    PaintToolIcon(drawn, ui.editor().tool == drawn ? kAccentColor : MakeRgba(196, 196, 196));
  };
  ActionButton(ui, "Select", icon::kPointer, side);
  tool("Lasso", Tool::kLasso);
  ActionButton(ui, "Intelligent drag", icon::kMagic, side);
  tool("Pull feather", Tool::kFeather);
  ImGui::Separator();
  tool("Draw Bezier", Tool::kBezier);
  tool("Draw B-spline", Tool::kBSpline);
  tool("Draw open stroke", Tool::kStroke);
  ImGui::Separator();
  ActionButton(ui, "Transform box", icon::kTransform, side);
  ActionButton(ui, "Ripple edits from in to out", icon::kRipple, side);
  ActionButton(ui, "Pin or free", icon::kPin, side);
}

void DrawStatusBar(Ui& ui) {
  Workspace& workspace = ui.workspace;
  std::string facts = DeviceName(workspace.device());
  Editor* editor = workspace.editor();
  Label(editor ? fmt::format("{} x {}    {:.5g} fps    frames {} to {}", editor->shot().size.width,
                             editor->shot().size.height, editor->shot().frame_rate,
                             editor->playhead.shot().first, editor->playhead.shot().last)
               : "F1 lists the keys",
        kDimColor, Font::kSmall);
  if (editor) {
    Session& session = editor->session();
    const Shape* solving = FindShape(editor->project(), session.solving());
    if (solving && DrawProgress(ui, "Solving " + solving->name, session.SolveFraction())) {
      session.StopSolving();
    }
    facts = fmt::format("Cache {} of {} MB      {}", editor->feed().HeldBytes() >> 20,
                        editor->feed().max_bytes() >> 20, facts);
  }
  if (workspace.job().busy() &&
      DrawProgress(ui, workspace.job_label(), workspace.job().Fraction())) {
    workspace.job().Cancel();
  }
  AlignRight(float(TextExtent(facts, Font::kSmall).x));
  Label(facts, kDimColor, Font::kSmall);
}

void DrawNotices(Ui& ui, Vec2 corner) {
  constexpr size_t kLongest = 1500;
  std::vector<Notice>& notices = ui.workspace.notices;
  for (int i = int(notices.size()) - 1; i >= 0; --i) {
    const Notice& notice = notices[i];
    const bool error = notice.kind == Notice::Kind::kError;
    const bool passing = notice.kind == Notice::Kind::kPassing;
    ImGui::SetNextWindowPos(ToIm(corner), ImGuiCond_Always, {0, 1});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, error ? MakeRgba(74, 36, 33) : MakeRgba(48, 48, 48));
    ImGui::Begin(fmt::format("notice {}", i).c_str(), nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoFocusOnAppearing |
                     (passing ? ImGuiWindowFlags_NoInputs : 0));
    const bool warning = notice.kind == Notice::Kind::kWarning;
    Label(error || warning ? icon::kWarning : icon::kCheck,
          error ? kErrorColor : DoubtColor(warning ? 0.5 : 0));
    ImGui::SameLine();
    WrappedLabel(
        notice.text.size() > kLongest ? notice.text.substr(0, kLongest) + "..." : notice.text,
        kTextColor, Scaled(520));
    if (!passing) {
      ImGui::SameLine();
      Label(icon::kClose, kDimColor);
    }
    const bool dismissed = ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    corner.y -= ImGui::GetWindowHeight() + Scaled(6);
    ImGui::End();
    ImGui::PopStyleColor();
    if (dismissed) notices.erase(notices.begin() + i);
  }
}

}  // namespace rotofold

#include "editor/window/panels.h"
#include "editor/window/widgets.h"
#include "project/edit_project.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

void Heading(const char* text) {
  ImGui::Dummy({0, Scaled(2)});
  Label(text, kDimColor, Font::kSmall);
  const Vec2 from = {ImGui::GetItemRectMax().x + Scaled(8), ImGui::GetItemRectMin().y + Scaled(7)};
  PaintBox({from, {RemainingArea().max.x, from.y + 1}}, MakeRgba(56, 56, 56));
}

void SetAt(Animated<double>& value, int frame, double number) {
  auto key = std::ranges::lower_bound(value.keys, frame, {}, &Key<double>::frame);
  if (key == value.keys.end() || key->frame != frame) key = value.keys.insert(key, {frame});
  key->value = number;
}

// Once a value has a key, changing it sets another.
void AnimatedRow(Ui& ui, const char* name, Animated<double>& value, float speed, double low,
                 double high, const char* format) {
  const int frame = ui.editor().frame();
  double number = value.At(frame);
  ImGui::PushID(name);
  FormRow(name);
  ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - Scaled(3));
  if (ImGui::DragScalar("##value", ImGuiDataType_Double, &number, speed, &low, &high, format,
                        ImGuiSliderFlags_AlwaysClamp)) {
    value.keys.empty() ? void(value.constant = number) : SetAt(value, frame, number);
  }
  Tooltip(ui, "Drag, or Ctrl+click to type");
  ImGui::SameLine(0, Scaled(3));
  const auto key = std::ranges::find(value.keys, frame, &Key<double>::frame);
  if (FlatButton(icon::kKey, key != value.keys.end(), ImGui::GetFrameHeight())) {
    if (key == value.keys.end()) {
      SetAt(value, frame, number);
    } else {
      value.keys.erase(key);
      value.constant = number;
    }
  }
  Tooltip(ui, "Set or remove a key for this value on this frame");
  ImGui::PopID();
}

void LifetimeRow(Ui& ui, Shape& shape) {
  const FrameRange shot = ui.editor().playhead.shot();
  FrameRange life = {shape.first_frame.value_or(shot.first), shape.last_frame.value_or(shot.last)};
  FormRow("Lifetime");
  if (ImGui::DragIntRange2("##life", &life.first, &life.last, 0.2F, shot.first, shot.last,
                           "from %d", "to %d", ImGuiSliderFlags_AlwaysClamp)) {
    shape.first_frame = life.first == shot.first ? std::nullopt : std::optional(life.first);
    shape.last_frame = life.last == shot.last ? std::nullopt : std::optional(life.last);
  }
  Tooltip(ui, "The frames on which the shape exists. Drag, or Ctrl+click to type.");
}

void MatteRows(Ui& ui, Shape& shape) {
  Heading("MATTE");
  EnumChoice("Blend", shape.blend, {"Add", "Subtract", "Intersect", "Max", "Difference"});
  AnimatedRow(ui, "Opacity", shape.opacity, 0.005F, 0, 1, "%.2f");
  AnimatedRow(ui, "Feather", shape.feather, 0.1F, -1000, 1000, "%.1f px");
  if (!shape.topology.closed) AnimatedRow(ui, "Width", shape.width, 0.1F, 0, 1000, "%.1f px");
  EnumChoice("Falloff", shape.falloff.profile, {"Linear", "Ease in", "Ease out", "Smooth"});
  FormRow("");
  ImGui::Checkbox("Invert", &shape.invert);
  ImGui::SameLine(0, Scaled(14));
  ImGui::Checkbox("Motion blur", &shape.motion_blur);
}

void OccluderRow(Ui& ui, Shape& shape) {
  const Project& project = ui.editor().project();
  std::vector<Id>& occluders = shape.settings.occluders;
  std::string names;
  for (const Id id : occluders) names += (names.empty() ? "" : ", ") + FindShape(project, id)->name;
  NoteLetters(names);
  FormRow("Occluders");
  if (!ImGui::BeginCombo("##occluders", names.empty() ? "None" : names.c_str())) {
    return Tooltip(ui, "Shapes that pass in front. The solver ignores the footage beneath them.");
  }
  if (project.shapes.size() == 1) Label("Draw what passes in front first", kDimColor);
  for (const Shape& other : project.shapes) {
    if (other.id == shape.id) continue;
    bool occludes = std::ranges::count(occluders, other.id) > 0;
    ImGui::PushID(&other);
    if (ImGui::Checkbox("##occludes", &occludes)) {
      occludes ? occluders.push_back(other.id) : void(std::erase(occluders, other.id));
    }
    ImGui::PopID();
    ImGui::SameLine();
    Label(other.name);
  }
  ImGui::EndCombo();
}

void SolverRows(Ui& ui, Shape& shape) {
  SolveSettings& settings = shape.settings;
  Heading("SOLVER");
  EnumChoice("Motion", settings.motion,
             {"Automatic", "Translation", "Similarity", "Affine", "Perspective"});
  Tooltip(ui, "How the shape moves as a whole");
  OccluderRow(ui, shape);
  FormRow("Evidence");
  ImGui::Checkbox("Image edges", &settings.use_edges);
  Tooltip(ui, "Switch this off for a shape that is not drawn on an edge");
  EnumChoice("Method", settings.method, {"Rotofold", "Roto++ (manifold only)"});
  FormRow("Guide matte");
  if (settings.guide.empty()) {
    if (ImGui::Button("Choose...", {-FLT_MIN, 0})) ui.workspace.dialog = Dialog::kChooseGuide;
    return Tooltip(ui, "Mattes from a keyer or a segmenter, as one more source of evidence");
  }
  const bool removed = FlatButton(icon::kClose);
  ImGui::SameLine();
  Label(settings.guide.filename().string());
  if (removed) settings.guide.clear();
}

void ShapeRows(Ui& ui, Shape& shape) {
  FormRow("Name");
  ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - Scaled(3));
  TextField("##name", shape.name);
  ImGui::SameLine(0, Scaled(3));
  std::array<float, 3> color = {};
  std::ranges::copy(shape.color, color.begin());
  if (ImGui::ColorEdit3("##colour", color.data(),
                        ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoTooltip)) {
    std::ranges::copy(color, shape.color.begin());
  }
  Tooltip(ui, "The outline's colour on screen");
  LifetimeRow(ui, shape);
  SolverRows(ui, shape);
  MatteRows(ui, shape);
}

// The rows change a copy. It is drafted as it changes, and is one undo step once they are let go.
class PropertiesPanel : public Panel {
 public:
  void Draw(Ui& ui) override {
    Editor& editor = ui.editor();
    ImGui::BeginGroup();
    if (const Shape* active = editor.ActiveShape()) {
      ImGui::PushID(int(active->id));
      Shape shape = *active;
      ImGui::BeginDisabled(IsLockedAgainstEditing(editor.project(), shape));
      ShapeRows(ui, shape);
      ImGui::EndDisabled();
      if (shape != *active) Draft(ui, [shape](Editor& to) { to.session().Draft(shape); });
      ImGui::PopID();
    } else if (const Layer* selected = FindLayer(editor.project(), editor.selection.layer)) {
      Layer layer = *selected;
      ImGui::BeginDisabled(
          std::ranges::any_of(Ancestry(editor.project(), layer.id), &Layer::locked));
      FormRow("Name");
      TextField("##name", layer.name);
      AnimatedRow(ui, "Opacity", layer.opacity, 0.005F, 0, 1, "%.2f");
      ImGui::EndDisabled();
      if (layer != *selected) {
        Draft(ui, [layer](Editor& to) {
          Project project = to.project();
          *FindLayer(project, layer.id) = layer;
          to.session().Draft(std::move(project));
        });
      }
    } else {
      PaintPlaceholder(RemainingArea(), {"Nothing selected"});
    }
    ImGui::EndGroup();
    if (drafted_ && !ImGui::IsItemActive()) {
      drafted_ = false;
      ui.Post([&editor] {
        if (!editor.gesture()) editor.Commit("Change properties");
      });
    }
  }

 private:
  void Draft(Ui& ui, const std::function<void(Editor&)>& draft) {
    drafted_ = true;
    ui.Post([&editor = ui.editor(), draft] { draft(editor); });
  }

  bool drafted_ = false;
};

}  // namespace

std::unique_ptr<Panel> MakePropertiesPanel() { return std::make_unique<PropertiesPanel>(); }

}  // namespace rotofold

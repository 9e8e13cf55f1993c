#include <set>

#include "editor/window/panels.h"
#include "editor/window/widgets.h"
#include "engine/messages.h"
#include "project/edit_project.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

constexpr const char* kShapePayload = "shape";

struct Row {
  const Shape* shape = nullptr;  // One of the two is set.
  const Layer* layer = nullptr;
  int depth = 0;
  int index = 0;  // Where a shape that is dropped here goes in the compositing order.

  Id id() const { return shape ? shape->id : layer->id; }
  const std::string& name() const { return shape ? shape->name : layer->name; }
};

// From the top of the composite down. A layer whose shapes are not neighbours appears again.
std::vector<Row> ListRows(const Project& project, const std::set<Id>& collapsed) {
  std::vector<Row> rows;
  std::vector<const Layer*> open;
  std::set<Id> listed;
  // Lists the layers round a row that are not listed above it. False if one hides the row.
  const auto enter = [&](Id layer, int index) {
    std::vector<const Layer*> path = Ancestry(project, layer);
    std::ranges::reverse(path);
    const auto known = std::ranges::mismatch(path, open).in1 - path.begin();
    open = path;
    bool shown = true;
    for (int depth = 0; depth < std::ssize(path); ++depth) {
      if (shown && depth >= known) rows.push_back({nullptr, path[depth], depth, index});
      listed.insert(path[depth]->id);
      shown = shown && !collapsed.contains(path[depth]->id);
    }
    return shown;
  };
  for (int index = int(project.shapes.size()) - 1; index >= 0; --index) {
    const Shape& shape = project.shapes[index];
    if (enter(shape.layer, index)) rows.push_back({&shape, nullptr, int(open.size()), index});
  }
  for (const Layer& layer : project.layers) {
    if (!listed.contains(layer.id)) enter(layer.id, 0);
  }
  return rows;
}

// `change` is given the shape or the layer.
template <typename Change>
void PostItemEdit(Ui& ui, const char* label, Id id, Change change) {
  ui.Post([&editor = ui.editor(), label, id, change] {
    editor.Edit(label, [&](Project project) {
      if (Shape* shape = FindShape(project, id)) change(*shape);
      if (Layer* layer = FindLayer(project, id)) change(*layer);
      return project;
    });
  });
}

void DrawSwitches(Ui& ui, const Row& row) {
  const bool visible = row.shape ? row.shape->visible : row.layer->visible;
  const bool locked = row.shape ? row.shape->locked : row.layer->locked;
  const auto button = [&](const char* glyph, Rgba color, const char* help) {
    ImGui::SameLine(0, 0);
    const bool pressed = ImGui::InvisibleButton(help, {Scaled(24), ImGui::GetFrameHeight()});
    PaintText(0.5 * (FromIm(ImGui::GetItemRectMin()) + FromIm(ImGui::GetItemRectMax())), {0.5, 0.5},
              glyph, ImGui::IsItemHovered() ? kTextColor : color);
    Tooltip(ui, help);
    return pressed;
  };
  if (button(visible ? icon::kVisible : icon::kHidden, visible ? kDimColor : kAccentColor,
             "Show or hide, in the matte too")) {
    PostItemEdit(ui, visible ? "Hide" : "Show", row.id(), [](auto& item) { item.visible ^= true; });
  }
  if (button(locked ? icon::kLock : icon::kUnlock, locked ? kAccentColor : MakeRgba(92, 92, 92),
             "Lock against editing")) {
    PostItemEdit(ui, locked ? "Unlock" : "Lock", row.id(), [](auto& item) { item.locked ^= true; });
  }
}

void DragAndDrop(Ui& ui, const Row& row) {
  if (row.shape && ImGui::BeginDragDropSource()) {
    ImGui::SetDragDropPayload(kShapePayload, &row.shape->id, sizeof(Id));
    Label(row.name());
    ImGui::EndDragDropSource();
  }
  if (!ImGui::BeginDragDropTarget()) return;
  if (const ImGuiPayload* payload = ImGui::AcceptDragDropPayload(kShapePayload)) {
    Id moved = kNoId;
    std::memcpy(&moved, payload->Data, sizeof(Id));
    ui.Post([&editor = ui.editor(), moved, index = row.index,
             layer = row.shape ? row.shape->layer : row.layer->id] {
      editor.Edit("Reorder", [&](Project project) {
        return ReorderShape(ReparentShape(std::move(project), moved, layer, editor.shot().frames),
                            moved, index);
      });
    });
  }
  ImGui::EndDragDropTarget();
}

class ShapesPanel : public Panel {
 public:
  void Draw(Ui& ui) override {
    const std::vector<Row> rows = ListRows(ui.editor().project(), collapsed_);
    if (rows.empty()) {
      PaintPlaceholder(RemainingArea(), {"No shapes yet", "Press V or B, and draw in the viewer."});
    }
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {Scaled(6), 0});
    ScrollToActive(ui.editor(), rows);
    ImGuiListClipper clipper;
    clipper.Begin(int(rows.size()), ImGui::GetFrameHeight());
    while (clipper.Step()) {
      for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
        ImGui::PushID(i);
        DrawRow(ui, rows[i]);
        ImGui::PopID();
      }
    }
    ImGui::PopStyleVar();
    if (std::exchange(wants_menu_, false)) ImGui::OpenPopup("menu");
    DrawMenu(ui);
  }

 private:
  // A shape that is picked in the viewer may be far down the list.
  void ScrollToActive(const Editor& editor, const std::vector<Row>& rows) {
    if (std::exchange(followed_, editor.selection.Active()) == editor.selection.Active()) return;
    const auto row = std::ranges::find(rows, followed_, &Row::id);
    if (row == rows.end()) return;
    const float top = float(row - rows.begin()) * ImGui::GetFrameHeight();
    const float room =
        ImGui::GetWindowHeight() - 2 * ImGui::GetCursorPosY() - ImGui::GetFrameHeight();
    ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), top - room), top));
  }

  void DrawRow(Ui& ui, const Row& row) {
    Selection& selection = ui.editor().selection;
    const Vec2 from = FromIm(ImGui::GetCursorScreenPos());
    const Vec2 size = {ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()};
    const Box box = {from, from + size};
    if (renaming_ == row.id()) return DrawRename(ui);
    const bool selected = row.shape ? selection.Has(row.id()) : selection.layer == row.id();
    const bool clicked =
        ImGui::InvisibleButton("row", ToIm({std::max(size.x - Scaled(48), 1.0), size.y}));
    if (selected || ImGui::IsItemHovered()) {
      PaintBox(box, selected ? kLineColor : MakeRgba(50, 50, 50), 3);
    }
    const Vec2 mark = {from.x + Scaled(13 + 16.0F * float(row.depth)), box.Center().y};
    const bool asks_menu = ImGui::IsItemClicked(ImGuiMouseButton_Right);
    if (clicked && row.layer && std::abs(PointerPosition().x - mark.x) < Scaled(10)) {
      if (collapsed_.erase(row.id()) == 0) collapsed_.insert(row.id());
    } else if (clicked || (asks_menu && !selected)) {
      Select(ui, row);
    }
    if (asks_menu) menu_item_ = {row.id(), row.name()};
    wants_menu_ |= asks_menu;
    DragAndDrop(ui, row);

    ImGui::PushClipRect(ToIm(box.min), ImGui::GetItemRectMax(), true);
    const Vec2 half = {Scaled(5), Scaled(5)};
    if (row.shape) {
      PaintBox({mark - half, mark + half}, MakeRgba(row.shape->color), 2);
    } else {
      PaintText(mark, {0.5, 0.5},
                collapsed_.contains(row.id()) ? icon::kCollapsed : icon::kExpanded, kDimColor);
    }
    const bool shown = row.shape ? IsShown(ui.editor().project(), *row.shape) : row.layer->visible;
    PaintText(mark + Vec2{Scaled(13), 0}, {0, 0.5}, row.name(), shown ? kTextColor : kDimColor,
              row.layer ? Font::kBold : Font::kText);
    if (row.shape && TextExtent(row.name()).x < box.max.x - mark.x - Scaled(130)) {
      const bool solving = ui.editor().session().solving() == row.id();
      PaintText({box.max.x - Scaled(54), mark.y}, {1, 0.5},
                solving ? "solving" : Counted(std::ssize(row.shape->keys), "key"),
                solving ? kAccentColor : kDimColor, Font::kSmall);
    }
    ImGui::PopClipRect();
    DrawSwitches(ui, row);
  }

  static void Select(Ui& ui, const Row& row) {
    const bool adds = ImGui::GetIO().KeyShift || ImGui::GetIO().KeyCtrl;
    ui.Post([&editor = ui.editor(), id = row.id(), is_layer = row.layer != nullptr, adds] {
      if (is_layer) {
        editor.selection = {.layer = id};
      } else {
        adds ? editor.selection.Toggle(id) : editor.selection.SelectOnly(id);
      }
    });
  }

  void DrawRename(Ui& ui) {
    if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    TextField("##name", menu_item_.second, ImGuiInputTextFlags_AutoSelectAll);
    if (!ImGui::IsItemDeactivated()) return;
    PostItemEdit(ui, "Rename", std::exchange(renaming_, kNoId),
                 [name = menu_item_.second](auto& item) { item.name = name; });
  }

  void DrawMenu(Ui& ui) {
    if (!ImGui::BeginPopup("menu")) return;
    if (ImGui::MenuItem("Rename")) {
      renaming_ = menu_item_.first;
      wants_focus_ = true;
    }
    for (const char* label :
         {"Raise", "Lower", "New layer round selection", "Solve shape", "Copy", "Paste"}) {
      ActionMenuItem(ui, label);
    }
    if (ImGui::IsWindowAppearing()) ui.editor().selection.ClearPoints();
    ActionMenuItem(ui, "Delete");
    ImGui::EndPopup();
  }

  std::set<Id> collapsed_;
  std::pair<Id, std::string> menu_item_;
  Id renaming_ = kNoId;
  Id followed_ = kNoId;
  bool wants_menu_ = false;
  bool wants_focus_ = false;
};

}  // namespace

std::unique_ptr<Panel> MakeShapesPanel() { return std::make_unique<ShapesPanel>(); }

}  // namespace rotofold

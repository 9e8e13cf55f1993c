// Every action, in the order of the menus.

#include "editor/actions.h"
#include "editor/commands.h"
#include "editor/exchange_jobs.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

using enum Needs;
using Table = std::vector<Action>;

Editor& Of(const Workspace& workspace) { return *workspace.editor(); }

Action Repeating(Action action) {
  action.repeats = true;
  return action;
}

// Appends one group of a menu.
void Group(Table& table, std::string_view menu, std::initializer_list<Action> actions) {
  const size_t first = table.size();
  table.insert(table.end(), actions);
  for (Action& action : std::span(table).subspan(first)) action.menu = menu;
  table[first].starts_group = true;
}

template <Dialog kDialog>
void Ask(Workspace& workspace) {
  workspace.dialog = kDialog;
}

template <Tool kTool>
Action ToolAction(std::string_view label, std::string_view keys) {
  return {label, keys, kFreeHands, [](Workspace& w) { ChooseTool(Of(w), kTool); },
          [](const Editor& editor) { return editor.tool == kTool; }};
}

// Choosing a mode again goes back to the footage, as in Nuke.
template <ViewMode kMode>
Action ModeAction(std::string_view label, std::string_view keys) {
  return {
      label, keys, kProject,
      [](Workspace& w) { Of(w).view.mode = Of(w).view.mode == kMode ? ViewMode::kPlate : kMode; },
      [](const Editor& editor) { return editor.view.mode == kMode; }};
}

template <bool ViewOptions::* kSwitch>
Action SwitchAction(std::string_view label, std::string_view keys) {
  return {label, keys, kProject, [](Workspace& w) { Of(w).view.*kSwitch ^= true; },
          [](const Editor& editor) { return editor.view.*kSwitch; }};
}

template <int kSteps>
Action StepAction(std::string_view label, std::string_view keys) {
  return Repeating({label, keys, kFreeHands, [](Workspace& w) {
                      Of(w).playhead.Play(0);
                      Of(w).playhead.Seek(Of(w).frame() + kSteps);
                    }});
}

template <int kX, int kY>
Action NudgeAction(std::string_view label, std::string_view keys) {
  return Repeating({label, keys, kEditable, [](Workspace& w) { Nudge(Of(w), {kX, kY}); }});
}

template <int kPixels>
void Feather(Workspace& workspace) {
  EditPoints(Of(workspace), "Feather", [](const Shape& shape, Outline outline, const PointSet& at) {
    return kPixels == 0 ? ResetFeather(shape.topology, std::move(outline), at)
                        : GrowFeather(shape.topology, std::move(outline), at, kPixels);
  });
}

template <int kPercent>
void Widen(Workspace& workspace) {
  EditPoints(Of(workspace), "Width", [](const Shape& shape, Outline outline, const PointSet& at) {
    if (shape.topology.closed) return outline;
    return ScaleWidths(shape.topology, std::move(outline), at, kPercent / 100.0);
  });
}

void Zoom(Workspace& workspace, double factor) {
  Viewport& viewport = Of(workspace).viewport;
  viewport.Zoom(factor, viewport.area().Center());
}

bool HasShapes(const Workspace& w) { return !Of(w).project().shapes.empty(); }
bool HasPoints(const Workspace& w) { return Of(w).selection.PointCount() > 0; }
bool IsBezier(const Workspace& w) { return Of(w).ActiveShape()->topology.basis == Basis::kBezier; }
bool IsStroke(const Workspace& w) { return !Of(w).ActiveShape()->topology.closed; }

void AddFileActions(Table& table) {
  Group(table, "File",
        {{"Open...", "Ctrl+O", kNothing, Ask<Dialog::kOpen>},
         {"Save", "Ctrl+S", kFreeHands, [](Workspace& w) { w.Save(); }},
         {"Save as...", "Ctrl+Shift+S", kFreeHands, Ask<Dialog::kSaveAs>}});
  Group(table, "File",
        {{"Import splines...", "Ctrl+I", kFreeHands, Ask<Dialog::kImport>},
         {"Export splines...", "Ctrl+E", kFreeHands, Ask<Dialog::kExport>, nullptr, HasShapes},
         {"Render...", "Ctrl+R F7", kFreeHands, Ask<Dialog::kRender>, nullptr, HasShapes},
         {"Export 3D shape...", "", kShape, Ask<Dialog::kExportLifted>}});
  Group(table, "File",
        {{"Shot and colour space...", "", kFreeHands, Ask<Dialog::kShotSettings>},
         {"Replace footage...", "", kFreeHands, Ask<Dialog::kLocateFootage>},
         {"Preferences...", "Ctrl+,", kNothing, Ask<Dialog::kPreferences>}});
  Group(table, "File",
        {{"Close", "Ctrl+W", kFreeHands, [](Workspace& w) { w.Close(); }},
         {"Quit", "Ctrl+Q", kNothing, [](Workspace& w) { w.Quit(); }}});
}

void AddEditActions(Table& table) {
  Group(table, "Edit",
        {Repeating({"Undo", "Ctrl+Z", kFreeHands, [](Workspace& w) { Of(w).Undo(); }, nullptr,
                    [](const Workspace& w) {
                      return Of(w).session().history().CanUndo() || Of(w).pen ||
                             Of(w).latent.scrub();
                    }}),
         Repeating({"Redo", "Ctrl+Shift+Z Ctrl+Y", kFreeHands, [](Workspace& w) { Of(w).Redo(); },
                    nullptr,
                    [](const Workspace& w) { return Of(w).session().history().CanRedo(); }})});
  Group(table, "Edit",
        {{"Copy", "Ctrl+C", kShape, [](Workspace& w) { Copy(Of(w), w.clipboard); }},
         {"Paste", "Ctrl+V", kFreeHands, [](Workspace& w) { Paste(Of(w), w.clipboard); }, nullptr,
          [](const Workspace& w) {
            return !w.clipboard.points.empty() || !w.clipboard.shapes.shapes.empty();
          }},
         {"Copy for Nuke", "Ctrl+Shift+C", kFreeHands, StartCopyForNuke, nullptr, HasShapes},
         {"Paste from Nuke", "Ctrl+Shift+V", kFreeHands, PasteFromNuke},
         {"Delete", "Delete Backspace", kFreeHands, [](Workspace& w) { DeleteSelection(Of(w)); },
          nullptr,
          [](const Workspace& w) {
            return Of(w).pen || Of(w).ActiveShape() || Of(w).selection.layer != kNoId;
          }}});
  Group(table, "Edit",
        {{"Select all points", "Ctrl+A", kFreeHands, [](Workspace& w) { SelectAllPoints(Of(w)); }},
         {"Finish shape, or key scrub", "Enter", kFreeHands, [](Workspace& w) { Confirm(Of(w)); },
          nullptr, [](const Workspace& w) { return Of(w).pen || Of(w).latent.scrub(); }},
         {"Cancel, or deselect", "Esc", kNothing, Escape}});
  Group(table, "Tools",
        {ToolAction<Tool::kSelect>("Select", "Q"), ToolAction<Tool::kLasso>("Lasso", "W"),
         ToolAction<Tool::kIntelligent>("Intelligent drag", "D"),
         ToolAction<Tool::kFeather>("Pull feather", "Y")});
  Group(table, "Tools",
        {ToolAction<Tool::kBezier>("Draw Bezier", "V"),
         ToolAction<Tool::kBSpline>("Draw B-spline", "B"),
         ToolAction<Tool::kStroke>("Draw open stroke", "N")});
  Group(
      table, "Tools",
      {SwitchAction<&ViewOptions::transform_box>("Transform box", "T"),
       {"Ripple edits from in to out", "R", kFreeHands, [](Workspace& w) { Of(w).ripple ^= true; },
        [](const Editor& editor) { return editor.ripple; }}});
}

void AddPointActions(Table& table) {
  Group(table, "Points",
        {{"Smooth", "Z", kEditable, [](Workspace& w) { SetTangents(Of(w), true); }, nullptr,
          IsBezier},
         {"Cusp", "Shift+Z", kEditable, [](Workspace& w) { SetTangents(Of(w), false); }, nullptr,
          IsBezier},
         {"Shape like nearest key", "Shift+R", kEditable,
          [](Workspace& w) { ShapeLikeNearestKey(Of(w)); }}});
  Group(table, "Points",
        {Repeating({"Grow feather", "E", kEditable, Feather<2>}),
         {"Remove feather", "Shift+E", kEditable, Feather<0>},
         Repeating({"Widen stroke", "]", kEditable, Widen<125>, nullptr, IsStroke}),
         Repeating({"Narrow stroke", "[", kEditable, Widen<80>, nullptr, IsStroke})});
  Group(
      table, "Points",
      {{"Pin or free", "P", kEditable, [](Workspace& w) { TogglePins(Of(w)); }, nullptr, HasPoints},
       {"Free all pins", "Shift+P", kFreeHands, [](Workspace& w) { Of(w).pins.clear(); }}});
  Group(table, "Points",
        {NudgeAction<-1, 0>("Nudge left", "Ctrl+Left Num4"),
         NudgeAction<1, 0>("Nudge right", "Ctrl+Right Num6"),
         NudgeAction<0, -1>("Nudge up", "Ctrl+Up Num8"),
         NudgeAction<0, 1>("Nudge down", "Ctrl+Down Num2")});
}

void AddShapeActions(Table& table) {
  Group(
      table, "Shape",
      {{"Set key", "S", kEditable, [](Workspace& w) { KeySelection(Of(w)); }},
       {"Delete key", "Shift+S", kEditable, [](Workspace& w) { DeleteKeys(Of(w)); }, nullptr,
        [](const Workspace& w) { return FindKey(*Of(w).ActiveShape(), Of(w).frame()) != nullptr; }},
       {"Go to suggested key", "G", kFreeHands,
        [](Workspace& w) {
          if (!SeekSuggestion(Of(w))) w.Notify("There are no solved, unlocked frames to key");
        },
        nullptr, HasShapes}});
  Group(table, "Shape",
        {{"Solve shape", "Ctrl+Enter", kShape,
          [](Workspace& w) { Solve(Of(w), Of(w).selection.shapes); }},
         {"Solve all shapes", "Ctrl+Shift+Enter", kFreeHands,
          [](Workspace& w) { Solve(Of(w), AllShapes(Of(w).project())); }, nullptr, HasShapes},
         {"Lock frames", "Ctrl+L", kShape, [](Workspace& w) { SetSelectionLocked(Of(w), true); }},
         {"Unlock frames", "Ctrl+Shift+L", kShape,
          [](Workspace& w) { SetSelectionLocked(Of(w), false); }}});
  Group(table, "Shape",
        {{"Use a guide matte...", "", kShape, Ask<Dialog::kChooseGuide>},
         {"New shape from a guide matte...", "", kFreeHands, Ask<Dialog::kShapeFromGuide>}});
  Group(table, "Shape",
        {{"New layer round selection", "Ctrl+G", kFreeHands,
          [](Workspace& w) { GroupSelection(Of(w)); }},
         {"Raise", "PageUp", kShape, [](Workspace& w) { RaiseActiveShape(Of(w), 1); }},
         {"Lower", "PageDown", kShape, [](Workspace& w) { RaiseActiveShape(Of(w), -1); }}});
}

void AddTimeActions(Table& table) {
  Group(table, "Time",
        {{"Play or stop", "Space", kFreeHands,
          [](Workspace& w) { Of(w).playhead.Play(Of(w).playhead.direction() == 0 ? 1 : 0); }},
         {"Play backward", "J", kFreeHands, [](Workspace& w) { Of(w).playhead.Play(-1); }},
         {"Stop", "K", kFreeHands, [](Workspace& w) { Of(w).playhead.Play(0); }},
         {"Play forward", "L", kFreeHands, [](Workspace& w) { Of(w).playhead.Play(1); }}});
  Group(table, "Time",
        {StepAction<-1>("Previous frame", "Left"),
         StepAction<1>("Next frame", "Right"),
         StepAction<-10>("Back ten frames", "Shift+Left"),
         StepAction<10>("On ten frames", "Shift+Right"),
         Repeating(
             {"Previous key", "Alt+Left Down", kShape, [](Workspace& w) { SeekKey(Of(w), -1); }}),
         Repeating({"Next key", "Alt+Right Up", kShape, [](Workspace& w) { SeekKey(Of(w), 1); }}),
         {"First frame", "Home", kFreeHands,
          [](Workspace& w) { Of(w).playhead.Seek(Of(w).playhead.range().first); }},
         {"Last frame", "End", kFreeHands,
          [](Workspace& w) { Of(w).playhead.Seek(Of(w).playhead.range().last); }}});
  Group(
      table, "Time",
      {{"Set in point", "I", kFreeHands, [](Workspace& w) { Of(w).playhead.SetIn(Of(w).frame()); }},
       {"Set out point", "O", kFreeHands,
        [](Workspace& w) { Of(w).playhead.SetOut(Of(w).frame()); }},
       {"Clear in and out", "Alt+U", kFreeHands,
        [](Workspace& w) { Of(w).playhead.ClearRange(); }}});
}

void AddViewActions(Table& table) {
  Group(table, "View",
        {ModeAction<ViewMode::kPlate>("Footage", ""), ModeAction<ViewMode::kMatte>("Matte", "A"),
         ModeAction<ViewMode::kOverlay>("Overlay", "M"),
         ModeAction<ViewMode::kCutOut>("Cut-out", "C")});
  Group(table, "View",
        {SwitchAction<&ViewOptions::outlines>("Outlines", "H"),
         SwitchAction<&ViewOptions::doubt>("Tint doubtful stretches", "Shift+H"),
         SwitchAction<&ViewOptions::onion_skins>("Onion skins", "U"),
         {"Stabilise on shape", "X", kFreeHands,
          [](Workspace& w) {
            Of(w).Stabilize(Of(w).stabilized() ? kNoId : Of(w).selection.Active());
          },
          [](const Editor& editor) { return editor.stabilized(); },
          [](const Workspace& w) { return Of(w).stabilized() || Of(w).ActiveShape(); }}});
  Group(table, "View",
        {{"Fit", "F", kFreeHands, [](Workspace& w) { Of(w).viewport.Fit(); }},
         {"Fit selection", "Shift+F", kShape, [](Workspace& w) { FrameSelection(Of(w)); }},
         Repeating({"Zoom in", "+ = Shift+=", kFreeHands, [](Workspace& w) { Zoom(w, 1.25); }}),
         Repeating({"Zoom out", "-", kFreeHands, [](Workspace& w) { Zoom(w, 0.8); }}),
         {"Actual pixels", "Ctrl+1", kFreeHands,
          [](Workspace& w) { Zoom(w, 1 / Of(w).viewport.zoom()); }},
         {"Reset gain and gamma", "", kProject,
          [](Workspace& w) { Of(w).view.gain = Of(w).view.gamma = 1; }}});
  Group(table, "Help", {{"Keys and gestures", "F1", kNothing, Ask<Dialog::kHelp>}});
}

}  // namespace

std::span<const Action> Actions() {
  static const Table all = [] {
    Table table;
    for (const auto add : {AddFileActions, AddEditActions, AddPointActions, AddShapeActions,
                           AddTimeActions, AddViewActions}) {
      add(table);
    }
    return table;
  }();
  return all;
}

std::span<const PointerHelp> PointerGestures() {
  static constexpr PointerHelp kGestures[] = {{"Click, drag", "Place a point, draw its tangent"},
                                              {"Ctrl+Alt+click", "Insert a point"},
                                              {"Shift+click", "Add to the selection"},
                                              {"Ctrl+drag point", "Pull out feather"},
                                              {"Ctrl+drag tangent", "Break it"},
                                              {"Drag by a corner", "Rotate the transform box"},
                                              {"Shift while dragging", "Constrain"},
                                              {"Middle or Alt+drag", "Pan"},
                                              {"Wheel", "Zoom about the cursor"},
                                              {"Right click", "Menu"}};
  return kGestures;
}

}  // namespace rotofold

#include "editor/commands.h"

#include "editor/like_key.h"
#include "engine/suggest.h"
#include "project/edit_project.h"
#include "project/edit_shape.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

// With `whole_shapes` false, only those that have a selected point.
std::vector<Id> EditableIds(const Editor& editor, bool whole_shapes = true) {
  std::vector<Id> ids;
  for (const Shape* shape : editor.EditableSelection()) {
    if (whole_shapes || !editor.selection.PointsOf(shape->id).empty()) ids.push_back(shape->id);
  }
  return ids;
}

}  // namespace

void EditPoints(Editor& editor, const std::string& label, const PointEdit& edit) {
  editor.KeyScrub();
  const bool whole_shapes = editor.selection.PointCount() == 0;
  editor.EditShapes(label, EditableIds(editor, whole_shapes), [&](Shape shape) {
    const PointSet points =
        whole_shapes ? AllPoints(shape.topology) : editor.selection.PointsOf(shape.id);
    const Outline before = OutlineAt(shape, editor.frame());
    const Outline after = edit(shape, before, points);
    return after == before ? shape : editor.Keyed(std::move(shape), after);
  });
}

void Nudge(Editor& editor, Vec2 offset) {
  EditPoints(
      editor, "Nudge", [&](const Shape& shape, const Outline& outline, const PointSet& points) {
        const Homography to_image = WorldTransform(editor.project(), shape, editor.frame());
        return TransformPoints(shape.topology, outline, points,
                               to_image.Inverse() * Homography::Translation(offset) * to_image);
      });
}

void SetTangents(Editor& editor, bool smooth) {
  EditPoints(editor, smooth ? "Smooth" : "Cusp",
             [&](const Shape& shape, Outline outline, const PointSet& points) {
               if (shape.topology.basis != Basis::kBezier) return outline;
               return smooth ? SmoothPoints(shape.topology, std::move(outline), points)
                             : CuspPoints(std::move(outline), points);
             });
}

void ShapeLikeNearestKey(Editor& editor) {
  EditPoints(editor, "Shape like key",
             [&](const Shape& shape, const Outline&, const PointSet& points) {
               return ShapedLikeNearestKey(shape, editor.frame(), points);
             });
}

void TogglePins(Editor& editor) {
  for (const auto& [shape, points] : editor.selection.points) {
    PointSet& pins = editor.pins[shape];
    if (std::ranges::includes(pins, points)) {
      for (const int point : points) pins.erase(point);
    } else {
      pins.insert(points.begin(), points.end());
    }
  }
}

void SelectAllPoints(Editor& editor) {
  if (editor.selection.shapes.empty()) {
    for (const Shape& shape : editor.project().shapes) {
      if (editor.CanEdit(shape)) editor.selection.Add(shape.id);
    }
  }
  for (const Shape* shape : editor.EditableSelection()) {
    editor.selection.points[shape->id] = AllPoints(shape->topology);
  }
}

void DeleteSelection(Editor& editor) {
  if (editor.pen) return editor.Undo();
  const Selection selection = editor.selection;
  std::vector<Id> items;
  if (selection.PointCount() > 0) {
    editor.Edit("Delete points", [&](Project project) {
      for (const Id id : EditableIds(editor, false)) {
        Shape& shape = *FindShape(project, id);
        if (std::ssize(selection.PointsOf(id)) == shape.topology.num_points) {
          items.push_back(id);
        } else if (!shape.locked_ranges.empty()) {
          throw Error("\"{}\" has locked frames, which would lose the points too", shape.name);
        } else {
          shape = RemovePoints(std::move(shape), selection.PointsOf(id));
        }
      }
      return RemoveItems(std::move(project), items);
    });
    for (const Id id : selection.shapes) editor.pins.erase(id);
    editor.selection.ClearPoints();
    return;
  }
  items = selection.shapes;
  if (selection.layer != kNoId) items.push_back(selection.layer);
  editor.Edit("Delete", [&](Project project) {
    project = RemoveItems(std::move(project), items);
    for (const Shape& shape : editor.project().shapes) {
      if (!FindShape(project, shape.id)) RefuseIfLocked(editor.project(), shape);
    }
    return project;
  });
}

void Copy(const Editor& editor, Clipboard& clipboard) {
  const Shape& shape = *editor.ActiveShape();
  const PointSet& points = editor.selection.PointsOf(shape.id);
  clipboard = points.empty()
                  ? Clipboard{.shapes = ExtractShapes(editor.project(), editor.selection.shapes)}
                  : Clipboard{shape.topology, editor.ShownOutline(shape, editor.frame()), points};
}

void Paste(Editor& editor, const Clipboard& clipboard) {
  if (clipboard.points.empty()) {
    const size_t before = editor.project().shapes.size();
    editor.Edit("Paste shapes",
                [&](Project project) { return PasteShapes(std::move(project), clipboard.shapes); });
    editor.selection = {};
    for (const Shape& shape : std::span(editor.project().shapes).subspan(before)) {
      editor.selection.Add(shape.id);
    }
    return;
  }
  editor.KeyScrub();
  const Shape* target = editor.ActiveShape();
  if (!target || !editor.CanEdit(*target) || target->topology != clipboard.topology) {
    throw Error("to paste points, select the shape that they came from, or a copy of it");
  }
  editor.EditShapes("Paste points", {target->id}, [&](Shape shape) {
    const Homography to_image = WorldTransform(editor.project(), shape, editor.frame());
    const Outline outline =
        CopyPoints(shape.topology, OutlineAt(shape, editor.frame()), clipboard.points,
                   Transformed(clipboard.outline, to_image.Inverse()));
    return SetKey(std::move(shape), editor.frame(), outline);
  });
}

void GroupSelection(Editor& editor) {
  const Id layer = NextId(editor.project());
  editor.Edit("New layer", [&](Project project) {
    return AddLayer(std::move(project), editor.selection.shapes);
  });
  editor.selection = {.layer = layer};
}

void RaiseActiveShape(Editor& editor, int steps) {
  const int index = int(editor.ActiveShape() - editor.project().shapes.data());
  editor.Edit("Reorder", [&](Project project) {
    return ReorderShape(std::move(project), editor.selection.Active(), index + steps);
  });
}

void KeySelection(Editor& editor) {
  if (editor.latent.scrub()) return editor.KeyScrub();
  editor.EditShapes("Set key", EditableIds(editor), [&](Shape shape) {
    const Outline outline = OutlineAt(shape, editor.frame());
    return SetKey(std::move(shape), editor.frame(), outline);
  });
}

void DeleteKeys(Editor& editor) {
  editor.EditShapes("Delete key", EditableIds(editor), [&](Shape shape) {
    return FindKey(shape, editor.frame()) ? RemoveKey(std::move(shape), editor.frame()) : shape;
  });
}

void SeekKey(Editor& editor, int direction) {
  std::optional<int> nearest;
  for (const Id id : editor.selection.shapes) {
    for (const ShapeKey& key : FindShape(editor.project(), id)->keys) {
      const int distance = direction * (key.frame - editor.frame());
      if (distance > 0) nearest = std::min(distance, nearest.value_or(distance));
    }
  }
  editor.playhead.Play(0);
  editor.playhead.Seek(editor.frame() + direction * nearest.value_or(0));
}

bool SeekSuggestion(Editor& editor) {
  Selection& selection = editor.selection;
  std::vector<Suggestion> ranked = SuggestKeys(editor.project());
  std::erase_if(ranked, [&](const Suggestion& suggestion) {
    return selection.shapes.empty()
               ? !IsEditable(editor.project(), *FindShape(editor.project(), suggestion.shape))
               : !selection.Has(suggestion.shape);
  });
  if (ranked.empty()) return false;
  const auto here = std::ranges::find_if(ranked, [&](const Suggestion& suggestion) {
    return suggestion.frame == editor.frame() && suggestion.shape == selection.Active();
  });
  const auto next = ranked.end() - here > 1 ? here + 1 : ranked.begin();
  selection.Add(next->shape);
  editor.playhead.Play(0);
  editor.playhead.Seek(next->frame);
  return true;
}

void SetSelectionLocked(Editor& editor, bool locked) {
  editor.EditShapes(locked ? "Lock frames" : "Unlock frames", editor.selection.shapes,
                    [&](Shape shape) {
                      const FrameRange life = Lifetime(shape, editor.shot().frames);
                      const FrameRange range = editor.playhead.HasRange()
                                                   ? editor.playhead.range()
                                                   : ReachOfKey(shape, editor.frame(), life);
                      return SetRangeLocked(std::move(shape), range, locked);
                    });
}

void Solve(Editor& editor, std::vector<Id> shapes) {
  const Project& now = editor.project();
  const Shape& first = *FindShape(now, shapes.front());
  std::erase_if(shapes, [&](Id id) { return IsLockedAgainstEditing(now, *FindShape(now, id)); });
  if (shapes.empty()) RefuseIfLocked(now, first);
  editor.Edit(
      "Solve",
      [&](Project project) {
        for (const Id id : shapes) {
          Shape& shape = *FindShape(project, id);
          shape = MarkStale(std::move(shape));
        }
        return project;
      },
      shapes);
}

void ChooseTool(Editor& editor, Tool tool) {
  if (tool != editor.tool) editor.FinishDrawing();
  editor.tool = tool;
}

void FrameSelection(Editor& editor) {
  const Homography steadying = editor.viewport.ToWindow().Inverse() * editor.ToWindow();
  Box box;
  for (const Id id : editor.selection.shapes) {
    const Outline outline = editor.ShownOutline(*FindShape(editor.project(), id), editor.frame());
    for (const Vec2 control : outline.controls) box.Extend(steadying(control));
  }
  if (!box.empty()) editor.viewport.Frame(box);
}

void Confirm(Editor& editor) {
  if (editor.pen && !editor.pen->CanFinish()) {
    throw Error("this shape needs at least {} points", FewestPoints(editor.pen->topology().closed));
  }
  editor.FinishDrawing();
  editor.KeyScrub();
}

void Escape(Workspace& workspace) {
  Editor* editor = workspace.editor();
  const auto lasts = [](const Notice& notice) { return notice.kind != Notice::Kind::kPassing; };
  if (editor && editor->gesture()) {
    editor->CancelGesture();
  } else if (editor && editor->latent.scrub()) {
    editor->latent.Cancel();
  } else if (std::ranges::any_of(workspace.notices, lasts) || !editor) {
    workspace.notices.clear();
  } else if (editor->pen) {
    editor->pen.reset();
  } else if (editor->selection.PointCount() > 0) {
    editor->selection.ClearPoints();
  } else {
    editor->selection = {};
  }
}

}  // namespace rotofold

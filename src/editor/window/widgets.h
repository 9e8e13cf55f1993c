#pragma once

#include <span>
#include <string>
#include <string_view>

#include "editor/window/theme.h"
#include "editor/window/ui.h"

// Users' text is never handed to ImGui as a label or a format, where `##` and `%` mean something.

namespace rotofold {

inline ImVec2 ToIm(Vec2 v) { return {float(v.x), float(v.y)}; }
inline Vec2 FromIm(ImVec2 v) { return {v.x, v.y}; }
inline Vec2 PointerPosition() { return FromIm(ImGui::GetIO().MousePos); }

// From the cursor to the window's bottom right.
Box RemainingArea();
// An invisible item over `area` that takes any mouse button.
void Surface(const char* id, Box area);

void Label(std::string_view text, Rgba color = kTextColor, Font font = Font::kText);
void WrappedLabel(std::string_view text, Rgba color = kTextColor, float width = 0);
Vec2 TextExtent(std::string_view text, Font font = Font::kText);
// `align` runs from (0, 0), which puts the text's top left at `anchor`, to (1, 1).
void PaintText(Vec2 anchor, Vec2 align, std::string_view text, Rgba color, Font font = Font::kText);
void PaintBox(Box box, Rgba color, float rounding = 0);
// Text on a dark pill, to be read over footage.
void PaintCaption(Vec2 anchor, Vec2 align, std::string_view text, Rgba color = kTextColor);
// Lines in the middle of an area that has nothing else to show. The first is the heading.
void PaintPlaceholder(Box area, std::initializer_list<std::string_view> lines);

// For the last item.
void Tooltip(const Ui& ui, std::string_view text, std::string_view key = {});

// Each names an action of editor/actions.h, and takes its state, hotkey and tooltip from there.
void ActionMenuItem(Ui& ui, std::string_view label);
// Flat until it is hovered or switched on. A `side` of 0 fits the text.
void ActionButton(Ui& ui, std::string_view label, const char* text, float side = 0);

bool FlatButton(const char* text, bool on = false, float side = 0);
bool AccentButton(const char* text, float width = 0);
// A gap and a thin upright line in a row of items.
void Divider();
// Places the next item so that `width` is left to the right edge.
void AlignRight(float width);

// Starts a row of a form: the name, and then an item that fills the rest.
void FormRow(const char* name);
bool TextField(const char* id, std::string& text, ImGuiInputTextFlags flags = 0);
bool Choice(const char* name, int& index, std::span<const char* const> choices);

// The buttons at a dialog's foot, against its right edge. Enter presses the first and Esc the last.
// Returns the index of the one that was pressed, or -1.
int DialogButtons(const Ui& ui, std::initializer_list<const char*> labels);

template <typename Enum>
bool EnumChoice(const char* name, Enum& value, std::initializer_list<const char*> choices) {
  int index = static_cast<int>(value);
  const bool changed = Choice(name, index, choices);
  value = static_cast<Enum>(index);
  return changed;
}

}  // namespace rotofold

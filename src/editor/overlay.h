#pragma once

#include "editor/editor.h"
#include "editor/picking.h"

namespace rotofold {

// Outlines, handles, onion skins and the gesture in hand: all that the viewer draws on the image.
// `pointer` is set while it is over the viewer, and `hover` is what lies under it.
Strokes BuildOverlay(const Editor& editor, std::optional<Vec2> pointer, const Hit& hover);

}  // namespace rotofold

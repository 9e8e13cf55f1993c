#pragma once

#include "exchange/delivery.h"

namespace rotofold {

// The delivery as a literal that is both JavaScript and Python, so that a script's code is fixed
// and users' names stay data. `ascii` escapes other characters in the way that JavaScript reads.
//
//   {"width", "height", "aspect", "rate", "start", "first", "last", "shapes": [...]}
//
// A shape has "name", "color", "blend" (a BlendMode), "smooth", "closed", "invert", "visible",
// "locked" and "clockwise" as 0 or 1, and "opacity", "feather", "width" and "keys" as lists of
// [frame, value]. A key's value lists points: [x, y, in_x, in_y, out_x, out_y, reach]. On a closed
// shape `reach` is how far the point's own feather lies outside it, on a stroke its width factor.
std::string ScriptData(const Delivery& delivery, bool ascii);

}  // namespace rotofold

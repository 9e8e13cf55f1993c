#pragma once

#include "exchange/delivery.h"

namespace rotofold {

// On screen, at the first key.
bool IsClockwise(const Shape& shape);

// How far a Bezier point's own feather lies outside a closed shape. On a stroke, its width factor.
double Reach(const Topology& topology, const Outline& outline, int point, bool clockwise);

// The delivery as a literal that is both JavaScript and Python, so that a script's code is fixed
// and users' names stay data. `ascii` escapes other characters in the way that JavaScript reads.
//
//   {"width", "height", "aspect", "rate", "start", "first", "last", "shapes": [...]}
//
// A shape has "name", "color" and "blend" (a BlendMode); "smooth", "closed", "invert", "visible"
// and "locked" as 0 or 1; and "opacity", "feather", "width" and "keys" as lists of [frame, value].
// A key's value lists points: [x, y, in_x, in_y, out_x, out_y, reach].
std::string ScriptData(const Delivery& delivery, bool ascii);

}  // namespace rotofold

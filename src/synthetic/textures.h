#pragma once

#include "plate/image.h"

namespace rotofold {

// The part of rest space that the skin covers.
inline constexpr Box kSkinBounds = {{-1.3, -0.56}, {0.88, 0.56}};

// `density` is in texels for each unit of rest space.
Image PaintSkin(unsigned seed, double density);

// Pebbles on sand. It tiles both ways, and is blurred along x over `smear` texels.
Image PaintRiverBed(unsigned seed, double density, double smear);

// Bark, with its grain running down.
Image PaintBar(unsigned seed, double density, Size size);

// Well-mixed bits for a place.
inline unsigned Scramble(unsigned a, unsigned b) {
  unsigned bits = a * 0x9E3779B1U ^ b * 0x85EBCA77U;
  bits = (bits ^ bits >> 16) * 0x7FEB352DU;
  bits = (bits ^ bits >> 15) * 0x846CA68BU;
  return bits ^ bits >> 16;
}

}  // namespace rotofold

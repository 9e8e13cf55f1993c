#pragma once

#include <optional>

#include "evidence/track.h"

// A garbage shape is drawn loosely round a subject, so its line lies on the background. What it
// follows is whatever, inside it, went from one key to the other as the keys did.

namespace rotofold {

// A grid of points inside a closed key, for the dense tracker to carry.
Polyline SeedsInside(const Polyline& key);

// `rim` and `seeds` are a key's places and seeds as carried towards the key `to`, from the span's
// last frame if `backward`. Returns the key's path if it moves with the seeds that land best, or
// nothing if the rim landed about as well as they.
std::optional<Path> FollowSubject(const Path& rim, const Path& seeds, const Polyline& to,
                                  bool backward);

}  // namespace rotofold

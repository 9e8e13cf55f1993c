#pragma once

#include <filesystem>

#include "base/error.h"
#include "base/progress.h"
#include "engine/shot.h"
#include "rotofold/rotofold.h"

// What the files of the public interface share. Inside rotofold::v0, a bare name is the public type
// and engine::Name the engine's.

namespace rotofold::v0 {

namespace engine = ::rotofold;

struct Progress::State : engine::Progress {};
struct Project::State : LoadedShot {
  std::filesystem::path file;  // The one that was opened, which only Save may replace.
};

struct Access {
  static engine::Progress& Counter(const Progress& progress) { return *progress.state_; }
};

// Calls `body`, and throws the public form of what it throws.
template <typename Body>
auto Translated(const Body& body) {
  try {
    return body();
  } catch (const engine::Cancelled&) {
    throw Cancelled();
  } catch (const engine::Error& error) {
    throw Error(error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error(error.what());
  }
}

inline Id ToEngine(ShapeId shape) { return static_cast<Id>(shape); }
inline Vec2 ToEngine(Point point) { return {point.x, point.y}; }

// Throws Error if there is none.
[[gnu::visibility("hidden")]] const Shape& GetShape(const engine::Project& project, ShapeId shape);

}  // namespace rotofold::v0

// Each input is offered as tracks, shapes, intrinsics and a saved model, and as a file's name.

#include <sys/mman.h>

#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "base/parallel.h"
#include "fuzz/checks.h"
#include "lift/csv.h"
#include "lift/lift.h"
#include "lift/model_file.h"
#include "plate/frame_pattern.h"

namespace rotofold::lift {
namespace {

namespace fs = std::filesystem;

// A lift takes a thousand times as long as reading, so only some small inputs get one.
constexpr size_t kLiftOneIn = 4;
constexpr int kMostLiftedPositions = 60;

// Rewriting a file on a disk would leave the fuzzer waiting for nearly all of its time.
const fs::path& MemoryFile() {
  static const fs::path file = fmt::format("/proc/self/fd/{}", memfd_create("input", 0));
  return file;
}

template <typename Read>
auto ReadText(std::string_view text, const Read& read) -> std::optional<decltype(read({}))> {
  std::ofstream(MemoryFile(), std::ios::binary) << text;
  try {
    return read(MemoryFile());
  } catch (const Error&) {
    return {};
  }
}

// Points on a helix that turns.
Tracks TurningTracks(const std::vector<int>& points) {
  Tracks tracks({0, 1, 2, 3}, points);
  for (int t = 0; t < tracks.num_frames(); ++t) {
    for (int j = 0; j < tracks.num_points(); ++j) {
      tracks.Set(t, j, {300 + 100 * std::cos(2 * j + 0.3 * t), 100.0 + 30 * j});
    }
  }
  return tracks;
}

void CheckLift(const Tracks& tracks, const Options& options, size_t choice) {
  if (choice % kLiftOneIn != 0 ||
      tracks.num_frames() * tracks.num_points() > kMostLiftedPositions) {
    return;
  }
  try {
    Progress progress;
    const Shapes shapes = InCameraFrame(Lift(tracks, options, progress));
    Require(
        std::ranges::all_of(shapes.positions.values(), [](double v) { return std::isfinite(v); }),
        "a lift is finite");
  } catch (const Error&) {
    return;
  }
}

void CheckFiles(std::string_view text) {
  const size_t choice = text.size();
  if (const auto tracks = ReadText(text, ReadTracks)) {
    const std::string saved = ToCsv(*tracks);
    const auto again = ReadText(saved, ReadTracks);
    Require(SquaredNorm(tracks->seen) == 0 || (again && ToCsv(*again) == saved),
            "saved tracks read back");
    const auto method = static_cast<Method>(choice / kLiftOneIn % (size_t(Method::kRigid) + 1));
    CheckLift(*tracks, {method}, choice);
  }
  if (const auto shapes = ReadText(text, ReadShapes)) {
    Require(ReadText(ToCsv(*shapes), ReadShapes).has_value(), "saved shapes read back");
    CheckLift(TurningTracks(shapes->points), {.method = Method::kReference, .reference = shapes},
              choice);
  }
  if (const auto lens = ReadText(text, ReadLens)) {
    CheckLift(TurningTracks({0, 1, 2, 3, 4, 5}), {Method::kRigid, *lens}, choice);
  }
  if (const auto space = ReadText(text, LoadShapeSpace)) {
    CheckLift(TurningTracks(space->points), {.method = Method::kKnownSpace, .space = space},
              choice);
  }
}

void CheckName(std::string_view text) {
  const fs::path name = text.substr(0, text.find('\n'));
  for (const auto& pattern : {FramePattern::Parse(name), FramePattern::FromFrameName(name)}) {
    for (const int frame : {-12, 0, 1001}) {
      Require(!pattern || pattern->Match(pattern->Path(frame).filename().string()) == frame,
              "a pattern knows its own frames");
    }
  }
}

}  // namespace
}  // namespace rotofold::lift

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  rotofold::SetThreadCount(1);
  rotofold::lift::CheckFiles(rotofold::AsText(data, size));
  rotofold::lift::CheckName(rotofold::AsText(data, size));
  return 0;
}

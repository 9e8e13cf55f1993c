#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "project/document.h"

// Splines from other applications. docs/exchange.md says what is carried over.

namespace rotofold {

inline constexpr std::uintmax_t kMaxImportBytes = 2'000'000'000;

enum class ImportFormat { kNuke, kSilhouette, kShake };

// By the extension. Throws Error for any other.
ImportFormat ImportFormatOf(const std::filesystem::path& path);

struct ImportOptions {
  // Of the plate that the splines were drawn on. Otherwise the file's, or a guess.
  std::optional<Size> size;
  // The footage's frames. Keys beyond them give way to keys on the first and last.
  std::optional<FrameRange> frames;
  int frame_offset = 0;  // Added to the file's frame numbers.
  // Where whole-shape keys cannot interpolate as the source did, key the frames between them too.
  bool keep_in_betweens = true;
};

struct Imported {
  Project project;                 // Valid, with a size and without a plate.
  std::vector<std::string> notes;  // A line for each thing that was left out or changed.
};

// Nothing in `text` is evaluated. Throws Error with `source`, the line and the cause.
Imported ImportSplines(std::string_view text, ImportFormat format, std::string_view source,
                       const ImportOptions& options);

}  // namespace rotofold

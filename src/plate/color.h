#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "plate/image_file.h"
#include "plate/plate.h"

namespace rotofold {

// Changes RGB pixels in place, from any thread.
using PixelTransform = std::function<void(Image&)>;

// The ways out of a plate's colour space. A step that is empty changes nothing.
struct ColorPipeline {
  PixelTransform to_linear;
  PixelTransform to_monitor;      // From the plate's own values; empty to show kDisplay.
  bool display_referred = false;  // The plate's own values are kDisplay.
};

// Takes a plate's decoded pixels to Encoding::kDisplay and kMonitor. OpenColorIO is loaded only for
// log footage, a named colour space or $OCIO.
class ColorConverter {
 public:
  // `name` is a colour space, or empty to go by `file` and `transfer`. Throws Error if unknown.
  ColorConverter(const std::string& name, const std::filesystem::path& file, Transfer transfer);
  void Convert(Image& image, Encoding encoding) const;

 private:
  ColorPipeline pipeline_;
  bool can_overflow_ = false;  // Float files may hold NaN and infinity in any colour space.
};

// The `ocio` module. Without $OCIO it uses a small config of its own.
extern "C" void RotofoldFindColorPipeline(const std::string& name,
                                          const std::filesystem::path& file, Transfer transfer,
                                          ColorPipeline& pipeline);

}  // namespace rotofold

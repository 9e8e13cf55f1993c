#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "base/frame_range.h"
#include "plate/image.h"

namespace rotofold {

inline constexpr double kDefaultFrameRate = 24;

struct PlateInfo {
  Size size;  // Of the display window, upright.
  FrameRange frames;
  double pixel_aspect = 1;  // A pixel's width over its height.
  double frame_rate = kDefaultFrameRate;
};

// What a frame's numbers mean.
enum class Encoding {
  kDecoded,  // RGB as the file has it, with integers scaled to [0, 1].
  kDisplay,  // RGB on the sRGB curve, finite and not clipped, whatever the file's colour space.
  kMonitor,  // RGB through the default display and view of $OCIO; without that, kDisplay.
  kMatte,    // One channel in [0, 1]: alpha, or the brightest of RGB if alpha is 1 throughout.
};

// Footage. Every method is safe from any thread.
class Plate {
 public:
  virtual ~Plate() = default;

  const PlateInfo& info() const { return info_; }

  // Throws Error, naming the frame, if it is missing, damaged or outside the footage.
  Image Read(int frame, Encoding encoding = Encoding::kDisplay) const;
  // The same pixels as a crop of the whole frame, for less work. `region` must lie in the frame.
  Image Read(int frame, PixelRect region, Encoding encoding = Encoding::kDisplay) const;

 protected:
  explicit Plate(const PlateInfo& info) : info_(info) {}

  // The frame is in the footage and the region in the frame, and not empty. `channels` is 3 for RGB
  // and 4 for RGBA.
  virtual Image Decode(int frame, PixelRect region, int channels) const = 0;
  // From kDecoded to kDisplay or kMonitor. By default, frames are decoded as sRGB already.
  virtual void Convert(Image& /*image*/, Encoding /*encoding*/) const {}

 private:
  PlateInfo info_;
};

// A movie, or a sequence given as `name.####.exr`, `name.%04d.exr`, one frame's name or its folder.
// `color_space` is an OpenColorIO name, or empty to go by the files.
std::shared_ptr<const Plate> OpenPlate(const std::filesystem::path& path,
                                       const std::string& color_space = {});

// Frames from memory. `frames` gives a whole sRGB frame, of three channels, from any thread.
std::shared_ptr<const Plate> MakePlate(const PlateInfo& info, std::function<Image(int)> frames);

// An opaque RGBA copy of an RGB image if `channels` is 4, for plates that have no alpha.
Image WithChannels(Image rgb, int channels);

}  // namespace rotofold

#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "plate/image.h"

namespace rotofold {

// What a file's format and header say about its numbers.
enum class Transfer { kDisplay, kLinear, kLog };

struct ImageInfo {
  Size size;  // Of the display window.
  double pixel_aspect = 1;
  double frame_rate = 0;  // Zero if the file does not say.
  Transfer transfer = Transfer::kDisplay;
};

// An image file whose header has been read.
class ImageReader {
 public:
  virtual ~ImageReader() = default;
  const ImageInfo& info() const { return info_; }
  // RGB or, with 4 channels, RGBA; black outside the data window. `region` lies in the display
  // window. Call it once.
  virtual Image Read(PixelRect region, int channels) = 0;

 protected:
  ImageInfo info_;
};

// Throws Error, naming the file, if it is not an image or is too large.
std::unique_ptr<ImageReader> OpenImage(const std::filesystem::path& path);
// The whole display window as RGB, as decoded.
Image ReadImage(const std::filesystem::path& path);

struct ImageWriteOptions {
  // Of PNG and TIFF files: 8 or 16. EXR is half float, DPX 10 bits and JPEG 8.
  int bits = 8;
  double pixel_aspect = 1;
  std::vector<std::string> channel_names;  // For EXR; empty for the usual ones.
};

// Writes grey, RGB or RGBA, or named channels, in the format that the extension names. The file
// appears atomically, and missing folders are created.
void WriteImage(const std::filesystem::path& path, const Image& image,
                const ImageWriteOptions& options = {});

// In lower case, with its dot.
std::string ExtensionOf(const std::filesystem::path& path);
// Whether the extension is that of a still image.
bool IsImageName(const std::filesystem::path& path);

// Throws Error, naming `source`, unless the size is positive and within the limit.
void CheckImageSize(Size size, const std::string& source);

}  // namespace rotofold

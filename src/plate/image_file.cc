#include "plate/image_file.h"

#include <array>
#include <fstream>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/module.h"
#include "base/text.h"
#include "plate/codecs.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxFileBytes = std::uintmax_t{1} << 32;

// Runs a codec, and adds the file's name to its errors.
template <typename Work>
auto Naming(const fs::path& path, std::string_view doing, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error("{}: cannot {} the image: {}", path.string(), doing, error.what());
  }
}

std::unique_ptr<ImageReader> OpenByContent(const fs::path& path) {
  std::string magic(2, '\0');
  if (!fs::is_regular_file(path)) throw Error("there is no such file");
  if (!std::ifstream(path, std::ios::binary).read(magic.data(), std::ssize(magic))) {
    throw Error("it is empty or unreadable");
  }
  if (magic == "\xFF\xD8") return OpenJpeg(ReadFile(path, kMaxFileBytes));
  if (magic == "\x89P") return OpenPng(ReadFile(path, kMaxFileBytes));
  const auto open = LoadModuleFunction<decltype(RotofoldOpenImage)>("oiio", "RotofoldOpenImage");
  return std::unique_ptr<ImageReader>(open(path));
}

std::string Encode(const std::string& extension, const Image& image,
                   const ImageWriteOptions& options) {
  if (extension == ".png") return EncodePng(image, options);
  if (extension == ".jpg" || extension == ".jpeg") return EncodeJpeg(image, options);
  std::string bytes;
  LoadModuleFunction<decltype(RotofoldEncodeImage)>("oiio", "RotofoldEncodeImage")(extension, image,
                                                                                   options, bytes);
  return bytes;
}

class NamedReader : public ImageReader {
 public:
  explicit NamedReader(const fs::path& path)
      : path_(path), codec_(Naming(path, "read", [&] { return OpenByContent(path); })) {
    info_ = codec_->info();
    CheckImageSize(info_.size, path);
  }

  Image Read(PixelRect region, int channels) override {
    return Naming(path_, "read", [&] { return codec_->Read(region, channels); });
  }

 private:
  fs::path path_;
  std::unique_ptr<ImageReader> codec_;
};

}  // namespace

std::unique_ptr<ImageReader> OpenImage(const fs::path& path) {
  return std::make_unique<NamedReader>(path);
}

Image ReadImage(const fs::path& path) {
  const auto reader = OpenImage(path);
  return reader->Read(PixelRect::Whole(reader->info().size), 3);
}

void WriteImage(const fs::path& path, const Image& image, const ImageWriteOptions& options) {
  if (!IsImageName(path)) {
    throw Error("{}: the extension names no image format; use .png, .exr, .tif or .jpg",
                path.string());
  }
  const auto encode = [&] { return Encode(ExtensionOf(path), image, options); };
  // A frame can be made again, so it need not wait for the disk.
  WriteFile(path, Naming(path, "write", encode), Durability::kSurvivesKill);
}

std::string ExtensionOf(const fs::path& path) { return LowerCase(path.extension()); }

bool IsImageName(const fs::path& path) {
  constexpr std::array kExtensions = {".bmp", ".cin", ".dpx", ".exr", ".hdr",  ".jpeg", ".jpg",
                                      ".pgm", ".png", ".ppm", ".tga", ".tiff", ".tif",  ".webp"};
  return std::ranges::count(kExtensions, ExtensionOf(path)) > 0;
}

void CheckImageSize(Size size, const std::string& source) {
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > kMaxImageSide ||
      std::int64_t{size.width} * size.height > kMaxImagePixels) {
    throw Error("{}: a size of {}x{} is outside the limits: 1 to {} pixels a side, {} in all",
                source, size.width, size.height, kMaxImageSide, kMaxImagePixels);
  }
}

}  // namespace rotofold

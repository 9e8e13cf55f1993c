#include <array>
#include <cstdio>
#include <cstdlib>

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "base/error.h"
#include "plate/codecs.h"

namespace rotofold {
namespace {

[[noreturn]] void Throw(j_common_ptr codec) {
  std::array<char, JMSG_LENGTH_MAX> message = {};
  codec->err->format_message(codec, message.data());
  throw Error("{}", message.data());
}

// The library only warns of damaged pixel data, and fills in grey.
void ThrowIfDamaged(j_common_ptr codec, int level) {
  const int code = codec->err->msg_code;
  if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                    code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)) {
    Throw(codec);
  }
}

// A compressor or a decompressor whose failures throw.
template <typename Codec>
struct Session : Codec {
  jpeg_error_mgr errors = {};

  Session() : Codec{} {
    this->err = jpeg_std_error(&errors);
    errors.error_exit = Throw;
    errors.emit_message = ThrowIfDamaged;
  }
  ~Session() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<Codec*>(this))); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
};

class JpegReader : public ImageReader {
 public:
  explicit JpegReader(std::string bytes) : bytes_(std::move(bytes)) {
    jpeg_create_decompress(&jpeg_);
    jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes_.data()), bytes_.size());
    jpeg_read_header(&jpeg_, TRUE);
    info_.size = {static_cast<int>(jpeg_.image_width), static_cast<int>(jpeg_.image_height)};
    // The reverse of what JFIF says, but what Nuke, FFmpeg and OpenImageIO write.
    if (jpeg_.X_density > 0 && jpeg_.Y_density > 0) {
      info_.pixel_aspect = static_cast<double>(jpeg_.X_density) / jpeg_.Y_density;
    }
  }

  Image Read(PixelRect region, int channels) override {
    // Decoding stops at the region's last row, so it would not meet the end of a cut file.
    const auto scans = std::string_view(bytes_).substr(bytes_.size() - jpeg_.src->bytes_in_buffer);
    if (scans.rfind("\xFF\xD9") == std::string_view::npos) throw Error("the file is cut short");

    jpeg_.out_color_space = channels == 4 ? JCS_EXT_RGBA : JCS_RGB;
    jpeg_start_decompress(&jpeg_);
    // Chroma is interpolated differently at the edge of a crop, so keep that edge away.
    constexpr int kGuard = 8;
    JDIMENSION left = std::max(region.x - kGuard, 0);
    JDIMENSION width = std::min(region.right() + kGuard, info_.size.width) - left;
    jpeg_crop_scanline(&jpeg_, &left, &width);
    jpeg_skip_scanlines(&jpeg_, region.y);

    Image image(region.size(), channels);
    std::vector<JSAMPLE> row(static_cast<size_t>(width) * channels);
    JSAMPROW rows = row.data();
    for (int y = 0; y < region.height; ++y) {
      jpeg_read_scanlines(&jpeg_, &rows, 1);
      Normalize(&row[(region.x - left) * channels], region.width * channels, image.Pixel(0, y));
    }
    return image;
  }

 private:
  std::string bytes_;
  Session<jpeg_decompress_struct> jpeg_;
};

}  // namespace

std::unique_ptr<ImageReader> OpenJpeg(std::string bytes) {
  return std::make_unique<JpegReader>(std::move(bytes));
}

std::string EncodeJpeg(const Image& image, const ImageWriteOptions& options) {
  constexpr int kQuality = 95;
  constexpr int kDensity = 1000;
  if (image.channels != 1 && image.channels != 3) throw Error("JPEG holds only grey or RGB");
  Session<jpeg_compress_struct> jpeg;
  jpeg_create_compress(&jpeg);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &bytes, &size);
  jpeg.image_width = image.width;
  jpeg.image_height = image.height;
  jpeg.input_components = image.channels;
  jpeg.in_color_space = image.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, kQuality, TRUE);
  jpeg.X_density = static_cast<UINT16>(std::lround(kDensity * options.pixel_aspect));
  jpeg.Y_density = kDensity;
  jpeg_start_compress(&jpeg, TRUE);
  std::vector<JSAMPLE> row(static_cast<size_t>(image.width) * image.channels);
  JSAMPROW rows = row.data();
  for (int y = 0; y < image.height; ++y) {
    Quantize(image.Pixel(0, y), row.size(), rows);
    jpeg_write_scanlines(&jpeg, &rows, 1);
  }
  jpeg_finish_compress(&jpeg);
  const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, std::free);
  return {reinterpret_cast<char*>(bytes), size};
}

}  // namespace rotofold

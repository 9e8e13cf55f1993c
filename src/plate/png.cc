#include <spng.h>
#include <zlib.h>

#include "base/error.h"
#include "plate/codecs.h"

namespace rotofold {
namespace {

using Context = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

void Check(int status) {
  if (status == SPNG_IO_EOF) throw Error("the file is cut short");
  if (status != SPNG_OK && status != SPNG_EOI) throw Error("{}", spng_strerror(status));
}

class PngReader : public ImageReader {
 public:
  explicit PngReader(std::string bytes) : bytes_(std::move(bytes)) {
    Check(spng_set_png_buffer(png_.get(), bytes_.data(), bytes_.size()));
    Check(spng_get_ihdr(png_.get(), &header_));
    info_.size = {static_cast<int>(header_.width), static_cast<int>(header_.height)};
    spng_phys density = {};
    const int status = spng_get_phys(png_.get(), &density);
    if (status != SPNG_ECHUNKAVAIL) Check(status);
    if (density.ppu_x > 0 && density.ppu_y > 0) {
      info_.pixel_aspect = static_cast<double>(density.ppu_y) / density.ppu_x;
    }
  }

  Image Read(PixelRect region, int channels) override {
    // Decoding stops at the region's last row, so it would not meet the end of a cut file.
    if (bytes_.rfind("IEND\xAE\x42\x60\x82") == std::string::npos) Check(SPNG_IO_EOF);
    if (header_.bit_depth == 16) return ReadAs<std::uint16_t>(SPNG_FMT_RGBA16, region, channels);
    return ReadAs<std::uint8_t>(channels == 4 ? SPNG_FMT_RGBA8 : SPNG_FMT_RGB8, region, channels);
  }

 private:
  template <typename Sample>
  Image ReadAs(spng_format format, PixelRect region, int channels) {
    const int stored = format == SPNG_FMT_RGB8 ? 3 : 4;
    const size_t row_size = static_cast<size_t>(header_.width) * stored;
    const bool by_rows = header_.interlace_method == SPNG_INTERLACE_NONE;
    std::vector<Sample> samples(row_size * (by_rows ? 1 : header_.height));
    const size_t bytes = samples.size() * sizeof(Sample);
    Check(spng_decode_image(png_.get(), samples.data(), bytes, format,
                            SPNG_DECODE_TRNS | (by_rows ? SPNG_DECODE_PROGRESSIVE : 0)));
    Image image(region.size(), channels);
    for (int y = 0; y < region.bottom(); ++y) {
      if (by_rows) Check(spng_decode_row(png_.get(), samples.data(), bytes));
      if (y < region.y) continue;
      const Sample* from = &samples[(by_rows ? 0 : y * row_size) + region.x * stored];
      float* to = image.Pixel(0, y - region.y);
      if (stored == channels) {
        Normalize(from, region.width * channels, to);
      } else {
        for (int x = 0; x < region.width; ++x) Normalize(from + 4 * x, 3, to + 3 * x);
      }
    }
    return image;
  }

  std::string bytes_;
  Context png_{spng_ctx_new(0), spng_ctx_free};
  spng_ihdr header_ = {};
};

template <typename Sample>
void EncodeRows(spng_ctx* png, const Image& image) {
  std::vector<Sample> row(static_cast<size_t>(image.width) * image.channels);
  for (int y = 0; y < image.height; ++y) {
    Quantize(image.Pixel(0, y), row.size(), row.data());
    Check(spng_encode_row(png, row.data(), row.size() * sizeof(Sample)));
  }
}

}  // namespace

std::unique_ptr<ImageReader> OpenPng(std::string bytes) {
  return std::make_unique<PngReader>(std::move(bytes));
}

std::string EncodePng(const Image& image, const ImageWriteOptions& options) {
  constexpr std::array kColorTypes = {SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA,
                                      SPNG_COLOR_TYPE_TRUECOLOR, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
  constexpr std::uint32_t kDensity = 10000;
  if (image.channels > std::ssize(kColorTypes)) throw Error("PNG holds at most four channels");
  const Context png(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  Check(spng_set_option(png.get(), SPNG_ENCODE_TO_BUFFER, 1));
  spng_ihdr header = {.width = static_cast<std::uint32_t>(image.width),
                      .height = static_cast<std::uint32_t>(image.height),
                      .bit_depth = static_cast<std::uint8_t>(options.bits),
                      .color_type = static_cast<std::uint8_t>(kColorTypes[image.channels - 1])};
  Check(spng_set_ihdr(png.get(), &header));
  if (options.pixel_aspect != 1) {
    spng_phys density = {kDensity,
                         static_cast<std::uint32_t>(std::lround(kDensity * options.pixel_aspect))};
    Check(spng_set_phys(png.get(), &density));
  }
  // Mattes are long runs of one byte, and photographs hold few other repeats to look for.
  Check(spng_set_option(png.get(), SPNG_FILTER_CHOICE,
                        image.channels == 1 ? SPNG_DISABLE_FILTERING : SPNG_FILTER_CHOICE_UP));
  Check(spng_set_option(png.get(), SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE));
  Check(spng_encode_image(png.get(), nullptr, 0, SPNG_FMT_PNG,
                          SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));
  (options.bits == 16 ? EncodeRows<std::uint16_t> : EncodeRows<std::uint8_t>)(png.get(), image);
  size_t size = 0;
  int status = SPNG_OK;
  const std::unique_ptr<void, decltype(&std::free)> bytes(
      spng_get_png_buffer(png.get(), &size, &status), std::free);
  Check(status);
  return {static_cast<const char*>(bytes.get()), size};
}

}  // namespace rotofold

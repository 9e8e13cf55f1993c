// EXR, DPX, TIFF and every other still format but JPEG and PNG, through OpenImageIO.

#include <array>
#include <fstream>

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include "base/error.h"
#include "base/limits.h"
#include "plate/codecs.h"

namespace rotofold {
namespace {

constexpr int kAbsent = -1;

// Frames are read and written in parallel already, within the user's thread limit.
void UseOneThread() {
  [[maybe_unused]] static const bool done =
      OIIO::attribute("threads", 1) && OIIO::attribute("exr_threads", -1);
}

[[noreturn]] void Fail(const std::string& message) {
  throw Error("{}", message.empty() ? "it is damaged" : message.substr(0, message.find('\n')));
}

Transfer TransferOf(std::string_view format, const OIIO::ImageSpec& spec) {
  if (spec.format.is_floating_point()) return Transfer::kLinear;
  // A DPX file that claims to be linear nearly always holds video.
  const std::string dpx = spec.get_string_attribute("dpx:Transfer");
  const bool log = format == "cineon" || dpx == "Printing density" || dpx == "Logarithmic";
  return log ? Transfer::kLog : Transfer::kDisplay;
}

// OpenImageIO reads past the end of a DPX or Cineon file without complaint.
void CheckScanLength(const std::filesystem::path& path, const OIIO::ImageSpec& spec) {
  // Both begin with a mark of the byte order and then the offset of the pixels.
  std::array<char, 8> head = {};
  std::ifstream(path, std::ios::binary).read(head.data(), head.size());
  if (head[0] == 'X' || head[0] == '\xD7') std::reverse(head.begin() + 4, head.end());
  double offset = 0;
  for (int i = 4; i < 8; ++i) offset = 256 * offset + static_cast<unsigned char>(head[i]);

  double bits = spec.get_int_attribute("oiio:BitsPerSample", 8);
  if (spec.get_string_attribute("dpx:Packing") != "Packed") {
    bits = bits == 10 ? 32.0 / 3 : bits == 12 ? 16 : bits;
  }
  const std::string layout = spec.get_string_attribute("dpx:ImageDescriptor");
  const int samples = spec.nchannels - (layout == "CbYCrY" || layout == "CbYACrYA" ? 1 : 0);
  if (static_cast<double>(std::filesystem::file_size(path)) + 1 <
      offset + bits / 8 * samples * spec.width * spec.height) {
    throw Error("the file is cut short");
  }
}

// The file's channels for red, green, blue and alpha. One that stands alone is grey.
std::array<int, 4> ChooseChannels(const OIIO::ImageSpec& spec) {
  const std::array rgba = {spec.channelindex("R"), spec.channelindex("G"), spec.channelindex("B"),
                           spec.alpha_channel};
  if (std::min({rgba[0], rgba[1], rgba[2]}) != kAbsent) return rgba;
  const int grey = spec.channelindex("Y");
  if (grey == kAbsent && spec.nchannels >= 3) return {0, 1, 2, spec.alpha_channel};
  const int only = std::max(grey, 0);
  return {only, only, only, spec.alpha_channel};
}

// A renderer may put its picture after depth or motion vectors. Failing any, it is the first part.
int FirstPartWithColor(OIIO::ImageInput& input) {
  for (int part = 0; input.seek_subimage(part, 0); ++part) {
    const OIIO::ImageSpec& spec = input.spec();
    const auto has = [&](const char* channel) { return spec.channelindex(channel) != kAbsent; };
    if (!spec.deep && has("R") && has("G") && has("B")) return part;
  }
  return 0;
}

// The data is read in bands of its whole width, whatever the display window.
void CheckDataWindow(const OIIO::ImageSpec& spec) {
  constexpr std::int64_t kReach = 2 * std::int64_t{kMaxImageSide};
  if (std::max({spec.width, spec.height, spec.tile_height}) > kReach ||
      std::abs(std::int64_t{spec.x} - spec.full_x) > kReach ||
      std::abs(std::int64_t{spec.y} - spec.full_y) > kReach) {
    throw Error("its data window, {}x{} at {}, {}, is over the limit of {} pixels", spec.width,
                spec.height, spec.x, spec.y, kReach);
  }
}

class OiioReader : public ImageReader {
 public:
  explicit OiioReader(const std::filesystem::path& path) {
    OIIO::ImageSpec config;
    config.attribute("oiio:UnassociatedAlpha", 1);
    input_ = OIIO::ImageInput::open(path.string(), &config);
    if (!input_) Fail(OIIO::geterror());
    const std::string_view format = input_->format_name();
    if (format == "openexr") part_ = FirstPartWithColor(*input_);
    if (!input_->seek_subimage(part_, 0)) Fail(input_->geterror());
    const OIIO::ImageSpec& spec = input_->spec();
    if (spec.deep || spec.depth > 1) throw Error("deep and volume images are not footage");
    CheckDataWindow(spec);
    if (format == "dpx" || format == "cineon") CheckScanLength(path, spec);
    const float aspect = spec.get_float_attribute("PixelAspectRatio", 1);
    const float rate = spec.get_float_attribute("FramesPerSecond");
    info_ = {{spec.full_width, spec.full_height},
             std::isnormal(aspect) && aspect > 0 ? aspect : 1,
             std::isnormal(rate) ? rate : 0,
             TransferOf(format, spec)};
  }

  Image Read(PixelRect region, int channels) override {
    const OIIO::ImageSpec& spec = input_->spec();
    const PixelRect data = {spec.x - spec.full_x, spec.y - spec.full_y, spec.width, spec.height};
    const PixelRect wanted = Intersection(region, data);
    const std::array<int, 4> source = ChooseChannels(spec);
    const int present = channels == 4 && source[3] != kAbsent ? 4 : 3;
    Image image(region.size(), channels);
    if (present < channels) {
      for (size_t i = 3; i < image.values.size(); i += 4) image.values[i] = 1;
    }
    if (wanted.empty()) return image;

    // Whole tiles, or bands of rows that are a multiple of any compression's block.
    constexpr int kBandRows = 256;
    const int band_rows = spec.tile_height > 0 ? spec.tile_height : kBandRows;
    const int first =
        spec.tile_height > 0 ? (wanted.y - data.y) / band_rows * band_rows : wanted.y - data.y;
    const int end = spec.tile_height > 0 ? data.height : wanted.bottom() - data.y;
    const auto [least, most] = std::minmax_element(source.begin(), source.begin() + present);
    Image band({data.width, std::min(band_rows, end - first)}, *most - *least + 1);
    for (int top = first; top < wanted.bottom() - data.y; top += band_rows) {
      const int bottom = std::min(top + band_rows, end);
      ReadBand(top, bottom, *least, band);
      const PixelRect part = Intersection(wanted, {data.x, data.y + top, data.width, bottom - top});
      for (int y = part.y; y < part.bottom(); ++y) {
        const float* from = band.Pixel(part.x - data.x, y - data.y - top);
        float* to = image.Pixel(part.x - region.x, y - region.y);
        for (int x = 0; x < part.width; ++x, from += band.channels, to += channels) {
          for (int c = 0; c < present; ++c) to[c] = from[source[c] - *least];
        }
      }
    }
    // A file that is cut short must fail whichever part of it is wanted.
    if (wanted.bottom() < data.bottom()) {
      const int step = std::max(spec.tile_height, 1);
      ReadBand((data.height - 1) / step * step, data.height, *least, band);
    }
    return image;
  }

 private:
  // Rows [top, bottom) of the data window.
  void ReadBand(int top, int bottom, int first_channel, Image& band) {
    const OIIO::ImageSpec& spec = input_->spec();
    const int end_channel = first_channel + band.channels;
    const bool read =
        spec.tile_height > 0
            ? input_->read_tiles(part_, 0, spec.x, spec.x + spec.width, spec.y + top,
                                 spec.y + bottom, 0, 1, first_channel, end_channel, OIIO::TypeFloat,
                                 band.values.data())
            : input_->read_scanlines(part_, 0, spec.y + top, spec.y + bottom, 0, first_channel,
                                     end_channel, OIIO::TypeFloat, band.values.data());
    if (!read) Fail(input_->geterror());
  }

  std::unique_ptr<OIIO::ImageInput> input_;
  int part_ = 0;
};

OIIO::ImageSpec SpecFor(std::string_view format, const Image& image,
                        const ImageWriteOptions& options) {
  OIIO::ImageSpec spec(image.width, image.height, image.channels,
                       options.bits == 16 ? OIIO::TypeUInt16 : OIIO::TypeUInt8);
  spec.attribute("PixelAspectRatio", static_cast<float>(options.pixel_aspect));
  if (format == "openexr") {
    spec.set_format(OIIO::TypeHalf);
    // Only a matte names its channels. It is nearly all flat, which suits the quicker run lengths.
    spec.attribute("compression", options.channel_names.empty() ? "zip" : "rle");
    if (!options.channel_names.empty()) spec.channelnames = options.channel_names;
    spec.alpha_channel = spec.channelindex("A");
  } else if (format == "dpx") {
    spec.set_format(OIIO::TypeUInt16);
    spec.attribute("oiio:BitsPerSample", 10);
  }
  return spec;
}

}  // namespace

ImageReader* RotofoldOpenImage(const std::filesystem::path& path) {
  UseOneThread();
  return new OiioReader(path);
}

void RotofoldEncodeImage(const std::string& extension, const Image& image,
                         const ImageWriteOptions& options, std::string& bytes) {
  UseOneThread();
  const std::string name = "image" + extension;
  OIIO::Filesystem::IOVecOutput memory;
  const auto output = OIIO::ImageOutput::create(name, &memory);
  if (!output) Fail(OIIO::geterror());
  if (!output->open(name, SpecFor(output->format_name(), image, options)) ||
      !output->write_image(OIIO::TypeFloat, image.values.data()) || !output->close()) {
    Fail(output->geterror());
  }
  bytes.assign(memory.buffer().begin(), memory.buffer().end());
}

}  // namespace rotofold

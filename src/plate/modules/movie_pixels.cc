extern "C" {
#include <libavutil/csp.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

#include "plate/codecs.h"
#include "plate/modules/ffmpeg.h"

namespace rotofold {
namespace {

constexpr std::string_view kConverting = "cannot convert the movie's pixels";

const AVPixFmtDescriptor& Describe(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

bool IsYuv(const AVFrame& frame) {
  const AVPixFmtDescriptor& format = Describe(frame);
  return format.nb_components >= 3 && !(format.flags & AV_PIX_FMT_FLAG_RGB) &&
         frame.format != AV_PIX_FMT_XYZ12;
}

// A part of the frame in which `region` comes out as it does in the whole: chroma is interpolated
// differently at the edge of a crop, and at another ratio in a picture of odd size.
PixelRect SafeCrop(const AVFrame& frame, PixelRect region) {
  constexpr int kAlign = 16;
  const PixelRect whole = {0, 0, frame.width, frame.height};
  const AVPixFmtDescriptor& format = Describe(frame);
  if (!IsYuv(frame) || !(format.flags & AV_PIX_FMT_FLAG_PLANAR) ||
      frame.width % (1 << format.log2_chroma_w) != 0 ||
      frame.height % (1 << format.log2_chroma_h) != 0) {
    return whole;
  }
  const int x = (region.x / kAlign - 1) * kAlign;
  const int y = (region.y / kAlign - 1) * kAlign;
  return Intersection(whole, {x, y, (region.right() / kAlign + 2) * kAlign - x,
                              (region.bottom() / kAlign + 2) * kAlign - y});
}

// Changes the layout and the depth alone. The scaler's own way from YUV to RGB would clip.
AvPtr<AVFrame> Unpack(const AVFrame& frame, PixelRect crop, AVPixelFormat format) {
  const auto source = Own(av_frame_clone(&frame));
  source->crop_left = crop.x;
  source->crop_top = crop.y;
  source->crop_right = frame.width - crop.right();
  source->crop_bottom = frame.height - crop.bottom();
  CheckAv(av_frame_apply_cropping(source.get(), AV_FRAME_CROP_UNALIGNED), kConverting);

  const auto scaler = Own(sws_alloc_context());
  const auto set = [&](const char* name, int value) {
    av_opt_set_int(scaler.get(), name, value, 0);
  };
  set("srcw", crop.width);
  set("dstw", crop.width);
  set("srch", crop.height);
  set("dsth", crop.height);
  set("src_format", frame.format);
  set("dst_format", format);
  set("sws_flags", SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT);
  if (frame.chroma_location != AVCHROMA_LOC_CENTER && Describe(frame).log2_chroma_w > 0) {
    set("src_h_chr_pos", 0);
  }
  CheckAv(sws_init_context(scaler.get(), nullptr, nullptr), kConverting);
  if (IsYuv(frame)) {
    const int* same = sws_getCoefficients(SWS_CS_DEFAULT);
    sws_setColorspaceDetails(scaler.get(), same, 0, same, 0, 0, 1 << 16, 1 << 16);
  }
  auto unpacked = NewFrame(crop.size(), format);
  CheckAv(sws_scale(scaler.get(), source->data, source->linesize, 0, crop.height, unpacked->data,
                    unpacked->linesize),
          kConverting);
  return unpacked;
}

template <typename Sample>
const Sample* Row(const AVFrame& frame, int plane, int y) {
  return reinterpret_cast<const Sample*>(frame.data[plane] +
                                         static_cast<ptrdiff_t>(y) * frame.linesize[plane]);
}

// A movie that does not name its matrix follows the custom for its size.
const AVLumaCoefficients& LumaWeights(const AVFrame& frame) {
  constexpr int kLeastHdSide = 1280;
  const AVLumaCoefficients* named = av_csp_luma_coeffs_from_avcsp(frame.colorspace);
  if (named && frame.colorspace != AVCOL_SPC_RGB) return *named;
  const bool hd = std::max(frame.width, frame.height) >= kLeastHdSide;
  return *av_csp_luma_coeffs_from_avcsp(hd ? AVCOL_SPC_BT709 : AVCOL_SPC_BT470BG);
}

Image FromYuv(const AVFrame& frame, PixelRect region, int channels) {
  const PixelRect crop = SafeCrop(frame, region);
  const auto yuv =
      Unpack(frame, crop, channels == 4 ? AV_PIX_FMT_YUVA444P16 : AV_PIX_FMT_YUV444P16);
  // Samples have been shifted up to 16 bits, so that one 8-bit code is 256.
  const auto top_code = static_cast<float>(65536 - (65536 >> Describe(frame).comp[0].depth));
  const bool full_range = frame.color_range == AVCOL_RANGE_JPEG;
  const float black = full_range ? 0 : 16 * 256;
  const float luma_scale = 1 / (full_range ? top_code : 219 * 256);
  const float chroma_scale = 2 / (full_range ? top_code : 224 * 256);
  const auto red = static_cast<float>(av_q2d(LumaWeights(frame).cr));
  const auto blue = static_cast<float>(av_q2d(LumaWeights(frame).cb));
  const float per_green = 1 / (1 - red - blue);

  Image image(region.size(), channels);
  for (int y = 0; y < region.height; ++y) {
    const auto plane = [&](int index) {
      return Row<std::uint16_t>(*yuv, index, region.y - crop.y + y) + region.x - crop.x;
    };
    const std::array planes = {plane(0), plane(1), plane(2), plane(channels - 1)};
    float* pixel = image.Pixel(0, y);
    for (int x = 0; x < region.width; ++x, pixel += channels) {
      const float luma = (planes[0][x] - black) * luma_scale;
      const float to_blue = (planes[1][x] - 32768) * chroma_scale * (1 - blue);
      const float to_red = (planes[2][x] - 32768) * chroma_scale * (1 - red);
      pixel[0] = luma + to_red;
      pixel[1] = luma - (red * to_red + blue * to_blue) * per_green;
      pixel[2] = luma + to_blue;
      if (channels == 4) pixel[3] = std::min(planes[3][x] / top_code, 1.0f);
    }
  }
  return image;
}

template <typename Sample>
Image FromRgb(const AVFrame& frame, AVPixelFormat format, PixelRect region, int channels) {
  const auto rgb = Unpack(frame, {0, 0, frame.width, frame.height}, format);
  Image image(region.size(), channels);
  for (int y = 0; y < region.height; ++y) {
    Normalize(Row<Sample>(*rgb, 0, region.y + y) + region.x * channels, region.width * channels,
              image.Pixel(0, y));
  }
  return image;
}

Image StoredPixels(const AVFrame& frame, PixelRect region, int channels) {
  if (IsYuv(frame)) return FromYuv(frame, region, channels);
  if (Describe(frame).comp[0].depth <= 8) {
    return FromRgb<std::uint8_t>(frame, channels == 4 ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24, region,
                                 channels);
  }
  return FromRgb<std::uint16_t>(frame, channels == 4 ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGB48, region,
                                channels);
}

}  // namespace

Image UprightPixels(const AVFrame& frame, Orientation orientation, PixelRect region, int channels) {
  const auto [mirror_x, mirror_y, transpose] = orientation;
  PixelRect stored =
      transpose ? PixelRect{region.y, region.x, region.height, region.width} : region;
  if (mirror_x) stored.x = frame.width - stored.right();
  if (mirror_y) stored.y = frame.height - stored.bottom();
  Image pixels = StoredPixels(frame, stored, channels);
  if (!mirror_x && !mirror_y && !transpose) return pixels;

  Image upright(region.size(), channels);
  for (int y = 0; y < stored.height; ++y) {
    for (int x = 0; x < stored.width; ++x) {
      const float* from =
          pixels.Pixel(mirror_x ? stored.width - 1 - x : x, mirror_y ? stored.height - 1 - y : y);
      float* to = transpose ? upright.Pixel(y, x) : upright.Pixel(x, y);
      for (int c = 0; c < channels; ++c) to[c] = from[c];
    }
  }
  return upright;
}

}  // namespace rotofold

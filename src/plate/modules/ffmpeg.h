#pragma once

#include <array>
#include <memory>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include "base/error.h"
#include "plate/image.h"

// What the parts of the `ffmpeg` module share.

namespace rotofold {

struct AvDeleter {
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
  void operator()(AVFormatContext* file) const {
    if (file->iformat) {
      avformat_close_input(&file);
    } else {
      avio_closep(&file->pb);
      avformat_free_context(file);
    }
  }
};

template <typename T>
using AvPtr = std::unique_ptr<T, AvDeleter>;

template <typename T>
AvPtr<T> Own(T* allocated) {
  if (!allocated) throw std::bad_alloc();
  return AvPtr<T>(allocated);
}

// Passes on a status that is not a failure. Otherwise throws Error: `context`, then the cause.
inline int CheckAv(int status, std::string_view context) {
  if (status >= 0) return status;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> cause = {};
  av_strerror(status, cause.data(), cause.size());
  throw Error("{}: {}", context, cause.data());
}

inline AvPtr<AVFrame> NewFrame(Size size, AVPixelFormat format) {
  auto frame = Own(av_frame_alloc());
  frame->width = size.width;
  frame->height = size.height;
  frame->format = format;
  if (av_frame_get_buffer(frame.get(), 0) < 0) throw std::bad_alloc();
  return frame;
}

// How a stored picture is turned upright: mirrored first, and then transposed.
struct Orientation {
  bool mirror_x = false;
  bool mirror_y = false;
  bool transpose = false;
};

// `region` of the upright picture, as RGB or RGBA. Values beyond video's legal range are kept.
Image UprightPixels(const AVFrame& frame, Orientation orientation, PixelRect region, int channels);

}  // namespace rotofold

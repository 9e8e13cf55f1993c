extern "C" {
#include <libavutil/opt.h>
}

#include "base/parallel.h"
#include "plate/codecs.h"
#include "plate/modules/ffmpeg.h"
#include "plate/movie.h"

namespace rotofold {
namespace {

class MovieWriter {
 public:
  MovieWriter(const std::filesystem::path& path, const std::string& name, const PlateInfo& info)
      : failure_(name + ": cannot write the movie") {
    const std::string url = "file:" + path.string();
    AVFormatContext* file = nullptr;
    CheckAv(avformat_alloc_output_context2(&file, nullptr, nullptr, path.filename().c_str()),
            failure_);
    file_.reset(file);
    const bool prores = std::string_view(file->oformat->name) == "mov";
    OpenEncoder(prores, info);
    AVStream* stream = avformat_new_stream(file, nullptr);
    if (!stream) throw std::bad_alloc();
    CheckAv(avcodec_parameters_from_context(stream->codecpar, encoder_.get()), failure_);
    stream->time_base = encoder_->time_base;
    stream->avg_frame_rate = encoder_->framerate;
    stream->sample_aspect_ratio = encoder_->sample_aspect_ratio;
    CheckAv(avio_open(&file->pb, url.c_str(), AVIO_FLAG_WRITE), failure_);
    CheckAv(avformat_write_header(file, nullptr), failure_);

    const Size size = {encoder_->width, encoder_->height};
    // The scaler is several times quicker from 8 bits, which is all that H.264 keeps.
    const AVPixelFormat rgb = prores ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
    rgb_ = NewFrame(size, rgb);
    scaler_ =
        Own(sws_getContext(size.width, size.height, rgb, size.width, size.height, encoder_->pix_fmt,
                           SWS_BILINEAR | SWS_ACCURATE_RND, nullptr, nullptr, nullptr));
    const int* matrix = sws_getCoefficients(SWS_CS_ITU709);
    sws_setColorspaceDetails(scaler_.get(), matrix, 1, matrix, 0, 0, 1 << 16, 1 << 16);
  }

  void Add(const Image& image) {
    rgb_->format == AV_PIX_FMT_RGB48 ? FillRgb<std::uint16_t>(image) : FillRgb<std::uint8_t>(image);
    const auto yuv = NewFrame({rgb_->width, rgb_->height}, encoder_->pix_fmt);
    sws_scale(scaler_.get(), rgb_->data, rgb_->linesize, 0, rgb_->height, yuv->data, yuv->linesize);
    yuv->pts = count_++;
    yuv->colorspace = encoder_->colorspace;
    yuv->color_primaries = encoder_->color_primaries;
    yuv->color_trc = encoder_->color_trc;
    Encode(yuv.get());
  }

  void Finish() {
    Encode(nullptr);
    CheckAv(av_write_trailer(file_.get()), failure_);
    CheckAv(avio_closep(&file_->pb), failure_);
  }

 private:
  template <typename Sample>
  void FillRgb(const Image& image) {
    std::vector<Sample> samples(static_cast<size_t>(image.width) * image.channels);
    const int step = image.channels == 1 ? 0 : 1;
    for (int y = 0; y < rgb_->height; ++y) {
      Quantize(image.Pixel(0, std::min(y, image.height - 1)), samples.size(), samples.data());
      auto* row =
          reinterpret_cast<Sample*>(rgb_->data[0] + static_cast<ptrdiff_t>(y) * rgb_->linesize[0]);
      for (int x = 0; x < rgb_->width; ++x) {
        const Sample* pixel = &samples[std::min(x, image.width - 1) * image.channels];
        for (int c = 0; c < 3; ++c) row[3 * x + c] = pixel[c * step];
      }
    }
  }

  void OpenEncoder(bool prores, const PlateInfo& info) {
    constexpr int kLargestTerm = 60000;
    const AVCodecID id = prores ? AV_CODEC_ID_PRORES : AV_CODEC_ID_H264;
    const AVCodec* codec = avcodec_find_encoder(id);
    if (!codec) throw Error("{}: FFmpeg has no encoder for {}", failure_, avcodec_get_name(id));
    encoder_ = Own(avcodec_alloc_context3(codec));
    // Subsampled chroma needs even sides, so an odd one gains a copy of its last pixels.
    encoder_->width = info.size.width + info.size.width % 2;
    encoder_->height = info.size.height + info.size.height % 2;
    encoder_->pix_fmt = prores ? AV_PIX_FMT_YUV422P10 : AV_PIX_FMT_YUV420P;
    encoder_->framerate = av_d2q(info.frame_rate, kLargestTerm);
    encoder_->time_base = av_inv_q(encoder_->framerate);
    encoder_->sample_aspect_ratio = av_d2q(info.pixel_aspect, kLargestTerm);
    encoder_->colorspace = AVCOL_SPC_BT709;
    encoder_->color_primaries = AVCOL_PRI_BT709;
    encoder_->color_trc = AVCOL_TRC_BT709;
    encoder_->color_range = AVCOL_RANGE_MPEG;
    // x264's output depends on its thread count.
    encoder_->thread_count = prores ? ThreadCount() : 1;
    if (file_->oformat->flags & AVFMT_GLOBALHEADER) encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (!prores) {
      av_opt_set(encoder_->priv_data, "preset", "veryfast", 0);
      av_opt_set(encoder_->priv_data, "crf", "17", 0);
    }
    CheckAv(avcodec_open2(encoder_.get(), codec, nullptr), failure_);
  }

  // Null drains the encoder.
  void Encode(const AVFrame* frame) {
    CheckAv(avcodec_send_frame(encoder_.get(), frame), failure_);
    const auto packet = Own(av_packet_alloc());
    while (true) {
      const int status = avcodec_receive_packet(encoder_.get(), packet.get());
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
      CheckAv(status, failure_);
      packet->duration = 1;
      av_packet_rescale_ts(packet.get(), encoder_->time_base, file_->streams[0]->time_base);
      CheckAv(av_interleaved_write_frame(file_.get(), packet.get()), failure_);
    }
  }

  std::string failure_;
  AvPtr<AVFormatContext> file_;
  AvPtr<AVCodecContext> encoder_;
  AvPtr<SwsContext> scaler_;
  AvPtr<AVFrame> rgb_;
  std::int64_t count_ = 0;
};

}  // namespace

void RotofoldWriteMovie(const std::filesystem::path& path, const std::string& name,
                        const PlateInfo& info, const std::function<Image(int)>& frames) {
  av_log_set_level(AV_LOG_QUIET);
  MovieWriter writer(path, name, info);
  for (int frame = info.frames.first; frame <= info.frames.last; ++frame) writer.Add(frames(frame));
  writer.Finish();
}

}  // namespace rotofold

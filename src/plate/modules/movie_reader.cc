// Frame-exact reading. A frame's number is its place among the movie's sorted timestamps, so no
// frame rate is ever assumed, and a seek is trusted only once the expected key frame has been met.

#include <map>
#include <mutex>
#include <vector>

extern "C" {
#include <libavutil/opt.h>
}

#include "base/parallel.h"
#include "plate/modules/ffmpeg.h"
#include "plate/movie.h"

namespace rotofold {
namespace {

// Trackers walk backwards, which would otherwise decode a group of pictures once for each frame.
constexpr std::int64_t kCacheBytes = std::int64_t{768} << 20;

struct KeyFrame {
  std::int64_t shown;    // Its presentation time.
  std::int64_t decoded;  // Its decoding time, by which most containers seek.
};

// Only in FFmpeg's log do the Matroska and MXF readers tell that a file ends before it should.
thread_local bool logged_early_end = false;

void WatchLog(void* /*source*/, int /*level*/, const char* format, va_list /*arguments*/) {
  const std::string_view message = format;
  logged_early_end = logged_early_end || message.starts_with("File ended prematurely") ||
                     message.starts_with("failed to seek to FooterPartition");
}

// A transport stream states no length, but it is made of packets of one size.
bool EndsInsideAPacket(AVFormatContext& file, std::int64_t known_start) {
  std::int64_t packet = 0;
  av_opt_get_int(&file, "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &packet);
  if (packet <= 0) return false;
  const std::int64_t size = avio_size(file.pb);
  return size % packet != 0 && (size - known_start) % packet != 0;
}

Orientation OrientationOf(const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 102)
  const AVPacketSideData* side =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  const std::uint8_t* data = side ? side->data : nullptr;
#else
  const std::uint8_t* data = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
  if (!data) return {};
  // A stored (p, q) is shown at (m0 p + m3 q, m1 p + m4 q).
  const auto* m = reinterpret_cast<const std::int32_t*>(data);
  if (std::llabs(m[0]) >= std::llabs(m[1])) return {m[0] < 0, m[4] < 0, false};
  return {m[1] < 0, m[3] < 0, true};
}

class FfmpegReader : public MovieReader {
 public:
  explicit FfmpegReader(const std::filesystem::path& path)
      : path_(path), failure_(path.string() + ": cannot read the movie") {
    logged_early_end = false;
    OpenFile();
    OpenDecoder();
    const int count = ListFrames();
    if (count == 0) throw Error("{}: it has no frames", failure_);
    orientation_ = OrientationOf(*stream_);
    stored_size_ = {stream_->codecpar->width, stream_->codecpar->height};
    info_ = {stored_size_, {0, count - 1}};
    const AVRational aspect = av_guess_sample_aspect_ratio(file_.get(), stream_, nullptr);
    if (aspect.num > 0 && aspect.den > 0) info_.pixel_aspect = av_q2d(aspect);
    const AVRational rate = stream_->avg_frame_rate;
    if (rate.num > 0 && rate.den > 0) info_.frame_rate = av_q2d(rate);
    if (orientation_.transpose) {
      std::swap(info_.size.width, info_.size.height);
      info_.pixel_aspect = 1 / info_.pixel_aspect;
    }
  }

  const PlateInfo& info() const override { return info_; }

  Image Read(int frame, PixelRect region, int channels) override {
    const std::shared_ptr<const AVFrame> picture = Picture(frame);
    if (Size{picture->width, picture->height} != stored_size_) {
      throw Error("{}: frame {} is {}x{}, but the movie is {}x{}", path_.string(), frame,
                  picture->width, picture->height, stored_size_.width, stored_size_.height);
    }
    return UprightPixels(*picture, orientation_, region, channels);
  }

 private:
  void OpenFile() {
    // Footage is a local file, whatever its name looks like or its contents point to.
    AVDictionary* options = nullptr;
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    AVFormatContext* file = nullptr;
    const int status =
        avformat_open_input(&file, ("file:" + path_.string()).c_str(), nullptr, &options);
    av_dict_free(&options);
    CheckAv(status, failure_);
    file_.reset(file);
    CheckAv(avformat_find_stream_info(file, nullptr), failure_);
    stream_ = file->streams[CheckAv(
        av_find_best_stream(file, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0), failure_)];
    for (unsigned i = 0; i < file->nb_streams; ++i) {
      if (file->streams[i] != stream_) file->streams[i]->discard = AVDISCARD_ALL;
    }
  }

  void OpenDecoder() {
    const AVCodecID id = stream_->codecpar->codec_id;
    const AVCodec* codec = avcodec_find_decoder(id);
    if (!codec) throw Error("{}: FFmpeg has no decoder for {}", failure_, avcodec_get_name(id));
    // FFmpeg would show any text file as a picture of its characters.
    if (id == AV_CODEC_ID_ANSI) throw Error("{}: it is text", failure_);
    intra_only_ = (avcodec_descriptor_get(id)->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
    decoder_ = Own(avcodec_alloc_context3(codec));
    CheckAv(avcodec_parameters_to_context(decoder_.get(), stream_->codecpar), failure_);
    decoder_->thread_count = std::min(ThreadCount(), 16);
    if (intra_only_) decoder_->thread_type = FF_THREAD_SLICE;
    CheckAv(avcodec_open2(decoder_.get(), codec, nullptr), failure_);
  }

  bool NextPacket() {
    do {
      av_packet_unref(packet_.get());
      if (av_read_frame(file_.get(), packet_.get()) < 0) return false;
    } while (packet_->stream_index != stream_->index);
    return true;
  }

  [[noreturn]] void FailCutShort(size_t frame) const {
    throw Error("{}: the file is cut short at frame {}", path_.string(), frame);
  }

  // Takes the times from the container's index where that is enough, since a ProRes file is too
  // large to read through. Returns whether it was.
  bool ListFromIndex() {
    const int entries = avformat_index_get_entries_count(stream_);
    const bool enough = intra_only_ && entries > 0 && entries == stream_->nb_frames;
    const std::int64_t file_size = file_->pb ? avio_size(file_->pb) : INT64_MAX;
    for (int i = 0; i < entries; ++i) {
      const AVIndexEntry& entry = *avformat_index_get_entry(stream_, i);
      if (entry.pos + entry.size > file_size) FailCutShort(i);
      if (!enough || (entry.flags & AVINDEX_DISCARD_FRAME)) continue;
      times_.push_back(entry.timestamp);
      keys_.push_back({entry.timestamp, entry.timestamp});
    }
    return enough;
  }

  void ListFromPackets() {
    bool last_is_partial = false;
    std::int64_t last_start = 0;
    while (NextPacket()) {
      last_is_partial = (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0;
      last_start = std::max(last_start, packet_->pos);
      const std::int64_t time = packet_->pts;
      if (packet_->flags & AV_PKT_FLAG_KEY) {
        keys_.push_back({time, packet_->dts == AV_NOPTS_VALUE ? time : packet_->dts});
      }
      // Frames that an edit list hides, or that lean on pictures before the file, are not shown.
      if (keys_.empty() || (packet_->flags & AV_PKT_FLAG_DISCARD)) continue;
      if (time == AV_NOPTS_VALUE || time >= keys_.front().shown) times_.push_back(time);
    }
    if (last_is_partial || logged_early_end || EndsInsideAPacket(*file_, last_start)) {
      FailCutShort(times_.size() - (last_is_partial && !times_.empty() ? 1 : 0));
    }
  }

  // Returns the number of frames. Leaves `times_` empty if timestamps do not tell frames apart.
  int ListFrames() {
    if (!ListFromIndex()) ListFromPackets();
    std::ranges::sort(times_);
    if (!times_.empty() && times_.front() != AV_NOPTS_VALUE &&
        std::ranges::adjacent_find(times_) == times_.end() &&
        std::ranges::is_sorted(keys_, {}, &KeyFrame::shown)) {
      return static_cast<int>(times_.size());
    }
    times_.clear();
    Restart(0);
    int count = 0;
    while (NextPicture()) ++count;
    next_frame_ = kNowhere;
    return count;
  }

  const KeyFrame& KeyOf(int frame) const {
    return *std::prev(std::ranges::upper_bound(keys_, times_[frame], {}, &KeyFrame::shown));
  }

  // The first frame that is shown from the last key frame up to `frame`.
  int KeyAtOrBefore(int frame) const {
    if (times_.empty()) return 0;
    return static_cast<int>(std::ranges::lower_bound(times_, KeyOf(frame).shown) - times_.begin());
  }

  bool SkipTo(const KeyFrame& key) {
    while (NextPacket()) {
      if (!(packet_->flags & AV_PKT_FLAG_KEY) || packet_->pts < key.shown) continue;
      return packet_->pts == key.shown;
    }
    return false;
  }

  // `frame` is a result of KeyAtOrBefore.
  void Restart(int frame) {
    avcodec_flush_buffers(decoder_.get());
    next_frame_ = frame;
    if (times_.empty()) {
      OpenFile();
      return;
    }
    const KeyFrame& key = KeyOf(frame);
    if (av_seek_frame(file_.get(), stream_->index, key.decoded, AVSEEK_FLAG_BACKWARD) < 0 ||
        !SkipTo(key)) {
      OpenFile();
      SkipTo(key);
    }
    avcodec_send_packet(decoder_.get(), packet_.get());
  }

  // Null at the end. A packet that fails to decode gives no picture, and Read reports its frame.
  AvPtr<AVFrame> NextPicture() {
    auto picture = Own(av_frame_alloc());
    while (true) {
      const int status = avcodec_receive_frame(decoder_.get(), picture.get());
      if (status == 0) return picture;
      if (status == AVERROR_EOF ||
          avcodec_send_packet(decoder_.get(), NextPacket() ? packet_.get() : nullptr) ==
              AVERROR_EOF) {
        return nullptr;
      }
    }
  }

  // Keeps the pictures nearest to `wanted`.
  void Remember(int frame, AvPtr<AVFrame> picture, int wanted) {
    std::int64_t bytes = 1;
    for (const AVBufferRef* buffer : picture->buf) bytes += buffer ? buffer->size : 0;
    pictures_[frame] = std::move(picture);
    const std::int64_t capacity = intra_only_ ? 1 : std::max<std::int64_t>(kCacheBytes / bytes, 1);
    while (std::ssize(pictures_) > capacity) {
      const auto last = std::prev(pictures_.end());
      const bool first_is_farther = wanted - pictures_.begin()->first > last->first - wanted;
      pictures_.erase(first_is_farther ? pictures_.begin() : last);
    }
  }

  // Returns whether `wanted` came out whole.
  bool DecodeUpTo(int wanted) {
    while (next_frame_ <= wanted) {
      AvPtr<AVFrame> picture = NextPicture();
      if (!picture) {
        next_frame_ = kNowhere;
        break;
      }
      if (!times_.empty()) {
        const auto time =
            std::lower_bound(times_.begin() + next_frame_, times_.end(), picture->pts);
        if (time == times_.end() || *time != picture->pts) continue;
        next_frame_ = static_cast<int>(time - times_.begin());
      }
      const int frame = next_frame_++;
      if (picture->decode_error_flags == 0 && !(picture->flags & AV_FRAME_FLAG_CORRUPT)) {
        Remember(frame, std::move(picture), wanted);
      }
    }
    return pictures_.contains(wanted);
  }

  std::shared_ptr<const AVFrame> Picture(int wanted) {
    const std::scoped_lock lock(mutex_);
    if (pictures_.contains(wanted)) return pictures_[wanted];
    int start = KeyAtOrBefore(wanted);
    if (wanted < next_frame_ || start > next_frame_) Restart(start);
    // An open group of pictures can lose frames unless decoding began in an earlier one.
    while (!DecodeUpTo(wanted)) {
      if (intra_only_ || start == 0) {
        throw Error("{}: frame {} is damaged or missing", path_.string(), wanted);
      }
      start = KeyAtOrBefore(std::max(2 * start - wanted - 1, 0));
      Restart(start);
    }
    return pictures_[wanted];
  }

  static constexpr int kNowhere = std::numeric_limits<int>::max();

  std::filesystem::path path_;
  std::string failure_;
  PlateInfo info_;
  Size stored_size_;
  Orientation orientation_;
  bool intra_only_ = false;
  std::vector<std::int64_t> times_;  // Of each frame. If empty, frames are counted from the start.
  std::vector<KeyFrame> keys_;

  std::mutex mutex_;  // Guards the rest.
  AvPtr<AVFormatContext> file_;
  AVStream* stream_ = nullptr;
  AvPtr<AVCodecContext> decoder_;
  AvPtr<AVPacket> packet_ = Own(av_packet_alloc());
  int next_frame_ = kNowhere;  // The one that the decoder will give next.
  std::map<int, std::shared_ptr<const AVFrame>> pictures_;
};

}  // namespace

MovieReader* RotofoldOpenMovie(const std::filesystem::path& path) {
  av_log_set_callback(WatchLog);
  return new FfmpegReader(path);
}

}  // namespace rotofold

#include "engine/render.h"

#include <set>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "engine/output_guard.h"
#include "engine/render_scene.h"
#include "plate/frame_pattern.h"
#include "plate/image_file.h"
#include "plate/movie.h"
#include "project/gaps.h"
#include "project/limits.h"

namespace rotofold {
namespace {

// For the frames that are in progress together. One frame may take more.
constexpr double kWorkingBytes = 2e9;
constexpr double kMaxFrameBytes = 16e9;

// One channel of an EXR matte.
struct Channel {
  std::string name;
  std::vector<Id> only;
};

// Nuke takes letters, digits and underscores in a layer's name, and keeps some names for itself.
std::string ChannelName(const std::string& layer, std::set<std::string>& taken) {
  constexpr size_t kLongest = 200;
  std::string base = layer.substr(0, kLongest);
  std::ranges::replace_if(base, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  if (base.empty() || std::isdigit(base[0])) base.insert(0, "layer_");
  std::string name = base;
  for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}_{}", base, copy);
  return name + ".A";
}

// The whole matte, and then each layer that holds any of its shapes.
std::vector<Channel> MatteChannels(const Project& project, const RenderOptions& options) {
  std::vector<Channel> channels = {{"A", options.matte.only}};
  if (ExtensionOf(options.output) != ".exr") return channels;
  const std::vector<const Shape*> shapes = SelectShapes(project, options.matte.only);
  const std::set<const Shape*> selected(shapes.begin(), shapes.end());
  std::set<std::string> taken = {"rgb", "rgba", "alpha"};
  for (const Layer& layer : project.layers) {
    Channel channel = {ChannelName(layer.name, taken)};
    for (const Shape* shape : SelectShapes(project, {layer.id})) {
      if (selected.contains(shape)) channel.only.push_back(shape->id);
    }
    if (!channel.only.empty()) channels.push_back(std::move(channel));
  }
  return channels;
}

FrameRange FramesToRender(const Shot& shot, std::optional<FrameRange> wanted) {
  const FrameRange frames = wanted.value_or(shot.frames);
  if (frames.empty()) throw Error("there are no frames to render: no footage and no keys");
  if (shot.plate && Intersection(frames, shot.frames) != frames) {
    throw Error("frames {} to {} reach outside the shot, which runs from {} to {}", frames.first,
                frames.last, shot.frames.first, shot.frames.last);
  }
  if (frames.first < -kMaxFrameNumber || frames.last > kMaxFrameNumber ||
      frames.size() > kMaxFrameSpan) {
    throw Error("frames {} to {} are over the limit of {} frames, numbered up to {}", frames.first,
                frames.last, kMaxFrameSpan, kMaxFrameNumber);
  }
  return frames;
}

void CheckSolutions(const Project& project, const Shot& shot, FrameRange frames,
                    const MatteOptions& options) {
  const auto [open, close] = ShutterInterval(options.shutter);
  const FrameRange exposed = {frames.first + static_cast<int>(std::floor(std::min(open, 0.0))),
                              frames.last + static_cast<int>(std::ceil(std::max(close, 0.0)))};
  for (const Shape* shape : SelectShapes(project, options.only)) {
    CheckFresh(project, *shape, shot.frames, shape->motion_blur ? exposed : frames);
  }
}

class Renderer {
 public:
  Renderer(const Project& project, const Shot& shot, const RenderOptions& options,
           Progress& progress)
      : project_(project),
        shot_(shot),
        options_(options),
        progress_(progress),
        frames_(RenderableFrames(project, shot, options.frames, options.matte)),
        channels_(options.view == RenderView::kMatte ? MatteChannels(project, options)
                                                     : std::vector<Channel>()) {
    const double frame_bytes = 4.0 * shot.size.width * shot.size.height *
                               static_cast<double>(std::max<size_t>(channels_.size(), 3) + 1);
    if (frame_bytes > kMaxFrameBytes) {
      throw Error("{} layers are too many for one EXR of this size; choose some",
                  channels_.size() - 1);
    }
    workers_ =
        std::clamp(static_cast<int>(std::min(kWorkingBytes / frame_bytes, 1.0 * ThreadCount())), 1,
                   frames_.size());
    progress.AddWork(frames_.size());
  }

  FrameRange frames() const { return frames_; }

  void WriteImages() const {
    const std::optional<FramePattern> pattern = FramePattern::Parse(options_.output);
    const auto path = [&](int frame) { return pattern ? pattern->Path(frame) : options_.output; };
    if (!IsImageName(options_.output) || (!pattern && frames_.size() > 1)) {
      throw Error("{}: name a sequence, such as mattes/####.png or .exr, or a .mov or .mp4 movie",
                  options_.output.string());
    }
    if (options_.view != RenderView::kMatte && ExtensionOf(options_.output) == ".exr") {
      throw Error("{}: a review is encoded for a monitor, so it cannot be an EXR; use .png or .jpg",
                  options_.output.string());
    }
    const OutputGuard guard(project_, {options_.project_file});
    for (int frame = frames_.first; frame <= frames_.last; ++frame) guard.Check(path(frame));
    ImageWriteOptions format = {options_.bits, shot_.pixel_aspect};
    for (const Channel& channel : channels_) format.channel_names.push_back(channel.name);
    // Each worker keeps its image from frame to frame, and all stop once one has failed.
    std::atomic<int> next = frames_.first;
    ParallelFor(workers_, [&](int) {
      Image image;
      try {
        for (int frame = next++; frame <= frames_.last; frame = next++) {
          Render(frame, image);
          WriteImage(path(frame), image, format);
        }
      } catch (...) {
        next = frames_.last + 1;
        throw;
      }
    });
  }

  void WriteOneMovie() const {
    OutputGuard(project_, {options_.project_file}).Check(options_.output);
    std::vector<Image> batch(workers_);
    const auto frame_of = [&](int frame) {
      const int place = (frame - frames_.first) % workers_;
      if (place == 0) {
        ParallelFor(std::min(workers_, frames_.last - frame + 1),
                    [&](int i) { Render(frame + i, batch[i]); });
      }
      return std::exchange(batch[place], {});
    };
    WriteMovie(options_.output, {shot_.size, frames_, shot_.pixel_aspect, shot_.frame_rate},
               frame_of);
  }

 private:
  void Render(int frame, Image& image) const {
    if (options_.view != RenderView::kMatte) {
      image = RenderReview(project_, shot_, frame, options_.view, options_.matte);
    } else if (channels_.size() == 1) {
      RenderMatte(project_, shot_, frame, options_.matte, image);
    } else {
      RenderChannels(frame, image);
    }
    progress_.Advance();
  }

  void RenderChannels(int frame, Image& image) const {
    if (image.values.empty()) image = Image(shot_.size, static_cast<int>(channels_.size()));
    Image matte;
    for (size_t c = 0; c < channels_.size(); ++c) {
      const MatteOptions& all = options_.matte;
      RenderMatte(project_, shot_, frame, {all.shutter, channels_[c].only, all.device}, matte);
      for (size_t i = 0; i < matte.values.size(); ++i) {
        image.values[i * channels_.size() + c] = matte.values[i];
      }
      progress_.ThrowIfCancelled();
    }
  }

  const Project& project_;
  const Shot& shot_;
  const RenderOptions& options_;
  Progress& progress_;
  FrameRange frames_;
  std::vector<Channel> channels_;
  int workers_ = 1;
};

}  // namespace

FrameRange RenderableFrames(const Project& project, const Shot& shot,
                            std::optional<FrameRange> frames, const MatteOptions& options) {
  const FrameRange settled = FramesToRender(shot, frames);
  CheckSolutions(project, shot, settled, options);
  return settled;
}

FrameRange RenderFiles(const Project& project, const Shot& shot, const RenderOptions& options,
                       Progress& progress) {
  const Renderer renderer(project, shot, options, progress);
  if (IsMovieName(options.output)) {
    renderer.WriteOneMovie();
  } else {
    renderer.WriteImages();
  }
  return renderer.frames();
}

std::string DescribeRender(FrameRange frames, const RenderOptions& options) {
  return fmt::format("Rendered frames {} to {}: {}", frames.first, frames.last,
                     options.output.string());
}

}  // namespace rotofold

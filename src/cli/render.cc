#include "engine/render.h"

#include "cli/command.h"
#include "cli/names.h"
#include "cli/values.h"
#include "engine/messages.h"

namespace rotofold {
namespace {

constexpr int kMaxSamples = 1024;

class RenderCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    Shutter& shutter = options_.matte.shutter;
    return {
        {"PROJECT", "The project, solved or not", &project_, true},
        {"--out", "DIR/####.png, .exr, .tif or .jpg, or a .mov or .mp4 movie", &options_.output,
         true},
        {"--frames", "A-B, or one frame (default: the whole shot)", &frames_},
        {"--view", "What to draw (default: matte)", &view_, false, {"matte", "outlines", "cutout"}},
        {"--bits", "Depth of PNG and TIFF files (default: 8)", &options_.bits, false, {"8", "16"}},
        {"--shapes", "Only these shapes, by name or as #ID", &shapes_},
        {"--layers", "Only the shapes in these layers", &layers_},
        {"--shutter", "Motion blur: the shutter angle in degrees (default: 0)", &shutter.angle},
        {"--shutter-phase", "Degrees from the frame's time to the opening (default: centred)",
         &shutter.phase},
        {"--samples", "Instants in the motion blur (default: one for each pixel moved)",
         &shutter.samples}};
  }

  void Run(const CommandContext& context) override {
    CheckShutter();
    if (!frames_.empty()) options_.frames = ParseFrames(frames_);
    options_.view = view_ == "outlines" ? RenderView::kOutlines
                    : view_ == "cutout" ? RenderView::kCutout
                                        : RenderView::kMatte;
    options_.matte.device = ParseDeviceChoice(context.device);
    options_.project_file = project_;
    const LoadedShot loaded = LoadShot(project_);
    const FrameRange frames = NamingFile(project_, [&] {
      std::vector<Id>& only = options_.matte.only;
      only = ShapesNamed(loaded.project, shapes_);
      std::ranges::copy(LayersNamed(loaded.project, layers_), std::back_inserter(only));
      return RenderFiles(loaded.project, loaded.shot, options_, context.progress);
    });
    fmt::print("{}\n", DescribeRender(frames, options_));
  }

 private:
  void CheckShutter() const {
    const auto& [angle, phase, samples] = options_.matte.shutter;
    if (!options_.matte.shutter.AnglesInRange()) {
      throw UsageError(fmt::format(
          "--shutter takes 0 to {0} degrees, and --shutter-phase -{0} to {0}", kWidestShutter));
    }
    if (samples < 0 || samples > kMaxSamples) {
      throw UsageError(fmt::format("--samples takes 1 to {}", kMaxSamples));
    }
    if (angle == 0 && (phase || samples > 0)) {
      throw UsageError("--shutter-phase and --samples need a --shutter angle");
    }
  }

  std::filesystem::path project_;
  std::string frames_;
  std::string view_;
  std::vector<std::string> shapes_;
  std::vector<std::string> layers_;
  RenderOptions options_;
};

const Registration<RenderCommand> kRender("render", "Write mattes, or a movie for review",
                                          "shot.json --out mattes/####.exr --shutter 180");

}  // namespace
}  // namespace rotofold

#include "engine/demo.h"

#include <fmt/core.h>

#include "cli/command.h"
#include "cli/values.h"

namespace rotofold {
namespace {

class DemoCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    SyntheticOptions& shot = options_.shot;
    return {{"--out", "The folder for frames/, project.json and truth.json", &folder_, true},
            {"--size", "WxH (default: 960x540)", &size_},
            {"--length", "The number of frames (default: 49)", &shot.frames},
            {"--key-every", "Frames from one key to the next (default: 8)", &options_.key_interval},
            {"--style",
             "One outline (the default), or overlapping parts, hair and a garbage shape",
             &style_,
             false,
             {"outline", "studio"}},
            {"--format",
             "Of the frames (default: jpg)",
             &options_.format,
             false,
             {"jpg", "png", "tif"}},
            {"--seed", "Picks the textures, the path and the grain (default: 1)", &seed_},
            {"--grain", "Its standard deviation, where white is 1 (default: 0.01)", &shot.grain},
            {"--shutter", "Motion blur in the footage, in degrees (default: 90)", &shot.shutter},
            {"--speed", "Of all motion; 0 is still (default: 1)", &shot.speed},
            {"--rigid", "The figure only moves, turns and scales", &shot.rigid},
            {"--periodic", "The figure repeats itself with every stride", &shot.periodic},
            {"--hide", "A-B: frames on which a bar hides the end of the tail", &hidden_}};
  }

  void Run(const CommandContext& context) override {
    SyntheticOptions& shot = options_.shot;
    if (!size_.empty()) shot.size = ParseSize(size_);
    if (!hidden_.empty()) shot.hidden = ParseFrames(hidden_);
    if (style_ == "studio") shot.style = TruthStyle::kStudio;
    shot.seed = seed_;
    WriteDemo(folder_, options_, context.progress);
    fmt::print("Wrote {} frames of {}x{}: {}\n", shot.frames, shot.size.width, shot.size.height,
               (folder_ / "project.json").string());
  }

 private:
  std::filesystem::path folder_;
  std::string size_;
  std::string style_;
  std::string hidden_;
  int seed_ = 1;
  DemoOptions options_;
};

const Registration<DemoCommand> kDemo("demo", "Generate a shot whose true outline is known",
                                      "--out demo");

}  // namespace
}  // namespace rotofold

#include "base/file.h"
#include "cli/command.h"
#include "cli/output_paths.h"
#include "engine/manifold_report.h"
#include "engine/messages.h"
#include "plate/image_file.h"
#include "project/file.h"

namespace rotofold {
namespace {

class ManifoldCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {{"PROJECT", "The project; its footage is not needed", &project_, true},
            {"--out", "The models (.json)", &out_, true},
            {"--plot", "Also draw each shape's latent plane (.png)", &plot_}};
  }

  void Run(const CommandContext& context) override {
    const DeviceChoice device = ParseDeviceChoice(context.device);
    const Project project = LoadProject(project_);
    CheckReportPaths(project_, project, out_, plot_);
    const std::vector<ShapeManifold> manifolds =
        NamingFile(project_, [&] { return TrainManifolds(project, device, context.progress); });
    WriteFile(out_, ManifoldsAsJson(project, manifolds));
    fmt::print("Trained {}: {}\n", Counted(std::ssize(manifolds), "shape"), out_.string());
    if (plot_.empty()) return;
    WriteImage(plot_, PlotManifolds(project, manifolds, device));
    fmt::print("Plotted {}: {}\n",
               manifolds.size() > kMaxPlottedShapes ? fmt::format("the first {}", kMaxPlottedShapes)
                                                    : "the latent plane",
               plot_.string());
  }

 private:
  std::filesystem::path project_;
  std::filesystem::path out_;
  std::filesystem::path plot_;
};

const Registration<ManifoldCommand> kManifold("manifold",
                                              "Train each shape's manifold, and plot it",
                                              "shot.json --out model.json --plot model.png");

}  // namespace
}  // namespace rotofold

// One shot through everything that the editor does, with no window:
// walkthrough_benchmark FOOTAGE TRUTH.json
// The first three shapes of TRUTH.json, which has a key on every frame, play the artist.

#include <thread>

#include "editor/commands.h"
#include "editor/exchange_jobs.h"
#include "latency.h"
#include "project/edit_shape.h"
#include "project/evaluate.h"
#include "project/file.h"
#include "support/files.h"

namespace rotofold {
namespace {

constexpr int kShapes = 3;
constexpr int kAdvisedKeys = 9;

class Walkthrough {
 public:
  explicit Walkthrough(Project truth) : truth_(std::move(truth)) {
    if (truth_.shapes.size() < kShapes) throw Error("the truth needs {} shapes", kShapes);
  }

  void Run(const std::filesystem::path& footage) {
    fmt::print("| step | seconds | CPU seconds |\n|---|---|---|\n");
    Time("open, to the first frame", [&] {
      workspace_.Open(footage);
      PollUntil([&] { return editor().feed().Ready(editor().frame()); });
    });
    Step("cache every frame", [] {});
    Step("draw a shape, and track it", [&] { Draw(); }, kShapes);
    Step("key where advised, and refine", [&] { FollowAdvice(); }, kAdvisedKeys);
    Step("solve all afresh", [&] { Solve(editor(), AllShapes(editor().project())); });
    Step("export to Nuke", [&] { StartExport(workspace_, folder_ / "roto.nk", {}); });
    Step("import again", [&] { ImportInto(workspace_, folder_ / "roto.nk", {.frame_offset = 0}); });
    editor().Undo();
    for (const std::string format : {"png", "exr"}) {
      const RenderOptions options = {.output = folder_ / ("####." + format),
                                     .matte = {.shutter = {.angle = 180}}};
      Step("render with motion blur: " + format, [&] { StartRender(workspace_, options); });
    }
    editor().selection.SelectOnly(editor().project().shapes.back().id);
    Step("lift a shape", [&] { StartExportLifted(workspace_, folder_ / "shape.glb"); });
  }

 private:
  Editor& editor() const { return *workspace_.editor(); }

  void PollUntil(const std::function<bool()>& done) {
    for (workspace_.Poll(0); !done(); workspace_.Poll(0)) {
      std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
    for (const Notice& notice : workspace_.notices) {
      if (notice.kind == Notice::Kind::kError) throw Error("{}", notice.text);
    }
  }

  // Prints the mean of `count` runs.
  static void Time(const std::string& name, const std::function<void()>& work, int count = 1) {
    const Elapsed elapsed = ElapsedIn([&] {
      for (int i = 0; i < count; ++i) work();
    });
    fmt::print("| {} | {:.2f} | {:.2f} |\n", name, elapsed.wall / count, elapsed.cpu / count);
  }

  // Each run lasts until the editor has nothing left to do.
  void Step(const std::string& name, const std::function<void()>& start, int count = 1) {
    const auto work = [&] {
      start();
      PollUntil([&] { return !workspace_.busy(); });
    };
    Time(name, work, count);
  }

  void Draw() {
    Shape shape = truth_.shapes[editor().project().shapes.size()];
    shape.keys.resize(1);
    const auto add = [&](Project project) {
      project.shapes.push_back(shape);
      return project;
    };
    editor().Edit("Draw", add, {&shape.id, 1});
  }

  void FollowAdvice() {
    editor().selection = {};
    if (!SeekSuggestion(editor())) throw Error("there is no frame left to key");
    const int frame = editor().frame();
    editor().EditShapes("Key", editor().selection.shapes, [&](Shape shape) {
      const Outline outline = OutlineAt(*FindShape(truth_, shape.id), frame);
      return SetKey(std::move(shape), frame, outline);
    });
  }

  Project truth_;
  ScratchFolder folder_;
  Workspace workspace_{{folder_ / "config"}, "cpu"};
};

}  // namespace
}  // namespace rotofold

int main(int argc, char** argv) {
  using namespace rotofold;
  return StatusOf([&] {
    if (argc != 3) throw Error("usage: walkthrough_benchmark FOOTAGE TRUTH.json");
    Walkthrough(LoadProject(argv[2])).Run(argv[1]);
  });
}

#include "engine/solve.h"

#include <algorithm>

#include "cli/command.h"
#include "cli/names.h"
#include "cli/values.h"
#include "engine/guide.h"
#include "engine/messages.h"
#include "engine/output_guard.h"
#include "engine/recovery.h"
#include "engine/suggest.h"
#include "project/edit_project.h"
#include "project/evaluate.h"
#include "project/file.h"

namespace rotofold {
namespace {

class SolveCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {
        {"PROJECT", "The project, with its keys", &project_, true},
        {"--out", "The solved project; it may be PROJECT itself", &out_, true},
        {"--guide", "Mattes from a keyer or a segmenter; they make the shape if there is none",
         &guide_},
        {"--shapes", "Solve only these, by name or as #ID", &shapes_},
        {"--only-stale", "Keep the gaps whose keys have not changed", &options_.only_stale},
        {"--method",
         "Set the method of the shapes that are solved",
         &method_,
         false,
         {"rotofold", "roto++"}},
        {"--without",
         "Leave out sources, to see what they add",
         &without_,
         false,
         {"manifold", "planar", "flow", "edges"}},
    };
  }

  void Run(const CommandContext& context) override {
    options_.device = context.device;
    const auto uses = [&](const char* source) { return std::ranges::count(without_, source) == 0; };
    options_.sources = {uses("manifold"), uses("planar"), uses("flow"), uses("edges")};
    const Origin origin = {project_, FileStamp(project_)};
    const LoadedShot loaded = LoadShot(project_);
    OutputGuard guard(loaded.project);
    guard.ProtectGuide(guide_);
    guard.Check(out_);
    CheckProjectName(out_);
    const Project solved = NamingFile(project_, [&] { return Solve(loaded, context.progress); });
    context.progress.ThrowIfCancelled();
    SaveUnlessChanged(solved, out_, origin);
    Report(solved);
  }

 private:
  std::vector<Id> ChosenShapes(const Project& project) const {
    return shapes_.empty() ? AllShapes(project) : ShapesNamed(project, shapes_);
  }

  Project Solve(LoadedShot loaded, Progress& progress) const {
    auto& [project, shot] = loaded;
    if (!guide_.empty()) OpenGuide(shot, guide_);  // To refuse it even if no shape needs it.
    if (!guide_.empty() && project.shapes.empty()) {
      project.shapes.push_back(ShapeFromGuide(shot, guide_, progress));
      AssignIds(project);
      shot = MakeShot(project, shot.plate);
    }
    const std::vector<Id> ids = ChosenShapes(project);
    for (const Id id : ids) {
      Shape& shape = *FindShape(project, id);
      if (!IsLockedAgainstEditing(project, shape)) Configure(shape.settings);
    }
    return SolveProject(project, shot, ids, options_, progress);
  }

  void Report(const Project& solved) const {
    const std::vector<Id> ids = ChosenShapes(solved);
    fmt::print("Solved {}: {}\n", Counted(std::ssize(ids), "shape"), out_.string());
    for (const Suggestion& best : SuggestKeys(solved)) {
      if (std::ranges::count(ids, best.shape) == 0) continue;
      fmt::print("A key would help most on frame {} of \"{}\", which may be off by {:.1f} px\n",
                 best.frame, Printable(FindShape(solved, best.shape)->name), best.doubt);
      return;
    }
  }

  void Configure(SolveSettings& settings) const {
    if (!guide_.empty()) settings.guide = std::filesystem::absolute(guide_);
    if (!method_.empty())
      settings.method = method_ == "roto++" ? SolveMethod::kRotoPlusPlus : SolveMethod::kRotofold;
  }

  std::filesystem::path project_;
  std::filesystem::path out_;
  std::filesystem::path guide_;
  std::vector<std::string> shapes_;
  std::string method_;
  std::vector<std::string> without_;
  SolveOptions options_;
};

const Registration<SolveCommand> kSolve("solve", "Fill in the frames between and beyond the keys",
                                        "shot.json --out shot.json");

}  // namespace
}  // namespace rotofold

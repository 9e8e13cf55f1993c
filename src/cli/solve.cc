#include "engine/solve.h"

#include <algorithm>

#include "base/error.h"
#include "cli/command.h"
#include "engine/guide.h"
#include "engine/output_guard.h"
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
    auto [project, shot] = LoadShot(project_);
    OutputGuard guard(project);
    guard.ProtectGuide(guide_);
    guard.Check(out_);
    try {
      if (!guide_.empty()) OpenGuide(shot, guide_);  // To refuse it even if no shape needs it.
      if (!guide_.empty() && project.shapes.empty()) {
        project.shapes.push_back(ShapeFromGuide(shot, guide_, context.progress));
        AssignIds(project);
        shot = MakeShot(project, shot.plate);
      }
      const std::vector<Id> ids = ChosenShapes(project);
      for (const Id id : ids) {
        Shape& shape = *FindShape(project, id);
        if (!shape.locked) Configure(shape.settings);
      }
      project = SolveProject(project, shot, ids, options_, context.progress);
    } catch (const Error& error) {
      throw Error("{}: {}", project_.string(), error.what());
    }
    context.progress.ThrowIfCancelled();
    SaveProject(project, out_);
  }

 private:
  std::vector<Id> ChosenShapes(const Project& project) const {
    const auto names = [](const std::string& name, const Shape& shape) {
      return name == shape.name || name == fmt::format("#{}", shape.id);
    };
    for (const std::string& name : shapes_) {
      if (std::ranges::none_of(project.shapes,
                               [&](const Shape& shape) { return names(name, shape); })) {
        throw Error("there is no shape named \"{}\"", name);
      }
    }
    std::vector<Id> ids;
    for (const Shape& shape : project.shapes) {
      if (shapes_.empty() ||
          std::ranges::any_of(shapes_, [&](const auto& name) { return names(name, shape); })) {
        ids.push_back(shape.id);
      }
    }
    return ids;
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

const Registration<SolveCommand> kSolve("solve", "Fill in the frames between and beyond the keys");

}  // namespace
}  // namespace rotofold

#include "engine/suggest.h"

#include "cli/command.h"
#include "cli/values.h"
#include "engine/messages.h"
#include "engine/solve.h"
#include "project/evaluate.h"

namespace rotofold {
namespace {

class SuggestCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {
        {"PROJECT", "The project; gaps that are not solved yet are solved first", &project_, true},
        {"--json", "Print JSON instead of a table", &json_}};
  }

  void Run(const CommandContext& context) override {
    const LoadedShot loaded = LoadShot(project_);
    const Project project = NamingFile(project_, [&] {
      return SolveProject(loaded.project, loaded.shot, {},
                          {.only_stale = true, .device = context.device}, context.progress);
    });
    const std::vector<Suggestion> suggestions = SuggestKeys(project);
    if (json_) {
      fmt::print("{}\n", SuggestionsAsJson(project, suggestions));
      return;
    }
    if (suggestions.empty()) {
      fmt::print("There is nothing to key: no shape has an unkeyed, unlocked frame\n");
      return;
    }
    fmt::print("{:>8} {:>8} {:>8}  shape\n", "frame", "doubt", "benefit");
    for (const Suggestion& suggestion : suggestions) {
      fmt::print("{:8} {:8.2f} {:8.1f}  {}\n", suggestion.frame, suggestion.doubt,
                 suggestion.benefit, Printable(FindShape(project, suggestion.shape)->name));
    }
  }

 private:
  std::filesystem::path project_;
  bool json_ = false;
};

const Registration<SuggestCommand> kSuggest("suggest", "Rank the frames to key next", "shot.json");

}  // namespace
}  // namespace rotofold

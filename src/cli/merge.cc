#include "engine/merge.h"

#include "cli/command.h"
#include "engine/messages.h"
#include "engine/output_guard.h"
#include "project/file.h"

namespace rotofold {
namespace {

class MergeCommand : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {
        {"PART", "Projects written by solve --shapes", &parts_, true},
        {"--out", "The project to write", &out_, true},
        {"--base", "The project that was split, if it had been solved before", &base_},
    };
  }

  void Run(const CommandContext& /*context*/) override {
    const Project merged = MergeParts(parts_, base_);
    OutputGuard(merged).Check(out_);
    CheckProjectName(out_);
    SaveProject(merged, out_);
    fmt::print("Merged {}: {}\n", Counted(std::ssize(parts_), "part"), out_.string());
  }

 private:
  std::vector<std::filesystem::path> parts_;
  std::filesystem::path out_;
  std::filesystem::path base_;
};

const Registration<MergeCommand> kMerge("merge", "Join the parts of a solve that was split",
                                        "parts/*.json --base shot.json --out solved.json");

}  // namespace
}  // namespace rotofold

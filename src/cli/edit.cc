#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "base/module.h"
#include "base/parallel.h"
#include "cli/command.h"

namespace rotofold {
namespace {

bool IsSet(const char* variable) {
  const char* value = std::getenv(variable);
  return value && *value;
}

// Hands the process over to the window's own program, so that no other command loads OpenGL.
class Edit : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return {{"FILE", "A project or footage to open in the editor", &file_}};
  }

  void Run(const CommandContext& context) override {
    if (!IsSet("DISPLAY") && !IsSet("WAYLAND_DISPLAY")) {
      throw Error("{}there is no display for the editor (rotofold --help lists the commands)",
                  file_.empty() ? "" : file_.string() + ": ");
    }
    const std::string editor = InstallPrefix() / "bin" / "rotofold-editor";
    // A 4K frame is 100 MB of fresh memory, which is much quicker to get in huge pages.
    setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", /*replace=*/0);
    execl(editor.c_str(), editor.c_str(), context.device.c_str(),
          std::to_string(ThreadCount()).c_str(), file_.c_str(), nullptr);
    throw Error("{}: cannot start the editor: {}", editor, std::strerror(errno));
  }

 private:
  std::filesystem::path file_;
};

const Registration<Edit> kEdit("edit", "Open the editor", "plate.mov");

}  // namespace
}  // namespace rotofold

#include "support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/module.h"
#include "support/files.h"

namespace rotofold {

ProgramResult RunProgram(std::vector<std::string> command, const std::filesystem::path& folder) {
  constexpr int kNotFound = 127;
  const ScratchFolder logs;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, (logs / "out").c_str(), O_CREAT | O_WRONLY, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, (logs / "err").c_str(), O_CREAT | O_WRONLY, 0600);
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  std::vector<char*> argv(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) argv[i] = command[i].data();
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return {kNotFound};
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), Contents(logs / "out"),
          Contents(logs / "err")};
}

ProgramResult RunRotofold(std::vector<std::string> arguments, const std::filesystem::path& folder) {
  arguments.insert(arguments.begin(), InstallPrefix() / "bin" / "rotofold");
  return RunProgram(std::move(arguments), folder);
}

bool IsInstalled(const std::string& program) {
  return RunProgram({"sh", "-c", "command -v \"$0\"", program}).status == 0;
}

}  // namespace rotofold

#include <csignal>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "base/parallel.h"
#include "cli/command.h"
#include "cli/progress_bar.h"
#include "cli/values.h"

namespace rotofold {

std::vector<CommandEntry>& Commands() {
  static std::vector<CommandEntry> commands;
  return commands;
}

namespace {

constexpr int kExitFailure = 1;
constexpr int kExitUsage = 2;
constexpr int kMaxThreads = 4096;
// What `rotofold` and `rotofold FILE` run.
constexpr const char* kDefaultCommand = "edit";

void AddArgument(CLI::App& app, const Argument& argument) {
  const auto add = [&]<typename T>(T* target) {
    if constexpr (std::is_same_v<T, bool>) {
      return app.add_flag(argument.name, *target, argument.help);
    } else {
      return app.add_option(argument.name, *target, argument.help);
    }
  };
  CLI::Option* option = std::visit(add, argument.target)->required(argument.required);
  if (option->get_items_expected_max() > 1 && option->nonpositional()) {
    option->delimiter(',')->allow_extra_args(false);
  }
  if (!argument.choices.empty()) option->check(CLI::IsMember(argument.choices));
}

int Fail(int status, const std::string& message) {
  fmt::print(stderr, "rotofold: {}\n", Printable(message));
  return status;
}

int Run(int argc, char** argv) {
  CLI::App app("Rotoscoping from a few keys", "rotofold");
  app.set_version_flag("--version", "rotofold " ROTOFOLD_VERSION);
  app.require_subcommand(0, 1);
  Progress progress;
  CommandContext context{"auto", progress};
  int threads = 0;
  const auto add_common_options = [&](CLI::App& to) {
    to.add_option("--device", context.device, "Where to compute (default: auto)")
        ->check(CLI::IsMember({"auto", "cpu", "cuda"}));
    to.add_option("--threads", threads, "Working threads (default: one for each core)")
        ->check(CLI::Range(1, kMaxThreads));
  };
  add_common_options(app);
  CommandEntry* chosen = nullptr;
  for (CommandEntry& entry : Commands()) {
    CLI::App* parser = &app;
    if (entry.name == kDefaultCommand) {
      chosen = &entry;
    } else {
      parser = app.add_subcommand(entry.name, entry.help)->callback([&] { chosen = &entry; });
      add_common_options(*parser);
    }
    for (const Argument& argument : entry.command->Arguments()) AddArgument(*parser, argument);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (!chosen) throw UsageError("name a command");

  SetThreadCount(threads);
  const ProgressBar bar(chosen->name, progress);
  chosen->command->Run(context);
  return 0;
}

}  // namespace
}  // namespace rotofold

int main(int argc, char** argv) {
  using namespace rotofold;
  // A write past a file-size quota then fails like any other, and its temporary file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return Run(argc, argv);
  } catch (const UsageError& error) {
    return Fail(kExitUsage, std::string(error.what()) + " (see rotofold --help)");
  } catch (const std::bad_alloc&) {
    return Fail(kExitFailure, "out of memory");
  } catch (const std::exception& error) {
    return Fail(kExitFailure, error.what());
  }
}

#include <malloc.h>

#include <csignal>

#include <fmt/format.h>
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
constexpr int kHelpColumn = 24;
// What `rotofold` and `rotofold FILE` run.
constexpr const char* kDefaultCommand = "edit";

// What the help shows in place of an option's value.
template <typename T>
const char* Placeholder(const T* /*target*/) {
  if constexpr (std::is_same_v<T, std::filesystem::path>) return "PATH";
  if constexpr (std::is_same_v<T, std::vector<std::string>>) return "NAME,...";
  if constexpr (std::is_same_v<T, std::vector<int>>) return "N,...";
  return std::is_same_v<T, std::string> ? "TEXT" : "N";
}

void AddArgument(CLI::App& app, const Argument& argument) {
  std::string help = argument.help;
  if (!argument.choices.empty()) help += fmt::format("\n{}", fmt::join(argument.choices, " | "));
  const auto add = [&]<typename T>(T* target) {
    if constexpr (std::is_same_v<T, bool>) {
      return app.add_flag(argument.name, *target, help);
    } else {
      CLI::Option* option =
          app.add_option(argument.name == "--out" ? "-o,--out" : argument.name, *target, help);
      return option->option_text(option->nonpositional() ? Placeholder(target) : " ");
    }
  };
  CLI::Option* option = std::visit(add, argument.target)->required(argument.required);
  if (option->get_items_expected_max() > 1 && option->nonpositional()) {
    option->delimiter(',')->allow_extra_args(false);
  }
  if (!argument.choices.empty()) option->check(CLI::IsMember(argument.choices));
}

// Where a command was meant, a slip of the fingers would be taken for footage to open.
void RefuseUnknownCommand(const CLI::App& app) {
  const CLI::Option& file = *app.get_option("FILE");
  if (file.empty()) return;
  const std::string& word = file.results().front();
  if (word.find_first_of("./#%") != std::string::npos || std::filesystem::exists(word)) return;
  throw UsageError(fmt::format("\"{}\" is neither a command nor a file", word));
}

// The encoders allocate their buffers for each frame. Handing those back to the system every time
// would add a third to a 4K render.
void KeepFreedMemory() {
  constexpr int kMegabyte = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, 32 * kMegabyte);
  mallopt(M_TOP_PAD, 64 * kMegabyte);
}

int Fail(int status, const std::string& message) {
  fmt::print(stderr, "rotofold: {}\n", Printable(message));
  return status;
}

int Run(int argc, char** argv) {
  CLI::App app("Rotoscoping from a few keys. With no command, it opens the editor.", "rotofold");
  app.set_version_flag("--version", "rotofold " ROTOFOLD_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->column_width(kHelpColumn);
  Progress progress;
  CommandContext context{"auto", progress};
  int threads = 0;
  CommandEntry* chosen = nullptr;
  for (CommandEntry& entry : Commands()) {
    CLI::App* parser = &app;
    if (entry.name == kDefaultCommand) {
      chosen = &entry;
      app.footer(fmt::format("Example: rotofold {}", entry.example));
    } else {
      parser = app.add_subcommand(entry.name, entry.help)->group("Commands");
      parser->callback([&] { chosen = &entry; });
      parser->footer(fmt::format("Example: rotofold {} {}", entry.name, entry.example));
    }
    for (const Argument& argument : entry.command->Arguments()) AddArgument(*parser, argument);
    AddArgument(*parser, {"--device",
                          "Where to compute (default: auto)",
                          &context.device,
                          false,
                          {"auto", "cpu", "cuda"}});
    AddArgument(*parser, {"--threads", "Working threads (default: one for each core)", &threads});
    parser->get_option("--threads")->check(CLI::Range(1, kMaxThreads));
  }
  try {
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success& request) {
      return app.exit(request);
    } catch (const CLI::ParseError& error) {
      RefuseUnknownCommand(app);
      throw UsageError(error.what());
    }
    RefuseUnknownCommand(app);
    SetThreadCount(threads);
    const ProgressBar bar(chosen->name, progress);
    chosen->command->Run(context);
    return 0;
  } catch (const UsageError& error) {
    const auto named = app.get_subcommands();
    return Fail(kExitUsage, fmt::format("{} (see rotofold {}--help)", error.what(),
                                        named.empty() ? "" : named.front()->get_name() + " "));
  }
}

}  // namespace
}  // namespace rotofold

int main(int argc, char** argv) {
  using namespace rotofold;
  // A write past a file-size quota then fails like any other, and its temporary file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  KeepFreedMemory();
  try {
    return Run(argc, argv);
  } catch (const std::bad_alloc&) {
    return Fail(kExitFailure, "out of memory");
  } catch (const std::exception& error) {
    return Fail(kExitFailure, error.what());
  }
}

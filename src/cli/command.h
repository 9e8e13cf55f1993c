#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/progress.h"

namespace rotofold {

// One argument of a command. Only main.cc includes CLI11, which is slow to compile.
struct Argument {
  std::string name;  // "PROJECT" is positional and "--out" an option.
  std::string help;
  std::variant<bool*, int*, double*, std::string*, std::filesystem::path*, std::optional<int>*,
               std::optional<double>*, std::vector<int>*, std::vector<std::string>*,
               std::vector<std::filesystem::path>*>
      target;
  bool required = false;
  std::vector<std::string> choices;
};

// What every command is given.
struct CommandContext {
  std::string device;  // "auto", "cpu" or "cuda".
  Progress& progress;  // Drawn as a bar on a terminal, and cancelled by Ctrl-C.
};

// An argument's value makes no sense. The program exits with 2, where Error gives 1.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Command {
 public:
  virtual ~Command() = default;
  // The targets are members of the command.
  virtual std::vector<Argument> Arguments() = 0;
  virtual void Run(const CommandContext& context) = 0;
};

struct CommandEntry {
  std::string name;
  std::string help;
  std::string example;  // Of its arguments.
  std::unique_ptr<Command> command;
};

std::vector<CommandEntry>& Commands();

// Each command's file adds it to the program with a constant of this type.
template <typename T>
struct Registration {
  Registration(const char* name, const char* help, const char* example) noexcept {
    Commands().push_back({name, help, example, std::make_unique<T>()});
  }
};

}  // namespace rotofold

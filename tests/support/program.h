#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rotofold {

struct ProgramResult {
  int status = 0;  // 128 plus the signal, if one ended it.
  std::string out;
  std::string err;
};

// Runs command[0], from the PATH, without a shell. `folder` is its working directory, if given.
ProgramResult RunProgram(std::vector<std::string> command,
                         const std::filesystem::path& folder = {});

// Runs the rotofold program of this build.
ProgramResult RunRotofold(std::vector<std::string> arguments,
                          const std::filesystem::path& folder = {});

bool IsInstalled(const std::string& program);

}  // namespace rotofold

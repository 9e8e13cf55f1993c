#include "base/module.h"

#include <dlfcn.h>

#include <cstdint>
#include <fstream>

#include "base/error.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

constexpr const char* kModuleFolder = "lib/rotofold";

// The program, library or module that this code is part of. /proc/self/exe would name a client of
// the library, and dladdr gives the path as it was typed, which a change of folder makes wrong.
fs::path OwnFile() {
  const auto address = reinterpret_cast<std::uintptr_t>(&OwnFile);
  std::ifstream maps("/proc/self/maps");
  // Each line is "BEGIN-END permissions offset device inode PATH".
  for (std::string line; std::getline(maps, line);) {
    std::size_t dash = 0;
    const std::uintptr_t begin = std::stoull(line, &dash, 16);
    const std::uintptr_t end = std::stoull(line.substr(dash + 1), nullptr, 16);
    if (begin <= address && address < end) return line.substr(line.find('/'));
  }
  throw Error("cannot find Rotofold's own files: /proc is not mounted");
}

}  // namespace

fs::path InstallPrefix() {
  static const fs::path prefix = [] {
    const fs::path folder = OwnFile().parent_path();
    const fs::path above = folder.parent_path();
    return folder == above.parent_path() / kModuleFolder ? above.parent_path() : above;
  }();
  return prefix;
}

void* LoadModuleSymbol(const std::string& module, const std::string& symbol) {
  const auto path = InstallPrefix() / kModuleFolder / (module + ".so");
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = library ? dlsym(library, symbol.c_str()) : nullptr;
  if (!address) throw Error("cannot load the {} module: {}", module, dlerror());
  return address;
}

}  // namespace rotofold

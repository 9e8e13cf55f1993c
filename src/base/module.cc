#include "base/module.h"

#include <dlfcn.h>

#include "base/error.h"

namespace rotofold {

std::filesystem::path InstallPrefix() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

void* LoadModuleSymbol(const std::string& module, const std::string& symbol) {
  const auto path = InstallPrefix() / "lib" / "rotofold" / (module + ".so");
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = library ? dlsym(library, symbol.c_str()) : nullptr;
  if (!address) throw Error("cannot load the {} module: {}", module, dlerror());
  return address;
}

}  // namespace rotofold

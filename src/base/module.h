#pragma once

#include <filesystem>
#include <string>

namespace rotofold {

// The folder that holds bin/ and lib/, in the build tree or an installation. It is found from the
// file that holds this code, so it is right in a client of the library too.
std::filesystem::path InstallPrefix();

// Throws Error, with the loader's reason, if the module or a library that it needs is missing.
void* LoadModuleSymbol(const std::string& module, const std::string& symbol);

// An extern "C" function of lib/rotofold/<module>.so. Libraries that are slow to load or may be
// absent live behind such modules, which stay loaded until the process ends.
template <typename Function>
Function* LoadModuleFunction(const std::string& module, const std::string& symbol) {
  return reinterpret_cast<Function*>(LoadModuleSymbol(module, symbol));
}

}  // namespace rotofold

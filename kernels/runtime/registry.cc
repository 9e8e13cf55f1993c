#include <string_view>
#include <unordered_map>

#include "kernels/runtime/launch.h"

namespace rotofold {
namespace {

// Filled while the module loads, and only read after that.
std::unordered_map<std::string_view, CompiledKernel>& Kernels() {
  static std::unordered_map<std::string_view, CompiledKernel> kernels;
  return kernels;
}

}  // namespace

bool RegisterKernel(const CompiledKernel& kernel) noexcept {
  return Kernels().emplace(kernel.name, kernel).second;
}

const CompiledKernel* RotofoldFindKernel(const char* name) {
  const auto found = Kernels().find(name);
  return found == Kernels().end() ? nullptr : &found->second;
}

}  // namespace rotofold

// For libFuzzer. ROTOFOLD_FUZZ picks the parser by a file name: x.json, x.nk, x.fxs or x.ssf.

#include <cstdlib>

#include "base/error.h"
#include "exchange/import.h"
#include "project/file.h"

namespace rotofold {
namespace {

// Any text gives an Error or a project, and that project can be saved and loaded unchanged.
void Check(std::string_view text, const std::filesystem::path& name) {
  Project project;
  try {
    project = name.extension() == ".json"
                  ? ParseProject(std::string(text), name)
                  : ImportSplines(text, ImportFormatOf(name), "input", {}).project;
  } catch (const Error&) {
    return;
  }
  project.plate.clear();
  if (ParseProject(FormatProject(project, name), name) != project) std::abort();
}

}  // namespace
}  // namespace rotofold

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  const char* name = std::getenv("ROTOFOLD_FUZZ");
  rotofold::Check({reinterpret_cast<const char*>(data), size}, name ? name : "x.nk");
  return 0;
}

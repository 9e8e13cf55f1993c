#include "base/error.h"
#include "fuzz/checks.h"
#include "project/file.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  using namespace rotofold;
  Project project;
  try {
    project = ParseProject(std::string(AsText(data, size)), "input");
  } catch (const Error&) {
    return 0;
  }
  CheckProject(std::move(project), size);
  return 0;
}

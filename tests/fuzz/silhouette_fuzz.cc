#include "fuzz/checks.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  using namespace rotofold;
  CheckImport(AsText(data, size), ImportFormat::kSilhouette);
  return 0;
}

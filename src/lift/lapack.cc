#include "lift/lapack.h"

#include <dlfcn.h>

#include <cstdlib>
#include <vector>

#include "base/error.h"

namespace rotofold::lift {
namespace {

// OpenBLAS picks its kernels by the processor's model, and gives one newer than itself the slowest.
const char* KernelsByFeatures() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl")) return "SkylakeX";
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return "Haswell";
#endif
  return nullptr;
}

// It takes these settings from the environment alone, and only while it loads.
void* OpenLibrary() {
  std::vector<const char*> added;
  const auto add = [&](const char* name, const char* value) {
    if (value && !std::getenv(name) && setenv(name, value, 0) == 0) added.push_back(name);
  };
  add("OPENBLAS_CORETYPE", KernelsByFeatures());
  add("OPENBLAS_NUM_THREADS", "1");
  void* library = dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_LOCAL);
  for (const char* name : added) unsetenv(name);
  if (!library) throw Error("cannot load OpenBLAS: {}", dlerror());
  return library;
}

Lapack Load() {
  void* library = OpenLibrary();
  const auto find = [&]<typename Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(library, name));
    if (!function) throw Error("this build of OpenBLAS lacks {}", name);
  };
  void (*set_threads)(int) = nullptr;
  find(set_threads, "openblas_set_num_threads");
  set_threads(1);
  Lapack lapack{};
  find(lapack.gemm, "dgemm_");
  find(lapack.potrf, "dpotrf_");
  find(lapack.potri, "dpotri_");
  find(lapack.pbsv, "dpbsv_");
  find(lapack.syevd, "dsyevd_");
  find(lapack.geqrf, "dgeqrf_");
  find(lapack.orgqr, "dorgqr_");
  return lapack;
}

}  // namespace

const Lapack& LoadLapack() {
  static const Lapack lapack = Load();
  return lapack;
}

}  // namespace rotofold::lift

#pragma once

#include <cstddef>

namespace rotofold::lift {

// The Fortran entry points of OpenBLAS, which sees a row-major matrix as its transpose. The last
// arguments are the lengths of the flags.
struct Lapack {
  using Int = const int*;
  using Flag = const char*;
  using Length = std::size_t;

  void (*gemm)(Flag, Flag, Int, Int, Int, const double*, const double*, Int, const double*, Int,
               const double*, double*, Int, Length, Length);
  void (*potrf)(Flag, Int, double*, Int, int*, Length);
  void (*potri)(Flag, Int, double*, Int, int*, Length);
  void (*pbsv)(Flag, Int, Int, Int, double*, Int, double*, Int, int*, Length);
  void (*syevd)(Flag, Flag, Int, double*, Int, double*, double*, Int, int*, Int, int*, Length,
                Length);
  void (*geqrf)(Int, Int, double*, Int, double*, double*, Int, int*);
  void (*orgqr)(Int, Int, Int, double*, Int, const double*, double*, Int, int*);
};

// Loads the library on first use, so that other commands do not pay for it. It runs on the calling
// thread alone, which keeps results independent of the thread count. Throws Error if it is missing.
const Lapack& LoadLapack();

}  // namespace rotofold::lift

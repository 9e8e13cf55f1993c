#pragma once

namespace rotofold {

// The two halves of a Chambolle-Pock step towards the coverage u in [0, 1] that minimises
//
//   sum over pixels of  |(cost_x du/dx, cost_y du/dy)| - log_odds u + softness (u - 1/2)^2 / 2,
//
// a minimum cut whose edge lies between pixels. Runs are as in likeness.h, and none is in the
// first or last row.
struct CutState {
  const int* runs;
  int stride;
  const float* log_odds;
  const float* cost_x;  // Of cutting between a pixel and the next to its right.
  const float* cost_y;
  float softness;
  float primal_step;
  float dual_step;
  float* coverage;
  float* extrapolated;
  float* flux_x;  // At most cost_x in size.
  float* flux_y;
};

struct CutFluxKernel : CutState {
  static constexpr const char* kName = "cut_flux";
};

struct CutCoverageKernel : CutState {
  static constexpr const char* kName = "cut_coverage";
};

}  // namespace rotofold

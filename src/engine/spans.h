#pragma once

#include <vector>

#include "project/document.h"
#include "solver/shot_solver.h"

// Between the document, where shapes have their own space, and the solver, which works in the
// image.

namespace rotofold {

// A run of frames to solve, with the anchors on its first frame, its last, or both.
struct Span {
  FrameRange frames;
  std::vector<Anchor> anchors;
  // Those to keep: not the anchors, and not frames outside the shape's lifetime.
  FrameRange wanted;
};

// A gap is one span, unless locked frames divide it.
std::vector<Span> SpansOf(const Project& project, const Shape& shape, FrameRange gap);

KeyControls WorldKeys(const Project& project, const Shape& shape);

ShotSolver::Options SolverOptions(const SolveSettings& settings, MotionModel motion);

// How far each point may be off when nothing but the keys is known, in pixels.
std::vector<double> BlindDoubt(const Topology& topology, const Span& span, int frame);

// `controls` in the shape's own space, with the feather and widths of the keys around the frame.
SolvedFrame MakeSolvedFrame(const Project& project, const Shape& shape, int frame,
                            std::vector<Vec2> controls, std::vector<double> doubt);

// A gap's frames before it is solved: the locked ones as they are stored, and the others empty.
std::vector<SolvedFrame> LockedFrames(const Shape& shape, FrameRange gap);

// Adds the locked frames that lie outside the lifetime or the shot, which may be widened again.
std::vector<SolvedGap> WithLockedFramesBeyond(std::vector<SolvedGap> solution, const Shape& shape,
                                              FrameRange shot);

// The stored solution, cut to `gap`, if it is fresh.
std::optional<SolvedGap> KeptGap(const Project& project, const Shape& shape, FrameRange gap);

}  // namespace rotofold

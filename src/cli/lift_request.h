#pragma once

#include "cli/command.h"
#include "lift/lift.h"
#include "project/document.h"

namespace rotofold {

// What `rotofold lift` is asked for. A path that was not given is empty.
struct LiftRequest {
  std::vector<Argument> Arguments();
  // Settles the method. Throws UsageError if the arguments do not go together.
  void Check();
  // Throws Error if one would replace an input, another output, or the project's footage.
  void CheckOutputs(const Project& project) const;

  bool IsProject() const;

  std::filesystem::path input, intrinsics, model, reference, examples;
  std::filesystem::path out, save_model, gltf, plot, save_tracks, solve_again;
  std::string shape;
  std::string frames;
  std::string method_name;
  bool fixed_cameras = false;
  std::optional<double> frame_rate;
  lift::Options options;  // Without what the input files hold.
};

}  // namespace rotofold

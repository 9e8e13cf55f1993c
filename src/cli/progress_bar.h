#pragma once

#include <string>
#include <thread>

#include "base/progress.h"

namespace rotofold {

// While it lives, Ctrl-C cancels `progress`, and a bar follows it if standard error is a terminal.
class ProgressBar {
 public:
  ProgressBar(const std::string& label, Progress& progress);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

 private:
  std::jthread painter_;
};

}  // namespace rotofold

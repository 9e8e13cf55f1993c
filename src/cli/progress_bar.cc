#include "cli/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <mutex>

#include <fmt/core.h>

namespace rotofold {
namespace {

std::atomic<Progress*> interruptible = nullptr;

void CancelOnSignal(int signal) {
  if (Progress* progress = interruptible) progress->Cancel();
  // A second Ctrl-C ends the program at once; outputs are replaced atomically, so that is safe.
  std::signal(signal, SIG_DFL);
}

void Paint(const std::stop_token& stop, const std::string& label, const Progress& progress) {
  constexpr int kWidth = 32;
  constexpr auto kInterval = std::chrono::milliseconds(100);
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any timer;
  while (!timer.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); })) {
    const double fraction = std::min(progress.Fraction(), 1.0);
    if (fraction <= 0) continue;
    if (fraction == 1) {
      fmt::print(stderr, "\r\033[K");
      continue;
    }
    // The cursor is left at the line's start, so that the command's own output replaces the bar.
    fmt::print(stderr, "\033[K{} [{:<{}}] {:3.0f}%\r", label,
               std::string(static_cast<int>(fraction * kWidth), '#'), kWidth, 100 * fraction);
  }
  fmt::print(stderr, "\033[K");
}

}  // namespace

ProgressBar::ProgressBar(const std::string& label, Progress& progress) {
  interruptible = &progress;
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, CancelOnSignal);
  if (isatty(STDERR_FILENO)) painter_ = std::jthread(Paint, label, std::cref(progress));
}

ProgressBar::~ProgressBar() { interruptible = nullptr; }

}  // namespace rotofold

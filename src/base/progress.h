#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

namespace rotofold {

class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

// Shared by long work, which counts its steps, and an observer, which polls and may cancel.
// Every method is safe from any thread, and Cancel from a signal handler too.
class Progress {
 public:
  void AddWork(std::int64_t steps) { total_ += steps; }

  // Throws Cancelled once Cancel has been called.
  void Advance(std::int64_t steps = 1) {
    done_ += steps;
    ThrowIfCancelled();
  }

  void ThrowIfCancelled() const {
    if (cancelled_) throw Cancelled();
  }

  void Cancel() { cancelled_ = true; }
  bool cancelled() const { return cancelled_; }

  double Fraction() const {
    const std::int64_t total = total_;
    return total > 0 ? static_cast<double>(done_) / static_cast<double>(total) : 0.0;
  }

 private:
  std::atomic<std::int64_t> total_ = 0;
  std::atomic<std::int64_t> done_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace rotofold

#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "base/progress.h"

namespace rotofold {

// A thread for work of which only the latest request matters. The work publishes nothing itself: it
// returns a delivery, which Poll runs on the owner's thread, so results need no locks.
class Worker {
 public:
  using Delivery = std::function<void()>;
  using Work = std::function<Delivery(Progress&)>;

  Worker();
  ~Worker();

  // Cancels the work before it, whose delivery never runs.
  void Start(Work work);
  // Returns at once.
  void Cancel();
  // Runs the delivery of finished work, or throws what the work threw. Returns whether it had one.
  bool Poll();
  // Until no work is running or waiting, cancelled work included.
  void Wait();

  // From Start until the work is delivered or cancelled.
  bool busy() const { return progress_ != nullptr; }
  double Fraction() const { return busy() ? std::min(progress_->Fraction(), 1.0) : 0; }

 private:
  void Serve(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::shared_ptr<Progress> progress_;  // Written by the owner's thread alone.
  Work waiting_;
  Delivery finished_;
  bool running_ = false;
  std::jthread thread_;
};

}  // namespace rotofold

#include "engine/worker.h"

#include <utility>

namespace rotofold {

Worker::Worker() : thread_([this](const std::stop_token& stop) { Serve(stop); }) {}

Worker::~Worker() { Cancel(); }

void Worker::Start(Work work) {
  Cancel();
  const std::lock_guard lock(mutex_);
  progress_ = std::make_shared<Progress>();
  waiting_ = std::move(work);
  changed_.notify_all();
}

void Worker::Cancel() {
  const std::lock_guard lock(mutex_);
  if (progress_) progress_->Cancel();
  progress_ = nullptr;
  waiting_ = nullptr;
  finished_ = nullptr;
}

bool Worker::Poll() {
  std::unique_lock lock(mutex_);
  if (!finished_) return false;
  const Delivery deliver = std::exchange(finished_, nullptr);
  progress_ = nullptr;
  lock.unlock();
  deliver();
  return true;
}

void Worker::Wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !waiting_ && !running_; });
}

void Worker::Serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return waiting_ != nullptr; })) {
    Work work = std::exchange(waiting_, nullptr);
    const std::shared_ptr<Progress> progress = progress_;
    running_ = true;
    lock.unlock();
    Delivery delivery;
    try {
      delivery = work(*progress);
    } catch (...) {
      delivery = [error = std::current_exception()] { std::rethrow_exception(error); };
    }
    work = nullptr;
    lock.lock();
    if (!progress->cancelled()) finished_ = delivery ? std::move(delivery) : Delivery([] {});
    running_ = false;
    changed_.notify_all();
  }
}

}  // namespace rotofold

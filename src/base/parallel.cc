#include "base/parallel.h"

#include <atomic>
#include <future>
#include <memory>
#include <vector>

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace rotofold {
namespace {

constexpr auto kThreadLimit = tbb::global_control::max_allowed_parallelism;

// The thread sanitizer cannot see oneTBB's synchronisation and reports races that are not there.
#ifdef __SANITIZE_THREAD__
void RunOnWorkers(int count, const std::function<void(int)>& body) {
  std::atomic<int> next = 0;
  std::vector<std::future<void>> workers(std::min(count, ThreadCount()));
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (int i = next++; i < count; i = next++) body(i);
    });
  }
  for (auto& worker : workers) worker.get();
}
#else
void RunOnWorkers(int count, const std::function<void(int)>& body) {
  // Isolated, so that a thread which waits here while holding a lock never picks up outer work.
  // The context is isolated too: a failure elsewhere must not make this loop return half done.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(0, count, body, context);
  });
}
#endif

}  // namespace

void SetThreadCount(int count) {
  static std::unique_ptr<tbb::global_control> limit;
  limit.reset();
  if (count > 0) limit = std::make_unique<tbb::global_control>(kThreadLimit, count);
}

int ThreadCount() { return static_cast<int>(tbb::global_control::active_value(kThreadLimit)); }

void ParallelFor(int count, const std::function<void(int)>& body) {
  if (count > 1 && ThreadCount() > 1) {
    RunOnWorkers(count, body);
    return;
  }
  for (int i = 0; i < count; ++i) body(i);
}

}  // namespace rotofold

#include <algorithm>
#include <mutex>

#include "api/boundary.h"
#include "base/parallel.h"

namespace rotofold::v0 {

const char* Version() { return ROTOFOLD_VERSION; }

void SetThreadCount(int count) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  engine::SetThreadCount(count);
}

Progress::Progress() : state_(std::make_shared<State>()) {}

double Progress::Fraction() const { return std::min(state_->Fraction(), 1.0); }

void Progress::Cancel() { state_->Cancel(); }

}  // namespace rotofold::v0

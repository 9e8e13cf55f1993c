#pragma once

#include <functional>

namespace rotofold {

// Limits the whole process to `count` working threads; 0 means one for each core.
void SetThreadCount(int count);
int ThreadCount();

// Calls body(i) for each i in [0, count), in any order, and rethrows the first exception. Calls may
// nest. So that results do not depend on the thread count, split work by its size alone.
void ParallelFor(int count, const std::function<void(int)>& body);

}  // namespace rotofold

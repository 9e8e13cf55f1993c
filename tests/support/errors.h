#pragma once

#include <string>

#include <gmock/gmock.h>

#include "base/error.h"

namespace rotofold {

// Matches a callable that throws an Error whose message has each of `parts`.
template <typename... Parts>
auto FailsWith(const Parts&... parts) {
  return testing::ThrowsMessage<Error>(testing::AllOf(testing::HasSubstr(parts)...));
}

}  // namespace rotofold

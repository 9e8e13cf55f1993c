#pragma once

#include <stdexcept>

#include <fmt/core.h>

namespace rotofold {

// Bad input or a failure that the user can act on. The message is one line: file, place, cause.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace rotofold

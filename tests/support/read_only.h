#pragma once

#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <filesystem>

namespace rotofold {

// For its scope, this thread and those that it starts cannot write in the folder, even as root.
class ReadOnlyFolder {
 public:
  explicit ReadOnlyFolder(std::filesystem::path folder) : folder_(std::move(folder)) {
    std::filesystem::permissions(folder_, Perms::owner_read | Perms::owner_exec);
    syscall(SYS_capget, &header_, held_.data());
    auto fewer = held_;
    fewer[0].effective &= ~CAP_TO_MASK(CAP_DAC_OVERRIDE);
    syscall(SYS_capset, &header_, fewer.data());
  }
  ~ReadOnlyFolder() {
    syscall(SYS_capset, &header_, held_.data());
    std::error_code ignored;
    std::filesystem::permissions(folder_, Perms::owner_all, ignored);
  }
  ReadOnlyFolder(const ReadOnlyFolder&) = delete;
  ReadOnlyFolder& operator=(const ReadOnlyFolder&) = delete;

 private:
  using Perms = std::filesystem::perms;

  std::filesystem::path folder_;
  __user_cap_header_struct header_ = {_LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> held_ = {};
};

}  // namespace rotofold

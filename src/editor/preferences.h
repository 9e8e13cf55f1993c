#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace rotofold {

// Where the editor keeps things between runs.
struct UserFolders {
  std::filesystem::path config;
  std::filesystem::path recovery;
  std::filesystem::path sittings;

  // Under $XDG_CONFIG_HOME and $XDG_STATE_HOME.
  static UserFolders FromEnvironment();
};

struct Preferences {
  static constexpr int kMinCacheMegabytes = 64;
  static constexpr float kMinScale = 0.75F;
  static constexpr float kMaxScale = 3;

  int cache_megabytes = 2048;
  float interface_scale = 1;  // On top of the monitor's own.
  std::map<std::string, float> panel_sizes;
  std::vector<std::string> recent;  // Projects, the latest first.

  // A missing or damaged file gives the defaults: nothing in it is work.
  static Preferences Load(const UserFolders& folders);
  void Save(const UserFolders& folders) const;
  void AddRecent(const std::filesystem::path& project);
};

}  // namespace rotofold

#include "editor/preferences.h"

#include <fstream>

#include <nlohmann/json.hpp>

#include "base/file.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFileName = "editor.json";

fs::path BaseFolder(const char* variable, const char* under_home) {
  // The XDG specification says to ignore a path that is not absolute.
  const char* named = std::getenv(variable);
  if (named && fs::path(named).is_absolute()) return named;
  const char* home = std::getenv("HOME");
  return fs::path(home ? home : ".") / under_home;
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Preferences, cache_megabytes, interface_scale,
                                                panel_sizes, recent)

UserFolders UserFolders::FromEnvironment() {
  const fs::path state = BaseFolder("XDG_STATE_HOME", ".local/state") / "rotofold";
  return {BaseFolder("XDG_CONFIG_HOME", ".config") / "rotofold", state / "recovery",
          state / "sittings"};
}

Preferences Preferences::Load(const UserFolders& folders) {
  try {
    Preferences loaded = nlohmann::json::parse(std::ifstream(folders.config / kFileName));
    loaded.cache_megabytes = std::max(loaded.cache_megabytes, kMinCacheMegabytes);
    loaded.interface_scale = std::clamp(loaded.interface_scale, kMinScale, kMaxScale);
    return loaded;
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

void Preferences::Save(const UserFolders& folders) const {
  WriteFile(folders.config / kFileName,
            nlohmann::json(*this).dump(2, ' ', false, nlohmann::json::error_handler_t::replace),
            Durability::kSurvivesKill);
}

void Preferences::AddRecent(const fs::path& project) {
  constexpr size_t kMostRecent = 8;
  std::erase(recent, project.string());
  recent.insert(recent.begin(), project.string());
  recent.resize(std::min(recent.size(), kMostRecent));
}

}  // namespace rotofold

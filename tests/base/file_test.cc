#include "base/file.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "support/errors.h"
#include "support/files.h"
#include "support/read_only.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

TEST(File, CreatesFoldersAndReadsBack) {
  const ScratchFolder folder;
  WriteFile(folder / "a/b/file", std::string("x\0y", 3));
  EXPECT_EQ(Contents(folder / "a/b/file"), std::string("x\0y", 3));
}

TEST(File, NamesAFileThatIsMissingOrTooLong) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { ReadFile(folder / "gone", 10); }, FailsWith("gone", "No such file"));
  WriteFile(folder / "long", "12345");
  EXPECT_THAT([&] { ReadFile(folder / "long", 4); }, FailsWith("long", "limit of 4"));
}

TEST(File, KeepsPermissionsAndLinks) {
  const ScratchFolder folder;
  WriteFile(folder / "file", "old");
  fs::permissions(folder / "file", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("file", folder / "link");
  WriteFile(folder / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(Contents(folder / "file"), "new");
  EXPECT_EQ(fs::status(folder / "file").permissions() & fs::perms::others_all, fs::perms::none);
}

TEST(File, WritesThroughALinkToAFileThatIsYetToExist) {
  const ScratchFolder folder;
  fs::create_symlink("store/file", folder / "link");
  WriteFile(folder / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(Contents(folder / "store/file"), "new");
  fs::create_symlink("loop", folder / "loop");
  EXPECT_THAT([&] { WriteFile(folder / "loop", "new"); }, FailsWith("loop", "symbolic links"));
}

TEST(File, APrivateFileIsPrivateWhileItIsReplaced) {
  const ScratchFolder folder;
  constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  WriteFile(folder / "file", "old");
  fs::permissions(folder / "file", kPrivate);
  ReplaceFile(folder / "file", [&](const fs::path& temporary) {
    std::ofstream(temporary) << "new";
    EXPECT_EQ(fs::status(temporary).permissions(), kPrivate);
  });
}

TEST(File, AColleaguesFileStaysTheirs) {
  const ScratchFolder folder;
  const fs::path file = folder / "shots/file";
  WriteFile(file, "old");
  if (chown(file.c_str(), 1234, 5678) != 0) GTEST_SKIP() << "only root can give a file away";
  {
    const ReadOnlyFolder without_roots_rights(folder.path());
    EXPECT_THAT([&] { WriteFile(file, "new"); }, FailsWith("file", "Permission denied"));
  }
  EXPECT_EQ(Contents(file), "old");
  WriteFile(file, "new");
  struct stat status = {};
  stat(file.c_str(), &status);
  EXPECT_EQ(std::pair(status.st_uid, status.st_gid), std::pair(1234U, 5678U));
}

TEST(File, WhatIsReadOnlyStaysAsItIs) {
  const ScratchFolder folder;
  WriteFile(folder / "file", "old");
  {
    const ReadOnlyFolder read_only(folder.path());
    EXPECT_THAT([&] { WriteFile(folder / "file", "new"); }, FailsWith("file", "Permission denied"));
  }
  fs::permissions(folder / "file", fs::perms::owner_read);
  EXPECT_THAT([&] { WriteFile(folder / "file", "new"); }, FailsWith("file is read-only"));
  EXPECT_EQ(Contents(folder / "file"), "old");
}

TEST(File, AFullDiskLeavesTheEarlierFileWholeAndNoLitter) {
  const ScratchFolder folder;
  WriteFile(folder / "file", "old");
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit unlimited{};
  getrlimit(RLIMIT_FSIZE, &unlimited);
  const rlimit small{100, unlimited.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  const auto write = [&] { WriteFile(folder / "file", std::string(1000, 'x')); };
  const bool failed = testing::Matches(FailsWith("file: cannot write"))(write);
  setrlimit(RLIMIT_FSIZE, &unlimited);
  EXPECT_TRUE(failed);
  EXPECT_EQ(Contents(folder / "file"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(FileDeathTest, AKillDuringTheWriteLeavesTheEarlierFileWhole) {
  const ScratchFolder folder;
  WriteFile(folder / "file", "old");
  const auto die_half_way = [](const fs::path& temporary) {
    std::ofstream(temporary) << "ne" << std::flush;
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(ReplaceFile(folder / "file", die_half_way), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(Contents(folder / "file"), "old");
}

}  // namespace
}  // namespace rotofold

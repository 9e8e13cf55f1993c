#include <csignal>

#include "base/parallel.h"
#include "compute/device.h"
#include "editor/window/window.h"

// `rotofold` has parsed the command line, and starts this with: DEVICE THREADS FILE.
int main(int argc, char** argv) {
  using namespace rotofold;
  if (argc != 4) {
    fmt::print(stderr, "rotofold: start the editor with `rotofold [PROJECT | FOOTAGE]`\n");
    return 2;
  }
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    // A device that cannot be used is refused now, and not at the first edit.
    ChooseDevice(ParseDeviceChoice(argv[1]), /*cpu_seconds=*/0);
    SetThreadCount(std::stoi(argv[2]));
    Workspace workspace(UserFolders::FromEnvironment(), argv[1]);
    RunWindow(workspace, argv[3]);
    workspace.Try([&] { workspace.SavePreferences(); });
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "rotofold: {}\n", error.what());
    return 1;
  }
}

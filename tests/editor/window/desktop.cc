#include "desktop.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/module.h"
#include "drop.h"
#include "support/program.h"

namespace rotofold {
namespace {

// The child dies with the test, however that ends.
pid_t Spawn(std::vector<std::string> command, int signal) {
  std::vector<char*> argv(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) argv[i] = command[i].data();
  const pid_t child = fork();
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, signal);
  execvp(argv[0], argv.data());
  _exit(127);
}

void Stop(pid_t& child, int signal) {
  if (child <= 0) return;
  kill(child, signal);
  waitpid(std::exchange(child, 0), nullptr, 0);
}

std::string Whole(double coordinate) { return std::to_string(std::lround(coordinate)); }

}  // namespace

bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(90);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return true;
}

Box Screenshot::Find(Rgb color, Box area) const {
  Box found;
  for (int y = int(area.min.y); y < area.max.y; ++y) {
    for (int x = int(area.min.x); x < area.max.x; ++x) {
      if (pixels[y * size.width + x] != color) continue;
      found.Extend({1.0 * x, 1.0 * y});
      found.Extend({x + 1.0, y + 1.0});
    }
  }
  return found;
}

Desktop::Desktop() {
  // The server picks a free display, and writes its number once it is ready.
  std::array<int, 2> ends = {};
  if (pipe(ends.data()) != 0) throw Error("cannot make a pipe");
  server_ = Spawn({"Xvfb", "-displayfd", std::to_string(ends[1]), "-screen", "0",
                   fmt::format("{}x{}x24", kSize.width, kSize.height), "-fbdir", home_.path(),
                   "-nolisten", "tcp", "-noreset", "-nocursor", "-r"},
                  SIGTERM);
  close(ends[1]);
  for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) display_ += digit;
  close(ends[0]);
  if (display_.empty()) throw Error("Xvfb did not start");
  display_ = "DISPLAY=:" + display_;
}

Desktop::~Desktop() {
  KillEditor();
  Stop(server_, SIGTERM);
}

void Desktop::StartEditor(const std::vector<std::string>& arguments) {
  std::vector<std::string> command = {
      "env", "-u", "WAYLAND_DISPLAY", display_,
      // The thread sanitizer cannot follow the software renderer's own threads.
      "LP_NUM_THREADS=0",
      // The GL driver leaks, and is unloaded before it can be named.
      "LSAN_OPTIONS=detect_leaks=0", "XDG_CONFIG_HOME=" + (home_ / "config").string(),
      "XDG_STATE_HOME=" + (home_ / "state").string(),
      "XDG_CACHE_HOME=" + (home_ / "cache").string(), InstallPrefix() / "bin" / "rotofold"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const auto blank = [&] { return Look().At({kSize.width - 4, 4}) == Rgb{}; };
  Eventually(blank);
  editor_ = Spawn(command, SIGKILL);
  if (!Eventually([&] { return !blank(); })) throw Error("the editor showed no window");
  // With no window manager, keys go to the window under the pointer.
  MoveTo({kSize.width / 2.0, 6});
}

void Desktop::KillEditor() { Stop(editor_, SIGKILL); }

int Desktop::EditorStatus() {
  int status = -1;
  if (Eventually([&] { return waitpid(editor_, &status, WNOHANG) == editor_; })) editor_ = 0;
  return status;
}

std::string Desktop::Xdotool(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {"env", display_, "xdotool"});
  return RunProgram(std::move(arguments)).out;
}

void Desktop::Keys(const std::vector<std::string>& chords) const {
  for (const std::string& chord : chords) Xdotool({"key", chord});
}

void Desktop::Type(const std::string& text) const { Xdotool({"type", "--delay", "1", text}); }

void Desktop::MoveTo(Vec2 place) const { Xdotool({"mousemove", Whole(place.x), Whole(place.y)}); }

void Desktop::Drag(Vec2 from, Vec2 to) const {
  Xdotool({"mousemove", Whole(from.x), Whole(from.y), "mousedown", "1", "mousemove", Whole(to.x),
           Whole(to.y), "mouseup", "1"});
}

void Desktop::Drop(const std::vector<std::filesystem::path>& files) const {
  std::string uris;
  for (const std::filesystem::path& file : files) {
    uris += "file://";
    for (const unsigned char byte : file.string()) {
      uris += std::isalnum(byte) || byte == '/' ? std::string(1, char(byte))
                                                : fmt::format("%{:02X}", byte);
    }
    uris += "\r\n";
  }
  const unsigned long window = std::stoul(Xdotool({"search", "--class", "Rotofold"}));
  if (!DropOnWindow(display_.substr(display_.find(':')), window, uris)) {
    throw Error("the window refused the drop");
  }
}

std::string Desktop::Title() const {
  const std::string line = Xdotool({"search", "--class", "Rotofold", "getwindowname"});
  return line.substr(0, line.find('\n'));
}

Screenshot Desktop::Look() const {
  // An XWD file, whose pixels end it, as rows of blue, green, red and a spare byte.
  const std::string file = Contents(home_ / "Xvfb_screen0");
  Screenshot shot = {kSize, std::vector<Rgb>(size_t{kSize.width} * kSize.height)};
  const auto* bytes =
      reinterpret_cast<const unsigned char*>(file.data() + file.size() - 4 * shot.pixels.size());
  for (Rgb& pixel : shot.pixels) {
    pixel = {bytes[2], bytes[1], bytes[0]};
    bytes += 4;
  }
  return shot;
}

}  // namespace rotofold

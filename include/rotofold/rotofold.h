#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

// Rotofold's public interface. It needs C++17 and the standard library alone.
//
// Coordinates are pixels from the top left, y down. Frames are the footage's own numbers, and a
// movie counts from 0. A call that throws leaves its project as it was.

#pragma GCC visibility push(default)

namespace rotofold {
namespace v0 {

// Of the library that is loaded, such as "0.1.0".
const char* Version();

// Limits the process's oneTBB threads, the caller's own included; 0 means one for each core. No
// result depends on it.
void SetThreadCount(int count);

// Bad input, or a failure that the user can act on. The message is fit to show.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Thrown by a call whose Progress was cancelled.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

// Watches one long call from another thread. Copies refer to the same call.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = default;
  Progress& operator=(const Progress&) = default;

  // From 0 to 1. It can step back when the call finds more to do.
  double Fraction() const;
  // Safe in a signal handler too.
  void Cancel();

 private:
  friend struct Access;
  struct State;
  std::shared_ptr<State> state_;
};

// kAuto takes the GPU for a job that is large enough. kCuda throws Error if there is none.
enum class Device { kAuto, kCpu, kCuda };

struct Point {
  double x = 0;
  double y = 0;
};

struct Size {
  int width = 0;
  int height = 0;
};

// Both ends are included.
struct FrameRange {
  int first = 0;
  int last = -1;
};

// Handles are absolute, and `in` faces the previous point. A corner has all three alike.
struct BezierPoint {
  Point position;
  Point in;
  Point out;
};

// A shape on one frame. A shape has the same number of points on every frame.
using Spline = std::vector<BezierPoint>;

// Names a shape through saving and opening. Once the shape is removed, a new one may get its id.
enum class ShapeId : long long {};

struct ShapeInfo {
  ShapeId id = {};
  std::string name;
  bool closed = true;
  FrameRange lifetime;    // The frames of the shot on which it exists.
  std::vector<int> keys;  // The frames that were drawn, rising.
};

struct SolveOptions {
  std::vector<ShapeId> shapes;  // Empty for all.
  bool only_stale = false;      // Keep the gaps whose keys have not changed.
  Device device = Device::kAuto;
};

struct Suggestion {
  ShapeId shape = {};
  int frame = 0;
  double doubt = 0;    // The expected error there, in pixels.
  double benefit = 0;  // The error that a key there should remove, in pixels summed over frames.
};

struct MatteOptions {
  std::vector<ShapeId> shapes;  // Empty for all.
  double shutter_angle = 0;     // Motion blur, in degrees: 360 to a frame.
  // Degrees from the frame's time to the shutter's opening. By default it is centred.
  std::optional<double> shutter_phase;
  Device device = Device::kAuto;
};

struct Matte {
  Size size;
  std::vector<float> values;  // Row by row from the top; 1 inside a shape and 0 outside.
};

struct RenderOptions {
  MatteOptions matte;
  std::optional<FrameRange> frames;  // By default, the shot's.
  bool sixteen_bit = false;          // For PNG and TIFF.
};

struct ImportOptions {
  // Added to the file's frame numbers. By default -1 from Nuke onto a movie, and otherwise 0.
  std::optional<int> frame_offset;
  bool keys_only = false;  // Key only the frames that the artist keyed.
};

struct ExportOptions {
  std::vector<ShapeId> shapes;       // Empty for all.
  std::optional<FrameRange> frames;  // By default, the shot's.
  // Added to the project's frame numbers. By default 1 from a movie to Nuke or Blender, else 0.
  std::optional<int> frame_offset;
  // How far, in pixels, the host's in-betweens may stray. By default 1 at a width of 1920.
  std::optional<double> tolerance;
  bool every_frame = false;  // Key each frame, with transforms baked in.
};

// A line for each thing that a format could not carry, to show to the user.
using Notes = std::vector<std::string>;

enum class LiftMethod { kProcrustean, kPpca, kPpcaDynamics, kCoarseToFine, kRigid };

// A pinhole camera's focal lengths and principal point, in pixels.
struct Intrinsics {
  double fx = 0;
  double fy = 0;
  Point center;
};

struct LiftOptions {
  LiftMethod method = LiftMethod::kProcrustean;
  // Without them the camera is weak perspective, as it always is for the two kinds of PPCA.
  std::optional<Intrinsics> intrinsics;
};

struct Point3 {
  double x = 0;
  double y = 0;
  double z = 0;
};

// A deforming 3D shape, in the camera's frame. In perspective the camera is at the origin and the
// scale is arbitrary. Otherwise x and y are the image's, and z is in pixels from the object's
// middle.
struct Lifted {
  std::vector<int> frames;
  std::vector<int> points;
  std::vector<std::vector<Point3>> positions;  // [t][j] is points[j] on frames[t].
  std::string doubt;  // Why the depths should not be trusted; empty if nothing speaks against them.
};

// [t][j] is where point j is on frame t, or nothing where it is hidden.
using Tracks = std::vector<std::vector<std::optional<Point>>>;

// Recovers depth from 2D tracks. Every point must be seen at some time.
Lifted Lift(const Tracks& tracks, const LiftOptions& options = {}, const Progress& progress = {});

// A shot's shapes, their keys and their solution, with the footage open.
//
// A copy is independent, and shares the footage and the solved frames until it changes them. Any
// number of threads may call the const methods at once.
//
// The frames between two keys are a gap. Once a shape is solved, a change of key makes the gaps
// beside it stale, and any call that would read those throws Error until the next Solve. A shape
// that was never solved interpolates its keys.
class Project {
 public:
  static Project Open(const std::filesystem::path& file);
  // `footage` is a movie, or a sequence such as plate.####.exr.
  static Project FromFootage(const std::filesystem::path& footage);
  // From a file that Import reads, with that file's own image size and no footage.
  static Project FromSplines(const std::filesystem::path& file, Notes* notes = nullptr);
  static Project Blank(Size size, FrameRange frames);

  Project(const Project& other);
  Project& operator=(const Project& other);
  // What is moved from may only be assigned to or destroyed.
  Project(Project&& other) noexcept;
  Project& operator=(Project&& other) noexcept;
  ~Project();

  // Replaces the file atomically. The name of an image, a movie or a spline file is refused.
  void Save(const std::filesystem::path& file) const;

  Size size() const;
  FrameRange frames() const;
  // In compositing order, so the last is on top.
  std::vector<ShapeInfo> Shapes() const;

  // A Bezier shape on top of the others, with its first key.
  ShapeId AddShape(const std::string& name, int frame, const Spline& spline, bool closed = true);
  void RemoveShape(ShapeId shape);
  // Adds or replaces a key of a Bezier shape. `spline` is in the image, whatever transforms the
  // shape is under. The frame keeps its feather.
  void SetKey(ShapeId shape, int frame, const Spline& spline);
  // Does nothing if the frame has no key.
  void RemoveKey(ShapeId shape, int frame);
  // In the image. A B-spline comes as the Bezier spline with the same curve.
  Spline SplineAt(ShapeId shape, int frame) const;

  // Fills in the frames between and beyond the keys.
  void Solve(const SolveOptions& options = {}, const Progress& progress = {});
  // The frame to key next in each solved gap, best first.
  std::vector<Suggestion> SuggestKeys() const;

  Matte RenderMatte(int frame, const MatteOptions& options = {}) const;
  // `output` is a sequence, such as mattes/####.png, .exr or .tif, or a .mov or .mp4 movie.
  void RenderFiles(const std::filesystem::path& output, const RenderOptions& options = {},
                   const Progress& progress = {}) const;

  // Adds splines that were drawn on this shot in Nuke (.nk), Silhouette (.fxs) or Mocha (.ssf).
  Notes Import(const std::filesystem::path& file, const ImportOptions& options = {});
  // For Nuke (.nk), Silhouette (.fxs), After Effects (.jsx), Fusion (.setting), Blender (.py), or
  // as SVG (.svg).
  Notes Export(const std::filesystem::path& file, const ExportOptions& options = {},
               const Progress& progress = {}) const;

  // Lifts the spline's points, numbered from 0, and after them features followed inside it.
  Lifted Lift(ShapeId shape, const LiftOptions& options = {}, const Progress& progress = {}) const;

 private:
  struct State;
  explicit Project(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace v0

// Clients leave out `v0`. The library itself cannot, since its engine has types of these names.
#ifndef ROTOFOLD_BUILDING_LIBRARY
using namespace v0;
#endif

}  // namespace rotofold

#pragma GCC visibility pop

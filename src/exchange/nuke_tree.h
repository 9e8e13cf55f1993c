#pragma once

#include <map>
#include <string>
#include <vector>

#include "exchange/scanner.h"
#include "exchange/track.h"

// The `curves` knob of a Roto node as Nuke holds it: y up, with each number animated by itself.

namespace rotofold::nuke {

inline constexpr int kOpenFlag = 32;
inline constexpr int kRenderableFlag = 512;
inline constexpr int kLockedFlag = 1024;
inline constexpr int kRelativeTangentsFlag = 8192;
inline constexpr int kOpenSplineFlag = 1048576;

// Where the parts of a transform start among its channels.
enum Slot { kPivot = 0, kTranslation = 3, kRotation = 6, kScale = 9, kSkew = 12, kSkewOrder = 18 };
inline constexpr int kMatrixSlot = 19;
inline constexpr int kNumSlots = 35;

// Where each element of a Homography lies in the 4x4 matrix of a transform.
inline constexpr std::array<int, 9> kMatrixIndex = {0, 1, 3, 4, 5, 7, 12, 13, 15};

// Between Nuke's coordinates and ours, either way.
inline Homography Flipped(const Homography& transform, double height) {
  const Homography flip = {{1, 0, 0, 0, -1, height, 0, 0, 1}};
  return flip * transform * flip;
}

// The scale is 1 and the 4x4 matrix is the identity.
constexpr double SlotDefault(int slot) {
  return (slot >= kScale && slot < kSkew) || (slot >= kMatrixSlot && (slot - kMatrixSlot) % 5 == 0);
}

enum Blend {
  kOver = 0,
  kMax = 1,
  kMultiply = 2,
  kMin = 4,
  kScreen = 5,
  kPlus = 7,
  kFrom = 11,
  kMinus = 12,
  kDifference = 13,
  kExclusion = 14,
};

enum LifetimeType { kAllFrames, kUntilFrame, kOneFrame, kFromFrame, kFrameRange };

// The low byte of a key's interpolation word, as Nuke evaluates it; its manual says otherwise.
enum KeyType { kSmoothKey = 0, kHoldKey = 1, kLinearKey = 2, kFirstUnknownKey = 4 };

using Attributes = std::map<std::string, Channel, std::less<>>;

struct Point {
  Channel x;
  Channel y;
  Attributes attributes;
};

struct Spline {
  int flags = 0;
  Channel times;  // The keys that all its points share, if they do.
  // A Bezier vertex is three points: in handle, position, out handle. Handles are offsets.
  std::vector<Point> points;
};

struct Element {
  enum class Kind { kLayer, kShape, kPaintStroke };

  Kind kind = Kind::kLayer;
  std::string name;
  int flags = 0;
  Basis basis = Basis::kBezier;
  std::vector<Spline> splines;  // The outline and then the feather, unless they coincide.
  std::vector<Channel> transform;
  Attributes attributes;
  std::vector<Element> children;  // The topmost first.
  std::vector<std::string_view> losses;

  void Lose(std::string_view cause) {
    if (std::ranges::find(losses, cause) == losses.end()) losses.push_back(cause);
  }
};

inline constexpr std::string_view kExpressionLoss =
    "expressions are not evaluated, so their stored values stand in";

// Notes a kind of key that Rotofold lacks on `element`.
Interpolation InterpolationOf(int word, Element& element);

// The root layer, from the form of Nuke 7 and later, and from that of Nuke 6.
Element ParseCurves(Scanner& scanner, Importer& importer);
Element ParseAnimTree(Scanner& scanner);

// Adds a node's shapes and layers to the project, whose size must be set.
void Convert(const Element& root, Importer& importer);

}  // namespace rotofold::nuke

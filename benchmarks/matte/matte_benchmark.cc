// Times Rasterize beside OpenCV on the same shapes, on one thread.
//
// usage: matte_benchmark [BACK_END]    one of compute/device.h's kBackEnds; default: the CPU's best

#include <chrono>
#include <ctime>
#include <numbers>
#include <random>

#include <opencv2/imgproc.hpp>

#include "base/parallel.h"
#include "compute/device.h"
#include "matte/rasterize.h"
#include "spline/curve.h"

namespace rotofold {
namespace {

struct Case {
  const char* name;
  Size size = {3840, 2160};
  int shapes = 50;
  double radius = 220;  // The mean.
  double feather = 20;  // The mean.
  bool per_point = false;
  double spread = 1;  // Of the shapes' centres, in frames.
};

// Lobed B-splines of 12 points, in random places and sizes.
std::vector<MatteShape> MakeShapes(const Case& c) {
  constexpr int kPoints = 12;
  std::mt19937 random(1);
  const auto vary = [&] { return 0.5 + static_cast<double>(random()) / std::mt19937::max(); };
  std::vector<MatteShape> shapes(c.shapes, {{Basis::kBSpline, true, kPoints}});
  for (MatteShape& shape : shapes) {
    const Vec2 center = {c.size.width * (0.5 + c.spread * (vary() - 1)),
                         c.size.height * (0.5 + c.spread * (vary() - 1))};
    const double radius = c.radius * vary();
    shape.feather = c.feather * vary();
    for (int i = 0; i < kPoints; ++i) {
      const Vec2 direction = Homography::Rotation(2 * std::numbers::pi * i / kPoints)({1, 0});
      shape.outline.controls.push_back(center + radius * (0.4 + 0.6 * vary()) * direction);
      const Vec2 offset = shape.feather * vary() * direction;
      if (c.per_point) shape.outline.feather.push_back(offset);
    }
  }
  return shapes;
}

// The peer at its quickest: 8 bits, a blur no wider than the feather, and a plain maximum. It has
// no feather by points, and blurs those shapes evenly.
void DrawWithOpenCv(const std::vector<MatteShape>& shapes, cv::Mat& matte) {
  constexpr int kFractionBits = 4;
  matte.setTo(0);
  cv::Mat tile;
  for (const MatteShape& shape : shapes) {
    const std::vector<Vec2> curve = Flatten(shape.topology, shape.outline.controls, 0.25);
    const Box box = BoundingBox(curve);
    const int reach = static_cast<int>(shape.feather / 2);
    const cv::Rect rect = cv::Rect(cv::Point2d(box.min.x - reach - 2, box.min.y - reach - 2),
                                   cv::Point2d(box.max.x + reach + 2, box.max.y + reach + 2)) &
                          cv::Rect({}, matte.size());
    if (rect.empty()) continue;
    std::vector<cv::Point> polygon;
    polygon.reserve(curve.size());
    for (const Vec2 p : curve) {
      polygon.emplace_back(cv::Point2d(p.x - rect.x, p.y - rect.y) * (1 << kFractionBits));
    }
    tile = cv::Mat::zeros(rect.size(), CV_8U);
    cv::fillPoly(tile, std::vector{polygon}, 255, cv::LINE_AA, kFractionBits);
    if (reach > 0) cv::GaussianBlur(tile, tile, {2 * reach + 1, 2 * reach + 1}, 0);
    cv::Mat part = matte(rect);
    cv::max(part, tile, part);
  }
}

// Processor time, which other programs disturb least, unless the work waits on a GPU.
template <typename Work>
double Milliseconds(bool on_host, const Work& work) {
  const std::clock_t ticks = std::clock();
  const auto start = std::chrono::steady_clock::now();
  work();
  if (on_host) return 1e3 * static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC;
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

// The two take turns, and each is given its best time.
void Compare(const Case& c, Device& device) {
  constexpr int kRounds = 9;
  const std::vector<MatteShape> shapes = MakeShapes(c);
  MatteScene scene = {{c.size}, {shapes}};
  for (MatteShape& shape : scene.instants[0]) shape.feather = c.per_point ? 0 : shape.feather;
  std::vector<float> matte(static_cast<size_t>(c.size.width) * c.size.height);
  cv::Mat peer_matte(c.size.height, c.size.width, CV_8U);
  double ours = INFINITY;
  double peer = INFINITY;
  for (int round = 0; round < kRounds; ++round) {
    ours = std::min(ours, Milliseconds(device.is_host(), [&] { Rasterize(scene, device, matte); }));
    peer = std::min(peer, Milliseconds(true, [&] { DrawWithOpenCv(shapes, peer_matte); }));
  }
  fmt::print("| {} | {:.2f} | {:.2f} | {:.1f} |\n", c.name, ours, peer, peer / ours);
}

void Run(Device& device) {
  SetThreadCount(1);
  cv::setNumThreads(1);
  fmt::print("{}, one thread\n\n| matte | Rotofold, ms | OpenCV, ms | ratio |\n|---|---|---|---|\n",
             device.name());
  for (const Case& c : std::initializer_list<Case>{
           {.name = "4K, 50 shapes, 20 px feather"},
           {.name = "the same, feathered by points", .per_point = true},
           {.name = "5 px feather", .feather = 5},
           {.name = "80 px feather", .feather = 80},
           {.name = "no feather", .feather = 0},
           {.name = "500 shapes", .shapes = 500},
           {.name = "500 shapes a quarter the size", .shapes = 500, .radius = 55, .feather = 5},
           {.name = "most shapes off the frame", .spread = 3},
           {.name = "a tenth of the pixels", .size = {1214, 683}, .radius = 70, .feather = 6.3}}) {
    Compare(c, device);
  }
}

}  // namespace
}  // namespace rotofold

int main(int argc, char** argv) {
  try {
    rotofold::Run(argc > 1 ? rotofold::BackEnd(argv[1]) : rotofold::CpuDevice());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

#include <resolv.h>

#include <algorithm>
#include <numeric>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/file.h"
#include "engine/lift_files.h"
#include "lift/mesh.h"
#include "lift/shape_space.h"
#include "plate/image_file.h"

namespace rotofold {
namespace {

using lift::Vec3;
using Json = nlohmann::json;

// Morph targets may leave out this share of the squared size: a ten-thousandth of the size.
constexpr double kLostInTargets = 1e-8;
constexpr int kMaxTargets = 128;

std::string Base64(std::string_view bytes) {
  std::string text(4 * (bytes.size() / 3 + 1) + 1, 0);
  text.resize(b64_ntop(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                       text.data(), text.size()));
  return text;
}

// glTF has y up and z towards the viewer: half a turn about x from the camera's frame.
constexpr lift::Mat3 kToGltf = {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};

void Append(std::vector<float>& values, Vec3 v) {
  for (int axis = 0; axis < 3; ++axis) values.push_back(static_cast<float>(v[axis]));
}

// Restates the blends with weights from 0 to 1, to which some programs clamp them.
void MoveIntoUnitRange(lift::Matrix& weights, lift::ShapeSpace& space) {
  const lift::Matrix by_mode = TransposedCopy(weights);
  for (int k = 0; k < space.modes(); ++k) {
    const auto [low, high] = std::ranges::minmax(std::span(by_mode[k], by_mode.cols()));
    const lift::View mode = space.basis.Rows(3 * (k + 1), 3);
    AddScaled(space.basis.Rows(0, 3), low, mode);
    Scale(mode, high - low);
    for (int t = 0; t < weights.rows(); ++t) weights[t][k] = (weights[t][k] - low) / (high - low);
  }
}

class Gltf {
 public:
  Gltf(const lift::Reconstruction& reconstruction, double frame_rate)
      : source_(reconstruction),
        space_(LearnShapeSpace(reconstruction.shapes, kMaxTargets, kLostInTargets)) {
    root_["asset"] = {{"version", "2.0"}, {"generator", "Rotofold"}};
    root_["scene"] = 0;
    root_["scenes"][0]["nodes"] = {kObject, kCamera};
    root_["nodes"][kObject] = {{"name", "object"}, {"mesh", 0}};
    root_["nodes"][kCamera] = {{"name", "camera"}, {"camera", 0}};
    const std::vector<int>& frames = reconstruction.shapes.frames;
    std::vector<float> times;
    times.reserve(frames.size());
    for (const double frame : frames) {
      times.push_back(static_cast<float>((frame - std::min(frames[0], 0)) / frame_rate));
    }
    if (std::ranges::adjacent_find(times) != times.end()) {
      throw Error("the frame numbers are too large for glTF to tell their times apart");
    }
    times_ = AddFloats(times, "SCALAR", 1);
    for (int t = 0; t < std::ssize(frames); ++t) {
      const lift::Shapes& shapes = reconstruction.shapes;
      for (int j = 0; j < shapes.num_points(); ++j) {
        reach_ = std::max(reach_, reconstruction.poses[t].scale * Length(PointOf(shapes[t], j)));
        const Vec2 film = reconstruction.lens.ToFilm(reconstruction.Pixel(t, j));
        film_.Extend(film);
      }
    }
  }

  void AddMesh() {
    lift::Matrix weights = WeightsIn(space_, source_.shapes);
    MoveIntoUnitRange(weights, space_);
    Json primitive = {{"attributes", {{"POSITION", AddShape(0)}}}, {"material", 0}};
    root_["materials"][0] = {{"doubleSided", true}};
    for (int k = 1; k <= space_.modes(); ++k)
      primitive["targets"].push_back({{"POSITION", AddShape(k)}});
    // The points are drawn too, since some may belong to no triangle.
    primitive["mode"] = kPoints;
    root_["meshes"][0]["primitives"].push_back(primitive);
    if (const std::vector<lift::Triangle> triangles = Triangulate(source_); !triangles.empty()) {
      primitive["mode"] = kTriangles;
      primitive["indices"] = AddAccessor(
          std::as_bytes(std::span(triangles)),
          {{"componentType", kUnsignedInt}, {"type", "SCALAR"}, {"count", 3 * triangles.size()}});
      root_["meshes"][0]["primitives"].push_back(primitive);
    }
    if (space_.modes() == 0) return;
    Animate(kObject, "weights", {weights.values().begin(), weights.values().end()}, "SCALAR", 1);
  }

  void AddCamera(Size image) {
    const lift::Lens& lens = source_.lens;
    // A glTF camera looks at the middle of its picture.
    Vec2 middle = film_.Center();
    Vec2 half = 0.55 * Length(film_.Extent()) * Vec2{1, 1};
    if (image.width > 0) middle = half = lens.ToFilm({image.width / 2.0, image.height / 2.0});
    if (lens.perspective()) {
      middle = {};
      half = {std::max({lens.center.x, film_.max.x, -film_.min.x}),
              std::max({lens.center.y / lens.aspect, film_.max.y, -film_.min.y})};
    }
    const double distance = lens.perspective() ? 1 / lens.inverse_focal : 2 * reach_;
    std::vector<float> places;
    std::vector<float> turns;
    std::vector<float> scales;
    std::array<double, 4> last = {0, 0, 0, 1};
    double least_scale = source_.poses[0].scale;
    double most_scale = least_scale;
    for (const lift::Pose& pose : source_.poses) {
      // With no perspective to make the object grow as it nears, the object is scaled instead.
      const double scale = lens.perspective() ? 1 : pose.scale;
      Append(places, scale * (kToGltf * pose.Undo({middle.x, middle.y, -distance})));
      Append(scales, {scale, scale, scale});
      const std::array<double, 4> q = Quaternion(kToGltf * Transposed(pose.rotation) * kToGltf);
      const double sign = std::inner_product(q.begin(), q.end(), last.begin(), 0.0) < 0 ? -1 : 1;
      for (int i = 0; i < 4; ++i) turns.push_back(static_cast<float>(last[i] = sign * q[i]));
      least_scale = std::min(least_scale, pose.scale);
      most_scale = std::max(most_scale, pose.scale);
    }
    Animate(kCamera, "translation", places, "VEC3", 3);
    Animate(kCamera, "rotation", turns, "VEC4", 4);
    if (lens.perspective()) {
      root_["cameras"][0] = {{"type", "perspective"},
                             {"perspective",
                              {{"yfov", 2 * std::atan(half.y / distance)},
                               {"aspectRatio", half.x / half.y},
                               {"znear", 0.01 * distance / most_scale},
                               {"zfar", 2 * (distance + reach_) / least_scale}}}};
      return;
    }
    Animate(kObject, "scale", scales, "VEC3", 3);
    root_["cameras"][0] = {
        {"type", "orthographic"},
        {"orthographic",
         {{"xmag", half.x}, {"ymag", half.y}, {"znear", 0.01 * distance}, {"zfar", 2 * distance}}}};
  }

  std::string Contents(bool binary) {
    root_["buffers"][0]["byteLength"] = buffer_.size();
    if (!binary) {
      root_["buffers"][0]["uri"] = "data:application/octet-stream;base64," + Base64(buffer_);
      return root_.dump() + '\n';
    }
    std::string text = root_.dump();
    text.append((4 - text.size() % 4) % 4, ' ');
    const auto word = [](std::size_t value) {
      std::string bytes;
      for (int i = 0; i < 4; ++i) bytes += static_cast<char>(value >> 8 * i);
      return bytes;
    };
    return "glTF" + word(2) + word(28 + text.size() + buffer_.size()) + word(text.size()) + "JSON" +
           text + word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
  }

 private:
  static constexpr int kObject = 0;
  static constexpr int kCamera = 1;
  static constexpr int kPoints = 0;
  static constexpr int kTriangles = 4;
  static constexpr int kUnsignedInt = 5125;
  static constexpr int kFloat = 5126;

  int AddAccessor(std::span<const std::byte> bytes, Json accessor) {
    const int index = static_cast<int>(root_["accessors"].size());
    root_["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}});
    buffer_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    accessor["bufferView"] = index;
    root_["accessors"].push_back(std::move(accessor));
    return index;
  }

  int AddFloats(const std::vector<float>& values, const char* type, std::size_t width) {
    std::vector<float> low(values.data(), values.data() + width);
    std::vector<float> high = low;
    for (std::size_t i = 0; i < values.size(); ++i) {
      low[i % width] = std::min(low[i % width], values[i]);
      high[i % width] = std::max(high[i % width], values[i]);
    }
    return AddAccessor(std::as_bytes(std::span(values)), {{"componentType", kFloat},
                                                          {"type", type},
                                                          {"count", values.size() / width},
                                                          {"min", low},
                                                          {"max", high}});
  }

  int AddShape(int term) {
    std::vector<float> values;
    for (int j = 0; j < space_.basis.cols(); ++j) {
      Append(values, kToGltf * lift::PointOf(space_.basis.Rows(3 * term, 3), j));
    }
    return AddFloats(values, "VEC3", 3);
  }

  void Animate(int node, const char* path, const std::vector<float>& values, const char* type,
               std::size_t width) {
    const int output = AddFloats(values, type, width);
    if (node == kCamera)
      root_["nodes"][node][path] = std::vector(values.data(), values.data() + width);
    Json& animation = root_["animations"][0];
    const std::size_t sampler = animation["samplers"].size();
    animation["samplers"].push_back({{"input", times_}, {"output", output}});
    animation["channels"].push_back(
        {{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
  }

  const lift::Reconstruction& source_;
  lift::ShapeSpace space_;
  Json root_;
  std::string buffer_;
  int times_ = 0;
  double reach_ = 0;  // The furthest that a posed point gets from the object's origin.
  Box film_;
};

}  // namespace

void WriteGltf(const lift::Reconstruction& reconstruction, double frame_rate, Size image,
               const std::filesystem::path& path) {
  Gltf gltf(reconstruction, frame_rate);
  gltf.AddMesh();
  gltf.AddCamera(image);
  WriteFile(path, gltf.Contents(ExtensionOf(path) == ".glb"));
}

}  // namespace rotofold

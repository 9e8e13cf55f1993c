#include "lift/model_file.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "lift/lift.h"
#include "lift/table.h"

namespace rotofold::lift {
namespace {

using Json = nlohmann::json;

constexpr const char* kFormat = "rotofold-shape-space";
constexpr int kVersion = 1;
constexpr std::uintmax_t kMaxBytes = 500'000'000;
constexpr int kMaxNesting = 8;

double Number(const Json& json) {
  const auto number = json.get<double>();
  if (std::abs(number) > kMaxMagnitude) throw Error("{} is too large", number);
  return number;
}

std::vector<int> PointNumbers(const Json& list) {
  std::vector<int> points;
  for (const Json& point : list) points.push_back(WholeNumber(Number(point), "a point's number"));
  if (points.size() < kMinPointsInFrame ||
      std::ranges::adjacent_find(points, std::greater_equal()) != points.end()) {
    throw Error("\"points\" must be at least {} rising numbers", kMinPointsInFrame);
  }
  return points;
}

ShapeSpace Parse(const std::string& text) {
  const Json file = Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
    if (depth > kMaxNesting) throw Error("lists nest over {} deep", kMaxNesting);
    return true;
  });
  if (!file.is_object() || file.value("format", "") != kFormat) {
    throw Error("this is not a model that lift saved");
  }
  if (file.at("version") != kVersion) throw Error("the model is from a later release");
  ShapeSpace space{PointNumbers(file.at("points")), {}, Number(file.at("noise"))};
  if (space.noise < 0) throw Error("\"noise\" is negative");
  std::vector<const Json*> terms = {&file.at("mean")};
  for (const Json& mode : file.at("modes")) terms.push_back(&mode);
  if (terms.size() > kMaxModes + 1) throw Error("it has more than {} modes", kMaxModes);
  const int count = static_cast<int>(space.points.size());
  if (std::ranges::any_of(terms, [&](const Json* term) { return std::ssize(*term) != count; })) {
    throw Error("the mean and each mode need {} points", count);
  }
  space.basis = Matrix(3 * static_cast<int>(terms.size()), count);
  for (int row = 0; row < space.basis.rows(); ++row) {
    for (int j = 0; j < count; ++j) space.basis[row][j] = Number(terms[row / 3]->at(j).at(row % 3));
  }
  return space;
}

}  // namespace

void SaveShapeSpace(const ShapeSpace& space, const std::filesystem::path& path) {
  Json file = {{"format", kFormat},
               {"version", kVersion},
               {"points", space.points},
               {"noise", space.noise},
               {"modes", Json::array()}};
  for (int k = 0; k <= space.modes(); ++k) {
    Json& shape = k == 0 ? file["mean"] : file["modes"][k - 1];
    for (int j = 0; j < space.basis.cols(); ++j) {
      const Vec3 p = PointOf(space.basis.Rows(3 * k, 3), j);
      shape.push_back({p.x, p.y, p.z});
    }
  }
  WriteFile(path, file.dump() + '\n');
}

ShapeSpace LoadShapeSpace(const std::filesystem::path& path) {
  std::string bytes = ReadFile(path, kMaxBytes);
  try {
    return Parse(DecodeText(std::move(bytes)));
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  } catch (const Json::exception& error) {
    throw Error("{}: this is not a model that lift saved: {:.200}", path.string(), error.what());
  }
}

}  // namespace rotofold::lift

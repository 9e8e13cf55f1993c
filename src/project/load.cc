#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "project/evaluate.h"
#include "project/file.h"
#include "project/json_reader.h"
#include "project/limits.h"
#include "project/plate_path.h"
#include "project/spelling.h"
#include "project/validate.h"

namespace rotofold {
namespace {

void Read(const JsonValue& value, bool& to) { to = value.As<bool>("true or false"); }
void Read(const JsonValue& value, double& to) { to = value.As<double>("a number"); }
void Read(const JsonValue& value, std::string& to) { to = value.As<std::string_view>("text"); }

template <std::signed_integral T>
void Read(const JsonValue& value, T& to) {
  constexpr double kLimit = std::min<Id>(std::numeric_limits<T>::max(), kMaxId);
  const auto number = value.As<double>("a whole number");
  if (number != std::floor(number)) value.Fail(fmt::format("{} is not a whole number", number));
  if (std::abs(number) > kLimit) value.Fail(fmt::format("{} is too large", number));
  to = static_cast<T>(number);
}

template <typename T>
  requires std::is_enum_v<T>
void Read(const JsonValue& value, T& to) {
  const std::string word = LowerCase(std::string(value.As<std::string_view>("text")));
  const auto words = Spellings(to);
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) {
    value.Fail(fmt::format("\"{:.40}\" is not one of {}", word, fmt::join(words, ", ")));
  }
  to = static_cast<T>(found - words.begin());
}

template <typename T>
void ReadExactly(const JsonValue& value, std::span<T> to) {
  const size_t count = value.As<simdjson::dom::array>("a list").size();
  if (count != to.size()) value.Fail(fmt::format("has {} numbers, not {}", count, to.size()));
  value.ForEach([&](const JsonValue& item) { Read(item, to[item.index]); });
}

template <typename T, size_t kCount>
void Read(const JsonValue& value, std::array<T, kCount>& to) {
  ReadExactly<T>(value, to);
}

template <typename T>
  requires std::same_as<T, Size> || std::same_as<T, FrameRange>
void Read(const JsonValue& value, T& to) {
  std::array<int, 2> pair = {};
  Read(value, pair);
  to = {pair[0], pair[1]};
}

void Read(const JsonValue& value, Homography& to) { Read(value, to.m); }

template <typename T>
void Read(const JsonValue& value, std::optional<T>& to) {
  Read(value, to.emplace());
}

template <typename T>
void Read(const JsonValue& value, std::vector<T>& to) {
  value.ForEach([&](const JsonValue& item) { Read(item, to.emplace_back()); });
}

template <typename T>
void Read(const JsonValue& value, Animated<T>& to);

// Reads each field that it is called with, if the object has it.
auto ReaderOf(JsonFields& fields) {
  return [&fields](std::string_view name, auto& to) {
    if (const std::optional<JsonValue> value = fields.Take(name)) Read(*value, to);
  };
}

template <typename T, typename ReadValue>
void ReadKeys(const JsonValue& list, std::vector<Key<T>>& keys, const ReadValue& read_value) {
  list.ForEach([&](const JsonValue& item) {
    JsonFields fields(item);
    Key<T>& key = keys.emplace_back();
    Read(fields.Require("frame"), key.frame);
    ReaderOf(fields)("interpolation", key.interpolation);
    read_value(fields, key.value);
    fields.Finish();
  });
  std::ranges::sort(keys, {}, &Key<T>::frame);
}

template <typename T>
void Read(const JsonValue& value, Animated<T>& to) {
  if (!value.json.is_object()) return Read(value, to.constant);
  JsonFields fields(value);
  ReaderOf(fields)("constant", to.constant);
  ReadKeys(fields.Require("keys"), to.keys,
           [](JsonFields& key, T& into) { Read(key.Require("value"), into); });
  fields.Finish();
}

// The first list that a shape reads sets its number of points.
void ReadControls(const JsonValue& list, Topology& topology, std::vector<Vec2>& controls) {
  const int count = static_cast<int>(list.As<simdjson::dom::array>("a list").size());
  if (count == 0) list.Fail("has no points");
  if (topology.num_points == 0) topology.num_points = count;
  if (count != topology.num_points) {
    list.Fail(fmt::format("has {} points, but keys[0] has {}", count, topology.num_points));
  }
  controls.reserve(topology.NumControls());
  std::array<double, 6> buffer = {};
  const std::span<double> numbers = std::span(buffer).first(2 * topology.ControlsPerPoint());
  list.ForEach([&](const JsonValue& point) {
    ReadExactly(point, numbers);
    for (size_t i = 0; i < numbers.size(); i += 2) controls.push_back({numbers[i], numbers[i + 1]});
  });
}

void ReadOutline(JsonFields& fields, Topology& topology, Outline& outline) {
  ReadControls(fields.Require("points"), topology, outline.controls);
  if (const auto feather = fields.Take("feather")) {
    ReadControls(*feather, topology, outline.feather);
  }
  ReaderOf(fields)("widths", outline.widths);
}

SolvedGap ReadGap(const JsonValue& value, Topology& topology) {
  JsonFields fields(value);
  SolvedGap gap;
  Read(fields.Require("first"), gap.first);
  const JsonValue inputs = fields.Require("inputs");
  const auto hex = inputs.As<std::string_view>("text");
  const auto [end, error] = std::from_chars(hex.begin(), hex.end(), gap.inputs, 16);
  if (error != std::errc() || end != hex.end()) inputs.Fail("expected 16 hexadecimal digits");
  std::vector<SolvedFrame> frames;
  fields.Require("frames").ForEach([&](const JsonValue& item) {
    JsonFields frame(item);
    ReadOutline(frame, topology, frames.emplace_back().outline);
    ReaderOf(frame)("doubt", frames.back().doubt);
    frame.Finish();
  });
  gap.frames = std::move(frames);
  fields.Finish();
  return gap;
}

// Footage or a guide. Empty if the field is missing.
std::filesystem::path ReadPlate(JsonFields& fields, const char* name, const char* absolute_name,
                                const std::filesystem::path& project) {
  std::string relative;
  std::string absolute;
  ReaderOf(fields)(name, relative);
  ReaderOf(fields)(absolute_name, absolute);
  return relative.empty() ? std::filesystem::path() : ResolvePlate({relative, absolute}, project);
}

Shape ReadShape(const JsonValue& value, const std::filesystem::path& project) {
  JsonFields fields(value);
  Shape shape;
  ReaderOf(fields)("name", shape.name);
  ReaderOf(fields)("closed", shape.topology.closed);
  VisitShapeFields(ReaderOf(fields), shape);
  shape.settings.guide = ReadPlate(fields, "guide", "guide_absolute", project);
  const JsonValue keys = fields.Require("keys");
  const std::optional<JsonValue> solution = fields.Take("solution");
  fields.Finish();
  ReadKeys(keys, shape.keys,
           [&](JsonFields& key, Outline& outline) { ReadOutline(key, shape.topology, outline); });
  if (solution) {
    solution->ForEach(
        [&](const JsonValue& gap) { shape.solution.push_back(ReadGap(gap, shape.topology)); });
  }
  return shape;
}

Layer ReadLayer(const JsonValue& value) {
  JsonFields fields(value);
  Layer layer;
  VisitLayerFields(ReaderOf(fields), layer);
  fields.Finish();
  return layer;
}

// Stops at the limit, since an item costs far more memory than its text.
template <typename T>
void ReadItems(const std::optional<JsonValue>& list, size_t limit, const auto& read,
               std::vector<T>& items) {
  if (!list) return;
  list->ForEach([&](const JsonValue& item) {
    if (item.index == limit) list->Fail(fmt::format("over the limit of {}", limit));
    items.push_back(read(item));
  });
}

Project ReadProject(const JsonValue& root, const std::filesystem::path& path) {
  std::string_view format;
  if (root.json["format"].get(format) || LowerCase(std::string(format)) != "rotofold") {
    root.Fail(R"(not a Rotofold project: it lacks "format": "rotofold")");
  }
  JsonFields fields(root);
  fields.Take("format");
  const JsonValue version = fields.Require("version");
  const auto number = version.As<double>("a number");
  if (number > kFormatVersion) {
    version.Fail(fmt::format("{} is newer than this release, which reads version {}", number,
                             kFormatVersion));
  }
  if (number != kFormatVersion) version.Fail(fmt::format("there is no version {}", number));

  Project project;
  project.plate = ReadPlate(fields, "plate", "plate_absolute", path);
  VisitShotFields(ReaderOf(fields), project);
  const std::optional<JsonValue> layers = fields.Take("layers");
  const std::optional<JsonValue> shapes = fields.Take("shapes");
  fields.Finish();
  ReadItems(layers, kMaxLayers, ReadLayer, project.layers);
  const auto read_shape = [&](const JsonValue& shape) { return ReadShape(shape, path); };
  ReadItems(shapes, kMaxShapes, read_shape, project.shapes);
  Validate(project);
  AssignIds(project);
  if (NextId(project) > kMaxId) throw Error("the ids leave no room below {}", kMaxId);
  return project;
}

}  // namespace

Project ParseProject(std::string text, const std::filesystem::path& path) {
  try {
    simdjson::dom::parser parser;
    return ReadProject({ParseJson(parser, DecodeText(std::move(text)))}, path);
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

Project LoadProject(const std::filesystem::path& path) {
  return ParseProject(ReadFile(path, kMaxProjectBytes), path);
}

}  // namespace rotofold

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <simdjson.h>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "project/evaluate.h"
#include "project/file.h"
#include "project/json_text.h"
#include "project/limits.h"
#include "project/plate_path.h"
#include "project/spelling.h"
#include "project/validate.h"

namespace rotofold {
namespace {

constexpr size_t kMaxNesting = 32;

// A JSON value that knows its place in the file.
struct Value {
  simdjson::dom::element json;
  const Value* parent = nullptr;
  std::string_view name;  // Empty in a list.
  size_t index = 0;

  std::string Place() const {
    if (!parent) return {};
    if (name.empty()) return fmt::format("{}[{}]", parent->Place(), index);
    return fmt::format("{}{}{:.60}", parent->Place(), parent->parent ? "." : "", name);
  }

  [[noreturn]] void Fail(std::string_view cause) const {
    throw Error("{}{}{}", Place(), parent ? ": " : "", cause);
  }

  template <typename T>
  T As(std::string_view kind) const {
    T result{};
    if (json.get(result)) {
      Fail(fmt::format("expected {}, not {:.40}", kind, simdjson::minify(json)));
    }
    return result;
  }

  template <typename Visit>
  void ForEach(const Visit& visit) const {
    Value item{.parent = this};
    for (const simdjson::dom::element element : As<simdjson::dom::array>("a list")) {
      item.json = element;
      visit(item);
      ++item.index;
    }
  }
};

// An object's fields. Each must be taken, so that a misspelt one is not silently lost.
class Fields {
 public:
  explicit Fields(const Value& object) : object_(object) {
    for (const auto [name, json] : object.As<simdjson::dom::object>("an object")) {
      fields_.push_back({json, &object, name});
    }
  }

  std::optional<Value> Take(std::string_view name) {
    known_.push_back(name);
    const auto count = std::ranges::count(fields_, name, &Value::name);
    if (count == 0) return {};
    const auto found = std::ranges::find(fields_, name, &Value::name);
    const Value value = *found;
    if (count > 1) value.Fail("is given twice");
    fields_.erase(found);
    return value.json.is_null() ? std::nullopt : std::optional(value);
  }

  Value Require(std::string_view name) {
    const std::optional<Value> value = Take(name);
    if (!value) object_.Fail(fmt::format("\"{}\" is missing", name));
    return *value;
  }

  void Finish() const {
    if (fields_.empty()) return;
    object_.Fail(fmt::format("unknown field \"{:.60}\" (the fields here are {})", fields_[0].name,
                             fmt::join(known_, ", ")));
  }

 private:
  const Value& object_;
  std::vector<Value> fields_;
  std::vector<std::string_view> known_;
};

void Read(const Value& value, bool& to) { to = value.As<bool>("true or false"); }
void Read(const Value& value, double& to) { to = value.As<double>("a number"); }
void Read(const Value& value, std::string& to) { to = value.As<std::string_view>("text"); }

template <std::signed_integral T>
void Read(const Value& value, T& to) {
  constexpr double kLimit = std::min<Id>(std::numeric_limits<T>::max(), kMaxId);
  const auto number = value.As<double>("a whole number");
  if (number != std::floor(number)) value.Fail(fmt::format("{} is not a whole number", number));
  if (std::abs(number) > kLimit) value.Fail(fmt::format("{} is too large", number));
  to = static_cast<T>(number);
}

template <typename T>
  requires std::is_enum_v<T>
void Read(const Value& value, T& to) {
  const std::string word = LowerCase(std::string(value.As<std::string_view>("text")));
  const auto words = Spellings(to);
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) {
    value.Fail(fmt::format("\"{:.40}\" is not one of {}", word, fmt::join(words, ", ")));
  }
  to = static_cast<T>(found - words.begin());
}

template <typename T>
void ReadExactly(const Value& value, std::span<T> to) {
  const size_t count = value.As<simdjson::dom::array>("a list").size();
  if (count != to.size()) value.Fail(fmt::format("has {} numbers, not {}", count, to.size()));
  value.ForEach([&](const Value& item) { Read(item, to[item.index]); });
}

template <typename T, size_t kCount>
void Read(const Value& value, std::array<T, kCount>& to) {
  ReadExactly<T>(value, to);
}

template <typename T>
  requires std::same_as<T, Size> || std::same_as<T, FrameRange>
void Read(const Value& value, T& to) {
  std::array<int, 2> pair = {};
  Read(value, pair);
  to = {pair[0], pair[1]};
}

void Read(const Value& value, Homography& to) { Read(value, to.m); }

template <typename T>
void Read(const Value& value, std::optional<T>& to) {
  Read(value, to.emplace());
}

template <typename T>
void Read(const Value& value, std::vector<T>& to) {
  value.ForEach([&](const Value& item) { Read(item, to.emplace_back()); });
}

template <typename T>
void Read(const Value& value, Animated<T>& to);

// Reads each field that it is called with, if the object has it.
auto ReaderOf(Fields& fields) {
  return [&fields](std::string_view name, auto& to) {
    if (const std::optional<Value> value = fields.Take(name)) Read(*value, to);
  };
}

template <typename T, typename ReadValue>
void ReadKeys(const Value& list, std::vector<Key<T>>& keys, const ReadValue& read_value) {
  list.ForEach([&](const Value& item) {
    Fields fields(item);
    Key<T>& key = keys.emplace_back();
    Read(fields.Require("frame"), key.frame);
    ReaderOf(fields)("interpolation", key.interpolation);
    read_value(fields, key.value);
    fields.Finish();
  });
  std::ranges::sort(keys, {}, &Key<T>::frame);
}

template <typename T>
void Read(const Value& value, Animated<T>& to) {
  if (!value.json.is_object()) return Read(value, to.constant);
  Fields fields(value);
  ReaderOf(fields)("constant", to.constant);
  ReadKeys(fields.Require("keys"), to.keys,
           [](Fields& key, T& into) { Read(key.Require("value"), into); });
  fields.Finish();
}

// The first list that a shape reads sets its number of points.
void ReadControls(const Value& list, Topology& topology, std::vector<Vec2>& controls) {
  const int count = static_cast<int>(list.As<simdjson::dom::array>("a list").size());
  if (count == 0) list.Fail("has no points");
  if (topology.num_points == 0) topology.num_points = count;
  if (count != topology.num_points) {
    list.Fail(fmt::format("has {} points, but keys[0] has {}", count, topology.num_points));
  }
  controls.reserve(topology.NumControls());
  std::array<double, 6> buffer = {};
  const std::span<double> numbers = std::span(buffer).first(2 * topology.ControlsPerPoint());
  list.ForEach([&](const Value& point) {
    ReadExactly(point, numbers);
    for (size_t i = 0; i < numbers.size(); i += 2) controls.push_back({numbers[i], numbers[i + 1]});
  });
}

void ReadOutline(Fields& fields, Topology& topology, Outline& outline) {
  ReadControls(fields.Require("points"), topology, outline.controls);
  if (const auto feather = fields.Take("feather"))
    ReadControls(*feather, topology, outline.feather);
  ReaderOf(fields)("widths", outline.widths);
}

SolvedGap ReadGap(const Value& value, Topology& topology) {
  Fields fields(value);
  SolvedGap gap;
  Read(fields.Require("first"), gap.first);
  const Value inputs = fields.Require("inputs");
  const auto hex = inputs.As<std::string_view>("text");
  const auto [end, error] = std::from_chars(hex.begin(), hex.end(), gap.inputs, 16);
  if (error != std::errc() || end != hex.end()) inputs.Fail("expected 16 hexadecimal digits");
  std::vector<SolvedFrame> frames;
  fields.Require("frames").ForEach([&](const Value& item) {
    Fields frame(item);
    ReadOutline(frame, topology, frames.emplace_back().outline);
    ReaderOf(frame)("doubt", frames.back().doubt);
    frame.Finish();
  });
  gap.frames = std::move(frames);
  fields.Finish();
  return gap;
}

// Footage or a guide. Empty if the field is missing.
std::filesystem::path ReadPlate(Fields& fields, const char* name, const char* absolute_name,
                                const std::filesystem::path& project) {
  std::string relative;
  std::string absolute;
  ReaderOf(fields)(name, relative);
  ReaderOf(fields)(absolute_name, absolute);
  return relative.empty() ? std::filesystem::path() : ResolvePlate({relative, absolute}, project);
}

Shape ReadShape(const Value& value, const std::filesystem::path& project) {
  Fields fields(value);
  Shape shape;
  ReaderOf(fields)("name", shape.name);
  ReaderOf(fields)("closed", shape.topology.closed);
  VisitShapeFields(ReaderOf(fields), shape);
  shape.settings.guide = ReadPlate(fields, "guide", "guide_absolute", project);
  const Value keys = fields.Require("keys");
  const std::optional<Value> solution = fields.Take("solution");
  fields.Finish();
  ReadKeys(keys, shape.keys,
           [&](Fields& key, Outline& outline) { ReadOutline(key, shape.topology, outline); });
  if (solution) {
    solution->ForEach(
        [&](const Value& gap) { shape.solution.push_back(ReadGap(gap, shape.topology)); });
  }
  return shape;
}

Layer ReadLayer(const Value& value) {
  Fields fields(value);
  Layer layer;
  VisitLayerFields(ReaderOf(fields), layer);
  fields.Finish();
  return layer;
}

// Stops at the limit, since an item costs far more memory than its text.
template <typename T>
void ReadItems(const std::optional<Value>& list, size_t limit, const auto& read,
               std::vector<T>& items) {
  if (!list) return;
  list->ForEach([&](const Value& item) {
    if (item.index == limit) list->Fail(fmt::format("over the limit of {}", limit));
    items.push_back(read(item));
  });
}

Project ReadProject(const Value& root, const std::filesystem::path& path) {
  std::string_view format;
  if (root.json["format"].get(format) || format != "rotofold") {
    root.Fail(R"(not a Rotofold project: it lacks "format": "rotofold")");
  }
  Fields fields(root);
  fields.Take("format");
  const Value version = fields.Require("version");
  const auto number = version.As<double>("a number");
  if (number > kFormatVersion) {
    version.Fail(fmt::format("{} is newer than this release, which reads version {}", number,
                             kFormatVersion));
  }
  if (number != kFormatVersion) version.Fail(fmt::format("there is no version {}", number));

  Project project;
  project.plate = ReadPlate(fields, "plate", "plate_absolute", path);
  VisitShotFields(ReaderOf(fields), project);
  const std::optional<Value> layers = fields.Take("layers");
  const std::optional<Value> shapes = fields.Take("shapes");
  fields.Finish();
  ReadItems(layers, kMaxLayers, ReadLayer, project.layers);
  const auto read_shape = [&](const Value& shape) { return ReadShape(shape, path); };
  ReadItems(shapes, kMaxShapes, read_shape, project.shapes);
  Validate(project);
  AssignIds(project);
  if (NextId(project) > kMaxId) throw Error("the ids leave no room below {}", kMaxId);
  return project;
}

// simdjson is ten times as fast as nlohmann-json, but only the latter says where an error is.
simdjson::dom::element ParseJson(simdjson::dom::parser& parser, const std::string& text) {
  simdjson::dom::element root;
  simdjson::error_code error = parser.allocate(text.size(), kMaxNesting);
  if (!error) error = parser.parse(text).get(root);
  if (!error) return root;
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error == simdjson::DEPTH_ERROR) throw Error("lists nest over {} deep", kMaxNesting);
  const std::string located = DescribeJsonError(text);
  throw Error("malformed JSON: {}", located.empty() ? simdjson::error_message(error) : located);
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

#include "project/json_reader.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/error.h"
#include "project/json_text.h"
#include "project/limits.h"

namespace rotofold {

// simdjson is ten times as fast as nlohmann-json, but only the latter says where an error is.
simdjson::dom::element ParseJson(simdjson::dom::parser& parser, const std::string& text) {
  simdjson::dom::element root;
  simdjson::error_code error = parser.allocate(text.size(), kMaxJsonNesting);
  if (!error) error = parser.parse(text).get(root);
  if (!error) return root;
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error == simdjson::DEPTH_ERROR) throw Error("lists nest over {} deep", kMaxJsonNesting);
  const std::string located = DescribeJsonError(text);
  throw Error("malformed JSON: {}", located.empty() ? simdjson::error_message(error) : located);
}

std::string JsonValue::Place() const {
  if (!parent) return {};
  if (name.empty()) return fmt::format("{}[{}]", parent->Place(), index);
  return fmt::format("{}{}{:.60}", parent->Place(), parent->parent ? "." : "", name);
}

void JsonValue::Fail(std::string_view cause) const {
  throw Error("{}{}{}", Place(), parent ? ": " : "", cause);
}

JsonFields::JsonFields(const JsonValue& object) : object_(object) {
  for (const auto [name, json] : object.As<simdjson::dom::object>("an object")) {
    fields_.push_back({json, &object, name});
  }
}

std::optional<JsonValue> JsonFields::Take(std::string_view name) {
  known_.push_back(name);
  const auto count = std::ranges::count(fields_, name, &JsonValue::name);
  if (count == 0) return {};
  const auto found = std::ranges::find(fields_, name, &JsonValue::name);
  const JsonValue value = *found;
  if (count > 1) value.Fail("is given twice");
  fields_.erase(found);
  return value.json.is_null() ? std::nullopt : std::optional(value);
}

JsonValue JsonFields::Require(std::string_view name) {
  const std::optional<JsonValue> value = Take(name);
  if (!value) object_.Fail(fmt::format("\"{}\" is missing", name));
  return *value;
}

void JsonFields::Finish() const {
  if (fields_.empty()) return;
  object_.Fail(fmt::format("unknown field \"{:.60}\" (the fields here are {})", fields_[0].name,
                           fmt::join(known_, ", ")));
}

}  // namespace rotofold

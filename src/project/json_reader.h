#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include <simdjson.h>

// Strict reading of JSON, with errors that name the place and the cause.

namespace rotofold {

// The result lives in `parser`. Throws Error, with the line and column, if the text is not JSON.
simdjson::dom::element ParseJson(simdjson::dom::parser& parser, const std::string& text);

// A JSON value that knows its place in the file.
struct JsonValue {
  simdjson::dom::element json;
  const JsonValue* parent = nullptr;
  std::string_view name;  // Empty in a list.
  size_t index = 0;

  // Such as "shapes[2].keys".
  std::string Place() const;
  [[noreturn]] void Fail(std::string_view cause) const;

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
    JsonValue item{.parent = this};
    for (const simdjson::dom::element element : As<simdjson::dom::array>("a list")) {
      item.json = element;
      visit(item);
      ++item.index;
    }
  }
};

// An object's fields. Each must be taken, so that a misspelt one is not silently lost.
class JsonFields {
 public:
  explicit JsonFields(const JsonValue& object);

  // A field that is null counts as missing.
  std::optional<JsonValue> Take(std::string_view name);
  JsonValue Require(std::string_view name);
  // Fails if a field has not been taken.
  void Finish() const;

 private:
  const JsonValue& object_;
  std::vector<JsonValue> fields_;
  std::vector<std::string_view> known_;
};

}  // namespace rotofold

#include "project/json_text.h"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace rotofold {

using Json = nlohmann::json;

std::string JsonString(std::string_view text, bool ascii) {
  return Json(text).dump(-1, ' ', ascii, Json::error_handler_t::replace);
}

std::string ValidUtf8(std::string_view text) { return Json::parse(JsonString(text)); }

std::string DescribeJsonError(std::string_view text) {
  // Builds nothing, so that a huge broken file costs no memory.
  struct Checker : nlohmann::detail::json_sax_acceptor<Json> {
    size_t offset = 0;
    std::string cause;

    bool parse_error(size_t at, const std::string& token, const Json::exception& error) {
      offset = at;
      cause = error.what();
      // It quotes all since the last string or number, which says less than the column does.
      const std::string quote = "; last read: '" + token + "'";
      if (const size_t found = cause.find(quote); found != std::string::npos) {
        cause.erase(found, quote.size());
      }
      return false;
    }
  } checker;
  if (Json::sax_parse(text, &checker)) return {};
  const std::string_view before = text.substr(0, checker.offset - 1);
  const size_t dash = checker.cause.find(" - ");
  const size_t start = dash == std::string::npos ? checker.cause.find("] ") + 2 : dash + 3;
  return fmt::format("line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                     before.size() - (before.rfind('\n') + 1) + 1,
                     ValidUtf8(checker.cause.substr(start, 160)));
}

}  // namespace rotofold

#include "lift/table.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include <csv.h>
#include <fmt/format.h>

#include "base/error.h"
#include "lift/tracks.h"

namespace rotofold::lift {
namespace {

using Cells = std::span<const std::string>;

constexpr std::string_view kSeparators = ",;\t| ";
constexpr int kMaxHeaderLine = 100;
constexpr std::size_t kMaxRowBytes = 1'000'000;

// Calls `visit` with each line's number and cells, until it returns false.
void ForEachRow(std::string_view text, char separator,
                const std::function<bool(int line, Cells)>& visit) {
  struct State {
    csv_parser parser{};
    std::vector<std::string> cells;
    std::size_t count = 0;
    std::size_t bytes = 0;  // Of the row so far, which a quoted cell may carry over several lines.
    bool merge_separators = false;
    bool ended = false;
    ~State() { csv_free(&parser); }
  } state;
  const auto on_cell = [](void* data, std::size_t size, void* context) {
    State& s = *static_cast<State*>(context);
    if (size == 0 && s.merge_separators) return;
    if (s.count == s.cells.size()) s.cells.emplace_back();
    s.cells[s.count++].assign(static_cast<const char*>(data), size);
  };
  const auto on_row = [](int, void* context) { static_cast<State*>(context)->ended = true; };
  state.merge_separators = separator == ' ';
  csv_init(&state.parser, 0);
  csv_set_delim(&state.parser, separator);
  // A line at a time, so that `visit` may throw without crossing the C library.
  for (int line = 1; !text.empty(); ++line) {
    std::size_t size = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) -
                       text.begin() + 1;
    if (size < text.size() && text[size - 1] == '\r' && text[size] == '\n') ++size;
    size = std::min(size, text.size());
    state.bytes += size;
    if (state.bytes > kMaxRowBytes) {
      throw Error("line {}: the row is over the limit of {} bytes", line, kMaxRowBytes);
    }
    csv_parse(&state.parser, text.data(), size, on_cell, on_row, &state);
    text.remove_prefix(size);
    if (text.empty()) csv_fini(&state.parser, on_cell, on_row, &state);
    if (!std::exchange(state.ended, false)) continue;
    state.bytes = 0;
    if (!visit(line, Cells(state.cells.data(), std::exchange(state.count, 0)))) return;
  }
}

std::string_view Trimmed(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  for (std::size_t size = 0; size != cell.size();) {
    size = cell.size();
    if (cell.starts_with(' ') || cell.starts_with('\t')) cell.remove_prefix(1);
    if (cell.ends_with(' ') || cell.ends_with('\t')) cell.remove_suffix(1);
    if (cell.starts_with(kNoBreakSpace)) cell.remove_prefix(kNoBreakSpace.size());
    if (cell.ends_with(kNoBreakSpace)) cell.remove_suffix(kNoBreakSpace.size());
  }
  return cell;
}

bool Spells(std::string_view cell, std::string_view lower_case) {
  return std::ranges::equal(Trimmed(cell), lower_case, {},
                            [](unsigned char c) { return std::tolower(c); });
}

struct Header {
  char separator = ',';
  int line = 0;
  std::size_t width = 0;
  std::vector<std::size_t> places;
};

Header FindHeader(std::string_view text, const std::vector<std::string_view>& columns,
                  std::string_view optional) {
  std::vector<std::string_view> lacking = columns;
  for (const char separator : kSeparators) {
    Header header{separator};
    ForEachRow(text, separator, [&](int line, Cells cells) {
      std::vector<std::string_view> absent;
      std::vector<std::size_t> places;
      for (const std::string_view name : columns) {
        const auto matches = [&](const std::string& cell) { return Spells(cell, name); };
        const auto count = std::ranges::count_if(cells, matches);
        if (count == 0 && name != optional) absent.push_back(name);
        if (count > 1 && separator != ' ')
          throw Error("line {}: two columns are named {}", line, name);
        places.push_back(std::ranges::find_if(cells, matches) - cells.begin());
      }
      if (absent.empty()) header = {separator, line, cells.size(), places};
      if (absent.size() < lacking.size() && separator != ' ') lacking = absent;
      return !absent.empty() && line < kMaxHeaderLine;
    });
    if (header.line > 0) return header;
  }
  if (lacking.size() + !optional.empty() >= columns.size()) {
    throw Error("there is no header line with the columns {}", fmt::join(columns, ","));
  }
  throw Error("the header has no column named {}; it needs {}", fmt::join(lacking, " or "),
              fmt::join(columns, ","));
}

std::optional<double> ParsePlain(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// Sets `grouped` if the number has the other mark between its thousands.
std::optional<double> ParseNumber(std::string_view cell, char decimal, bool& grouped) {
  if (decimal == '.') {
    if (const auto value = ParsePlain(cell)) return value;
  }
  cell = Trimmed(cell);
  for (const std::string_view missing : {"", "na", "n/a", "#n/a", "null"}) {
    if (Spells(cell, missing)) return NAN;
  }
  std::string plain(cell.starts_with('+') ? cell.substr(1) : cell);
  if (constexpr std::string_view kMinus = "\u2212"; plain.starts_with(kMinus)) {
    plain.replace(0, kMinus.size(), "-");
  }
  std::size_t end = std::min(plain.find(decimal), plain.size());
  if (end < plain.size()) plain[end] = '.';
  const char thousands = decimal == '.' ? ',' : '.';
  bool has_groups = false;
  for (; end > 4 && plain[end - 4] == thousands; has_groups = true) plain.erase(end -= 4, 1);
  const std::size_t other = cell.find(thousands);
  if (other != std::string_view::npos &&
      (!has_groups || plain.find(thousands) < end || cell.rfind(thousands) > cell.find(decimal))) {
    return std::nullopt;
  }
  grouped |= has_groups;
  return ParsePlain(plain);
}

// The table under one choice of decimal mark.
struct Reading {
  std::vector<double> values;
  std::vector<int> lines;
  int grouped_line = 0;  // The first line with a thousands mark.
  int bad_line = 0;      // The first that could not be read,
  std::string fault;     // and why.
};

Reading Read(std::string_view text, const Header& header,
             const std::vector<std::string_view>& columns, char decimal) {
  Reading reading;
  const auto is_empty = [](const std::string& cell) { return Trimmed(cell).empty(); };
  ForEachRow(text, header.separator, [&](int line, Cells cells) {
    if (line <= header.line || std::ranges::all_of(cells, is_empty)) return true;
    if (cells[0].starts_with('#') && !Spells(cells[0], "#n/a")) return true;
    if (std::ssize(reading.lines) == kMaxPositions) {
      throw Error("line {}: there are more than the limit of {} rows", line, kMaxPositions);
    }
    const auto fail = [&](std::string fault) {
      reading.bad_line = line;
      reading.fault = std::move(fault);
      return false;
    };
    if (!std::ranges::all_of(cells.subspan(std::min(header.width, cells.size())), is_empty)) {
      return fail(fmt::format("{} cells, where the header has {}", cells.size(), header.width));
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::size_t place = header.places[i];
      std::string_view cell = place < cells.size() ? cells[place] : std::string_view();
      if (place == header.width) cell = "0";
      bool grouped = false;
      const std::optional<double> value = ParseNumber(cell, decimal, grouped);
      if (!value || std::abs(*value) > kMaxMagnitude) {
        return fail(fmt::format("{} is \"{}\", which is {}", columns[i], cell.substr(0, 40),
                                value ? "too large" : "not a number"));
      }
      if (grouped && reading.grouped_line == 0) reading.grouped_line = line;
      reading.values.push_back(*value);
    }
    reading.lines.push_back(line);
    return true;
  });
  return reading;
}

}  // namespace

int WholeNumber(double value, std::string_view what) {
  if (value != std::trunc(value) || std::abs(value) > std::numeric_limits<int>::max()) {
    throw Error("{} is {}, and must be a whole number below 2^31", what, value);
  }
  return static_cast<int>(value);
}

Table ParseTable(std::string_view text, const std::vector<std::string_view>& columns,
                 std::string_view optional) {
  const Header header = FindHeader(text, columns, optional);
  Reading reading = Read(text, header, columns, '.');
  if (reading.bad_line > 0 || reading.grouped_line > 0) {
    Reading other = Read(text, header, columns, ',');
    if (reading.bad_line == 0 && other.bad_line == 0 && other.grouped_line > 0) {
      throw Error(
          "lines {} and {}: either the point or the comma could be the decimal mark; save "
          "the numbers without thousands separators",
          other.grouped_line, reading.grouped_line);
    }
    if (other.bad_line == 0 || (reading.bad_line > 0 && other.bad_line > reading.bad_line)) {
      reading = std::move(other);
    }
  }
  if (reading.bad_line > 0) throw Error("line {}: {}", reading.bad_line, reading.fault);
  if (reading.lines.empty()) throw Error("there are no rows under the header");
  const int rows = static_cast<int>(reading.lines.size());
  return {Matrix(ConstView{reading.values.data(), rows, static_cast<int>(columns.size())}),
          std::move(reading.lines)};
}

}  // namespace rotofold::lift

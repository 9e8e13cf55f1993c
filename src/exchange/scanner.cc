#include "exchange/scanner.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "base/error.h"
#include "project/json_text.h"

namespace rotofold {
namespace {

bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// Scripts that are pasted from a web page or a chat come with these.
constexpr std::string_view kNoBreakSpace = "\u00A0";

// The length of the space that `rest` starts with, or 0. It is not empty.
size_t SpaceAt(std::string_view rest) {
  if (rest[0] != kNoBreakSpace[0]) return IsSpace(rest[0]) ? 1 : 0;
  return rest.starts_with(kNoBreakSpace) ? kNoBreakSpace.size() : 0;
}

bool EndsWord(std::string_view rest) {
  return rest.empty() || SpaceAt(rest) > 0 || rest[0] == '{' || rest[0] == '}';
}

std::string Excerpt(std::string_view word) { return JsonString(word.substr(0, 30)); }

}  // namespace

std::string AtLine(std::string_view text, size_t offset, std::string_view cause) {
  return fmt::format("line {}: {}", std::ranges::count(text.substr(0, offset), '\n') + 1, cause);
}

std::optional<double> ParseNumber(std::string_view word) {
  if (word.starts_with("0x") || word.starts_with('+')) word.remove_prefix(1);
  const char* const last = word.end();
  double number = 0;
  std::from_chars_result result = {};
  if (word.starts_with('x')) {
    std::uint32_t bits = 0;
    result = std::from_chars(word.begin() + 1, last, bits, 16);
    number = std::bit_cast<float>(bits);
  } else {
    result = std::from_chars(word.begin(), last, number);
  }
  if (result.ec != std::errc() || result.ptr != last || !std::isfinite(number)) return {};
  return number;
}

void Scanner::SkipSpace() {
  for (size_t space = 1; space > 0 && offset_ < text_.size(); offset_ += space) {
    space = SpaceAt(text_.substr(offset_));
  }
}

bool Scanner::AtEnd() {
  SkipSpace();
  return offset_ >= text_.size();
}

char Scanner::Peek() {
  if (AtEnd()) throw Error("the text ends too early");
  return text_[offset_];
}

bool Scanner::Take(char brace) {
  if (Peek() != brace) return false;
  ++offset_;
  return true;
}

bool Scanner::Take(std::string_view word) {
  if (Peek() != word[0] || !text_.substr(offset_).starts_with(word)) return false;
  const size_t end = offset_ + word.size();
  if (!EndsWord(text_.substr(end))) return false;
  offset_ = end;
  return true;
}

void Scanner::Expect(char brace) {
  if (!Take(brace)) throw Error("expected {} before {}", brace, Excerpt(RestOfLine()));
}

bool Scanner::TakeBlock(std::string_view name) {
  Scanner ahead = *this;
  if (!ahead.Take('{') || !ahead.Take(name)) return false;
  *this = ahead;
  return true;
}

size_t Scanner::EndOfQuote(size_t start, bool same_line) const {
  for (size_t i = start + 1; i < text_.size() && !(same_line && text_[i] == '\n'); ++i) {
    if (text_[i] == '"') return i + 1;
    if (text_[i] == '\\') ++i;
  }
  return std::string_view::npos;
}

std::string_view Scanner::Word() {
  const char first = Peek();
  const size_t start = offset_;
  if (first == '{' || first == '}') throw Error("expected a word, not {}", first);
  if (first == '"') {
    const size_t end = EndOfQuote(start, /*same_line=*/false);
    if (end == std::string_view::npos) throw Error("a quotation is never closed");
    offset_ = end;
  } else {
    while (!EndsWord(text_.substr(offset_))) {
      offset_ = std::min(offset_ + (text_[offset_] == '\\' ? 2 : 1), text_.size());
    }
  }
  return text_.substr(start, offset_ - start);
}

std::string Scanner::Text() {
  const bool enclosed = Peek() == '"' || Peek() == '{';
  const size_t start = offset_;
  SkipItem();
  const std::string_view raw = enclosed ? text_.substr(start + 1, offset_ - start - 2)
                                        : text_.substr(start, offset_ - start);
  std::string text;
  for (size_t i = 0; i < raw.size(); ++i) {
    const bool escaped = raw[i] == '\\' && i + 1 < raw.size();
    if (escaped) ++i;
    text += escaped && raw[i] == 'n' ? '\n' : raw[i];
  }
  return text;
}

double Scanner::Number() {
  const std::string_view word = Word();
  const std::optional<double> number = ParseNumber(word);
  if (!number) throw Error("expected a number, not {}", Excerpt(word));
  return *number;
}

int Scanner::Integer() {
  const double number = Number();
  if (std::abs(number) > std::numeric_limits<int>::max()) throw Error("{} is too large", number);
  return static_cast<int>(number);
}

void Scanner::SkipItem() {
  if (Take('{')) return SkipRest();
  Word();
}

void Scanner::SkipRest() {
  // Tcl counts every brace that is not escaped. Only a quoted value of this very block, which a
  // person may have typed, is let off that rule.
  size_t depth = 1;
  size_t unclosed_until = 0;
  for (size_t i = offset_; i < text_.size(); ++i) {
    const char c = text_[i];
    if (c == '\\') {
      ++i;
    } else if (c == '{') {
      ++depth;
    } else if (c == '}' && --depth == 0) {
      offset_ = i + 1;
      return;
    } else if (c == '"' && depth == 1 && i >= unclosed_until && IsSpace(text_[i - 1])) {
      const size_t end = EndOfQuote(i, /*same_line=*/true);
      if (end == std::string_view::npos) {
        unclosed_until = text_.find('\n', i);
      } else if (EndsWord(text_.substr(end))) {
        i = end - 1;
      }
    }
  }
  throw Error("the text ends before the brace opened here is closed");
}

std::string_view Scanner::RestOfLine() {
  const size_t end = std::min(text_.find_first_of("\r\n", offset_), text_.size());
  std::string_view line = text_.substr(offset_, end - offset_);
  offset_ = end;
  while (!line.empty() && IsSpace(line.front())) line.remove_prefix(1);
  while (!line.empty() && IsSpace(line.back())) line.remove_suffix(1);
  return line;
}

void Scan(std::string_view text, const std::function<void(Scanner&)>& read) {
  Scanner in(text);
  try {
    read(in);
  } catch (const Error& error) {
    throw Error("{}", AtLine(text, in.offset(), error.what()));
  }
}

}  // namespace rotofold

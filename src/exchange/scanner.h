#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace rotofold {

// "line 12: cause", for the line that holds text[offset].
std::string AtLine(std::string_view text, size_t offset, std::string_view cause);

// A finite decimal, or `x` or `0x` and the hexadecimal bits of a float. Ignores the locale.
std::optional<double> ParseNumber(std::string_view word);

// Reads Tcl-like text as data: words, quoted strings and braces. A copy is a bookmark.
// Errors carry no place: Scan adds it.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  size_t offset() const { return offset_; }
  void Seek(size_t offset) { offset_ = offset; }

  bool AtEnd();
  // The next character that is not white space. Throws at the end of the text.
  char Peek();
  // Moves past `brace` or `word`, if it comes next.
  bool Take(char brace);
  bool Take(std::string_view word);
  void Expect(char brace);
  // Moves past the opening brace and first word of a block, if that word is `name`.
  bool TakeBlock(std::string_view name);

  // As it is written, quotes included.
  std::string_view Word();
  // Without quotes, braces and escapes.
  std::string Text();
  double Number();
  int Integer();

  // A word, a quoted string, or a block with all that it holds.
  void SkipItem();
  // To just past the brace that closes the current block.
  void SkipRest();
  std::string_view RestOfLine();

 private:
  void SkipSpace();
  size_t EndOfQuote(size_t start, bool same_line) const;

  std::string_view text_;
  size_t offset_ = 0;
};

// Runs `read` over the text, and starts its errors with the line that it had reached.
void Scan(std::string_view text, const std::function<void(Scanner&)>& read);

}  // namespace rotofold

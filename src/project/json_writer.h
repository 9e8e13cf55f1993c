#pragma once

#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/compile.h>

namespace rotofold {

// JSON text in which the caller chooses, for each list and object, whether it breaks into lines.
class JsonWriter {
 public:
  enum class Layout { kOneLine, kLines };

  explicit JsonWriter(int depth = 0) : depth_(depth) {}

  std::string Finish() { return std::move(text_); }
  void Raw(std::string_view text) { text_ += text; }

  template <typename Body>
  void Group(std::string_view brackets, Layout layout, const Body& body) {
    const Layout outer = std::exchange(layout_, layout);
    const int indent = layout == Layout::kLines ? 1 : 0;
    text_ += brackets[0];
    depth_ += indent;
    first_ = true;
    body();
    depth_ -= indent;
    if (!first_) BreakLine();
    text_ += brackets[1];
    first_ = false;
    layout_ = outer;
  }

  template <typename Items, typename WriteItem>
  void List(const Items& items, Layout layout, const WriteItem& write) {
    Group("[]", layout, [&] {
      for (const auto& item : items) {
        StartItem();
        write(item);
      }
    });
  }

  void StartItem() {
    if (!first_) text_ += ',';
    if (!first_ && layout_ == Layout::kOneLine) text_ += ' ';
    first_ = false;
    BreakLine();
  }

  void Name(std::string_view name) {
    StartItem();
    text_.append("\"").append(name).append("\": ");
  }

  // The shortest digits that read back to the same bits.
  void Number(double number) {
    // JSON readers take "-0" for an integer, and drop its sign.
    if (number == 0 && std::signbit(number)) return Raw("-0.0");
    std::array<char, 32> digits;
    text_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
  }

 private:
  void BreakLine() {
    if (layout_ == Layout::kLines) text_.append("\n").append(2 * depth_, ' ');
  }

  std::string text_;
  int depth_;
  Layout layout_ = Layout::kOneLine;
  bool first_ = true;
};

}  // namespace rotofold

#include "base/text.h"

#include <iconv.h>

#include <cstdint>

#include "base/error.h"

namespace rotofold {
namespace {

std::string FromUtf16(std::string bytes) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw Error("cannot read UTF-16 here");
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  size_t unread = bytes.size();
  size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) throw Error("the UTF-16 text is damaged at byte {}", bytes.size() - unread);
  text.resize(text.size() - room);
  return text;
}

}  // namespace

std::string DecodeText(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    bytes = FromUtf16(std::move(bytes));
  }
  // A file that has been through two programs may have two marks.
  constexpr std::string_view kMark = "\uFEFF";
  size_t start = 0;
  while (std::string_view(bytes).substr(start).starts_with(kMark)) start += kMark.size();
  bytes.erase(0, start);
  return bytes;
}

std::string LowerCase(std::string text) {
  for (char& c : text) c = 'A' <= c && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

}  // namespace rotofold

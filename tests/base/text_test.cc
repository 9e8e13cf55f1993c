#include "base/text.h"

#include "support/errors.h"

namespace rotofold {
namespace {

using namespace std::string_literals;

TEST(Text, IsTheSameInEveryEncodingThatHasAMark) {
  for (const std::string& bytes :
       {"aé😀"s, "\uFEFFaé😀"s, "\uFEFF\uFEFFaé😀"s, "\xFF\xFE\x61\0\xE9\0\x3D\xD8\0\xDE"s,
        "\xFE\xFF\0\x61\0\xE9\xD8\x3D\xDE\0"s}) {
    EXPECT_EQ(DecodeText(bytes), "aé😀");
  }
  EXPECT_THAT([] { DecodeText("\xFF\xFE\x61\0\x3D\xD8\x61\0"s); }, FailsWith("damaged at byte 4"));
}

}  // namespace
}  // namespace rotofold

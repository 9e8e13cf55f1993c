#include "engine/suggest.h"

#include <gmock/gmock.h>

namespace rotofold {
namespace {

// One key on frame 0, and forty frames on each side whose doubt grows by `drift` with each.
Shape Drifting(double drift) {
  Shape shape = {.id = 1, .topology = {Basis::kBSpline, true, 3}};
  shape.keys = {{0, {{{0, 0}, {100, 0}, {0, 100}}}}};
  for (const int first : {-40, 1}) {
    std::vector<SolvedFrame> frames(40, {shape.keys[0].value});
    for (int i = 0; i < 40; ++i) frames[i].doubt.assign(3, drift * std::abs(first + i));
    shape.solution.push_back({first, std::move(frames)});
  }
  return shape;
}

TEST(SuggestKeys, StopsWhereALoneKeysOutlineIsLost) {
  const std::vector<Suggestion> steady = SuggestKeys(Drifting(0.01));
  const std::vector<Suggestion> lost = SuggestKeys(Drifting(0.25));
  ASSERT_EQ(lost.size(), 2U);
  EXPECT_GT(std::abs(steady.at(0).frame), 25);
  EXPECT_THAT((std::vector{lost[0].frame, lost[1].frame}), testing::UnorderedElementsAre(-12, 12));
  EXPECT_NEAR(lost[0].benefit, 25 * steady[0].benefit, 1e-6);
}

}  // namespace
}  // namespace rotofold

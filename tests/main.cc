#include <cstdlib>

#include <gmock/gmock.h>

int main(int argc, char** argv) {
  // Property tests draw the same cases on every run, unless RC_PARAMS asks for others.
  setenv("RC_PARAMS", "seed=1 max_success=50", /*replace=*/0);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}

#include <gmock/gmock.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // A fixed seed, unless the caller has set another.
  setenv("RC_PARAMS", "seed=1 max_success=300", 0);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}

#include <gmock/gmock.h>
#include <tbb/global_control.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // A fixed seed, unless the caller has set another.
  setenv("RC_PARAMS", "seed=1 max_success=300", 0);
#ifdef WEFT_THREAD_SANITIZER
  // It cannot see how TBB hands work to its threads, so the only ones are those that a test starts.
  const tbb::global_control no_workers(tbb::global_control::max_allowed_parallelism, 1);
#endif
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}

#include "explorer/memory.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <limits>

#include "support/process.h"

namespace weft::explorer {
namespace {

class ControlGroups : public testing::Test {
 protected:
  void write(const std::string& name, const std::string& content) const {
    std::filesystem::create_directories(std::filesystem::path(root_.path(name)).parent_path());
    root_.write(name, content);
  }
  std::size_t unused() const { return unused_in_control_groups(root_.path("")); }

 private:
  test::Scratch root_;
};

TEST_F(ControlGroups, LeaveWhatTheTightestAncestorHasNotUsed) {
  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  EXPECT_EQ(unused(), std::numeric_limits<std::size_t>::max());
  write("sys/fs/cgroup/memory.max", "9000\n");
  write("sys/fs/cgroup/job/memory.max", "5000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\nshmem 200\n");
  EXPECT_EQ(unused(), 3800);
}

TEST_F(ControlGroups, OfTheFirstVersionCountToo) {
  write("proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n");
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000\n");
  write("sys/fs/cgroup/memory/job/memory.stat", "rss 1\ntotal_cache 3000\ntotal_rss 1000\n");
  EXPECT_EQ(unused(), 4000);
}

}  // namespace
}  // namespace weft::explorer

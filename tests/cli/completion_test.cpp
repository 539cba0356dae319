#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "support/commands.h"

namespace weft::cli {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Completion : public test::Commands {
 protected:
  std::string after(std::vector<std::string> words) const {
    words.insert(words.begin(), "--complete");
    return run(0, words).out;
  }
};

TEST_F(Completion, OffersCommandsAndTheirOwnOptions) {
  EXPECT_THAT(after({"topo"}), StartsWith("topology\tMeasure"));
  EXPECT_THAT(after({"--v"}), StartsWith("--version\t"));
  EXPECT_THAT(after({"check", "--sym"}), StartsWith("--symmetry\t"));
  EXPECT_EQ(after({"simulate", "--sym"}), "");
  EXPECT_EQ(after({"nonsense", ""}), "");
  EXPECT_EQ(after({}), "");
}

TEST_F(Completion, OffersTheValuesOfAnOption) {
  EXPECT_EQ(after({"check", "--por", "o"}), "on\noff\n");
  EXPECT_EQ(after({"check", "--engine=n"}), "--engine=native\n");
  EXPECT_EQ(after({"cache", "--protocol", "moe"}), "moesi\n");
  EXPECT_EQ(after({"check", "--report", ""}), ":files\n");
  EXPECT_EQ(after({"check", "--threads", ""}), "");
}

TEST_F(Completion, OffersModelsAndTheirVariants) {
  EXPECT_EQ(after({"check", "--all", "-D", "N=2", "peter"}), "peterson\n:files\n");
  EXPECT_EQ(after({"test", "paxos", "peter"}), "peterson\n:files\n");
  EXPECT_EQ(after({"replay", "paxos", "peter"}), ":files\n");
  EXPECT_THAT(after({"check", "--threads", "2", "paxos", "--variant", ""}), HasSubstr("\nown_value\n"));
  EXPECT_EQ(after({"check", write("broken.weft", "variant {"), "--variant", ""}), "");
}

}  // namespace
}  // namespace weft::cli

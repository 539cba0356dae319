#include "hw/cache/trace.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "support/process.h"
#include "support/refusal.h"

namespace weft::hw::cache {
namespace {

using Kind = Access::Kind;
using testing::ElementsAre;
using testing::StartsWith;

std::vector<Access> records(const std::string& text, bool decimal = false) {
  const test::Scratch scratch;
  const explorer::Control control;
  TraceReader reader(scratch.write("trace", text), decimal, control);
  std::vector<Access> all;
  for (auto batch = reader.next(); !batch.empty(); batch = reader.next())
    all.insert(all.end(), batch.begin(), batch.end());
  return all;
}

std::string error(const std::string& text) {
  return test::refusal_of([&] { records(text); });
}

TEST(Trace, ReadsDin) {
  EXPECT_THAT(records("2 0 the rest is a comment\n0 1F\n1 0x70f6\n3 8\n4 0\n"),
              ElementsAre(Access{0, 1, 0, Kind::Fetch}, Access{0x1f}, Access{0x70f6, 1, 0, Kind::Write}, Access{8},
                          Access{.kind = Kind::Flush}));
  EXPECT_THAT(records("i 40 4\nw 80 10 a comment\nr 8\n"),
              ElementsAre(Access{0x40, 4, 0, Kind::Fetch}, Access{0x80, 16, 0, Kind::Write}, Access{8}));
}

TEST(Trace, ReadsLackey) {
  EXPECT_THAT(
      records("==7== Lackey\n--7-- warning\nSB 0401ab70\nI  0401ab70,3\n S 1fff000d78,8\n L 10,16\n M 20,4\n==7== \n"),
      ElementsAre(Access{0x401ab70, 3, 0, Kind::Fetch}, Access{0x1fff000d78, 8, 0, Kind::Write}, Access{0x10, 16},
                  Access{0x20, 4, 0, Kind::Modify}));
}

TEST(Trace, ReadsSeveralCores) {
  EXPECT_THAT(records("# a title\n0 R 0x10\n\n12 w a0 16 # why\n"),
              ElementsAre(Access{0x10}, Access{0xa0, 16, 12, Kind::Write}));
  EXPECT_THAT(records("0 R 64\n0 R 0x64\n", true), ElementsAre(Access{64}, Access{0x64}));
}

TEST(Trace, IsTheSameHoweverItWasSaved) {
  for (const char* text : {"0 R 10 4\r\n1 W 20\r\n", "0 R 10 4\r1 W 20\r", "\xef\xbb\xbf 0\tR\t10\t4 \n1 W 20",
                           "0,R,10,4\n\n1, W, 20,\n\n"})
    EXPECT_THAT(records(text), ElementsAre(Access{0x10, 4}, Access{0x20, 1, 1, Kind::Write})) << text;
}

TEST(Trace, KeepsItsPlaceWhereverABufferEnds) {
  constexpr std::size_t count = LineStream::capacity / 2;
  std::string lines;
  for (std::size_t i = 0; i < count; ++i) lines += "1 abc\r\n";
  for (std::size_t shift = 0; shift < 7; ++shift) {
    const std::string text = std::string(shift, ' ') + lines;
    EXPECT_EQ(std::ranges::count(records(text), Access{0xabc, 1, 0, Kind::Write}), count);
    EXPECT_THAT(error(text + "9 0"), StartsWith(fmt::format("{}:1:", count + 1)));
  }
}

TEST(Trace, ARecordThatTakesLongEndsItsBatch) {
  const test::Scratch scratch;
  const explorer::Control control;
  for (const char* text : {"0 10\n4 0\n0 10\n", "0 R 10\n0 R 10 65536\n0 R 10\n"})
    EXPECT_EQ(TraceReader(scratch.write("trace", text), false, control).next().size(), 2) << text;
}

TEST(Trace, SaysWhereAndWhyItIsRefused) {
  EXPECT_EQ(error("0 10\n0 1g\n"), "2:3: expected a hexadecimal address of 64 bits, found '1g'");
  EXPECT_EQ(error("0 10\n7 10\n"), "2:1: expected a din label from 0 to 4, found '7'");
  EXPECT_EQ(error("0 X 10\n"), "1:3: expected R or W, found 'X'");
  EXPECT_EQ(error("1024 R 10\n"), "1:1: expected a core from 0 to 1023, found '1024'");
  EXPECT_EQ(error("0 R 10 0\n"), "1:8: expected a size from 1 to 65536, found '0'");
  EXPECT_EQ(error("0 R 10 4 4\n"), "1:10: expected the end of the line, found '4'");
  EXPECT_EQ(error(" L 10,4\n L 10"), "2:6: expected a size from 1 to 65536, but the line ends");
  EXPECT_EQ(error("0 R ffffffffffffffff 2\n"), "1:22: the access runs past the last 64-bit address");
  EXPECT_THAT(error("0 10000000000000000\n"), StartsWith("1:3: expected a hexadecimal address"));
  EXPECT_THAT(error("c 0 0\n"), StartsWith("1:1: copy-back"));
  EXPECT_THAT(error("hello\n"), StartsWith("1:1: expected a record of din"));
  EXPECT_THAT(error("==1== nothing\n"), StartsWith("0:0: the trace has no accesses"));
  EXPECT_THAT(error(std::string("0\0 \0", 4)), StartsWith("0:0: the file is binary"));
  EXPECT_THAT(error(std::string(LineStream::capacity, '0')), StartsWith("0:0: a line is longer"));
}

}  // namespace
}  // namespace weft::hw::cache

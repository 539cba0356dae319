// The explorer verifies the tables that the simulator runs.

#include "hw/cache/protocol.h"

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "bus_system.h"
#include "properties/check.h"

namespace weft::hw::cache {
namespace {

using testing::Contains;
using testing::IsEmpty;
using testing::IsSupersetOf;

properties::Verdict explore(const Protocol& protocol, std::size_t caches, unsigned words) {
  test::BusSystem system(protocol, caches, words);
  explorer::Control control;
  return properties::check(system, {.threads = 1, .all = true}, control);
}

std::vector<std::string> broken(const Protocol& protocol, unsigned words = 1) {
  std::vector<std::string> names;
  for (const properties::PropertyVerdict& property : explore(protocol, 3, words).properties) {
    if (property.outcome != properties::Outcome::Verified) names.push_back(property.name);
  }
  return names;
}

/// A copy of a table, to spoil.
struct Variant : Protocol {
  explicit Variant(std::string_view of) : Protocol(protocol_named(of)) {}

  State state(std::string_view row_name) const {
    return static_cast<State>(std::ranges::find(rows, row_name, &Row::name) - rows.begin());
  }
  Row& row(std::string_view row_name) { return rows.at(static_cast<std::size_t>(state(row_name))); }
};

TEST(Protocols, ReachTheStatesThatRumurCounts) {
  const std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> states{
      {"msi", {16, 28}},   {"mesi", {20, 34}},       {"mosi", {32, 76}},
      {"moesi", {36, 82}}, {"write-once", {20, 34}}, {"write-update", {36, 82}}};
  for (const auto& [name, expected] : states) {
    EXPECT_EQ(explore(protocol_named(name), 2, 1).counts.states, expected.first) << name;
    EXPECT_EQ(explore(protocol_named(name), 3, 1).counts.states, expected.second) << name;
  }
}

// With two words, a write that keeps a stale rest of the line shows too.
TEST(Protocols, AreCoherent) {
  for (const Protocol& protocol : protocols()) {
    EXPECT_EQ(explore(protocol, 3, 2).outcome, properties::Outcome::Verified) << protocol.name;
    if (protocol.name == "write-update") continue;
    EXPECT_THAT(broken(without_write_allocation(protocol), 2), IsEmpty()) << protocol.name;
  }
}

TEST(Protocols, ALoneWriterGoesPrivate) {
  Variant update("write-update");
  EXPECT_EQ(update.row("SharedClean").write.alone, update.state("PrivateClean"));
  EXPECT_EQ(update.row("SharedDirty").write.alone, update.state("PrivateClean"));
}

TEST(SpoiledProtocols, SilentWritesAreCaught) {
  Variant msi("msi");
  msi.row("S").write.message = Message::None;
  EXPECT_THAT(broken(msi), IsSupersetOf({"single_writer", "copies_fresh"}));
  Variant mosi("mosi");
  mosi.row("O").write.message = Message::None;
  EXPECT_THAT(broken(mosi), Contains("copies_fresh"));
  Variant once("write-once");
  once.row("Valid").write.message = Message::Upgrade;
  EXPECT_THAT(broken(once), Contains("memory_fresh_unless_owned"));
}

TEST(SpoiledProtocols, MissingFlushesAreCaught) {
  for (const auto& [name, row] : {std::pair{"msi", "M"}, {"write-once", "Dirty"}}) {
    Variant variant(name);
    variant.row(row).sees_read.flush = false;
    EXPECT_THAT(broken(variant), Contains("memory_fresh_unless_owned")) << name;
  }
  Variant mosi("mosi");
  mosi.row("O").sees_read.supply = false;
  EXPECT_THAT(broken(mosi), Contains("copies_fresh"));
  Variant update("write-update");
  update.row("SharedDirty").write.flush = false;
  EXPECT_THAT(broken(update, 1), IsEmpty());
  EXPECT_THAT(broken(update, 2), Contains("memory_fresh_unless_owned"));
}

TEST(SpoiledProtocols, IgnoredSnoopsAreCaught) {
  for (const auto& [name, row] :
       {std::pair{"mesi", "E"}, {"moesi", "E"}, {"write-once", "Reserved"}, {"write-update", "PrivateClean"}}) {
    Variant variant(name);
    variant.row(row).sees_read.next = variant.state(row);
    EXPECT_THAT(broken(variant), Contains("single_writer")) << name;
  }
  Variant mesi("mesi");
  mesi.row("I").read.shared = mesi.state("E");
  EXPECT_THAT(broken(mesi), Contains("single_writer"));
  Variant through("write-through");
  through.row("Valid").sees_write.next = through.state("Valid");
  EXPECT_THAT(broken(through), Contains("copies_fresh"));
}

}  // namespace
}  // namespace weft::hw::cache

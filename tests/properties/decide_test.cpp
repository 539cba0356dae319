// An exhaustive search without a candidate does not verify a property whose own pass has not come to its end.

#include "properties/driver/decide.h"

#include <gtest/gtest.h>

#include <memory>
#include <span>

namespace weft::properties {
namespace {

class SystemOfOneProperty : public explorer::System {
 public:
  explicit SystemOfOneProperty(lts::Property::Kind kind) : property_{.kind = kind, .name = "p", .instances = 2} {}

  std::size_t width() const override { return 1; }
  std::span<const lts::Property> properties() const override { return {&property_, 1}; }
  std::unique_ptr<explorer::Stepper> stepper() override { return nullptr; }
  std::unique_ptr<explorer::Replayer> replayer() override { return nullptr; }

 private:
  lts::Property property_;
};

TEST(Decide, VerifiesAPropertyOfTheGraphOnlyAfterItsPass) {
  using enum lts::Property::Kind;
  for (const lts::Property::Kind kind : {Possible, Temporal}) {
    const SystemOfOneProperty system(kind);
    const PropertyTable table(system, {});
    Findings findings{.is_exhaustive = true, .lacks_states = false};

    EXPECT_EQ(decide(table, findings, explorer::Limit::None).outcome, Outcome::Incomplete);
    findings.completed[0] = "";
    EXPECT_EQ(decide(table, findings, explorer::Limit::None).outcome, Outcome::Verified);
  }
}

}  // namespace
}  // namespace weft::properties

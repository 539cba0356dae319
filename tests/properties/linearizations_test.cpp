// The room for linearizations grows in whatever runs the model, and shows in no answer.

#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "lang/system/model_system.h"
#include "properties/check.h"
#include "properties/explore/simulation.h"
#include "properties/explore/walk.h"
#include "support/checking.h"

namespace weft::properties {
namespace {

/// Three pending appends can take effect in 16 ways. The count is wrong only once all have returned.
std::unique_ptr<const ir::Model> three_appends() {
  return test::read_weft(R"(
    spec Log {
      var items: queue<1..3, 3>
      fn append(item: 1..3) { items.push(item) }
      fn size() -> 0..3 { items.size }
    }
    linearizable Log
    atomic var started: 0..3
    atomic var finished: 0..3
    fn append(item: 1..3) implements Log.append { started.fetch_add(1); finished.fetch_add(1) }
    fn size() -> 0..3 implements Log.size { await finished == 3; 2 }
    thread Writer[me: 1..3] { append(me) }
    thread Reader { let seen = size() })");
}

TEST(Linearizations, GiveOneAnswerOnAnyThreadsAndEngine) {
  const auto model = three_appends();
  const Verdict verdict = test::check(*model);
  EXPECT_EQ(test::summary(verdict), "linearizability 7");
  EXPECT_EQ(test::full_answer(verdict),
            test::full_answer(test::check(*model, {.engine = lang::EngineChoice::Native, .threads = 3})));
}

TEST(Linearizations, GrowInASimulation) {
  const auto model = three_appends();
  lang::ModelSystem system(*model, {lang::EngineChoice::Interpret, false});
  const std::size_t width = system.width();
  explorer::Control control;
  const Simulation result = simulate(CheckContext(system, {.threads = 2}, control), {.runs = 10, .depth = 20});
  EXPECT_EQ(test::summary(result.verdict), "linearizability 7");
  EXPECT_GT(system.width(), width);
}

TEST(Linearizations, GrowInAWalkByHand) {
  const auto model = three_appends();
  lang::ModelSystem system(*model, {lang::EngineChoice::Interpret, false});
  const std::size_t width = system.width();
  explorer::Control control;
  const CheckContext context(system, {.threads = 1}, control);
  Walk walk(context);
  while (walk.options() > 0) walk.take(0);
  EXPECT_EQ(test::summary(walk.verdict()), "linearizability 7");
  EXPECT_GT(system.width(), width);
}

}  // namespace
}  // namespace weft::properties

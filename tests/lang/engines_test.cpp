#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <vector>

#include "lang/system/engine.h"
#include "support/checking.h"
#include "support/random.h"
#include "support/random_murphi.h"

namespace weft::lang {
namespace {

std::vector<ir::Word> contents(FiringBuffer& firings, bool is_test) {
  std::vector<ir::Word> all{firings.size, firings.fired, firings.watches};
  all.insert(all.end(), firings.marks().begin(), firings.marks().end());
  for (std::size_t i = 0; i < firings.size; ++i) {
    all.push_back(static_cast<ir::Word>(firings.edges[i].step));
    if (!is_test) std::ranges::copy(firings.successors()[i], std::back_inserter(all));
  }
  return all;
}

/// Native code leaves a state to the interpreter exactly if something fails in it, and otherwise does the same.
void compare_engines(const ir::Model& model, const analysis::Precautions& precautions) {
  const Engine engine(model, precautions, EngineChoice::Native);
  const jit::NativeCode& native = *engine.native();
  interpreter::Interpreter interpreter(model, precautions);
  const std::set<explorer::State> states = test::reachable_states(model, 100);
  const std::vector<const ir::Rule*> units = model.units();
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    FiringBuffer expected(engine, units[unit]->instances, FiringBuffer::Use::Rules);
    FiringBuffer actual(engine, units[unit]->instances, FiringBuffer::Use::Rules);
    for (const explorer::State& state : states) {
      for (FiringBuffer* firings : {&expected, &actual}) {
        firings->clear();
        std::ranges::fill(firings->marks(), 0);
      }
      interpreter.fire(*units[unit], state, 0, expected);
      const bool failed = native[unit](state.data(), 0, 1, &actual) == 0;
      RC_ASSERT(failed == !expected.faults->empty());
      // A test's firings are not counted.
      if (units[unit]->is_test) actual.fired = expected.fired;
      if (!failed) RC_ASSERT(contents(actual, units[unit]->is_test) == contents(expected, units[unit]->is_test));
    }
  }
}

RC_GTEST_PROP(Engines, FireAlikeOnRandomModels, ()) {
  const std::string text = test::random_murphi();
  RC_LOG(text);
  const auto model = test::read_murphi(text);
  compare_engines(*model, test::one_in(2) ? analysis::Symmetry(*model).precautions() : analysis::Precautions());
}

RC_GTEST_PROP(Engines, GiveTheSameAnswerOnRandomModels, ()) {
  const std::string text = test::random_murphi();
  RC_LOG(text);
  const auto model = test::read_murphi(text);
  constexpr std::size_t most = 2000;
  RC_PRE(test::reachable_states(*model, most).size() < most);
  RC_ASSERT(test::full_answer(test::check(*model, {.engine = EngineChoice::Native})) ==
            test::full_answer(test::check(*model)));
}

std::string wide_expression(int depth) {
  if (depth == 0) return test::one_of({"a", "b", "c", "(-1)", "63", "64", "0x7fffffffffffffff", "0xffffffffffffffff"});
  return fmt::format("({} {} {})", wide_expression(depth - 1),
                     test::one_of({"+", "-", "*", "*", "/", "%", "<<", ">>", "&", "|", "^"}),
                     wide_expression(test::between(0, depth - 1)));
}

RC_GTEST_PROP(Engines, CalculateAlikeAtTheEdgesOfAWord, ()) {
  const std::string text = fmt::format(R"(
    var a: -0x8000000000000000..0x7ffffffffffffffe; b: 0..0xfffffffffffffffe; c: -70..70; low, high: 0..0x7fffffffffffffff;
    ruleset i: 0..2; j: 0..2; k := -66 to 66 by 13 do startstate
      a := i = 0 ? -0x8000000000000000 : (i = 1 ? -1 : 0x7ffffffffffffffe); b := j * 0x7fffffffffffffff; c := k;
    end end;
    rule alias r: {} do low := r & 0x7fffffffffffffff; high := (r >> 63) & 0x7fffffffffffffff end end;
    rule for i := a to a + c by 7 do low := i & 0xff end end)",
                                       wide_expression(test::between(1, 3)));
  RC_LOG(text);
  compare_engines(*test::read_murphi(text), {});
}

TEST(Engines, ASmallModelNeverStartsTheCompiler) {
  const auto model = test::read_murphi("var x: boolean; startstate x := true end");
  Engine engine(*model, {}, EngineChoice::Auto);
  EXPECT_EQ(engine.native(), nullptr);
}

TEST(Engines, ALongSearchChangesToNativeCodeOnTheWay) {
  const auto model = test::read_murphi(R"(
    var bit: array [0..19] of boolean;
    startstate clear bit end;
    ruleset i: 0..19 do rule !bit[i] ==> bit[i] := true end end)");
  ModelSystem system(*model, {});
  explorer::Control control;
  EXPECT_EQ(test::summary(properties::check(system, {.threads = 2, .deadlock = false}, control)),
            "verified 1048576 10485760");
  EXPECT_TRUE(system.compiled());
}

}  // namespace
}  // namespace weft::lang

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "lang/system/runner.h"
#include "support/checking.h"
#include "support/random.h"
#include "support/random_model.h"

namespace weft::lang {
namespace {

/// In the order of the parents. That among one parent's steps is left as it is.
std::vector<ir::Word> contents(FiringBuffer& firings, bool is_test) {
  // A test's firings are not counted.
  std::vector<ir::Word> all{firings.size, is_test ? 0 : firings.fired, firings.watches};
  all.insert(all.end(), firings.marks().begin(), firings.marks().end());
  std::vector<std::size_t> order(firings.size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return firings.edges[i].parent; });
  for (const std::size_t i : order) {
    all.insert(all.end(), {firings.edges[i].parent, static_cast<ir::Word>(firings.edges[i].step)});
    if (!is_test) std::ranges::copy(firings.successors()[i], std::back_inserter(all));
  }
  return all;
}

/// Native code leaves states to the interpreter exactly if something fails in one, and otherwise does the same.
void compare_engines(const ir::Model& model, const analysis::LoopOrderChecks& order_checks) {
  const Engine engine(model, order_checks, EngineChoice::Interpret);
  jit::NativeCode quick(model, model.units(), order_checks, jit::Tier::Quick);
  jit::NativeCode optimized(model, model.units(), order_checks, jit::Tier::Optimized);
  // A later round calls the functions of an earlier one.
  for (std::size_t unit = 0; unit < engine.units(); ++unit) quick.compile({&unit, 1});
  optimized.compile_all_alone();
  interpreter::Interpreter interpreter(model, order_checks);
  std::vector<ir::Word> words;
  for (const lts::State& state : test::reachable_states(model, 100))
    words.insert(words.end(), state.begin(), state.end());
  const lts::States states(words.data(), words.size() / model.width(), model.width());
  jit::Batch batch(model.width());

  for (std::size_t unit = 0; unit < engine.units(); ++unit) {
    const ir::Rule& rule = engine.unit(unit);
    FiringBuffer expected(engine, rule.instances * jit::Batch::capacity, FiringBuffer::Use::Rules);
    FiringBuffer actual(engine, rule.instances * jit::Batch::capacity, FiringBuffer::Use::Rules);
    const auto reset = [](FiringBuffer& firings) {
      firings.clear();
      // Native code may have failed between two choices.
      firings.choices->reset();
      std::ranges::fill(firings.marks(), 0);
    };
    const auto compare = [&](std::size_t first, std::size_t end) {
      reset(expected);
      for (std::size_t i = first; i < end; ++i)
        interpreter.fire(rule, batch.states()[i], static_cast<std::uint32_t>(i), expected);
      for (const jit::NativeCode* native : {&quick, &optimized}) {
        reset(actual);
        const bool done = native->run(unit, batch, first, end, actual);
        RC_ASSERT(done == expected.faults->empty());
        if (done) RC_ASSERT(contents(actual, rule.is_test) == contents(expected, rule.is_test));
        if (!done) RC_ASSERT(actual.size + actual.fired == 0U);
      }
    };
    for (std::size_t offset = 0; offset < states.size(); offset += jit::Batch::capacity) {
      batch.assign(states.slice(offset, jit::Batch::capacity));
      const std::size_t size = batch.states().size();
      for (std::size_t i = 0; i < size; ++i) compare(i, i + 1);
      compare(0, size);
      compare(size / 3, size - (size / 3));
    }
  }
}

void expect_same_firings(const ir::Model& model) {
  compare_engines(model, test::one_in(2) ? analysis::Symmetry(model).order_checks() : analysis::LoopOrderChecks());
}

RC_GTEST_PROP(Engines, FireAlikeOnMurphi, ()) { expect_same_firings(*test::random_murphi_model()); }
RC_GTEST_PROP(Engines, FireAlikeOnWeft, ()) { expect_same_firings(*test::random_weft_model()); }

void expect_same_answer(const ir::Model& model) {
  constexpr std::size_t most = 2000;
  RC_PRE(test::reachable_states(model, most).size() < most);
  RC_ASSERT(test::full_answer(test::check(model, {.engine = EngineChoice::Native})) ==
            test::full_answer(test::check(model)));
}

RC_GTEST_PROP(Engines, GiveTheSameAnswerOnMurphi, ()) { expect_same_answer(*test::random_murphi_model()); }
RC_GTEST_PROP(Engines, GiveTheSameAnswerOnWeft, ()) { expect_same_answer(*test::random_weft_model()); }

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

// One guard for each way in which a vector guard must give up, or must not follow a lane that is not there.
TEST(Engines, AgreeOnGuardsThatVectorsCannotDecide) {
  for (const char* guard : {"wide[k] > i", "i < 2 & wide[i + 1] = k", "wide[i + k] = 0", "k != 0 & 6 / k = i",
                            "i / k = 0", "found(k) = i", "k = 1 | gap = i", "exists j := 0 to k do wide[j] = i end",
                            "table(k) = i", "(wide[i] << k) * wide[0] * wide[1] = 0"}) {
    const auto model = test::read_murphi(fmt::format(R"(
    var wide: array [0..2] of 0..0xffffffffff; k, gap: 0..2;
    function found(n: 0..2): 0..2; var j: 0..2; begin j := 0; while j < n & wide[j] = 0 do j := j + 1 end; return j end;
    function table(n: 0..2): 0..3; var t: array [0..2] of 0..0xffffffffff; begin t := wide; return t[n] end;
    startstate clear wide; k := 0 end;
    rule k := (k + 1) % 3; wide[k] := (wide[k] + 1) % 3 end;
    rule k = 2 ==> gap := 1; k := 0 end;
    ruleset i: 0..2 do rule {0} ==> wide[i] := 0 end; invariant {0} end)",
                                                     guard));
    EXPECT_NO_THROW(compare_engines(*model, {})) << guard;
  }
}

/// Searches all 2^bits states, and says whether native code took over on the way.
bool compiles_for(std::size_t bits) {
  const auto model = test::read_murphi(fmt::format(R"(
    var bit: array [1..{0}] of boolean;
    startstate clear bit end;
    ruleset i: 1..{0} do rule !bit[i] ==> bit[i] := true end end)",
                                                   bits));
  ModelSystem system(*model, {});
  explorer::Control control;
  EXPECT_EQ(test::summary(properties::check(system, {.threads = 2, .deadlock = false}, control)),
            fmt::format("verified {} {}", std::size_t{1} << bits, bits << (bits - 1)));
  return system.compiled();
}

TEST(Engines, ASmallModelNeverStartsTheCompiler) {
  // The choice goes by the clock, so a search that the system holds up at the wrong moment is tried again.
  EXPECT_FALSE(compiles_for(4) && compiles_for(4) && compiles_for(4));
}

TEST(Engines, ManyInitialStatesAreTheSameInNativeCode) {
  const auto model = test::read_weft(R"(var a: [0..11]bool; var n: 0..1
    init { for i in 0..11 { choose b in bool; a[i] = b } }
    rule r when n == 0 { n = 1 })");
  EXPECT_EQ(test::summary(test::check(*model, {.engine = EngineChoice::Auto})), "verified 8192 4096");
}

TEST(Engines, ACachedTestMissesNoLateViolation) {
  // The counters that the invariant reads come back with each value of the others, and only their last values are bad.
  for (const char* bad : {"c[i] = 3", "at(i) = 3", "c[i] = 3 & late = 200"}) {
    const auto model = test::read_murphi(fmt::format(R"(var late: 0..200; c: array [0..3] of 0..3;
      function at(i: 0..3): 0..3; begin return c[i] end;
      startstate clear c; late := 0 end;
      rule late < 200 ==> late := late + 1 end;
      ruleset i: 0..3 do rule c[i] < 2 | c[i] = 2 & late = 200 ==> c[i] := c[i] + 1 end end;
      invariant forall i: 0..3 do forall k: 0..40 do !({}) | k < 40 end end)",
                                                     bad));
    EXPECT_EQ(test::summary(test::check(*model)), "invariant 203") << bad;
  }
}

TEST(Engines, NativeCodeGuidesASlowReplayToTheSameTrace) {
  const auto model = test::read_murphi(R"(var x: 0..30;
    function slow(i: 0..199): boolean; var s: 0..9;
    begin s := 0; for k: 0..299 do s := (s + k + i + x) % 10 end; return i = 7 * x % 200 & s < 10 end;
    startstate x := 0 end;
    ruleset i: 0..199 do rule slow(i) ==> x := x + 1 end end;
    invariant x < 24)");
  EXPECT_EQ(test::full_answer(test::check(*model, {.engine = EngineChoice::Native})),
            test::full_answer(test::check(*model)));
}

TEST(Engines, ALongSearchChangesToNativeCodeOnTheWay) { EXPECT_TRUE(compiles_for(20)); }

}  // namespace
}  // namespace weft::lang

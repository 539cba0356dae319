#include "lang/ir/print.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "lang/ir/build.h"
#include "support/commands.h"
#include "support/random_model.h"

namespace weft::ir {
namespace {

TEST(Printer, ListsAModel) {
  EXPECT_EQ(print(*test::read_murphi(R"(var n: 0..2;
    startstate n := 0 end;
    rule "up" n < 2 ==> n := n + 1 end)")),
            R"(type t0 = range 0..2 undefinable bits(2)
type t1 = record bits(2) fields("n": t0 at 0)
state t1 must-move loop-limit(1000)
global g0 "n" : t0 offset(0)
type t2 = boolean 0..1 undefinable bits(2)
start "startstate" steps(0, 1) words(0) bindings(0) fairness(weak) when 1:t2 {
  g0 := 0:t0
}
type t3 = range "integer" any bits(0)
%0 = convert(add(load(g0, checked):t0, 1:t3):t3<1..3>, (1..2 by 0), range):t0<1..2>
rule "up" steps(0, 1) words(0) bindings(0) fairness(weak) when lt(load(g0, checked):t0, 2:t3):t2 {
  g0 := %0
}
)");
}

RC_GTEST_PROP(Printer, DoesNotDependOnPositionsOrAddresses, ()) {
  const std::string weft = test::random_weft();
  const std::string murphi = test::random_murphi();
  RC_LOG(weft + murphi);
  const auto first = test::read_weft(weft);
  RC_ASSERT(print(*test::read_weft("\n\n  " + weft)) == print(*first));
  const auto second = test::read_murphi(murphi);
  RC_ASSERT(print(*test::read_murphi("\n\n  " + murphi)) == print(*second));
}

TEST(Printer, LeavesOutWording) {
  const auto listing = [](const std::string& local, const std::string& words) {
    return print(*test::read_murphi(fmt::format(
        R"(var n: 0..2; startstate var {0}: 0..2; begin {0} := 1; n := {0}; put "{1}"; assert n = 1 "{1}" end)", local,
        words)));
  };
  EXPECT_EQ(listing("a", "one thing"), listing("b", "another"));
  EXPECT_EQ(print(*test::read_weft("var n: 0..2\nthread T { let a = n; n = 1; n = a }")),
            print(*test::read_weft("var n: 0..2\nthread T { let other = n\nn = 1\nn = other }")));
}

TEST(Printer, ShowsEachChangeOfMeaning) {
  const std::string model = R"(type Id = symmetric(2)
    message Ping(n: 0..1)
    network fifo(capacity: 2)
    fn next(n: 0..3) -> 0..3 { (n + 1) % 4 }
    node A[me: Id] { var n: 0..3 = 0; rule go when n < 3 { choose k in 0..1; n = next(n); send Ping(k) to B } }
    node B { var got: 0..1; on Ping(k) { got = k; assert got < 2 or k == 0 } }
    constraint B.got <= 1
    invariant low(i: Id): A[i].n <= 3
    liveness ends: eventually B.got == 1)";
  std::set<std::string> listings{print(*test::read_weft(model))};
  for (const auto& [from, to] :
       std::vector<std::pair<std::string, std::string>>{{"symmetric(2)", "0..1"},
                                                        {"symmetric(2)", "symmetric(3)"},
                                                        {"fifo", "unordered"},
                                                        {"capacity: 2", "capacity: 2, blocking: true"},
                                                        {"n + 1", "n + 2"},
                                                        {"n + 1", "n - 1"},
                                                        {"= 0;", "= 1;"},
                                                        {"rule go", "strong rule go"},
                                                        {"rule go", "optional rule go"},
                                                        {"n < 3", "n <= 3"},
                                                        {"k in 0..1", "k in 1..1"},
                                                        {"or k", "and k"},
                                                        {"got <= 1", "got <= 0"},
                                                        {"invariant", "reachable"},
                                                        {"invariant", "final"},
                                                        {"low", "other"},
                                                        {"eventually", "always eventually"},
                                                        {"eventually", "eventually always"}}) {
    EXPECT_TRUE(listings.insert(print(*test::read_weft(test::replaced(model, from, to)))).second) << to;
  }
}

TEST(Printer, ShowsWhereAThreadMaySpinOrIdle) {
  Model model(std::make_shared<const Source>("hand.m", ""), false);
  const Variable& position = model.add_global("position", model.types.boolean());
  model.finish();
  std::set<std::string> listings;
  for (const Actor::Stop& stop :
       std::vector<Actor::Stop>{{}, {.is_idle = true}, {.is_steered = true}, {.spin_rule = 0}}) {
    model.actors = {{.state = &position, .stops = {stop}}};
    EXPECT_TRUE(listings.insert(print(model)).second);
  }
}

/// Its guard is a full binary tree.
std::string listing_of_tree(int depth, bool shared) {
  Model model(std::make_shared<const Source>("hand.m", ""), false);
  const Variable& flag = model.add_global("flag", model.types.boolean());
  const auto tree = [&](const auto& self, int levels) -> ExprPtr {
    if (levels == 0) return Builder::load(place_of(flag, {}), false);
    const ExprPtr left = Builder::after({{Abandon{}}}, self(self, levels - 1));
    const ExprPtr right = shared ? left : Builder::after({{Abandon{}}}, self(self, levels - 1));
    return Builder(model.types).logical(Logical::Kind::And, left, right, {});
  };
  model.rules.push_back({.guard = tree(tree, depth)});
  model.finish();
  return print(model);
}

TEST(Printer, ListsASharedTreeOnceAndAsIfItWereNot) {
  EXPECT_LT(listing_of_tree(200, true).size(), 200U * 100);
  EXPECT_EQ(listing_of_tree(8, true), listing_of_tree(8, false));
}

}  // namespace
}  // namespace weft::ir

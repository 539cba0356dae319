#include "lang/ir/verify.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "lang/ir/build.h"
#include "support/random_model.h"

namespace weft::ir {
namespace {

/// Builds a model by hand: one rule, some globals, and whatever a test adds.
class Verifier : public testing::Test {
 protected:
  using Storage = Variable::Storage;

  Verifier() {
    model.rules.push_back({.name = "step", .span = here, .guard = yes});
    model.finish();
  }

  static Stmt stmt(Stmt::Node node) { return {std::move(node)}; }
  static Place at(const Variable& variable) { return place_of(variable, {}); }
  ExprPtr number(Integer value) const { return build.integer(value, here); }
  Stmt set(const Variable& variable) const { return stmt(Assign{at(variable), number(1)}); }
  ExprPtr yes_after(Block setup) const { return Builder::after(std::move(setup), yes); }
  Variable& local(Storage storage) { return model.add_variable("v", digit, storage, rule().frame); }
  Rule& rule() { return model.rules.front(); }
  Function& function(Block body) {
    return model.functions.emplace_back(Function{.name = "f", .body = std::move(body)});
  }
  /// One that writes its parameter.
  Function& setter() {
    Function& made = function({});
    made.parameters = {&model.add_variable("p", digit, Storage::Reference, made.frame)};
    made.body = {set(*made.parameters.front())};
    return made;
  }

  std::string complaint() const {
    try {
      verify(model);
    } catch (const std::logic_error& error) {
      return error.what();
    }
    return {};
  }
  void expect_valid() const { EXPECT_EQ(complaint(), ""); }
  void expect_breach(const std::string& words) const { EXPECT_THAT(complaint(), testing::HasSubstr(words)); }
  void expect_breach(const std::string& words, Block body) {
    rule().body = std::move(body);
    expect_breach(words);
  }
  void expect_breach(const std::string& words, Expr expr) {
    expect_breach(words, {stmt(Print{Operand{std::make_shared<const Expr>(std::move(expr))}})});
  }

  const Type& messages() {
    Type& tagged = model.types.record({{"tag", &model.types.enumeration({"Ping"})}});
    tagged.form = Type::Form::Message;
    tagged.alternatives = {{"Ping"}};
    return tagged;
  }

  Model model{std::make_shared<const Source>("hand.m", "some text"), false};
  Span here{model.sources.front().get(), 0, 4};
  Builder build{model.types};
  ExprPtr yes = build.boolean(true, here);
  const Type& digit = model.types.range({0, 9});
  const Variable& x = model.add_global("x", digit);
  const Variable& row = model.add_global("row", model.types.array(model.types.range({0, 2}), digit));
  const Variable& bag = model.add_global("bag", model.types.multiset(2, digit));
  const Variable& channel = model.add_global("channel", model.types.multiset(2, messages()));
};

TEST_F(Verifier, NamesTheRuleAndTheConstruct) {
  expect_valid();
  rule().body = {{Placeholder{}, here}};
  EXPECT_EQ(complaint(), "invalid IR: no Placeholder may be left, in the rule 'step', at 'some' (hand.m:1)");
}

TEST_F(Verifier, LetsAGuardWriteOnlyItsLocals) {
  const Variable& scratch = local(Storage::Local);
  rule().guard = yes_after({stmt(Declare{&scratch}), set(scratch), stmt(Call{&setter(), {at(scratch)}})});
  rule().body = {set(x)};
  expect_valid();

  const Variable& alias = local(Storage::Reference);
  const Function& indirect = function({stmt(Call{&setter(), {at(x)}})});
  for (const Block& setup : std::vector<Block>{{set(x)},
                                               {stmt(Fill{at(row)})},
                                               {stmt(Insert{at(bag), number(1)})},
                                               {stmt(Bind{&alias, at(x)}), set(alias)},
                                               {stmt(Call{&setter(), {at(x)}})},
                                               {stmt(Call{&indirect})}}) {
    rule().guard = yes_after(setup);
    expect_breach("must leave the state alone");
  }
}

TEST_F(Verifier, LetsOnlyTheBodyWriteThroughABinder) {
  const Variable& alias = local(Storage::Reference);
  rule().binders = {Bind{&alias, at(x)}};
  rule().body = {set(alias)};
  expect_valid();
  rule().guard = yes_after({set(alias)});
  expect_breach("must leave the state alone");
  rule().guard = yes;
  rule().binders.emplace_back(Bind{&local(Storage::Value), yes_after({set(x)})});
  expect_breach("must leave the state alone");
}

TEST_F(Verifier, HoldsTestsAndDescriptionsToHavingNoEffects) {
  model.constraints = {{.guard = yes_after({set(x)}), .is_test = true}};
  expect_breach("must leave the state alone");
  model.constraints = {{.guard = yes, .body = {set(x)}, .is_test = true}};
  expect_breach("a test must have no body");
  model.constraints = {{.guard = yes}};
  expect_breach("marked as a test");
  model.constraints.clear();
  expect_breach("what describes a step", {stmt(Note{Note::Kind::Remark, {Operand{yes_after({set(x)})}}})});
}

TEST_F(Verifier, FollowsEffectsRoundACycleOfCalls) {
  Function& first = function({});
  Function& second = function({stmt(Call{&first})});
  first.body = {stmt(Call{&second}), set(x)};
  first.recursive = second.recursive = true;
  expect_valid();
  rule().guard = yes_after({stmt(Call{&second})});
  expect_breach("must leave the state alone");
}

TEST_F(Verifier, WantsEachFunctionOnACycleMarked) {
  Function& first = function({});
  Function& second = function({stmt(Call{&first})});
  Function& third = function({stmt(Call{&second})});
  first.body = {stmt(Call{&second})};
  first.recursive = second.recursive = true;
  expect_valid();
  first.body.push_back(stmt(Call{&third}));
  expect_breach("must be marked recursive");
  first.body.pop_back();
  third.body = {stmt(Call{&third})};
  expect_breach("must be marked recursive");
}

TEST_F(Verifier, WantsARuleThatChoosesMarked) {
  Function& chooser = function({});
  chooser.body = {stmt(Choose{&model.add_variable("c", digit, Storage::Value, chooser.frame), number(0), number(1)})};
  expect_breach("must be marked as choosing", {stmt(Call{&chooser})});
  rule().chooses = true;
  expect_valid();
  rule().guard = yes_after({stmt(Call{&chooser})});
  expect_breach("must not choose");
}

TEST_F(Verifier, KeepsJumpsWithinTheirScopes) {
  const Stmt leave = stmt(Break{1});
  rule().body = {stmt(Scope{1, {leave, stmt(Return{})}}), when(yes_after({stmt(Scope{1, {leave}})}), {})};
  expect_valid();
  expect_breach("within its Scope", {stmt(Scope{1, {}}), leave});
  expect_breach("labels must start at 1", {stmt(Scope{0, {}})});
  expect_breach("nothing may jump out", {stmt(Scope{1, {when(yes_after({leave}), {})}})});
  Place prepared = at(x);
  prepared.setup = std::make_shared<const Block>(Block{stmt(Return{})});
  expect_breach("nothing may jump out", {stmt(Fill{prepared})});
}

TEST_F(Verifier, WantsTypesToAgree) {
  expect_breach("must have the layout", {stmt(Assign{at(x), at(row)})});
  expect_breach("only a scalar can be computed", {stmt(Assign{at(row), number(1)})});
  expect_breach("must fit the type", {stmt(Assign{at(x), number(10)})});
  expect_breach("must fit the type", {stmt(Insert{at(bag), number(-1)})});
  expect_breach("only a multiset has slots", {stmt(Insert{at(row), number(1)})});
  expect_breach("must have one layout", {when(build.same(at(row), at(bag), here), {})});
  expect_breach("within the index type", {stmt(Fill{element_of(at(row), number(3), here)})});
  expect_breach("that its path leads to", {stmt(Fill{{.root = &x, .type = row.type}})});
  expect_breach("a field must exist", {stmt(Fill{{.root = &x, .path = {{.from = &digit}}, .type = &digit}})});
  expect_breach("a condition must be 0 or 1", {when(number(2), {})});
  expect_breach("an argument for each parameter", {stmt(Call{&setter()})});
  expect_breach("must have the layout", {stmt(Call{&setter(), {at(row)}})});
  expect_breach("bound to an expression", {stmt(Bind{&local(Storage::Value), at(x)})});
}

TEST_F(Verifier, KeepsVariablesWithinTheirFrame) {
  const Variable& foreign = *setter().parameters.front();
  expect_breach("within its frame", {set(foreign)});
  Variable& alias = local(Storage::Reference);
  expect_breach("in the routine that uses it", {set(foreign)});
  alias.read_only = true;
  expect_breach("read-only", {stmt(Bind{&alias, at(x)}), stmt(Call{&setter(), {at(alias)}})});
  rule().body = {stmt(Declare{&local(Storage::Local)})};
  expect_valid();
  rule().frame.words = 0;
  expect_breach("within its frame");
}

TEST_F(Verifier, WantsPropertiesToExist) {
  model.properties.push_back({.test = {.guard = yes, .is_test = true}});
  rule().body = {stmt(Meet{0}), stmt(Fail{.property = 0})};
  expect_valid();
  expect_breach("a property must exist", {stmt(Meet{1})});
  expect_breach("a property must exist", {stmt(Fail{.property = 1})});
  rule().exercises = 1;
  expect_breach("a property must exist", Block{});
  rule().exercises = 0;
  model.properties.front().kind = Property::Kind::Temporal;
  expect_breach("must have formulas");
}

TEST_F(Verifier, WantsWhatSpinningNeedsToExist) {
  model.actors.push_back({.state = &x, .stops = {{.spin_rule = 0}}});
  expect_valid();
  model.actors.front().index = &digit;
  expect_breach("an instance for each thread");
  rule().may_spin = true;
  expect_breach("a property must exist");
}

TEST_F(Verifier, AllowsTransfersOnlyOnChannels) {
  const auto sending = [](const Variable& to, std::size_t message) {
    return Block{stmt(Fill{{.root = &to, .type = to.type, .transfer = Transfer{Transfer::Kind::Send, message}}})};
  };
  rule().body = sending(channel, 0);
  expect_valid();
  expect_breach("a message of its channel", sending(channel, 1));
  expect_breach("must go through a channel", sending(bag, 0));
}

TEST_F(Verifier, WantsBoundsThatHold) {
  const ExprPtr value = Builder::load(at(x), false);
  expect_breach("must not be empty", Expr{Constant{1}, &digit, {1, 0}});
  expect_breach("must be its value", Expr{Constant{1}, &digit, {2, 2}});
  expect_breach("all that can be stored", Expr{value->node, &digit, {0, 8}});
  expect_breach("must follow from", Expr{Binary{Operator::Add, value, value}, &model.types.integer(), {0, 17}});
  expect_breach("must follow from", Expr{Conditional{yes, value, number(10)}, &model.types.integer(), {0, 9}});
  expect_breach("must ascend", Expr{Convert{value, {{{5, 9}}, {{0, 4}}}}, &digit, {0, 9}});
  expect_breach("must cover its operand", Expr{Convert{value, {{{0, 3}}, {{5, 9}}}, true}, &digit, {0, 9}});
  expect_breach("must hold its pieces", Expr{Convert{value, {{{0, 9}, 1}}}, &digit, {0, 9}});
}

TEST_F(Verifier, WalksASharedTreeOnce) {
  ExprPtr tree = build.within(Builder::load(at(x), false), {1, 2}, here);
  for (int i = 0; i < 200; ++i) tree = build.logical(Logical::Kind::And, tree, tree, here);
  rule().guard = tree;
  expect_valid();
}

RC_GTEST_PROP(FrontEnds, GiveValidCode, ()) {
  verify(*test::random_murphi_model());
  verify(*test::random_weft_model());
}

TEST(FrontEnds, MarkAFunctionThatJoinsACycleLate) {
  const auto model = test::read_weft(R"(var x: 0..3
    fn a(n: int) -> int { if n <= 0 { 0 } else { b(n - 1) + c(n - 1) } }
    fn b(n: int) -> int { a(n) }
    fn c(n: int) -> int { b(n) }
    invariant zero: a(x) == 0)");
  EXPECT_NO_THROW(verify(*model));
}

}  // namespace
}  // namespace weft::ir

// The language's memory models against those of `weft litmus`, on the same programs.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <array>

#include "support/checking.h"
#include "support/random.h"
#include "support/random_litmus.h"

namespace weft::weftlang {
namespace {

using hw::memory::Model;
using test::LitmusProgram;
using test::Operation;
using Order = Operation::Order;

/// What is read goes to the ghosts `r`.
std::string as_weft(const LitmusProgram& program, const std::string& memory) {
  const auto reads = std::ranges::count_if(program, &Operation::reads);
  std::vector<std::string> bodies(program.back().thread + 1);
  for (int read = 0, value = 1; const Operation& op : program) {
    static constexpr std::array<const char*, 4> atomic{"r[{0}] = x{1}.load({3})", "x{1}.store({2}, {3})",
                                                       "r[{0}] = x{1}.exchange({2}, {3})", "fence({3})"};
    const auto kind = static_cast<std::size_t>(op.kind);
    bodies[op.thread] +=
        fmt::format(fmt::runtime(atomic.at(kind)), read, op.location, value++, name_of(op.order)) + "\n";
    read += op.reads() ? 1 : 0;
  }
  std::string model =
      fmt::format("memory {}\nghost var r: [0..{}]0..15\natomic var x0: 0..15\natomic var x1: 0..15\n", memory, reads);
  for (std::size_t thread = 0; thread < bodies.size(); ++thread)
    model += fmt::format("thread T{} {{\n{}}}\n", thread, bodies[thread]);
  return model;
}

/// Of the states that have no successor.
std::set<test::LitmusOutcome> outcomes(const ir::Model& model) {
  lang::ModelSystem system(model, {lang::EngineChoice::Interpret, false});
  const auto replayer = system.replayer();
  std::set<test::LitmusOutcome> all;
  for (lts::State state : test::reachable_states(model, 1'000'000)) {
    if (!replayer->expand(lts::States(state)).successors.empty()) continue;
    std::vector<lts::Datum> variables = replayer->describe_state(state).parts;
    std::vector<lts::Datum>& values = variables[0].parts;
    values.back() = variables[1];
    values.push_back(variables[2]);
    test::LitmusOutcome outcome;
    for (const lts::Datum& value : values) outcome.push_back(std::stoll(to_string(value)));
    all.insert(outcome);
  }
  return all;
}

/// Unlike RC11, and like C++20, the language does not let a thread's later stores continue its release sequence.
LitmusProgram without_continued_releases(LitmusProgram program) {
  for (auto op = program.begin(); op != program.end(); ++op) {
    const bool continues = std::any_of(program.begin(), op, [&](const Operation& earlier) {
      return earlier.thread == op->thread && earlier.location == op->location && earlier.writes() && earlier.releases();
    });
    if (continues && op->writes() && !op->releases()) op->order = op->acquires() ? Order::AcqRel : Order::Release;
  }
  return program;
}

void agree(const LitmusProgram& program, const std::string& memory, Model model) {
  const std::string text = as_weft(program, memory);
  RC_LOG() << text;
  RC_ASSERT(outcomes(*test::read_weft(text)) == test::behaviour_of(test::as_c(program), model).outcomes);
}

LitmusProgram without_seq_cst(LitmusProgram program) {
  for (Operation& op : program) {
    if (op.order != Order::SeqCst) continue;
    op.order = op.kind == Operation::Kind::Load ? Order::Acquire : Order::AcqRel;
    if (op.kind == Operation::Kind::Store) op.order = Order::Release;
  }
  return without_continued_releases(program);
}

RC_GTEST_PROP(WeakMemory, TsoEndsAsInLitmus, ()) {
  agree(test::random_litmus_program(false), "tso(buffer: 4)", Model::Tso);
}
RC_GTEST_PROP(WeakMemory, PsoEndsAsInLitmus, ()) {
  agree(test::random_litmus_program(false), "pso(buffer: 4)", Model::Pso);
}
RC_GTEST_PROP(WeakMemory, ReleaseAcquireEndsAsRc11Does, ()) {
  agree(without_seq_cst(test::random_litmus_program(false)), "release_acquire(history: 7)", Model::Rc11);
}

RC_GTEST_PROP(WeakMemory, WithSeqCstLiesBetweenInterleavingAndRc11, ()) {
  const LitmusProgram program = without_continued_releases(test::random_litmus_program(false));
  const std::string text = as_weft(program, "release_acquire(history: 7)");
  RC_LOG() << text;
  const std::set<test::LitmusOutcome> found = outcomes(*test::read_weft(text));
  RC_ASSERT(std::ranges::includes(found, test::behaviour_of(test::as_c(program), Model::Sc).outcomes));
  RC_ASSERT(std::ranges::includes(test::behaviour_of(test::as_c(program), Model::Rc11).outcomes, found));
}

TEST(WeakMemoryBounds, AreStatedOnlyIfReached) {
  const auto assumptions = [](const std::string& memory) {
    const std::string threads = "thread W { x.store(1, relaxed); x.store(2, relaxed) }\nthread R { x.load(relaxed) }";
    return test::check(*test::read_weft(fmt::format("memory {}\natomic var x: 0..2\n{}", memory, threads))).assumptions;
  };
  const auto fills = testing::Contains(testing::HasSubstr("left a full"));
  EXPECT_THAT(assumptions("tso(buffer: 1)"), fills);
  EXPECT_THAT(assumptions("tso(buffer: 2)"), testing::Not(fills));
  EXPECT_THAT(assumptions("release_acquire(history: 2)"), fills);
  EXPECT_THAT(assumptions("release_acquire(history: 3)"), testing::Not(fills));
}

/// Without a branch, nearly every plain access races. So the first thread starts with one, and the last ends with one
/// only if its last read saw a certain store.
RC_GTEST_PROP(WeakMemory, FindsTheRacesThatRc11Does, ()) {
  const LitmusProgram program = without_seq_cst(test::random_litmus_program(false));
  std::string c = test::as_c(program);
  std::string model = "var d: 0..1\n" + as_weft(program, "release_acquire(history: 7)");
  for (std::size_t at = 0; (at = c.find("(int* x0")) != std::string::npos;) c.insert(at + 1, "int* d, ");
  const bool reads_first = test::one_in(3);
  c.insert(c.find("{\n", c.find("P0(")) + 2, reads_first ? "int s = *d;" : "*d = 1;");
  model.insert(model.find("T0 {\n") + 5, reads_first ? "let s = d\n" : "d = 1\n");
  const auto last = std::ranges::find_if(program.rbegin(), program.rend(), &Operation::reads);
  RC_PRE(last != program.rend() && last->thread == program.back().thread);
  const auto position = program.rend() - last - 1;
  const int seen = test::between(1, 3);
  c.insert(c.rfind("}\n"), fmt::format("if (r{:02} == {}) *d = 1;\n", position, seen));
  // A ghost decides nothing, so the last read goes to a local.
  const std::size_t read = model.rfind("r[");
  model.replace(read, model.find(']', read) + 1 - read, "let last");
  model.insert(model.rfind("}\n"), fmt::format("if last == {} {{ d = 1 }}\n", seen));
  RC_LOG() << c << model;
  RC_ASSERT(test::check(*test::read_weft(model)).violation.has_value() == test::behaviour_of(c, Model::Rc11).races);
}

}  // namespace
}  // namespace weft::weftlang

// Threads are cut into steps at each shared access. The oracle interleaves the accesses themselves.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "support/checking.h"
#include "support/process.h"
#include "support/random.h"

namespace weft::weftlang {
namespace {

using Memory = std::array<int, 2>;

/// Runs a thread from its start: the accesses in `past` are replayed, one more is made, and the rest do nothing.
struct Machine {
  Memory memory{};
  std::vector<int> past;
  std::size_t accesses = 0;
  std::size_t live = past.size();
  int local = 0;

  int access(int cell, int value, bool writes) {
    if (accesses == live) {
      if (writes) memory[cell] = value;
      past.push_back(memory[cell]);
    }
    return ++accesses <= past.size() ? past[accesses - 1] : 0;
  }
  int read(int cell) { return access(cell, 0, false); }
  int write(int cell, int value) { return access(cell, value, true); }
};

struct Code {
  std::string text;
  std::function<int(Machine&)> run;
};

Code expression(int depth) {
  const int number = test::between(0, 1);
  if (depth == 0) {
    return test::one_of<Code>({{fmt::format("m[{}]", number), [=](Machine& m) { return m.read(number); }},
                               {std::to_string(number + 1), [=](Machine&) { return number + 1; }},
                               {"local", [](Machine& m) { return m.local; }}});
  }
  const Code a = expression(test::between(0, depth - 1));
  const Code b = expression(depth - 1);
  return test::one_of<Code>({{fmt::format("({} + {}) % 3", a.text, b.text),
                              [=](Machine& m) {
                                const int left = a.run(m);
                                return (left + b.run(m)) % 3;
                              }},
                             {fmt::format("m[{} % 2]", a.text), [=](Machine& m) { return m.read(a.run(m) % 2); }},
                             {fmt::format("plus_m1({})", a.text),
                              [=](Machine& m) {
                                const int left = a.run(m);
                                return (left + m.read(1)) % 3;
                              }},
                             {fmt::format("(if {} == 1 or {} == 0 {{ 2 }} else {{ 1 }})", a.text, b.text),
                              [=](Machine& m) { return a.run(m) == 1 || b.run(m) == 0 ? 2 : 1; }}});
}

Code statement(int depth) {
  const Code value = expression(test::between(0, 1));
  const int cell = test::between(0, 1);
  if (depth == 0) {
    return test::one_of<Code>(
        {{fmt::format("m[{}] = {}", cell, value.text), [=](Machine& m) { return m.write(cell, value.run(m)); }},
         {"local = 0 + " + value.text, [=](Machine& m) { return m.local = value.run(m); }}});
  }
  const Code a = statement(depth - 1);
  const Code b = statement(0);
  return test::one_of<Code>({{a.text + "; " + b.text,
                              [=](Machine& m) {
                                a.run(m);
                                return b.run(m);
                              }},
                             {fmt::format("if {} == 0 {{ {} }} else {{ {} }}", value.text, a.text, b.text),
                              [=](Machine& m) { return value.run(m) == 0 ? a.run(m) : b.run(m); }},
                             {fmt::format("for i{} in 0..1 {{ {} }}", depth, a.text), [=](Machine& m) {
                                a.run(m);
                                return a.run(m);
                              }}});
}

std::set<Memory> outcomes(const std::array<Code, 2>& threads) {
  using Point = std::pair<Memory, std::array<std::vector<int>, 2>>;
  std::set<Memory> ends;
  std::set<Point> seen;
  for (std::vector<Point> open(1); !open.empty();) {
    const Point point = open.back();
    open.pop_back();
    if (!seen.insert(point).second) continue;
    const std::size_t before = open.size();
    for (std::size_t t = 0; t < threads.size(); ++t) {
      Machine machine{point.first, point.second[t]};
      threads[t].run(machine);
      if (machine.past == point.second[t]) continue;
      open.emplace_back(machine.memory, point.second).second[t] = machine.past;
    }
    if (open.size() == before) ends.insert(point.first);
  }
  return ends;
}

RC_GTEST_PROP(Threads, EndInExactlyTheOutcomesOfAllInterleavings, ()) {
  std::array<Code, 2> threads;
  std::string model = "atomic var m: [0..1]0..2\nfn plus_m1(n: int) -> int { (n + m[1]) % 3 }\n";
  for (int number = 0; Code & thread : threads) {
    const Code body = statement(test::between(1, 2));
    thread = {body.text + fmt::format("; m[{}] = local", number), [=](Machine& m) {
                body.run(m);
                return m.write(number, m.local);
              }};
    model += fmt::format("thread T{} {{ var local: 0..2 = 0; {} }}\n", number++, thread.text);
  }
  std::string allowed = "false";
  for (const Memory& end : outcomes(threads)) {
    const std::string condition = fmt::format("m[0] == {} and m[1] == {}", end[0], end[1]);
    model += fmt::format("reachable end{}{}: T0.done and T1.done and {}\n", end[0], end[1], condition);
    allowed += " or " + condition;
  }
  model += "final allowed: " + allowed;
  RC_LOG() << model;
  RC_ASSERT(test::check(*test::read_weft(model), {.deadlock = true}).outcome == properties::Outcome::Verified);
}

TEST(ThreadLimits, CallsAreNotWrittenOutWithoutEnd) {
  std::string model = "atomic var x: bool\nthread T { atomic { f40() } }\nfn f0() { x = true }\n";
  for (int i = 1; i <= 40; ++i) model += fmt::format("fn f{0}() {{ f{1}(); f{1}() }}\n", i, i - 1);
  EXPECT_THROW(test::read_weft(model), InputError);
}

TEST(ThreadTraces, NameTheImportedFileOfALine) {
  const test::Scratch scratch;
  scratch.write("counter.weft", "var x: 0..2\nfn bump() { x += 1 }\n");
  const std::string model = scratch.write("main.weft", "import \"counter.weft\"\nthread T[me: 0..1] { bump() }\n");
  const std::string trace = test::run_weft({"check", model}).out;
  EXPECT_THAT(trace, testing::HasSubstr("  at line 2 of counter.weft"));
  EXPECT_THAT(trace, testing::HasSubstr("is about to write x at line 2 of counter.weft"));
}

}  // namespace
}  // namespace weft::weftlang

#include "support/random_weft.h"

#include <fmt/format.h>

#include <functional>
#include <vector>

#include "support/random.h"

namespace weft::test {
namespace {

using fmt::format;
using Text = std::string;
using Texts = std::vector<Text>;

/// Code over variables of the type 0..2.
class Code {
 public:
  Code(Texts variables, Texts constants, std::function<Text(Code&)> special)
      : variables_(std::move(variables)), constants_(std::move(constants)), special_(std::move(special)) {}

  Text number() const {
    if (one_in(2)) return one_of(constants_);
    return one_in(3) ? format("({} + 1) % 3", one_of(variables_)) : one_of(variables_);
  }

  Text condition() const {
    if (one_in(4)) return format("({} {} {})", condition(), one_of({"and", "or"}), condition());
    return format("{} {} {}", one_of(variables_), one_of({"==", "==", "!=", "<"}),
                  one_in(3) ? number() : one_of(constants_));
  }

  Text block(int depth) {
    Text text;
    for (int i = between(1, 2); i > 0; --i) text += statement(depth) + "; ";
    return text;
  }

 private:
  Text statement(int depth) {
    if (depth > 0 && one_in(4))
      return format("if {} {{ {} }} else {{ {} }}", condition(), block(depth - 1), one_in(2) ? "" : block(0));
    if (one_in(2)) return special_(*this);
    const Text variable = one_of(variables_);
    switch (between(0, 15)) {
      case 11: return format("assert {} or {}", condition(), condition());
      case 12: return variable + " += 1";
      case 13: return format("choose pick{0} in 0..2 if pick{0} != {1}; {2} = pick{0}", names_++, number(), variable);
      case 14: return format("while {0} == 1 {{ {0} = 2; {1} = 0 }}", variable, one_of(variables_));
      case 15: return format("if {} {{ return }}", condition());
      default: {
        const Text value = number();
        return format("{} = {}", variable, value == variable ? "1" : value);
      }
    }
  }

  Texts variables_;
  Texts constants_;
  std::function<Text(Code&)> special_;
  int names_ = 0;
};

Text properties(const std::function<Text()>& fact) {
  Text text = "final rest: true\n";
  if (one_in(2))
    text +=
        format("invariant safe(i: Id): not ({} {} {} and {})\n", fact(), one_of({"and", "and", "or"}), fact(), fact());
  if (one_in(2)) text += format("reachable seen: any({} {} {} for i in Id)\n", fact(), one_of({"and", "or"}), fact());
  return text;
}

Text network() {
  if (one_in(5)) return "persistent";
  return format(
      "{}(capacity: {}{})", one_of({"fifo", "unordered"}), between(1, 3),
      one_of({"", "", "", "", ", blocking: true", ", blocking: true", ", lossy: true", ", duplicating: true"}));
}

Text node(const Text& head, const Texts& receivers) {
  const auto special = [&](Code& code) -> Text {
    if (one_in(8)) return format("if held.size < 1 {{ held.add({}) }} else {{ held.clear(); y = 1 }}", code.number());
    if (one_in(8)) return format("seen = {}", code.number());
    return format("send {} to {}", one_in(2) ? "Ping" : format("Data({})", code.number()), one_of(receivers));
  };
  Code code({"x", "y", "row[x % 2]"}, {"0", "1", "2"}, special);
  Code quiet({"x", "y"}, {"0", "1", "2"}, [](Code& own) { return format("y = ({} + 1) % 3", own.number()); });
  const auto guard = [&] { return one_in(4) ? "when " + code.condition() : ""; };
  Text text = format(
      "node {} {} {{\n  var x: 0..2; var y: 0..2; var row: [0..1]0..2; var phase: 0..2; var held: bag<0..2, 1>\n", head,
      one_in(10) ? "crashes(at_most: 1)" : "");
  for (int rule = between(0, 2); rule > 0; --rule) {
    text += format("  {}rule r{} when phase == {} {{ phase = {}; {} }}\n", one_in(5) ? "optional " : "", rule,
                   one_in(3) ? 1 : 0, one_in(8) ? "0" : "phase + 1", code.block(1));
  }
  text += format("  on Ping {} {{ {} }}\n", guard(), (one_in(3) ? code : quiet).block(1));
  return text + format("  on Data(n) {} {{ x = n; {} }}\n}}\n", guard(), one_in(3) ? code.block(0) : "");
}

}  // namespace

std::string random_nodes() {
  const bool symmetric = one_in(3);
  Text text = format("type Id = {}\nmessage Ping\nmessage Data(n: 0..2)\nghost var seen: 0..2\nnetwork {}\n",
                     symmetric ? "symmetric(2)" : "0..1", network());
  text += node("A[me: Id]", symmetric ? Texts{"B", "B", "C", "A[me]"} : Texts{"B", "C", "A[1 - me]", "A[x % 2]"});
  text += node("B", symmetric ? Texts{"C"} : Texts{"C", "C", "A[0]"});
  text += node("C", {"B", "C"});
  return text + properties([] {
           return format(
               "{} {} {}",
               one_of({"A[i].x", "A[i].phase", "B.x", "B.y", "C.x", "C.y", "seen", "in_flight(A[i], B).size"}),
               one_of({"==", "==", ">="}), between(0, 2));
         });
}

std::string random_threads() {
  Text text = format(
      "type Id = {}\natomic var a: 0..2\natomic var b: 0..2\nvar own: [Id]0..2\nvar plain: [0..1]0..2\n"
      "var locks: [0..1]mutex\nvar changed: condvar(spurious: {})\nvar permits: semaphore(1, at_most: 2)\n",
      one_of({"0..1", "symmetric(2)"}), one_in(2));
  const auto special = [](Code& code) -> Text {
    switch (between(0, 7)) {
      case 0:
      case 1: return format("lock locks[{0}] {{ plain[{0}] = {1} }}", one_of({"0", "1", "mine % 2"}), code.number());
      case 2: return format("lock locks[{}] {{ lock locks[{}] {{ }} }}", between(0, 1), one_of({"1", "0", "mine % 2"}));
      case 3:
        return one_of<Text>({"permits.acquire()", "permits.release()", "changed.notify_one()", "changed.notify_all()"});
      case 4: return "await " + code.condition();
      case 5: return format("atomic {{ mine = ({} + 1) % 3; b = 2 - {} }}", code.number(), code.number());
      case 6: return one_in(3) ? "lock locks[0] { changed.wait(locks[0]) }" : "mine = a";
      default: return one_in(3) ? "mine = plain[0]" : "a = 1";
    }
  };
  const auto body = [&](Texts variables) {
    Code code(std::move(variables), {"0", "1", "2"}, special);
    const Text steps = format("{} @mark {{ {} }}", code.block(1), code.block(0));
    return format("{{ var mine: 0..2 = 0; {} }}\n", one_in(6) ? format("loop {{ {} }}", steps) : steps);
  };
  text += "thread T[me: Id] " + body({"own[me]", "own[me]", "mine", one_in(2) ? "a" : "own[me]"});
  text += "thread U " + body({"b", "mine", one_in(2) ? "a" : "b"});
  return text + properties([] {
           return one_of<Text>({"T[i] at mark", "U at mark", "U.done",
                                format("{} == {}", one_of({"a", "b", "own[i]"}), between(0, 2))});
         });
}

std::string random_weft() {
  switch (between(0, 5)) {
    case 3: return random_nodes();
    case 4: return random_threads();
    case 5:
      return format("memory {}\n", one_of({"tso(buffer: 1)", "pso(buffer: 2)", "release_acquire(history: 2)"})) +
             random_threads();
    default: return random_rules();
  }
}

}  // namespace weft::test

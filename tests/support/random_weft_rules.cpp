// random_rules(), from a grammar. In its productions:
//   $n  a number in 0..2    $i  an identity    $c  a condition    $b  a block    $l  the block of a loop
//   $v  a new name, the same throughout    $I, $N  from here on, that name is an identity or a number

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "support/random.h"
#include "support/random_weft.h"

namespace weft::test {
namespace {

using Productions = std::vector<std::string_view>;

/// What can be said of some variables, and done to them.
struct Vocabulary {
  Productions numbers;
  Productions conditions;
  Productions statements;
};

constexpr std::string_view declarations = R"(
enum Job { Idle, Busy(owner: Id, n: 0..2), Done(n: 0..2) }
struct Note { from: Id?, n: 0..2 }
var phase: [Id]0..3
var own: [Id]0..2
var x: 0..2
var y: 0..2
var leader: Id?
var members: set<Id>
var links: set<(Id, Id)>
var waiting: queue<Id, 2>
var notes: bag<Note, 2>
var jobs: [Id]Job
ghost var seen: set<Id>

fn is_even(n: int) -> bool { if n == 0 { true } else { is_odd(n - 1) } }
fn is_odd(n: int) -> bool { n != 0 and is_even(n - 1) }
)";

/// A piece of code speaks of only one or two of these, so that some steps are independent.
std::vector<Vocabulary> topics() {
  return {
      {{"own[$i]", "own[me]"},
       {"own[me] == $n", "own[me] < 2", "is_even(own[$i])"},
       {"own[me] = ($n + 1) % 3", "own[me] = 2 - own[me]"}},
      {{"x", "y"},
       {"x == $n", "x < y", "(x, y) != ($n, 1)"},
       {"x = ($n + 1) % 3", "y = 2 - $n", "if x < 2 or $c { x += 1 }", "while x > y { x -= 1 }"}},
      {{"own[$i]", "max(own)", "count(own[$v] == 0 for $v in Id) % 3"},
       {"all(own[$v] <= $n for $v in Id)", "any($I$c for $v in Id if own[$v] > 0)", "own[$i] > 0"},
       {"own[$i] = ($n + 1) % 3", "for $v in Id { own[$v] = (own[$v] + 1) % 3 }", "own = [$I$n for $v in Id]",
        "let $v = max(each for each in Id by own[each]); $Iown[$v] = 0; $b"}},
      {{"(if leader is some($v) { own[$v] } else { 0 })"},
       {"leader == $i", "leader == none", "(leader is some($v) and $I$c)"},
       {"leader = $i", "leader = none", "if leader is some($v) { $I$b }",
        "if leader != none or $c { own[leader!] = 1 }", "for $v in Id { $Iif $c { leader = $v } }"}},
      {{"members.size % 3"},
       {"$i in members", "members <= {$i}", "members == {$v for $v in Id if $I$c}",
        "any($v.size == $n and $v <= members and me in $v for $v in set<Id>)"},
       {"members.add($i)", "members.remove($i)", "members = {$v for $v in Id} - members", "for $v in members { $I$l }",
        "choose $v in members; $I$b", "choose $v in set<Id> if $v.size == 1; members = members | $v",
        "for $v in set<Id> if $v.size == $n { members = members | $v }",
        "for $v in set<Id> if $v.size == $n and $v <= members { members = $v }"}},
      {{"links.size % 3"},
       {"($i, $i) in links", "any((me, $v) in links for $v in Id)"},
       {"choose $v in Id; links.add(($i, $v))", "links.remove(($i, $i))", "for $v in links { own[$v.1] = 1 }"}},
      {{"waiting.size"},
       {"$i in waiting", "(waiting.size > 0 and waiting.front == $i)"},
       {"if waiting.size < 2 { waiting.push($i) }", "if waiting.size < 2 or $c { waiting.push_front($i) }",
        "if waiting.size > 0 { let $v = waiting.pop(); $Iown[$v] = 2; $b }", "waiting.remove($i)",
        "for $v in waiting { $I$l }"}},
      {{"notes.size", "sum($v.n for $v in notes) % 3"},
       {"Note($i, $n) in notes", "any($v.from == me for $v in notes)"},
       {"if notes.size < 2 { notes.add(Note($i, $n)) }", "if notes.size < 2 { notes.add(Note(none, 1)) }",
        "choose $v in notes; notes.remove($v); own[me] = $v.n", "for $v in notes { own[me] = $v.n }"}},
      {{"(match jobs[$i] {\nIdle => 0\nBusy(_, $v) => $v\nDone($v) => 2 - $v\n})"},
       {"jobs[$i] == Idle", "(jobs[me] is Busy($v, _) and $I$c)", "jobs[$i] != jobs[$i]"},
       {"choose $v in Id; jobs[me] = Busy($v, $n)", "jobs[$i] = Done($n)", "jobs[me] = Idle",
        "match jobs[$i] {\nDone(1) => { $b }\nBusy($v, _) => { own[$v] = 1 }\n_ => { jobs[me] = Done(1) }\n}"}},
  };
}

Vocabulary control() {
  return {{"0", "1", "2", "($n + $n) % 3", "(if $c { $n } else { $n })", "min($n, $n)",
           "(if $c { let $v = $n; $N($v + $n) % 3 } else { 1 })"},
          {"($c and $c)", "($c or $c)", "not ($c)", "($c implies $c)"},
          {"if $c { $b }", "if $c { $b } else { $b }", "for $v in 0..$n { $N$l }", "for $v in Id { $I$l }",
           "var $v = 0; while $v < 2 { $v += 1; $l }", "var $v = 0; loop { $v += 1; if $v > $n { break }; $l }",
           "choose $v in 0..2 if $v != $n; $N$b", "choose $v in Id if $v != me; $I$b",
           "let $v = $n; $N$b; own[me] = $v", "await $c or $c", "assert $c or $c or $c", "seen.add($i)"}};
}

/// The code of one function, rule or property, which has an identity `me`.
class Grammar {
 public:
  /// `calls` are the uses of the functions so far; `exit` leaves this code.
  Grammar(const Vocabulary& calls, std::string_view exit) : exit_(exit) {
    const std::vector<Vocabulary> all = topics();
    add(control());
    add(calls);
    for (int i = between(1, 2); i > 0; --i) {
      const Vocabulary topic = one_in(4) ? all.front() : one_of(all);
      for (int weight = 0; weight < 3; ++weight) add(topic);
    }
  }

  std::string expand(std::string_view production, int depth) {
    const std::string name = fmt::format("v{}", names_++);
    const std::size_t identities = identities_.size();
    const std::size_t numbers = numbers_.size();
    std::string text;
    for (std::size_t at = 0; at < production.size(); ++at)
      text += production[at] == '$' ? fill(production[++at], name, depth) : std::string(1, production[at]);
    identities_.resize(identities);
    numbers_.resize(numbers);
    return text;
  }

 private:
  void add(const Vocabulary& more) {
    for (const auto part : {&Vocabulary::numbers, &Vocabulary::conditions, &Vocabulary::statements})
      (words_.*part).insert((words_.*part).end(), (more.*part).begin(), (more.*part).end());
  }

  std::string fill(char hole, const std::string& name, int depth) {
    switch (hole) {
      case 'v': return name;
      case 'I': identities_.push_back(name); return {};
      case 'N': numbers_.push_back(name); return {};
      case 'i': return one_in(2) ? identities_.back() : one_of(identities_);
      case 'n': return !numbers_.empty() && one_in(2) ? one_of(numbers_) : pick(words_.numbers, depth);
      case 'c': return pick(words_.conditions, depth);
      case 'b': return block(depth);
      default: {
        const bool outer = std::exchange(in_loop_, true);
        std::string body = block(depth);
        in_loop_ = outer;
        return body;
      }
    }
  }

  /// Past its depth, it takes only productions that need nothing but numbers, and then only those that need nothing.
  std::string pick(Productions choices, int depth) {
    std::erase_if(choices, [&](std::string_view each) {
      const auto has = [&](std::string_view hole) { return each.find(hole) != std::string_view::npos; };
      return (depth <= 0 && (has("$b") || has("$l") || has("$c"))) || (depth < 0 && has("$n"));
    });
    return expand(one_of(choices), depth - 1);
  }

  std::string block(int depth) {
    depth = std::max(depth, 0);
    std::string text = pick(words_.statements, depth);
    // A jump always has a condition, since what follows it must be reachable.
    if (one_in(in_loop_ ? 2 : 6)) {
      const std::string_view jump = in_loop_ && !one_in(4) ? one_of({"break", "continue"}) : exit_;
      text += expand(fmt::format("; if $c {{ {} }}", jump), 0);
    }
    return one_in(2) ? text : text + "; " + pick(words_.statements, depth);
  }

  Vocabulary words_;
  std::string_view exit_;
  std::vector<std::string> identities_{"me"};
  std::vector<std::string> numbers_;
  int names_ = 0;
  bool in_loop_ = false;
};

}  // namespace

std::string random_rules() {
  std::string text =
      fmt::format("type Id = {}{}", one_of({"symmetric(2)", "symmetric(2)", "symmetric(3)", "0..1"}), declarations);
  Vocabulary calls;
  const auto add = [&](std::string_view production, int depth, std::string_view exit = "return") {
    text += Grammar(calls, exit).expand(production, depth) + "\n";
  };
  if (one_in(3)) text += "init(first: Id) { leader = first; members = {first}; own[first] = 1 }\n";
  if (one_in(2)) {
    add("fn look(me: Id, $v: 0..2) -> 0..2 { $Nfor k in 0..$v { if k == $n and $c { return k } }; $n }", 1);
    calls = {{"look($i, $n)"}, {"look(me, 1) == $n"}, {}};
  }
  if (one_in(2)) {
    add("fn act(me: Id) -> 0..2 { $b; $n }", 1, "return 1");
    calls.statements = {"own[me] = act($i)", "if $c and act(me) == 1 { $b }", "own[me] = (act(me) + $n) % 3"};
  }
  for (int rule = 0, rules = between(1, 3); rule < rules; ++rule) {
    add(fmt::format("{}rule r{}(me: Id) when phase[me] == {}{} {{ phase[me] = {}; $b }}", one_in(6) ? "optional " : "",
                    rule, one_in(4) ? 0 : rule, one_in(4) ? " and $c" : "", one_in(8) ? 0 : rule + 1),
        2);
  }
  text += "final rest: true\n";
  if (one_in(3)) add("invariant safe(me: Id): phase[me] < 2 or $c or $c", 1);
  if (one_in(4)) add("reachable met: any(me in seen or $c for me in Id)", 1);
  return text;
}

}  // namespace weft::test

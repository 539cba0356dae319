#include "properties/liveness/automaton.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <new>
#include <utility>

#include "explorer/refusal.h"

namespace weft::properties {
namespace {

using TermKind = Terms::Term::Kind;
using TermSet = Automaton::TermSet;
using Valuation = std::function<bool(std::uint32_t)>;

[[noreturn]] void refuse_formula(const std::string& name, std::size_t limit, std::string_view what) {
  throw explorer::Refusal(fmt::format(
      "the automaton of '{}' has more than the limit of {} {}; split the formula, or write its assumptions as fairness",
      name, limit, what));
}

TermSet united(const TermSet& a, const TermSet& b) {
  TermSet both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

/// Adds the term, and all that is in it.
void add_subterms(const Terms& terms, Terms::Id id, std::set<Terms::Id>& found) {
  if (!found.insert(id).second) return;
  for (const Terms::Id operand : terms[id].operands) add_subterms(terms, operand, found);
}

/// Adds the terms that must hold now if this one does.
void add_consequences(const Terms& terms, Terms::Id id, std::set<Terms::Id>& found) {
  const Terms::Term& term = terms[id];
  if (term.kind != TermKind::And && term.kind != TermKind::Release) return;
  for (const Terms::Id operand : std::span(term.operands).subspan(term.kind == TermKind::Release ? 1 : 0)) {
    if (found.insert(operand).second) add_consequences(terms, operand, found);
  }
}

bool holds_at_rest(const Terms& terms, Terms::Id id, const Valuation& is_true) {
  const Terms::Term& term = terms[id];
  const auto holds = [&](Terms::Id operand) { return holds_at_rest(terms, operand, is_true); };
  if (term.kind <= TermKind::NotAtom) return is_true(term.atom) == (term.kind == TermKind::Atom);
  if (term.kind == TermKind::And) return std::ranges::all_of(term.operands, holds);
  return term.kind == TermKind::Or ? std::ranges::any_of(term.operands, holds) : holds(term.operands[1]);
}

/// Splits terms into what this state decides and what is left for the next, as Couvreur's translation does.
class Tableau {
 public:
  /// One way to satisfy a term.
  struct Way {
    TermSet next;
    TermSet postponed;

    bool asks_no_more_than(const Way& other) const {
      return std::ranges::includes(other.next, next) && std::ranges::includes(other.postponed, postponed);
    }
  };
  using Ways = std::vector<Way>;

  Tableau(const Terms& terms, const Valuation& is_true, const std::string& name)
      : terms_(terms), is_true_(is_true), name_(name) {}

  Ways all_of(std::span<const Terms::Id> ids) {
    Ways ways(1);
    for (std::size_t i = 0; i < ids.size() && !ways.empty(); ++i) ways = both(ways, of(ids[i]));
    return ways;
  }

 private:
  const Ways& of(Terms::Id id) {
    const auto known = known_.find(id);
    return known != known_.end() ? known->second : known_.emplace(id, expand(id)).first->second;
  }

  Ways expand(Terms::Id id) {
    const auto& [kind, atom, operands] = terms_[id];
    if (kind <= TermKind::NotAtom) return Ways(is_true_(atom) == (kind == TermKind::Atom) ? 1 : 0);
    if (kind == TermKind::And) return all_of(operands);
    if (kind == TermKind::Until) return either(of(operands[1]), both(of(operands[0]), {{{id}, {id}}}));
    if (kind == TermKind::Release) return both(of(operands[1]), either(of(operands[0]), {{{id}, {}}}));
    Ways ways;
    for (const Terms::Id operand : operands) ways = either(std::move(ways), of(operand));
    return ways;
  }

  Ways either(Ways ways, const Ways& more) const {
    for (const Way& way : more) add(ways, way);
    return ways;
  }

  Ways both(const Ways& first, const Ways& second) const {
    Ways ways;
    for (const Way& a : first) {
      for (const Way& b : second) add(ways, {united(a.next, b.next), united(a.postponed, b.postponed)});
    }
    return ways;
  }

  void add(Ways& ways, Way way) const {
    if (std::ranges::any_of(ways, [&](const Way& other) { return other.asks_no_more_than(way); })) return;
    std::erase_if(ways, [&](const Way& other) { return way.asks_no_more_than(other); });
    ways.push_back(std::move(way));
    if (ways.size() > Automaton::most_moves) refuse_formula(name_, Automaton::most_moves, "moves from one state");
  }

  const Terms& terms_;
  const Valuation& is_true_;
  const std::string& name_;
  std::map<Terms::Id, Ways> known_;
};

}  // namespace

Automaton::Automaton(const Terms& terms, std::span<const Terms::Id> starts, std::string name, explorer::Budget& budget)
    : terms_(terms), name_(std::move(name)), budget_(budget) {
  number({});
  for (const Terms::Id start : starts)
    initial_.push_back(number(terms[start].kind == TermKind::And ? terms[start].operands : TermSet{start}));
}

std::vector<std::uint32_t> Automaton::atoms(State state) {
  const std::scoped_lock lock(mutex_);
  std::set<Terms::Id> subterms;
  for (const Terms::Id id : states_[state]) add_subterms(terms_, id, subterms);
  std::set<std::uint32_t> found;
  for (const Terms::Id id : subterms) {
    if (terms_[id].kind <= TermKind::NotAtom) found.insert(terms_[id].atom);
  }
  return {found.begin(), found.end()};
}

const Automaton::Moves& Automaton::moves(State state, const Valuation& is_true) {
  std::unique_lock lock(mutex_);
  const TermSet& required = states_[state];
  lock.unlock();
  Tableau::Ways ways = Tableau(terms_, is_true, name_).all_of(required);
  Moves found{.accepts_rest =
                  std::ranges::all_of(required, [&](Terms::Id id) { return holds_at_rest(terms_, id, is_true); })};
  std::size_t bytes = sizeof(Moves);
  lock.lock();
  for (auto& [next, postponed] : ways) {
    bytes += sizeof(Move) + (postponed.size() * sizeof(Terms::Id));
    const State to = number(std::move(next));
    successors_[state].insert(to);
    found.all.push_back({to, std::move(postponed)});
  }
  const auto [entry, is_new] = moves_.insert(std::move(found));
  if (is_new) spend(2 * bytes);
  return *entry;
}

Automaton::State Automaton::renamed(State state, const std::function<std::uint32_t(std::uint32_t)>& rename_atom) {
  const std::scoped_lock lock(mutex_);
  TermSet image = states_[state];
  for (Terms::Id& id : image) id = terms_.renamed(id, rename_atom);
  std::ranges::sort(image);
  const State to = number(std::move(image));
  if (to != state) successors_[state].insert(to);
  return to;
}

std::vector<bool> Automaton::states_leading_to(std::vector<State> targets) const {
  std::vector<std::vector<State>> predecessors(size());
  for (State from = 0; from < size(); ++from) {
    for (const State to : successors_[from]) predecessors[to].push_back(from);
  }
  std::vector<bool> leads(size());
  while (!targets.empty()) {
    const State state = targets.back();
    targets.pop_back();
    if (!leads[state]) std::ranges::copy(predecessors[state], std::back_inserter(targets));
    leads[state] = true;
  }
  return leads;
}

bool Automaton::is_eventuality(State state) const {
  return states_[state].size() == 1 && terms_.is_eventually(states_[state].front());
}

std::optional<Automaton::State> Automaton::lasting_goal(State state) {
  if (states_[state].size() != 1 || !terms_.is_lasting_goal(states_[state].front())) return std::nullopt;
  const Terms::Id goal = terms_[states_[state].front()].operands[1];
  std::set<Terms::Id> parts;
  add_subterms(terms_, terms_[goal].operands[1], parts);
  if (std::ranges::any_of(parts, [&](Terms::Id id) { return terms_[id].kind >= TermKind::Until; })) return std::nullopt;
  return number({goal});
}

bool Automaton::may_recur(State state) const {
  std::set<Terms::Id> renewed;
  for (const Terms::Id id : states_[state]) {
    if (terms_[id].kind == TermKind::Release) add_subterms(terms_, id, renewed);
  }
  return state != satisfied && std::ranges::includes(renewed, states_[state]);
}

/// Without the terms that others ask for anyway, `always eventually p` is one state, whether or not `p` is awaited.
Automaton::State Automaton::number(TermSet terms) {
  std::set<Terms::Id> implied;
  for (const Terms::Id id : terms) add_consequences(terms_, id, implied);
  std::erase_if(terms, [&](Terms::Id id) { return implied.contains(id); });
  const auto [entry, is_new] = numbers_.try_emplace(terms, states_.size());
  if (!is_new) return entry->second;
  states_.push_back(std::move(terms));
  successors_.emplace_back();
  if (states_.size() > most_states) refuse_formula(name_, most_states, "states");
  return entry->second;
}

void Automaton::spend(std::size_t bytes) {
  if (!budget_.try_spend(bytes)) throw std::bad_alloc();
  spent_ += bytes;
}

}  // namespace weft::properties

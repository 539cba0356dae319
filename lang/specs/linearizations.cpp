#include "lang/specs/linearizations.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include "lang/interpreter/evaluator.h"
#include "lang/ir/packed.h"

namespace weft::specs {

Linearizations::Linearizations(const ir::Model& model, const StateLayout::Set& set, SubStepper rules)
    : model_(model),
      set_(set),
      member_type_(*set.type->slot_value().type),
      rules_(std::move(rules)),
      sorter_(*set.type) {}

Linearizations::Members Linearizations::initial(const OnFault& on_fault) {
  const explorer::Expansion first = rules_->start();
  Members members;
  for (std::size_t i = 0; i < first.successors.size(); ++i) members.insert(lts::copy_of(first.successors[i]));
  if (!first.faults.empty()) on_fault({});
  return members;
}

Linearizations::Members Linearizations::unpack(lts::StateView words) const {
  Members members;
  const ir::Type& type = *set_.type;
  for (std::size_t i = 0; i < type.length(); ++i) {
    const ir::ConstAddress slot = ir::ConstAddress{words.data()} + type.element_offset(i);
    if (!occupied(type, slot)) break;
    lts::State member(rules_.width());
    copy(member_type_, {member.data()}, slot + type.slot_value().offset);
    members.insert(std::move(member));
  }
  return members;
}

/// Returns nothing if they do not fit.
std::vector<lts::Word> Linearizations::pack(const Members& members) {
  const ir::Type& type = *set_.type;
  if (members.size() > type.length()) return {};
  std::vector<lts::Word> words(set_.words);
  for (std::size_t i = 0; const lts::State& member : members) {
    const ir::Address slot = ir::Address{words.data()} + type.element_offset(i++);
    copy(member_type_, slot + type.slot_value().offset, {member.data()});
    (slot + type.slot_occupied().offset).write(1, 1);
  }
  sorter_.sort(words.data());
  return words;
}

lts::State Linearizations::with_event(lts::State member, lts::StateView event) const {
  std::ranges::copy(event, member.end() - std::ssize(event));
  return member;
}

/// Each member takes the event, and then the pending operations take effect in every order. It stops early at more than
/// fit, which a spec with a large state would otherwise spend long on.
Linearizations::Members Linearizations::after(const Members& members, lts::StateView event, const OnFault& on_fault) {
  std::vector<lts::Word> unexpanded;
  for (const lts::State& member : members) std::ranges::copy(with_event(member, event), std::back_inserter(unexpanded));
  Members found;
  std::vector<lts::Word> batch;
  while (!unexpanded.empty() && found.size() <= set_.type->length()) {
    const std::size_t words = std::min(unexpanded.size(), rules_.batch_size() * rules_.width());
    batch.assign(unexpanded.end() - static_cast<std::ptrdiff_t>(words), unexpanded.end());
    unexpanded.resize(unexpanded.size() - words);
    const lts::States states(batch.data(), words / rules_.width(), rules_.width());
    const explorer::Expansion next = rules_->expand(states);
    for (std::size_t i = 0; i < next.successors.size(); ++i) {
      if (found.insert(lts::copy_of(next.successors[i])).second)
        std::ranges::copy(next.successors[i], std::back_inserter(unexpanded));
    }
    for (const lts::Fault& fault : next.faults) on_fault(states[fault.edge.parent]);
  }
  return found;
}

Linearizations::Outcome Linearizations::advance(std::span<lts::Word> state, bool is_initial, lts::States events) {
  const std::span<lts::Word> set = state.subspan(set_.first_word, set_.words);
  const auto is_empty = [&] { return std::ranges::all_of(set, [](lts::Word word) { return word == 0; }); };
  // A run that has failed is not judged again.
  if (!is_initial && (events.empty() || is_empty())) return Outcome::Holds;
  key_.assign(set.begin(), set.end());
  key_.insert(key_.end(), events.words().begin(), events.words().end());
  const Memo::Result& next = memo_(key_, [&] {
    Memo::Result result;
    const OnFault note_fault = [&](lts::StateView /*where*/) { result.has_fault = true; };
    Members members = is_initial ? initial(note_fault) : unpack(set);
    for (std::size_t i = 0; i < events.size() && members.size() <= set_.type->length(); ++i)
      members = after(members, events[i], note_fault);
    result.words = pack(members);
    return result;
  });
  if (next.words.empty()) return Outcome::DoesNotFit;
  std::ranges::copy(next.words, set.begin());
  // After a fault nothing is known of the spec, so that run has failed too.
  if (next.has_fault) std::ranges::fill(set, 0);
  return is_empty() ? Outcome::Fails : Outcome::Holds;
}

lts::FlawDescription Linearizations::describe(lts::StateView from, lts::States events) {
  const ir::Property& failed = model_.properties[property()];
  std::optional<lts::FlawDescription> flaw;
  const OnFault describe_fault = [&](lts::StateView where) {
    if (flaw) return;
    explorer::Replayer& replayer = rules_.replayer();
    const lts::Fault fault = (where.empty() ? replayer.start() : replayer.expand(lts::States(where))).faults.front();
    auto [step, described] = replayer.describe_fault(where, fault);
    described.message += fmt::format("\nin {}.{}", failed.test.name, step.rule);
    flaw = while_checking(described, failed);
  };
  Members members = from.empty() ? initial(describe_fault) : unpack(from.subspan(set_.first_word));
  if (members.empty() && !flaw)
    flaw = {failed.flaw, failed.test.name, failed.test.name + " has no initial state",
            interpreter::origin_of(failed.test.span)};
  for (std::size_t i = 0; i < events.size() && !flaw; ++i) {
    Members next = after(members, events[i], describe_fault);
    if (next.empty() && !flaw) flaw = describe_response(members, events[i]);
    members = std::move(next);
  }
  if (!flaw) throw std::logic_error("a history that was not linearizable is so now");
  return *flaw;
}

lts::FlawDescription Linearizations::describe_response(const Members& members, lts::StateView event) {
  const ir::Property& failed = model_.properties[property()];
  lts::StepDescription said;
  std::set<std::string> results;
  for (const lts::State& member : members) {
    said = rules_.replayer().name_step(with_event(member, event), lts::StepId{0});
    results.insert(said.remarks.begin(), said.remarks.end());
  }
  const std::string instead =
      results.empty() ? fmt::format("in every order that explains the rest, {} would still wait", failed.test.name)
                      : fmt::format("in the orders that explain the rest, it returns {}", fmt::join(results, " or "));
  return {failed.flaw, failed.test.name, fmt::format("{}'s {}\n{}", said.actor, said.title, instead),
          interpreter::origin_of(failed.test.span)};
}

}  // namespace weft::specs

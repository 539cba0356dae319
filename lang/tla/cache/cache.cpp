#include "lang/tla/cache/cache.h"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <optional>
#include <span>
#include <utility>

namespace weft::tla {
namespace {

constexpr std::size_t head_words = sizeof(Entry::Head) / sizeof(Word);

}  // namespace

Cache::Cache(const Layout& layout, Constants& constants)
    : layout_(layout),
      values_(constants.values()),
      evaluator_(constants),
      packer_(layout, evaluator_),
      columns_(layout.width()),
      uses_(constants.spec().expressions.size()),
      elements_(2 * layout.leaves().size()) {}

void Cache::load(const Batch& batch) {
  if (!trees_ || bytes() > most_bytes) {
    trees_ = std::make_unique<DecisionTrees>();
    entries_ = std::make_unique<HashIndex>();
    results_ = std::make_unique<HashIndex>();
    roots_.clear();
  }
  batch_ = batch;
  ++batch_number_;
  columns_.load(batch);
}

Entry& Cache::root(Query::Kind kind, const Term& term) {
  Entry*& entry =
      roots_[(std::bit_cast<Word>(term.data()) * 2) + (static_cast<Word>(kind) * 2) + (batch_.has_steps ? 1 : 0)];
  if (entry == nullptr) entry = &entry_for({.query = kind, .has_steps = batch_.has_steps}, term);
  return *entry;
}

Entry& Cache::entry_for(const Entry::Head& head, std::span<const Word> term) {
  const auto words = std::bit_cast<std::array<Word, head_words>>(head);
  key_.resize(head_words + term.size());
  std::ranges::copy(term, std::ranges::copy(words, key_.begin()).out);
  const explorer::Hash hash = hash_of(key_);
  const auto key_of = [](Word address) { return std::bit_cast<const Entry*>(address)->key; };
  if (const Word known = entries_->find(hash, [&](Word each) { return std::ranges::equal(key_of(each), key_); }))
    return *std::bit_cast<Entry*>(known);
  if (is_full()) throw CacheFull();
  Arena& arena = trees_->arena();
  Entry& entry = *arena.make(Entry{head, arena.copy<Word>(key_)});
  if (head.kind == Entry::Kind::Select || head.kind == Entry::Kind::Item || head.query == Query::Kind::Value)
    entry.answers = arena.array<Word>(Batch::capacity);
  entries_->add(hash, std::bit_cast<Word>(&entry), [&](Word each) { return hash_of(key_of(each)); });
  return entry;
}

/// Returns null if the query is too long to be likely to come again, or if the tree that asks has its answer already.
Entry* Cache::entry_for(Entry::Head head, const Query& query) {
  constexpr std::size_t longest_query = 96;
  head.query = query.kind;
  head.is_primed = query.is_primed;
  head.has_steps = batch_.has_steps;
  if (query.subject) head.subject = values_.intern(query.subject);
  term_.clear();
  if (!capture(query.scoped, values_, longest_query, term_)) return nullptr;
  const std::uint64_t known =
      now_.recorder == nullptr || head.cell != nullptr || query.subject ? 0 : now_.recorder->known_variables;
  return known != 0 && (variables_of(term_) & ~known) == 0 ? nullptr : &entry_for(head, term_);
}

std::span<const Word> Cache::term_of(const Entry& entry) { return entry.key.subspan(head_words); }

std::span<const Word> Cache::values(const Term& term, Mask states) {
  Entry& entry = root(Query::Kind::Value, term);
  run(entry, states);
  return entry.answers;
}

void Cache::successors(const Term& action, lts::StepId step, Mask states, Successors& out) {
  patched_.clear();
  patches_.release();
  assignments_.clear();
  decide(root(Query::Kind::Action, action), states);
  for (const auto [patch, parents] : patched_) out.add(batch_, parents, patch, step);
}

void Cache::answer(Entry& entry, Mask states) {
  if (std::exchange(entry.batch, batch_number_) != batch_number_) entry.known = entry.yes = 0;
  states &= ~entry.known;
  const Entry::Kind kind = entry.head.kind;
  if (kind == Entry::Kind::Query) {
    entry.yes |= decide(entry, states);
  } else if (kind == Entry::Kind::Unchanged) {
    entry.yes |= run_unchanged(entry, states);
  } else if (entry.head.cell->shape->collection) {
    entry.yes |= run_collection(entry, states);
  } else {
    entry.yes |= kind == Entry::Kind::Contains ? run_contains(entry, states) : run_elements(entry, states);
  }
  entry.known |= states;
}

/// Takes the states down the tree of a query, and evaluates it for those that fall off.
Mask Cache::decide(Entry& entry, Mask states) {
  const bool is_action = entry.head.query == Query::Kind::Action;
  Use& use = uses_[expr_of(term_of(entry)).id];
  const auto look_up = [&](Mask some) {
    const std::size_t first = patched_.size();
    Walk result{.answers = entry.answers.data()};
    walk(entry.root, some, result);
    for (std::size_t i = first; result.missed != 0 && i < patched_.size(); ++i) patched_[i].states &= ~result.missed;
    result.yes &= ~result.missed;
    // That an action is mostly disabled is no reason to keep what it does when it is not.
    use.count_found(std::popcount(is_action ? result.yes : some & ~result.missed));
    return result;
  };
  auto [yes, missed, answers] = look_up(states);
  for (bool has_learnt = false; missed != 0; missed &= missed - 1) {
    const std::size_t state = std::countr_zero(missed);
    if (has_learnt) {
      const Walk again = look_up(bit_for(state));
      yes |= again.yes;
      if (again.missed == 0) continue;
    }
    const bool learns = pays_to_learn(entry, use);
    has_learnt = has_learnt || learns;
    yes |= evaluate(entry, state, learns) ? bit_for(state) : 0;
  }
  return yes;
}

/// Where keeping answers has not paid, a few are kept all the same, in case it comes to.
bool Cache::pays_to_learn(Entry& entry, Use& use) {
  constexpr std::uint32_t free_tries = 8;
  constexpr std::uint32_t one_in = 29;
  use.count_evaluated();
  if (use.is_too_wide || is_full()) return false;
  return entry.evaluations++ < free_tries || use.credit > 0 || ++ticks_ % one_in == 0;
}

bool Cache::evaluate(Entry& entry, std::size_t state, bool learns) {
  std::optional<Recorder> recorder;
  if (learns) recorder.emplace(*trees_, entry.root);
  const Temporarily evaluating(now_, Evaluating{state, recorder ? &*recorder : nullptr, &entry});
  const Evaluator::Evaluation evaluation(
      evaluator_, {.access = this, .detail = learns ? Evaluator::Detail::Tests : Evaluator::Detail::Loops});
  evaluator_.look_at(layout_.unread(false), batch_.has_steps ? layout_.unread(true) : std::span<const Value>());
  const Scoped scoped = evaluator_.restore(term_of(entry));

  Node leaf{Node::Kind::False};
  if (entry.head.query == Query::Kind::Action) {
    evaluator_.successors(scoped, [&](std::span<const Value> variables) {
      add_successor(variables, *scoped.expr);
      return true;
    });
  } else if (const Value value =
                 evaluator_.answer({entry.head.query, entry.head.is_primed, scoped, entry.head.subject});
             entry.head.query == Query::Kind::Value) {
    leaf = {.kind = Node::Kind::Answer, .payload = entry.answers[state] = values_.intern(value).bits()};
  } else if (value.truth()) {
    leaf.kind = Node::Kind::True;
  }
  if (recorder) recorder->finish(leaf);
  return leaf.kind == Node::Kind::True;
}

}  // namespace weft::tla

#include <optional>
#include <span>

#include "lang/tla/cache/cache.h"

namespace weft::tla {

bool Cache::look_at_truth(Entry& entry) {
  const bool truth = run(entry, bit_for(now_.state)) != 0;
  if (now_.recorder != nullptr && (entry.root == nullptr || !entry.root->is_leaf()))
    now_.recorder->branch({.kind = Node::Kind::Test, .entry = &entry}, truth ? 1 : 0);
  return truth;
}

Word Cache::look_at_answer(Entry& entry) {
  run(entry, bit_for(now_.state));
  if (now_.recorder != nullptr && (entry.root == nullptr || !entry.root->is_leaf()))
    now_.recorder->branch({.kind = Node::Kind::Query, .entry = &entry}, entry.answers[now_.state]);
  return entry.answers[now_.state];
}

Value Cache::read(Value unread) {
  if (Entry* const assignment = assignment_of(unread)) return Value::from_bits(look_at_answer(*assignment));
  const Layout::Cell& cell = layout_.leaf_of(unread);
  boost::container::small_vector<Word, 8> contents;
  for (Field field : cell.fields) {
    field = columns_.primed(field, Layout::is_primed(unread));
    contents.push_back(columns_.contents(field, now_.state));
    if (now_.recorder != nullptr) now_.recorder->branch({.kind = Node::Kind::Read, .field = field}, contents.back());
  }
  if (now_.recorder != nullptr && !batch_.has_steps) now_.recorder->known_variables |= cell.variable;
  const Value whole = Layout::unpack(*cell.shape, {contents.data(), contents.size()}, evaluator_.arena());
  const bool is_domain = unread.kind() == Kind::UnreadSet && whole.kind() == Kind::Function;
  return is_domain ? tla::domain_of(evaluator_.arena(), whole) : whole;
}

bool Cache::contains(Value set, Value element) {
  const Layout::Cell& cell = layout_.leaf_of(set);
  if (now_.recorder == nullptr && cell.shape->collection) return find_element(read(set), element).has_value();
  element = values_.intern(element);
  if (now_.recorder != nullptr) {
    return look_at_truth(entry_for(
        {.kind = Entry::Kind::Contains, .is_set_primed = Layout::is_primed(set), .cell = &cell, .subject = element},
        std::span<const Word>()));
  }
  const std::optional<std::size_t> bit = bit_of(cell, element);
  if (!bit) return false;
  const Field field = columns_.primed(cell.fields[*bit / lts::word_bits], Layout::is_primed(set));
  return (columns_.contents(field, now_.state) & bit_for(*bit % lts::word_bits)) != 0;
}

std::optional<bool> Cache::is_unchanged(Value a, Value b, Value except) {
  const Layout::Cell* const cell = batch_.has_steps ? layout_.cell_between(a, b) : nullptr;
  if (cell == nullptr || (cell->shape->collection && except && except.size() > 0)) return std::nullopt;
  return look_at_truth(
      entry_for({.kind = Entry::Kind::Unchanged, .cell = cell, .subject = except ? values_.intern(except) : except},
                std::span<const Word>()));
}

/// A tree that is being made needs the answer as such. Other evaluations only ask if that has been paying.
bool Cache::is_worth_asking(const Query& query) {
  return now_.recorder != nullptr || is_worth_recalling(*query.scoped.expr);
}

bool Cache::is_worth_recalling(const Expr& expr) {
  constexpr std::uint32_t one_in = 61;
  return uses_[expr.id].credit > 0 || ++ticks_ % one_in == 0;
}

Value Cache::ask(const Query& query) {
  Entry* const entry = is_worth_asking(query) ? entry_for({}, query) : nullptr;
  if (entry == nullptr) return {};
  return query.kind == Query::Kind::Value ? Value::from_bits(look_at_answer(*entry))
                                          : Value::boolean(look_at_truth(*entry));
}

Value Cache::any_element(const Query& query, Value set, bool wanted) {
  const Layout::Cell& cell = layout_.leaf_of(set);
  Entry::Head head{.kind = Entry::Kind::Any, .wanted = wanted, .is_set_primed = Layout::is_primed(set), .cell = &cell};
  if (!is_worth_asking(query)) return {};
  bool is_found = false;
  for (std::size_t field = 0; field < cell.fields.size(); ++field) {
    head.field = static_cast<std::uint16_t>(field);
    Entry* const entry = entry_for(head, query);
    if (entry == nullptr) return {};
    is_found = look_at_truth(*entry) || is_found;
  }
  return Value::boolean(is_found);
}

Value Cache::select_elements(const Query& query, Value set) {
  const Layout::Cell& cell = layout_.leaf_of(set);
  Entry::Head head{.kind = Entry::Kind::Select, .wanted = true, .is_set_primed = Layout::is_primed(set), .cell = &cell};
  if (!is_worth_asking(query)) return {};
  boost::container::small_vector<Word, 8> contents;
  for (std::size_t field = 0; field < cell.fields.size(); ++field) {
    head.field = static_cast<std::uint16_t>(field);
    Entry* const entry = entry_for(head, query);
    if (entry == nullptr) return {};
    contents.push_back(look_at_answer(*entry));
  }
  if (cell.shape->collection) return Value::from_bits(contents.front());
  return Layout::unpack(*cell.shape, {contents.data(), contents.size()}, evaluator_.arena());
}

Value Cache::recall(const Expr& body, std::span<const Value> arguments, FunctionRef<Value()> compute) {
  Use& use = uses_[body.id];
  boost::container::small_vector<Word, 8> words{std::bit_cast<Word>(&body)};
  for (const Value argument : arguments) words.push_back(values_.intern(argument).bits());
  const std::span<const Word> key(words.data(), words.size());
  // A record has the result, the length of the key, and the key.
  const auto record_at = [](Word address) { return std::bit_cast<const Word*>(address); };
  const auto key_at = [&](Word address) { return std::span(record_at(address) + 2, record_at(address)[1]); };
  const explorer::Hash hash = hash_of(key);
  if (const Word known = results_->find(hash, [&](Word each) { return std::ranges::equal(key_at(each), key); })) {
    use.count_found(1);
    return Value::from_bits(*record_at(known));
  }
  use.count_evaluated();
  const Value result = compute();
  if (result.is_lazy() || is_full()) return result;
  const std::span<Word> record = trees_->arena().array<Word>(key.size() + 2);
  record[0] = values_.intern(result).bits();
  record[1] = key.size();
  std::ranges::copy(key, record.begin() + 2);
  results_->add(hash, std::bit_cast<Word>(record.data()), [&](Word each) { return hash_of(key_at(each)); });
  return Value::from_bits(record[0]);
}

/// A tree needs all the witnesses of an ENABLED, where the Evaluator alone stops at the first.
void Cache::next_disjunct() {
  constexpr std::size_t most_witnesses = 20'000;
  if (now_.entry->head.query == Query::Kind::Enabled && ++now_.disjuncts > most_witnesses) {
    uses_[expr_of(term_of(*now_.entry)).id].is_too_wide = true;
    throw CacheFull();
  }
  now_.recorder->next();
}

void Cache::for_each_disjunct(Value set, FunctionRef<void(Value)> disjunct) {
  const Layout::Cell& cell = layout_.leaf_of(set);
  if (cell.shape->collection) {
    for_each_in_collection(set, disjunct);
    return;
  }
  Recorder& recorder = *now_.recorder;
  if (cell.fields.size() > 1) open_disjunction();
  for (std::size_t i = 0; i < cell.fields.size(); ++i) {
    const Field field = columns_.primed(cell.fields[i], Layout::is_primed(set));
    if (cell.fields.size() > 1) next_disjunct();
    recorder.open({.kind = Node::Kind::ForEach, .field = field});
    for_each_bit(columns_.contents(field, now_.state), [&](std::size_t bit) {
      recorder.next(bit);
      disjunct((*cell.shape->dictionary)[(i * lts::word_bits) + bit]);
    });
    recorder.close();
  }
  if (cell.fields.size() > 1) close_disjunction();
}

}  // namespace weft::tla

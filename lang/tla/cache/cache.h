#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "lang/tla/cache/columns.h"
#include "lang/tla/cache/decision_tree.h"
#include "lang/tla/cache/elements.h"
#include "lang/tla/layout/packer.h"

namespace weft::tla {

/// What a Cache knows of one question: of a Query, or of a set of the state.
struct Entry {
  enum class Kind : std::uint8_t {
    Query,      ///< it has a decision tree
    Contains,   ///< is `subject` in the set?
    Unchanged,  ///< is the cell as it was, but for the elements of `subject`?
    Any,        ///< has the query the `wanted` answer for an element in one field of the set?
    Select,     ///< for which elements in that field is it true?
    Item,       ///< what is the item of the function for `subject`?
  };
  /// All that tells one entry from another, but for the Term of its query. It has no gaps.
  struct Head {
    Kind kind{};
    Query::Kind query{};
    bool is_primed = false;
    bool has_steps = false;
    bool wanted = false;
    bool is_set_primed = false;
    std::uint16_t field = 0;
    const Layout::Cell* cell = nullptr;
    Value subject;
  };

  Head head;
  std::span<const Word> key;  ///< the words of the head, and then the Term
  Node* root = nullptr;
  std::uint32_t evaluations = 0;

  // What is known for the current batch.
  std::uint64_t batch = 0;
  Mask known = 0;
  Mask yes = 0;
  std::span<Word> answers;

  /// The size of the dictionary when `bits` were worked out: the one of Contains, and those of each word for Unchanged.
  std::size_t elements = ~std::size_t{0};
  std::span<Word> bits;
  // For Any and Select: the query for each element, and the elements whose answer is the same in all states.
  std::span<Entry*> of_elements;
  Word always = 0;
  Word never = 0;
};

/// This is thrown when one batch alone fills a Cache.
struct CacheFull : std::exception {};

/// The fast path, for one thread. It keeps what the Evaluator has found in decision trees, by the parts of the state
/// that it looked at, and takes whole batches down those. Only a case that is new is evaluated.
///
/// It may evaluate more than TLC would. So an error that it throws only says that the batch needs the Evaluator alone.
class Cache final : private StateAccess {
 public:
  Cache(const Layout& layout, Constants& constants);

  void load(const Batch& batch);
  // The terms must outlive the cache.
  /// Returns those of the states in which the term is true.
  Mask test(const Term& term, Mask states) { return run(root(Query::Kind::Test, term), states); }
  /// Returns an interned value for each of the states, until the next load().
  std::span<const Word> values(const Term& term, Mask states);
  /// Adds nothing if it throws.
  void successors(const Term& action, lts::StepId step, Mask states, Successors& out);

  std::size_t bytes() const { return trees_ ? trees_->bytes() + entries_->bytes() + results_->bytes() : 0; }
  /// A cache that outgrows this starts afresh.
  std::size_t most_bytes = std::size_t{96} << 20U;

  const Evaluator& evaluator() const { return evaluator_; }
  /// How often an expression was evaluated, and how often looked up.
  struct Use {
    std::uint64_t evaluated = 0;
    std::uint64_t found = 0;
    std::int64_t credit = 2000;  ///< positive while keeping its answers pays
    bool is_too_wide = false;    ///< an ENABLED with more witnesses than are worth going through

    void count_found(int times) {
      constexpr std::int64_t most_credit = 20'000;
      found += times;
      credit = std::min(credit + (2 * times), most_credit);
    }
    void count_evaluated() {
      constexpr std::int64_t least_credit = -100;
      ++evaluated;
      credit = std::max(credit - 1, least_credit);
    }
  };
  std::span<const Use> uses() const { return uses_; }

 private:
  /// What the states of a batch have come to in one decision tree.
  struct Walk {
    Mask yes = 0;
    Mask missed = 0;
    Word* answers = nullptr;
  };
  struct Patched {
    const Word* patch;
    Mask states;
  };
  /// The evaluation that is under way.
  struct Evaluating {
    std::size_t state = 0;
    Recorder* recorder = nullptr;
    const Entry* entry = nullptr;
    std::size_t disjuncts = 0;
  };

  // cache.cpp
  Entry& root(Query::Kind kind, const Term& term);
  Entry& entry_for(const Entry::Head& head, std::span<const Word> term);
  Entry* entry_for(Entry::Head head, const Query& query);
  static std::span<const Word> term_of(const Entry& entry);
  Mask run(Entry& entry, Mask states) {
    if (entry.batch != batch_number_ || (states & ~entry.known) != 0) answer(entry, states);
    return entry.yes & states;
  }
  void answer(Entry& entry, Mask states);
  Mask decide(Entry& entry, Mask states);
  bool evaluate(Entry& entry, std::size_t state, bool learns);
  bool is_full() const { return bytes() > 2 * most_bytes; }
  bool pays_to_learn(Entry& entry, Use& use);

  // walk.cpp
  void walk(const Node* node, Mask states, Walk& result);
  void walk_read(const Node& node, Mask states, Walk& result);
  void walk_bits(const Node& node, const Mask* bits, std::size_t left, Word contents, Mask states, Walk& result);
  template <class KeyOf>
  void walk_each(const Node& node, Mask states, const KeyOf& key_of, Walk& result);
  void walk_elements(const Node& node, Mask states, Walk& result);

  // sets.cpp
  Mask run_contains(Entry& entry, Mask states);
  Mask run_unchanged(Entry& entry, Mask states);
  Mask run_elements(Entry& entry, Mask states);
  Entry& entry_for_element(const Entry& quantifier, Value element);
  std::optional<std::size_t> bit_of(const Layout::Cell& cell, Value element) const;

  // collections.cpp
  Value collection_in(const Entry::Head& head, std::size_t state) const;
  const Elements& elements_of(const Entry::Head& head);
  Mask run_collection(Entry& entry, Mask states);
  Mask ask_of_elements(Entry& entry, Mask states);
  void walk_collection(const Node& node, Mask states, Walk& result);
  void for_each_in_collection(Value set, FunctionRef<void(Value)> disjunct);
  Value domain_of(Value function) override;
  Value item_of(Value function, Value key) override;
  bool keeps_order(Value set) const override { return layout_.leaf_of(set).shape->collection.has_value(); }

  // assignments.cpp
  Value assign(std::size_t variable, const Query& query) override;
  static Entry* assignment_of(Value value);
  void walk_assignment(const Node& node, Mask states, Walk& result);
  void add_successor(std::span<const Value> variables, const Expr& site);
  void add_successors(const Word* patch, Mask states);

  // access.cpp
  Value read(Value unread) override;
  bool contains(Value set, Value element) override;
  std::optional<bool> is_unchanged(Value a, Value b, Value except) override;
  Value ask(const Query& query) override;
  Value any_element(const Query& query, Value set, bool wanted) override;
  Value select_elements(const Query& query, Value set) override;
  void open_disjunction() override { now_.recorder->open({Node::Kind::Either}); }
  void next_disjunct() override;
  void accept_disjunct() override { now_.recorder->finish({Node::Kind::True}); }
  void close_disjunction() override { now_.recorder->close(); }
  void for_each_disjunct(Value set, FunctionRef<void(Value)> disjunct) override;
  Value recall(const Expr& body, std::span<const Value> arguments, FunctionRef<Value()> compute) override;
  bool is_worth_recalling(const Expr& expr) override;
  bool is_worth_asking(const Query& query);
  bool look_at_truth(Entry& entry);
  Word look_at_answer(Entry& entry);

  const Layout& layout_;
  ValueTable& values_;
  Evaluator evaluator_;
  Packer packer_;
  Batch batch_;
  std::uint64_t batch_number_ = 0;
  Columns columns_;
  std::unique_ptr<DecisionTrees> trees_;
  std::unique_ptr<HashIndex> entries_;
  std::unique_ptr<HashIndex> results_;            ///< the results of calls of constant operators
  tsl::robin_map<Word, Entry*, WordHash> roots_;  ///< the entries of the Model's terms, by their address
  std::vector<Use> uses_;
  std::uint32_t ticks_ = 0;
  Evaluating now_;
  std::vector<Patched> patched_;           ///< the successors of the action that is being run
  Arena patches_;                          ///< those of its patches that are in no tree
  std::vector<const Entry*> assignments_;  ///< those on the way to the successor that is being made
  std::vector<Elements> elements_;         ///< for each leaf, before and after a step
  Term term_;
  Term key_;
};

}  // namespace weft::tla

#pragma once

// What each expression and statement of the IR means. Native code is tested against this.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lang/analysis/symmetry.h"
#include "lang/ir/describe.h"
#include "lang/ir/firings.h"
#include "lang/ir/model.h"

namespace weft::interpreter {

/// This is thrown when the model does something wrong.
struct Failure {
  lts::FlawDescription description;
  std::optional<lts::PropertyId> property;  ///< the property refuted; then nothing is thrown, and the step goes on
  bool blames_state = false;
};

/// This is thrown by an ir::Abandon within an expression.
struct Abandoned {};

lts::Origin origin_of(Span span);

class Evaluator {
 public:
  struct Reading {
    std::string name;  ///< `x[1]`, `chosen(0)`
    std::string value;
    std::size_t depth = 0;
    const ir::Call* call = nullptr;
  };
  /// A Log holds what is worth keeping only while a trace is replayed.
  struct Log {
    lts::StepDescription step;
    std::vector<Reading> reads;    ///< the reads of the state
    std::vector<Reading> results;  ///< the results of the functions called from the frame at `depth`
    std::size_t depth = 0;
  };

  Evaluator(const ir::Model& model, const analysis::LoopOrderChecks& order_checks)
      : model_(model), order_checks_(order_checks) {}

  /// Readies one instance of `rule` to run on `state`. Returns false if it has none, or a slot parameter is free.
  bool enter(const ir::Rule& rule, std::uint32_t instance, ir::Word* state, ir::Firings& effects);

  ir::Integer value(const ir::Expr& expr) {
    // Half of all nodes are leaves, and they are spared a call.
    if (const auto* constant = expr.as<ir::Constant>()) return constant->value;
    if (const auto* name = expr.as<ir::Name>()) return value_of(*name->variable);
    return dispatch(expr);
  }
  bool holds(const ir::Expr& condition) { return value(condition) != 0; }
  /// Runs the statements, and returns false if the step was abandoned.
  bool run(std::span<const ir::Stmt> block) { return execute(block) != Flow::Abandon; }

  /// Binds the variable to the first value for which the body is `truth`.
  void find_witness(const ir::Quantifier& quantifier, bool truth);
  /// Binds the variable to each of its values in turn.
  void for_each_trip(const ir::Loop& loop, const std::function<void()>& action);
  /// Calls `action` in the frame of the callee, with its parameters bound.
  void within(const ir::Call& call, const std::function<void()>& action);
  ir::Integer value_of(const ir::Variable& variable) const { return frame_->bindings[variable.binding].value; }
  ir::Address address(const ir::Place& place);

  /// Returns the depth of the frame in use. A rule's own is 1.
  std::size_t depth() const { return frames_in_use_; }
  /// Makes evaluation fail after this many calls and trips of loops in all.
  void limit_effort(std::uint64_t most) { effort_limit_ = most; }
  /// Sets the log, which may be null, and returns the previous one.
  Log* set_log(Log* log) { return std::exchange(log_, log); }
  /// Returns the failures that have refuted a property since enter().
  std::vector<Failure>& failures() { return failures_; }
  /// Sets the watches of the filtered loops that a Failure has cut short, since a second trip may have been to come.
  void watch_open_loops() {
    for (const WatchedBlock& each : watched_) effects_->watches |= each.watch;
  }
  /// Returns the exhaustive loops that the last Failure happened in.
  const std::vector<const ir::Variable*>& open_searches() const { return open_searches_; }

 private:
  /// After a Jump, `jump_` says to the end of which scope, 0 for the routine.
  enum class Flow : std::uint8_t { Next, Jump, Abandon };

  struct Binding {
    ir::Integer value = 0;
    ir::Address address;
    ir::Word copy = 0;  ///< what `address` names if the source was only a value

    bool operator==(const Binding& other) const {
      return value == other.value && copy == other.copy && address.word == other.address.word &&
             address.shift == other.address.shift;
    }
  };
  struct Frame {
    std::vector<ir::Word> words;
    std::vector<Binding> bindings;

    bool operator==(const Frame&) const = default;
  };
  /// All that decides how a step goes on from the head of a loop.
  struct Snapshot {
    std::vector<Frame> frames;
    std::vector<ir::Word> state;
    std::size_t choices = 0;
  };
  /// See analysis::LoopOrderCheck::watched_block().
  struct WatchedBlock {
    const ir::Block* block = nullptr;
    std::uint64_t watch = 0;
    bool has_run = false;
  };
  /// An evaluated ir::Operand.
  struct Source {
    ir::Integer value = 0;
    ir::Address address;
  };

  // evaluate.cpp
  ir::Integer dispatch(const ir::Expr& expr);
  static ir::Integer evaluate(const ir::Constant& constant, const ir::Expr& expr);
  ir::Integer evaluate(const ir::Name& name, const ir::Expr& expr) const;
  ir::Integer evaluate(const ir::Load& load, const ir::Expr& expr);
  ir::Integer evaluate(const ir::Not& negation, const ir::Expr& expr);
  ir::Integer evaluate(const ir::Binary& binary, const ir::Expr& expr);
  ir::Integer evaluate(const ir::Within& within, const ir::Expr& expr);
  ir::Integer evaluate(const ir::Logical& logical, const ir::Expr& expr);
  ir::Integer evaluate(const ir::Conditional& choice, const ir::Expr& expr);
  ir::Integer evaluate(const ir::Convert& convert, const ir::Expr& expr);
  ir::Integer evaluate(const ir::Quantifier& quantifier, const ir::Expr& expr);
  ir::Integer evaluate(const ir::Same& same, const ir::Expr& expr);
  ir::Integer evaluate(const ir::After& after, const ir::Expr& expr);
  void prepare(const ir::Block& setup);
  void log_result(const ir::Call& call, const Frame& callee);
  void log_read(const ir::Place& place, ir::ConstAddress at);
  std::optional<ir::Located> in_state(const ir::Place& place, ir::ConstAddress at) const;
  ir::Address root(const ir::Variable& variable) const;
  std::string name_of(const ir::Place& place, ir::ConstAddress at) const;
  [[noreturn]] static void fail(ir::Flaw flaw, Span span, std::string message);
  [[noreturn]] static void fail_conversion(const ir::Expr& conversion, ir::Integer value, const std::string& subject);
  static std::optional<ir::Integer> converted(const ir::Convert& convert, ir::Integer value);

  // execute.cpp
  Flow execute(std::span<const ir::Stmt> block);
  Flow execute(const ir::Declare& declare, Span span);
  Flow execute(const ir::Bind& bind, Span span);
  Flow execute(const ir::Assign& assign, Span span);
  Flow execute(const ir::Fill& fill, Span span);
  Flow execute(const ir::Insert& insert, Span span);
  Flow execute(const ir::Call& call, Span span);
  Flow execute(const ir::If& choice, Span span);
  Flow execute(const ir::For& each, Span span);
  Flow execute(const ir::While& repeat, Span span);
  Flow execute(const ir::Return& exit, Span span);
  Flow execute(const ir::Scope& scope, Span span);
  Flow execute(const ir::Previously& before, Span span);
  Flow execute(const ir::Break& exit, Span span);
  Flow execute(const ir::Choose& choose, Span span);
  Flow execute(const ir::Fail& failure, Span span);
  Flow execute(const ir::Note& note, Span span);
  static Flow execute(const ir::Placeholder& placeholder, Span span);
  static Flow execute(const ir::Abandon& abandon, Span span);
  Flow execute(const ir::Meet& meet, Span span);
  Flow execute(const ir::Print& print, Span span);
  Source source(const ir::Operand& operand);
  std::string spell(const ir::Operand& operand);
  std::string spell(const ir::Text& text);
  static void write(const ir::Type& type, ir::Address to, Source from);
  void bind(Frame& frame, const ir::Variable& variable, const ir::Operand& operand);
  Frame& push_frame(const ir::Frame& needs);
  Frame& push_callee(const ir::Call& call);
  Snapshot snapshot() const;
  bool is_back_at(const Snapshot& before) const;
  void spend_effort(Span span) {
    if (++effort_ > effort_limit_) fail_effort(span);
  }
  [[noreturn]] void fail_effort(Span span) const;

  /// Calls `found` for each trip until it is true, or for all trips if the loop must be exhaustive. Was it ever true?
  template <class Found>
  bool search(const ir::Loop& loop, const Found& found, const ir::Block& body = {});
  template <class Stop>
  void iterate(const ir::Loop& loop, const Stop& stop);

  const ir::Model& model_;
  const analysis::LoopOrderChecks& order_checks_;
  ir::Word* state_ = nullptr;
  std::size_t globals_at_ = 0;  ///< the word at which the globals start; not zero within an ir::Previously
  ir::Firings* effects_ = nullptr;
  Log* log_ = nullptr;
  std::deque<Frame> frames_;
  std::size_t frames_in_use_ = 0;
  Frame* frame_ = nullptr;
  std::uint64_t recursion_ = 0;
  std::uintptr_t stack_start_ = 0;
  std::uint64_t effort_ = 0;
  std::uint64_t effort_limit_ = std::numeric_limits<std::uint64_t>::max();
  std::size_t choices_made_ = 0;
  ir::Label jump_ = 0;
  std::vector<Failure> failures_;
  std::vector<const ir::Variable*> open_searches_;
  std::vector<WatchedBlock> watched_;  ///< those of the loops that are running
};

template <class Found>
bool Evaluator::search(const ir::Loop& loop, const Found& found, const ir::Block& body) {
  const analysis::LoopOrderCheck check = order_checks_[*loop.variable];
  const bool exhaustive = check.order == analysis::Order::Exhaustive;
  const ir::Block* const watched = check.watched_block(body);
  if (watched == nullptr) effects_->watches |= check.watch;
  if (watched != nullptr) watched_.push_back({watched, check.watch});
  if (exhaustive) open_searches_.push_back(loop.variable);
  bool ever = false;
  iterate(loop, [&] {
    ever = found() || ever;
    return ever && !exhaustive;
  });
  if (exhaustive) open_searches_.pop_back();
  if (watched != nullptr) watched_.pop_back();
  return ever;
}

template <class Stop>
void Evaluator::iterate(const ir::Loop& loop, const Stop& stop) {
  ir::Integer& variable = frame_->bindings[loop.variable->binding].value;
  if (const auto* slots = std::get_if<ir::Slots>(&loop.domain)) {
    const ir::Type& multiset = *slots->multiset.type;
    const ir::Address start = address(slots->multiset);
    for (std::size_t slot = 0; slot < multiset.length(); ++slot) {
      variable = slot;
      if (occupied(multiset, start + multiset.element_offset(slot)) && stop()) return;
    }
    return;
  }
  const auto& counting = std::get<ir::Counting>(loop.domain);
  const ir::Integer first = value(*counting.first);
  const ir::Integer last = value(*counting.last);
  const ir::Integer step = value(*counting.step);
  if (step == 0) fail(ir::Flaw::Other, counting.step->span, "the step of the loop is zero");
  for (variable = first; step > 0 ? variable <= last : variable >= last;) {
    spend_effort(counting.last->span);
    if (stop() || __builtin_add_overflow(variable, step, &variable)) return;
  }
}

}  // namespace weft::interpreter

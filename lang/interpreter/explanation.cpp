#include "lang/interpreter/explanation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <set>

namespace weft::interpreter {
namespace {

using Log = Evaluator::Log;

constexpr std::size_t most_listed = 8;
constexpr std::size_t most_calls_entered = 3;

const ir::Expr& without_setup(const ir::Expr& expr) {
  const auto* after = expr.as<ir::After>();
  return after == nullptr ? expr : without_setup(*after->value);
}

/// Is it `p implies q`, with something in q to look into?
bool has_compound_conclusion(const ir::Logical& logical) {
  if (logical.kind != ir::Logical::Kind::Or || logical.left->as<ir::Not>() == nullptr) return false;
  const ir::Expr& conclusion = without_setup(*logical.right);
  if (const auto* all = conclusion.as<ir::Quantifier>()) return all->kind == ir::Quantifier::Kind::All;
  const auto* both = conclusion.as<ir::Logical>();
  return both != nullptr && (both->kind == ir::Logical::Kind::And || has_compound_conclusion(*both));
}

/// The explanation of one condition, in the frame that the evaluator is in.
class Narrowing {
 public:
  Narrowing(Evaluator& evaluator, const ir::Expr& condition, std::vector<lts::Datum> witnesses)
      : evaluator_(evaluator),
        shown_(&condition),
        truth_(evaluator.holds(condition)),
        truth_of_quote_(truth_),
        witnesses_(std::move(witnesses)),
        context_{.depth = evaluator.depth()},
        own_(context_) {
    while (const ir::Expr* smaller = decisive_part()) {
      // The parts that `a != b` is made of all quote the whole of it.
      if (smaller->span.text().data() != shown_->span.text().data() || smaller->span.end != shown_->span.end)
        truth_of_quote_ = truth_;
      shown_ = smaller;
    }
    logged(own_, [&] { evaluator_.value(*shown_); });
  }

  /// Adds a line to the message for this condition and for each function that it comes down to, then the values read.
  void tell(lts::FlawDescription& flaw, std::size_t calls_left) {
    flaw.message += verdict();
    for (const lts::Datum& witness : witnesses_) {
      flaw.message +=
          fmt::format("{} {} = {}", &witness == witnesses_.data() ? " for" : ",", witness.label, to_string(witness));
    }
    flaw.message += counted();
    flaw.clause = origin_of(shown_->span);
    const ir::Call* const call = deciding_call();
    bool told = false;
    if (call != nullptr && calls_left > 0) evaluator_.within(*call, [&] { told = tell_of(*call, flaw, calls_left); });
    if (!told) tell_values(flaw, call);
  }

 private:
  void logged(Log& log, const std::function<void()>& action) {
    evaluator_.set_log(&log);
    action();
    evaluator_.set_log(nullptr);
  }

  bool premise(const ir::Expr& condition) {
    bool truth = false;
    logged(context_, [&] { truth = evaluator_.holds(condition); });
    return truth;
  }

  /// The one part of what is shown that gives it its truth, if there is one. The truth becomes that part's.
  const ir::Expr* decisive_part() {
    if (const auto* negation = shown_->as<ir::Not>()) {
      truth_ = !truth_;
      return negation->operand.get();
    }
    if (const auto* after = shown_->as<ir::After>()) {
      // Its value may be only a result that the statements leave, with nothing to look into.
      if (after->value->as<ir::Load>() != nullptr) return nullptr;
      logged(context_, [&] { evaluator_.run(*after->setup); });
      return after->value.get();
    }
    if (const auto* choice = shown_->as<ir::Conditional>())
      return (premise(*choice->condition) ? choice->then : choice->otherwise).get();
    if (const auto* logical = shown_->as<ir::Logical>()) {
      if (truth_ == (logical->kind == ir::Logical::Kind::Or))
        return (evaluator_.holds(*logical->left) == truth_ ? logical->left : logical->right).get();
      if (!has_compound_conclusion(*logical)) return nullptr;
      premise(*logical->left);
      return logical->right.get();
    }
    const auto* quantifier = shown_->as<ir::Quantifier>();
    if (quantifier == nullptr || truth_ != (quantifier->kind == ir::Quantifier::Kind::Any)) return nullptr;
    evaluator_.find_witness(*quantifier, truth_);
    if (!quantifier->loop.variable->name.empty()) witnesses_.push_back(describe_variable(evaluator_, quantifier->loop));
    return quantifier->body.get();
  }

  /// "count(...) is 2, not <= 1" for a number against a bound; otherwise "... is false".
  std::string verdict() {
    const Span whole = shown_->span;
    const auto* comparison = shown_->as<ir::Binary>();
    const bool against_bound =
        comparison != nullptr && !truth_ && !truth_of_quote_ && comparison->op != ir::Operator::NotEqual &&
        comparison->left->type->kind == ir::Type::Kind::Range && comparison->right->as<ir::Constant>() != nullptr;
    const Span left = against_bound ? comparison->left->span : Span{};
    if (!against_bound || left.begin != whole.begin || left.end >= whole.end)
      return fmt::format("{} is {}", whole.quote(), truth_of_quote_);
    const std::string bound = Span{left.source, left.end, whole.end}.quote();
    return fmt::format("{} is {}, not {}", left.quote(), evaluator_.value(*comparison->left),
                       bound.substr(bound.find_first_not_of(" =")));
  }

  /// ", counting i = 0, 2", if a count is compared.
  std::string counted() {
    const auto* comparison = shown_->as<ir::Binary>();
    const auto* sum = comparison == nullptr ? nullptr : comparison->left->as<ir::Quantifier>();
    if (sum == nullptr || sum->kind != ir::Quantifier::Kind::Sum || sum->loop.variable->name.empty()) return "";
    std::vector<std::string> values;
    evaluator_.for_each_trip(sum->loop, [&] {
      if (evaluator_.holds(*sum->body) && values.size() <= most_listed)
        values.push_back(values.size() < most_listed ? to_string(describe_variable(evaluator_, sum->loop)) : "...");
    });
    return values.empty() ? "" : fmt::format(", counting {} = {}", sum->loop.variable->name, fmt::join(values, ", "));
  }

  /// The call whose result is all that is shown.
  const ir::Call* deciding_call() const {
    const auto* load = without_setup(*shown_).as<ir::Load>();
    if (load == nullptr || !load->place.path.empty()) return nullptr;
    for (const Log* log : {&own_, &context_}) {
      for (const Evaluator::Reading& result : log->results) {
        if (std::get<ir::Place>(result.call->arguments.back()).root == load->place.root) return result.call;
      }
    }
    return nullptr;
  }

  /// Runs the start of a function, up to the expression that it returns. Null unless the way there is plain.
  const ir::Expr* returned(const ir::Block& block, const ir::Variable& result) {
    for (const ir::Stmt& stmt : block) {
      if (const auto* scope = stmt.as<ir::Scope>()) return returned(scope->body, result);
      const auto* assign = stmt.as<ir::Assign>();
      if (assign != nullptr && assign->target.root == &result) {
        const auto* value = std::get_if<ir::ExprPtr>(&assign->source);
        return value == nullptr ? nullptr : value->get();
      }
      if (assign == nullptr && stmt.as<ir::Declare>() == nullptr && stmt.as<ir::Bind>() == nullptr &&
          stmt.as<ir::Call>() == nullptr)
        return nullptr;
      // Not a copy, since the log points to the calls that it saw.
      evaluator_.run({&stmt, 1});
    }
    return nullptr;
  }

  /// Continues in the callee's frame. Returns false if there is nothing more to say.
  bool tell_of(const ir::Call& call, lts::FlawDescription& flaw, std::size_t calls_left) {
    Log start{.depth = evaluator_.depth()};
    const ir::Expr* body = nullptr;
    logged(start, [&] { body = returned(call.function->body, *call.function->parameters.back()); });
    if (body == nullptr || evaluator_.holds(*body) != truth_) return false;
    Narrowing inner(evaluator_, *body, {});
    if (inner.shown_->as<ir::Constant>() != nullptr) return false;
    std::ranges::copy(start.results, std::back_inserter(inner.context_.results));
    inner.context_.reads.insert(inner.context_.reads.end(), start.reads.begin(), start.reads.end());
    for (const Log* log : {&own_, &context_}) {
      std::ranges::copy_if(log->reads, std::back_inserter(inner.context_.reads),
                           [&](const Evaluator::Reading& read) { return read.depth == log->depth; });
    }
    flaw.message += "\nsince ";
    inner.tell(flaw, calls_left - 1);
    return true;
  }

  void tell_values(lts::FlawDescription& flaw, const ir::Call* told_already) const {
    std::vector<std::string> distinct;
    for (const auto* readings : {&own_.results, &context_.results, &own_.reads, &context_.reads}) {
      for (const auto& [name, value, depth, call] : *readings) {
        const std::string text = fmt::format("{} = {}", name, value);
        if (distinct.size() > most_listed || (call != nullptr && call == told_already) ||
            std::ranges::count(distinct, text) > 0)
          continue;
        distinct.push_back(distinct.size() < most_listed ? text : "...");
      }
    }
    if (!distinct.empty()) flaw.message += fmt::format("\nwhere {}", fmt::join(distinct, ", "));
    std::set<std::string> names;
    for (const Log* log : {&own_, &context_}) {
      for (const Evaluator::Reading& read : log->reads) names.insert(read.name);
    }
    flaw.evidence.assign(names.begin(), names.end());
  }

  Evaluator& evaluator_;
  const ir::Expr* shown_;
  bool truth_;
  bool truth_of_quote_;
  std::vector<lts::Datum> witnesses_;
  Log context_;  ///< of the premises and the statements on the way to what is shown
  Log own_;
};

}  // namespace

ir::Address slot_of(Evaluator& evaluator, const ir::Loop& loop) {
  const ir::Place& multiset = std::get<ir::Slots>(loop.domain).multiset;
  const auto slot = static_cast<std::size_t>(evaluator.value_of(*loop.variable));
  return evaluator.address(multiset) + multiset.type->element_offset(slot) + multiset.type->slot_value().offset;
}

lts::Datum describe_variable(Evaluator& evaluator, const ir::Loop& loop) {
  const auto* slots = std::get_if<ir::Slots>(&loop.domain);
  lts::Datum datum = slots == nullptr ? describe(*loop.variable->type, evaluator.value_of(*loop.variable))
                                      : describe(*slots->multiset.type->slot_value().type, slot_of(evaluator, loop));
  datum.label = loop.variable->name;
  return datum;
}

void explain_value(Evaluator& evaluator, const ir::Expr& condition, std::vector<lts::Datum> witnesses,
                   lts::FlawDescription& flaw) {
  Log* const log = evaluator.set_log(nullptr);
  Narrowing(evaluator, condition, std::move(witnesses)).tell(flaw, most_calls_entered);
  evaluator.set_log(log);
}

}  // namespace weft::interpreter

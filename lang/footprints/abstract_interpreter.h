#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "lang/analysis/symmetry.h"
#include "lang/footprints/flow.h"
#include "lang/ir/model.h"

namespace weft::footprints {

/// A RuleSummary is all that one instance of a rule may do.
struct RuleSummary {
  struct Alarm {
    Footprint footprint;
    std::optional<CellId> undefined;  ///< the cell, if the alarm is a read of one that is undefined
  };
  std::optional<Footprint> step;  ///< the step's footprint, unless it never fires
  std::vector<Alarm> alarms;
  std::optional<CellId> index;  ///< a cell used as an index: a summary for each of its codes would be sharper
};

/// The data that all runs of the abstract interpreter on one model share.
struct AnalysisContext {
  const ir::Model& model;
  const analysis::LoopOrderChecks& order_checks;
  const std::vector<bool>& open;  ///< whether each property is checked
  Cells cells;
  ReadPredicates predicates;
  std::size_t effort_left = 0;
};

/// Runs one instance of a rule on all states at once. It is the abstract counterpart of interpreter::Evaluator.
///
/// A run that fails is followed no further, and what it would have read after that is not recorded: the reduced search
/// has only to find some violation, and a plain one then finds the first.
class AbstractInterpreter {
 public:
  /// Summarizes an instance, and all that differ from it only in slots, on the states within `given`. Throws TooHard.
  static RuleSummary step(AnalysisContext& context, const ir::Rule& rule, std::uint32_t instance, const Cube& given);
  static RuleSummary test(AnalysisContext& context, const ir::Rule& test, std::uint32_t instance);

 private:
  /// Where a place may be.
  struct Address {
    std::uint32_t frame = 0;
    std::vector<ir::Bits> offsets;
    Reads reads;                          ///< the reads that choose among the offsets
    const ir::Type* container = nullptr;  ///< the leaf at those offsets, if the place is or lies in one of that kind
    Reads within;                         ///< the reads that choose the place in it
    bool is_size = false;                 ///< the place is a channel's size
    std::optional<ir::Transfer> transfer;
  };
  /// An evaluated ir::Operand: the code of each leaf of a type.
  using Contents = std::vector<Value>;
  using Action = std::function<void()>;

  explicit AbstractInterpreter(AnalysisContext& context);

  // abstract_interpreter.cpp
  void enter(const ir::Rule& rule, std::uint32_t instance);
  void spend();
  void alarm(const Flow& flow, std::optional<CellId> undefined = {});
  void require(const Value& condition, std::optional<CellId> undefined = {});
  void abandon(const Flow& flow);
  void find_hits(const ir::Expr& condition, bool truth);
  /// Whatever `body` branches on, the runs that come out of it are those that went in, unless it jumps.
  void region(const Action& body);
  void when(const Value& condition, const Action& body);
  void for_each_trip(const ir::Loop& loop, const Action& trip);
  bool is_exhaustive(const ir::Loop& loop) const;
  Location binding(const ir::Variable& variable) const {
    return {frame_, (std::uint64_t{1} << 40U) + variable.binding};
  }

  // abstract_expressions.cpp
  Value value(const ir::Expr& expr);
  static Value evaluate(const ir::Constant& constant, const ir::Expr& expr);
  Value evaluate(const ir::Name& name, const ir::Expr& expr);
  Value evaluate(const ir::Load& load, const ir::Expr& expr);
  Value evaluate(const ir::Not& negation, const ir::Expr& expr);
  Value evaluate(const ir::Binary& binary, const ir::Expr& expr);
  Value evaluate(const ir::Within& within, const ir::Expr& expr);
  Value evaluate(const ir::Logical& logical, const ir::Expr& expr);
  Value evaluate(const ir::Conditional& choice, const ir::Expr& expr);
  Value evaluate(const ir::Convert& convert, const ir::Expr& expr);
  Value evaluate(const ir::Quantifier& quantifier, const ir::Expr& expr);
  Value evaluate(const ir::Same& same, const ir::Expr& expr);
  Value evaluate(const ir::After& after, const ir::Expr& expr);
  Value apply(ir::Operator op, const Value& left, const Value& right) const;
  Value select(const Value& condition, const std::function<Value()>& then, const std::function<Value()>& otherwise);
  Value truth_of(const ir::Expr& condition);
  /// Keeps the runs in which `condition` is `truth`, and returns the others.
  Flow split(const ir::Expr& condition, bool truth = true);
  Flow split_search(const ir::Quantifier& quantifier);
  Flow split_same(const ir::Same& same);

  // abstract_places.cpp
  Address address(const ir::Place& place);
  Address root(const ir::Variable& variable) const;
  void index(Address& at, const ir::Type& array, const Value& position);
  void await_message(const Address& at);
  Location locate(const Address& at, ir::Bits offset, Leaf leaf);
  Value read(const Address& at, Leaf leaf);
  Contents read_as(const Address& at, const ir::Type& own, const ir::Type& type);
  void write(const Address& at, Leaf leaf, const Value& code);
  void write_all(const Address& at, const ir::Type& type, const Contents& contents);
  void write_channel(const Address& at, CellId channel);
  void put(const Address& at, Location location, const Value& value);
  Contents contents(const ir::Operand& operand, const ir::Type& type);
  Value unknown(const Address& at, ir::Interval range);

  // abstract_statements.cpp
  void run(const ir::Block& block);
  void execute(const ir::Declare& declare);
  void execute(const ir::Bind& bind);
  void execute(const ir::Assign& assign);
  void execute(const ir::Fill& fill);
  void execute(const ir::Insert& insert);
  void execute(const ir::Call& call);
  void execute(const ir::If& choice);
  void execute(const ir::For& each);
  void execute(const ir::While& repeat);
  void execute(const ir::Return& exit);
  void execute(const ir::Scope& scope);
  void execute(const ir::Previously& /*before*/) { throw TooHard{}; }
  void execute(const ir::Break& exit);
  void execute(const ir::Choose& choose);
  void execute(const ir::Fail& failure);
  void execute(const ir::Abandon& abandon);
  void execute(const ir::Meet& meet);
  void execute(const ir::Print& print);
  void execute(const ir::Note& /*note*/) {}
  void execute(const ir::Placeholder& /*placeholder*/) {}
  void bind(std::uint32_t frame, const ir::Variable& variable, const ir::Operand& operand);
  void resize(Address channel, ir::Integer change);
  void run_scope(ir::Label label, const ir::Block& body);

  AnalysisContext& context_;
  RuleSummary summary_;
  Flow flow_;
  std::vector<std::pair<ir::Label, Flow>> jumps_;  ///< the jumps that have not reached their label
  Reads enabling_;                                 ///< what decides whether the step has got this far
  Reads earlier_hits_;                             ///< the reads that decide whether the rest of a test runs
  decltype(Footprint::channels) channels_;
  std::map<Location, Address> references_;
  bool is_test_ = false;
  std::uint32_t frame_ = 1;
  std::uint32_t last_frame_ = 1;
  std::size_t call_depth_ = 0;
};

}  // namespace weft::footprints

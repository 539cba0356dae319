#include "lang/builders/formulas.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "base/diagnostic.h"
#include "lang/ir/describe.h"
#include "lang/ir/visitor.h"

namespace weft::builders {
namespace {

using Connective = lts::Formula::Kind;
using Clauses = std::vector<Clause>;

constexpr ir::Integer most_parts = 1 << 22;

struct NamesUsed final : ir::Visitor {
  void expr(const ir::Expr& expr) override {
    if (const auto* name = expr.as<ir::Name>()) all.insert(name->variable);
    Visitor::expr(expr);
  }

  std::set<const ir::Variable*> all;
};

std::vector<const ir::Variable*> variables_of(const Clauses& clauses) {
  std::vector<const ir::Variable*> variables;
  for (const Clause& clause : clauses) {
    if (clause.loop) variables.push_back(clause.loop->variable);
  }
  return variables;
}

/// Writes out the quantifiers, and makes one test of all the conditions: its parameter is the number of an atom.
class FormulaGrounding {
 public:
  FormulaGrounding(Code& code, Span name) : code_(code), name_(name) {}

  void add_property(RuleHeader parameters, const QuantifiedFormula& formula) {
    Clauses clauses;
    for (const ir::Binder& binder : parameters.binders) clauses.push_back({std::get<ir::Loop>(binder)});
    clauses.push_back({.setup = parameters.prelude});
    const Template whole = prepare(formula, clauses);
    const std::vector<const ir::Variable*> variables = variables_of(clauses);
    std::vector<lts::Formula> formulas;
    for_each_choice(variables, [&] { formulas.push_back(instance_of(whole)); });

    // The same parameter numbers the formulas, for their captions.
    const auto instances = std::max<ir::Integer>({atoms_, std::ssize(formulas), 1});
    auto [loop, number] = code_.loop_over(code_.types().range({0, instances - 1}));
    ExprPtr holds = code_.truth(false);
    std::vector<ir::AtomFamily> atoms;
    for (std::size_t i = families_.size(); i-- > 0;) {
      const Family& family = families_[i];
      const ExprPtr is_meant = code_.binary(Operator::Less, number, code_.number(family.end));
      holds = Builder::conditional(code_.types().boolean(), is_meant, test_of(family, number), holds, name_);
    }
    for (const Family& family : families_) {
      atoms.push_back({static_cast<std::uint32_t>(family.first)});
      for (const ir::Variable* variable : family.variables) atoms.back().variables.push_back(variable->type);
    }
    ir::Block caption = decoded(variables, number, 0);
    caption.insert(caption.end(), clauses.back().setup.begin(), clauses.back().setup.end());
    caption.push_back({Note{Note::Kind::Title, std::move(parameters.arguments)}, name_});
    code_.model().properties.push_back(
        {.kind = ir::Property::Kind::Temporal,
         .flaw = Flaw::Liveness,
         .test = {.name = name_.quote(),
                  .span = name_,
                  .binders = {loop},
                  .guard = holds,
                  .frame = code_.frame(),
                  .caption = std::move(caption)},
         .formulas = std::make_shared<const std::vector<lts::Formula>>(std::move(formulas)),
         .atoms = std::move(atoms)});
  }

 private:
  /// A condition, with the clauses that it depends on.
  struct Family {
    Clauses clauses;
    ExprPtr condition;
    std::vector<const ir::Variable*> variables;
    ir::Integer first = 0;
    ir::Integer end = 0;
  };
  /// A formula whose atoms are families, and whose filters are atoms.
  struct Template {
    lts::Formula node;
    std::vector<Template> operands;
    std::vector<const ir::Variable*> variables;  ///< it stands once for each choice of these
  };

  [[noreturn]] void refuse_size() const {
    throw InputError(name_, fmt::format("with its quantifiers written out, this formula has more than the limit of {} "
                                        "parts; give the bounds of a range as constants",
                                        most_parts));
  }

  /// Makes each loop go over the whole type of its variable, so that all renamings of an atom are atoms.
  Clauses over_whole_types(const Clauses& clauses) const {
    Clauses whole;
    for (const Clause& clause : clauses) {
      if (clause.loop && clause.loop->trips() != clause.loop->variable->type->values.size()) {
        const auto* counting = std::get_if<ir::Counting>(&clause.loop->domain);
        if (counting == nullptr)
          throw InputError(clause.loop->span, "a temporal formula cannot go over this; go over a type, with a filter");
        const ir::Variable& variable = *clause.loop->variable;
        const ExprPtr each = Builder::name(variable, variable.type->values, name_);
        whole.push_back({clause.loop,
                         {},
                         code_.both(code_.binary(Operator::GreaterOrEqual, each, counting->first),
                                    code_.binary(Operator::LessOrEqual, each, counting->last))});
        whole.push_back({{}, clause.setup, clause.filter});
      } else {
        whole.push_back(clause);
      }
    }
    return whole;
  }

  Template prepare(const QuantifiedFormula& formula, const Clauses& around) {
    Template made{{.kind = formula.kind, .text = std::make_shared<const std::string>(formula.text)}};
    if (formula.kind == Connective::Atom) made.node.atom = add_family(formula.condition, around);
    for (const QuantifiedFormula& operand : formula.operands) {
      const Clauses own = over_whole_types(operand.clauses);
      Clauses all = around;
      extend(all, own);
      Template inner = prepare(operand, all);
      if (std::ranges::any_of(own, [](const Clause& clause) { return clause.filter != nullptr; })) {
        Template filter{{.is_filter = true, .atom = add_family(code_.truth(true), all), .text = inner.node.text}};
        const Connective kind = formula.kind == Connective::And ? Connective::Implies : Connective::And;
        inner = {{.kind = kind, .text = filter.node.text}, {filter, std::move(inner)}};
      }
      inner.variables = variables_of(own);
      made.operands.push_back(std::move(inner));
    }
    return made;
  }

  /// Atoms that differ only in a variable that they do not use are one, which keeps the automaton small.
  std::uint32_t add_family(const ExprPtr& condition, const Clauses& around) {
    NamesUsed used;
    used.expr(*condition);
    Family family{.condition = condition, .first = atoms_};
    for (std::size_t i = around.size(); i-- > 0;) {
      const Clause& clause = around[i];
      used.block(clause.setup);
      if (clause.filter) used.expr(*clause.filter);
      Clause& kept = *family.clauses.insert(family.clauses.begin(), clause);
      if (clause.loop && !used.all.contains(clause.loop->variable)) kept.loop.reset();
    }
    family.variables = variables_of(family.clauses);
    family.end = atoms_ += choices_of(family.variables);
    if (atoms_ > most_parts) refuse_size();
    families_.push_back(std::move(family));
    return static_cast<std::uint32_t>(families_.size() - 1);
  }

  ir::Integer choices_of(std::span<const ir::Variable* const> variables) const {
    ir::Integer count = 1;
    for (const ir::Variable* variable : variables) {
      count *= variable->type->values.size();
      if (count > most_parts) refuse_size();
    }
    return count;
  }

  /// Returns the code that gives the variables their values, as the digits of `number - first`.
  ir::Block decoded(std::span<const ir::Variable* const> variables, const ExprPtr& number, ir::Integer first) const {
    const ir::Integer choices = choices_of(variables);
    if (choices == 0) return {};
    // No remainder is negative, as far as the bounds can tell.
    const ExprPtr shifted = code_.binary(Operator::Add, number, code_.number(choices - (first % choices)));
    ir::Block binds;
    for (std::size_t i = 0; i < variables.size(); ++i) {
      const Type& type = *variables[i]->type;
      const ExprPtr rest = code_.binary(Operator::Divide, shifted, code_.number(choices_of(variables.subspan(i + 1))));
      const ExprPtr digit = code_.binary(Operator::Remainder, rest, code_.number(type.values.size()));
      const ExprPtr value = code_.binary(Operator::Add, digit, code_.number(type.values.lo));
      binds.push_back({ir::Bind{variables[i], Builder::reinterpret(value, type)}, name_});
    }
    return binds;
  }

  ExprPtr test_of(const Family& family, const ExprPtr& number) const {
    if (family.first == family.end) return code_.truth(false);
    ExprPtr test = family.condition;
    for (std::size_t i = family.clauses.size(); i-- > 0;) {
      const Clause& clause = family.clauses[i];
      test = Builder::after(clause.setup, clause.filter ? code_.both(clause.filter, test) : test);
    }
    return Builder::after(decoded(family.variables, number, family.first), test);
  }

  template <class Action>
  void for_each_choice(const std::vector<const ir::Variable*>& variables, const Action& action) {
    for (ir::Integer choice = 0, choices = choices_of(variables); choice < choices; ++choice) {
      ir::Integer rest = choice;
      for (std::size_t i = variables.size(); i-- > 0; rest /= variables[i]->type->values.size())
        positions_[variables[i]] = rest % variables[i]->type->values.size();
      action();
    }
  }

  lts::Formula instance_of(const Template& part) {
    if (++parts_ > most_parts) refuse_size();
    lts::Formula formula = part.node;
    if (formula.kind == Connective::Atom) {
      const Family& family = families_[formula.atom];
      ir::Integer choice = 0;
      for (const ir::Variable* variable : family.variables)
        choice = (choice * variable->type->values.size()) + positions_.at(variable);
      formula.atom = static_cast<std::uint32_t>(family.first + choice);
    }
    for (const Template& operand : part.operands) {
      for_each_choice(operand.variables,
                      [&] { formula.operands.emplace_back(instance_of(operand)).binding = binding_of(operand); });
    }
    return formula;
  }

  std::string binding_of(const Template& part) const {
    std::string text;
    for (const ir::Variable* variable : part.variables) {
      if (variable->name.empty()) continue;
      const lts::Datum value = describe(*variable->type, variable->type->values.lo + positions_.at(variable));
      text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", variable->name, to_string(value));
    }
    return text;
  }

  Code& code_;
  Span name_;
  std::vector<Family> families_;
  ir::Integer atoms_ = 0;
  ir::Integer parts_ = 0;
  std::map<const ir::Variable*, ir::Integer> positions_;  ///< the position of each variable's value in its type
};

}  // namespace

void add_temporal_property(Code& code, Span name, RuleHeader parameters, const QuantifiedFormula& formula) {
  FormulaGrounding(code, name).add_property(std::move(parameters), formula);
}

}  // namespace weft::builders

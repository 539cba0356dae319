#include "lang/tla/resolve/print.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <unordered_map>

#include "lang/tla/spec/natives.h"

namespace weft::tla {
namespace {

std::string_view head_of(Op op) {
  switch (op) {
    case Op::Boolean: return "boolean";
    case Op::Number: return "number";
    case Op::String: return "string";
    case Op::ModelValue: return "model-value";
    case Op::Variable: return "variable";
    case Op::Substitute: return "substitute";
    case Op::Local: return "local";
    case Op::Call: return "call";
    case Op::CallLocal: return "call-local";
    case Op::Lambda: return "lambda";
    case Op::Let: return "let";
    case Op::Refused: return "refused";
    case Op::Not: return "not";
    case Op::And: return "and";
    case Op::Or: return "or";
    case Op::Implies: return "implies";
    case Op::Equivalent: return "equivalent";
    case Op::Equal: return "equal";
    case Op::If: return "if";
    case Op::Case: return "case";
    case Op::Forall: return "forall";
    case Op::Exists: return "exists";
    case Op::Choose: return "choose";
    case Op::In: return "in";
    case Op::Subseteq: return "subseteq";
    case Op::Set: return "set";
    case Op::Filter: return "filter";
    case Op::Map: return "map";
    case Op::Union: return "union";
    case Op::Intersection: return "intersection";
    case Op::Difference: return "difference";
    case Op::Powerset: return "powerset";
    case Op::UnionOf: return "union-of";
    case Op::Product: return "product";
    case Op::Strings: return "strings";
    case Op::Function: return "function";
    case Op::FunctionSet: return "function-set";
    case Op::Apply: return "apply";
    case Op::Domain: return "domain";
    case Op::Except: return "except";
    case Op::Tuple: return "tuple";
    case Op::Record: return "record";
    case Op::RecordSet: return "record-set";
    case Op::Prime: return "prime";
    case Op::Unchanged: return "unchanged";
    case Op::Enabled: return "enabled";
    case Op::Compose: return "compose";
    case Op::StepOrStutter: return "step-or-stutter";
    case Op::StepThatChanges: return "step-that-changes";
    case Op::Always: return "always";
    case Op::Eventually: return "eventually";
    case Op::LeadsTo: return "leads-to";
    case Op::WeakFairness: return "weak-fairness";
    case Op::StrongFairness: return "strong-fairness";
    case Op::Nat: return "nat";
    case Op::Int: return "int";
    case Op::Range: return "range";
    case Op::Plus: return "plus";
    case Op::Minus: return "minus";
    case Op::Times: return "times";
    case Op::Divide: return "divide";
    case Op::Modulo: return "modulo";
    case Op::Power: return "power";
    case Op::Negate: return "negate";
    case Op::Less: return "less";
    case Op::LessOrEqual: return "less-or-equal";
    case Op::Greater: return "greater";
    case Op::GreaterOrEqual: return "greater-or-equal";
    case Op::Seq: return "seq";
    case Op::IsFiniteSet: return "is-finite-set";
    case Op::Native: return "native";
  }
  return "";
}

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += c;
  }
  return result + '"';
}

class SpecPrinter {
 public:
  explicit SpecPrinter(const Spec& spec) : spec_(spec) {
    std::map<std::string_view, std::size_t> counts;
    for (const Definition& definition : spec.definitions) {
      const std::size_t count = ++counts[definition.name];
      labels_.emplace(&definition, count == 1 ? definition.name : fmt::format("{}~{}", definition.name, count));
    }
  }

  std::string expression(const Expr& expr) && {
    write(expr);
    return std::move(text_);
  }

  std::string all() && {
    text_ += "names";
    for (const std::string& name : spec_.names) text_ += ' ' + in_quotes(name);
    text_ += "\nvariables";
    for (const Spec::Variable& variable : spec_.variables) text_ += ' ' + variable.name;
    text_ += fmt::format("\ndeadlock {}\n", spec_.checks_deadlock);
    write("assume", spec_.assumptions);
    write("specification", spec_.specification);
    write("init", spec_.init);
    write("next", spec_.next);
    write("invariant", spec_.invariants);
    write("property", spec_.properties);
    write("constraint", spec_.constraints);
    write("action-constraint", spec_.action_constraints);
    write("symmetry", spec_.symmetry);
    write("view", spec_.view);
    write("alias", spec_.alias);
    write("postcondition", spec_.postcondition);
    for (const Definition& definition : spec_.definitions) {
      text_ += labels_.at(&definition);
      if (!definition.parameters.empty()) text_ += fmt::format("({})", fmt::join(definition.parameters, " "));
      text_ += " == ";
      write(*definition.body);
      text_ += '\n';
    }
    return std::move(text_);
  }

 private:
  void write(std::string_view keyword, std::span<const Spec::Named> formulas) {
    for (const Spec::Named& formula : formulas) {
      text_ += fmt::format("{}{}{}: ", keyword, formula.name.empty() ? "" : " ", formula.name);
      write(*formula.expr);
      text_ += '\n';
    }
  }

  void write(std::string_view keyword, const std::optional<Spec::Named>& formula) {
    if (formula) write(keyword, std::span(&*formula, 1));
  }

  /// Returns nothing unless it is a literal, a variable or a bound name.
  std::string atom(const Expr& expr) const {
    const auto position = static_cast<std::size_t>(expr.number);
    switch (expr.op) {
      case Op::Boolean: return expr.number != 0 ? "TRUE" : "FALSE";
      case Op::Number: return std::to_string(expr.number);
      case Op::String: return in_quotes(spec_.names[position]);
      case Op::ModelValue: return '@' + spec_.names[position];
      case Op::Variable: return '$' + spec_.variables[position].name;
      case Op::Local: return fmt::format("#{}", position);
      default: return "";
    }
  }

  std::string head(const Expr& expr) const {
    const auto position = static_cast<std::size_t>(expr.number);
    switch (expr.op) {
      case Op::Call: return labels_.at(expr.definition) + (expr.number < 0 ? "" : fmt::format("^{}", expr.number));
      case Op::CallLocal: return fmt::format("#{}", position);
      case Op::Native: return fmt::format("{}.{}", natives()[position].module, natives()[position].name);
      case Op::Refused: return "refused " + in_quotes(spec_.refusals[position]);
      case Op::Substitute:
        return fmt::format("substitute {}:{}", spec_.substituted[position].name, spec_.substituted[position].instance);
      default: return std::string(head_of(expr.op)) + (expr.number == 0 ? "" : fmt::format(":{}", expr.number));
    }
  }

  void write(const Expr& expr) {
    if (const std::string text = atom(expr); !text.empty()) {
      text_ += text;
      return;
    }
    text_ += '(' + head(expr);
    for (const Bound& bound : expr.bounds)
      text_ += bound.is_tuple ? fmt::format(" <{}>", fmt::join(bound.names, " ")) : ' ' + bound.names.front();
    for (const Expr* operand : expr.operands) {
      text_ += ' ';
      write(*operand);
    }
    text_ += ')';
  }

  const Spec& spec_;
  std::unordered_map<const Definition*, std::string> labels_;  ///< those that share a name are numbered
  std::string text_;
};

}  // namespace

std::string print(const Spec& spec, const Expr& expr) { return SpecPrinter(spec).expression(expr); }

std::string print(const Spec& spec) { return SpecPrinter(spec).all(); }

}  // namespace weft::tla

// Every struct is taken apart by a structured binding, and every variant and enum is covered without a default, so an
// addition to the IR does not compile until it is listed here or is left out by name.
//
// Things are numbered as they are first met. Parts are therefore listed within braces, which fix the order of
// evaluation, and never as two arguments of one call.

#include "lang/ir/print.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "lang/ir/visitor.h"

namespace weft::ir {
namespace {

std::string_view keyword(Operator op) {
  switch (op) {
    case Operator::Add: return "add";
    case Operator::Subtract: return "sub";
    case Operator::Multiply: return "mul";
    case Operator::Divide: return "div";
    case Operator::Remainder: return "rem";
    case Operator::ShiftLeft: return "shl";
    case Operator::ShiftRight: return "shr";
    case Operator::BitAnd: return "bitand";
    case Operator::BitOr: return "bitor";
    case Operator::BitXor: return "bitxor";
    case Operator::Equal: return "eq";
    case Operator::NotEqual: return "ne";
    case Operator::Less: return "lt";
    case Operator::LessOrEqual: return "le";
    case Operator::Greater: return "gt";
    case Operator::GreaterOrEqual: return "ge";
  }
  return {};
}

std::string_view keyword(Type::Kind kind) {
  switch (kind) {
    case Type::Kind::Boolean: return "boolean";
    case Type::Kind::Range: return "range";
    case Type::Kind::Enum: return "enum";
    case Type::Kind::Scalarset: return "scalarset";
    case Type::Kind::Union: return "union";
    case Type::Kind::Record: return "record";
    case Type::Kind::Array: return "array";
    case Type::Kind::Multiset: return "multiset";
  }
  return {};
}

std::string_view keyword(Type::Form form) {
  switch (form) {
    case Type::Form::Plain: return "";
    case Type::Form::Numbered: return "numbered";
    case Type::Form::Struct: return "struct";
    case Type::Form::Tuple: return "tuple";
    case Type::Form::Tagged: return "tagged";
    case Type::Form::Optional: return "optional";
    case Type::Form::Instance: return "instance";
    case Type::Form::Message: return "message";
    case Type::Form::Queue: return "queue";
    case Type::Form::Map: return "map";
    case Type::Form::Set: return "set";
    case Type::Form::SparseSet: return "sparse-set";
  }
  return {};
}

std::string_view keyword(Role role) {
  switch (role) {
    case Role::Plain: return "";
    case Role::Ghost: return "ghost ";
    case Role::Private: return "private ";
  }
  return {};
}

std::string_view keyword(Variable::Storage storage) {
  switch (storage) {
    case Variable::Storage::Global: return "global";
    case Variable::Storage::Local: return "local";
    case Variable::Storage::Reference: return "reference";
    case Variable::Storage::Value: return "value";
  }
  return {};
}

std::string_view keyword(Transfer::Kind kind) {
  switch (kind) {
    case Transfer::Kind::Send: return "send";
    case Transfer::Kind::Receive: return "receive";
  }
  return {};
}

std::string_view keyword(Logical::Kind kind) {
  switch (kind) {
    case Logical::Kind::And: return "and";
    case Logical::Kind::Or: return "or";
  }
  return {};
}

std::string_view keyword(Quantifier::Kind kind) {
  switch (kind) {
    case Quantifier::Kind::All: return "all";
    case Quantifier::Kind::Any: return "any";
    case Quantifier::Kind::Sum: return "sum";
  }
  return {};
}

std::string_view keyword(Fairness::Strength strength) {
  switch (strength) {
    case Fairness::Strength::Weak: return "weak";
    case Fairness::Strength::Strong: return "strong";
    case Fairness::Strength::Optional: return "optional";
    case Fairness::Strength::Allowed: return "allowed";
  }
  return {};
}

std::string_view keyword(Property::Kind kind) {
  switch (kind) {
    case Property::Kind::Invariant: return "invariant";
    case Property::Kind::AtRest: return "at-rest";
    case Property::Kind::OfSteps: return "of-steps";
    case Property::Kind::Reachable: return "reachable";
    case Property::Kind::Possible: return "possible";
    case Property::Kind::Temporal: return "temporal";
    case Property::Kind::Exercised: return "exercised";
    case Property::Kind::Bound: return "bound";
  }
  return {};
}

/// Front ends name what has no name after its line: `rule at line 12`.
std::string without_lines(std::string name) {
  constexpr std::string_view word = "line ";
  for (std::size_t at = name.find(word); at != std::string::npos; at = name.find(word, at)) {
    at += word.size();
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    if (digits > 0) name.replace(at, digits, "_");
  }
  return fmt::format("{:?}", name);
}

class Printer {
 public:
  std::string listing(const Model& model) {
    // Types, locals and functions are listed where they are first used.
    [[maybe_unused]] const auto& [sources, types, variables, functions, state, starts, rules, properties, assumptions,
                                  constraints, must_move, loop_limit, loop_limit_option, settings, actors, asymmetries,
                                  warnings, spinning, remarks, objection, specifications, submodels, parent,
                                  extends_parent, tail, head] = model;
    const auto& [spin_bound, threads_see_each_other, threads_read_positions, ghosts_steer, positions_matter] = spinning;
    line({"state", text(state), flag("must-move", must_move), term("loop-limit", {text(loop_limit)}),
          list("asymmetric", asymmetries), spin_bound == 0 ? "" : term("spin-bound", {text(spin_bound)}),
          flag("threads-see-each-other", threads_see_each_other),
          flag("threads-read-positions", threads_read_positions), flag("ghosts-steer", ghosts_steer),
          flag("positions-matter", positions_matter), flag("objection", objection.has_value())});
    for (const Variable& variable : variables) {
      if (variable.storage == Variable::Storage::Global) text(&variable);
    }
    for (const Actor& actor : actors) define(actor);
    for (const Rule& start : starts) define("start " + text(start.name), start);
    for (const Rule& rule : rules) define("rule " + text(rule.name), rule);
    for (std::size_t i = 0; i < properties.size(); ++i) define(i, properties[i]);
    for (const Rule& test : assumptions) define("assumption", test);
    for (const Rule& test : constraints) define("constraint", test);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (std::size_t i = 0; i < functions_.size(); ++i) define(*functions_[i]);
    return std::move(out_);
  }

 private:
  using Parts = std::vector<std::string>;

  static std::string joined(Parts parts, std::string_view separator = " ") {
    std::erase(parts, "");
    return fmt::to_string(fmt::join(parts, separator));
  }
  static std::string term(std::string_view head, Parts parts) {
    return fmt::format("{}({})", head, joined(std::move(parts), ", "));
  }
  static std::string flag(std::string_view name, bool set) { return std::string(set ? name : ""); }
  template <class T>
  std::string list(std::string_view head, const std::vector<T>& items) {
    Parts parts;
    parts.reserve(items.size());
    for (const T& item : items) parts.push_back(text(item));
    return items.empty() ? "" : term(head, std::move(parts));
  }
  template <class T>
  std::string optional(std::string_view head, const T& item) {
    return item ? term(head, {text(*item)}) : "";
  }
  template <class... Alternatives>
  std::string text(const std::variant<Alternatives...>& any) {
    return std::visit([this](const auto& each) { return this->text(each); }, any);
  }

  void line(Parts parts) { out_ += joined(std::move(parts)) + "\n"; }

  static std::string text(std::size_t number) { return fmt::to_string(number); }
  static std::string text(const std::string& name) { return without_lines(name); }

  static std::string indented(std::string_view lines) {
    std::string result;
    for (const char c : lines) {
      if (result.empty() || result.back() == '\n') result += "  ";
      result += c;
    }
    return result;
  }

  /// Returns a name for `definition`, which is listed the first time that it comes.
  std::string intern(const std::string& definition) {
    const auto [entry, fresh] = interned_.try_emplace(definition, interned_.size());
    std::string name = fmt::format("%{}", entry->second);
    if (fresh) line({name, "=", definition});
    return name;
  }

  // Types and variables

  static std::string text(const Interval& interval) {
    const auto& [lo, hi] = interval;
    return interval == Interval::everything() ? "any" : fmt::format("{}..{}", lo, hi);
  }

  static std::string text(const Case::Part& part) {
    [[maybe_unused]] const auto& [name, field, role] = part;
    return fmt::format("{}.{}", keyword(role), field);
  }

  std::string text(const Case& alternative) {
    const auto& [name, parts] = alternative;
    return text(name) + list("", parts);
  }

  std::string fields_of(const Type& record) {
    Parts parts;
    for ([[maybe_unused]] const auto& [name, type, offset, quiet, role] : record.fields) {
      // A thread's state is tagged, and its parts are named after locals.
      const std::string label = record.is_tagged() ? "" : text(name) + ": ";
      parts.push_back(fmt::format("{}{}{} at {}", keyword(role), label, text(type), offset));
    }
    return parts.empty() ? "" : term("fields", std::move(parts));
  }

  std::string text(const Type& type) {
    if (const auto found = known_.find(&type); found != known_.end()) return found->second;
    [[maybe_unused]] const auto& [kind, form, name, serial, bits, is_mutex, values, undefinable, cases, members, fields,
                                  alternatives, key, mapped, index, element] = type;
    // Only the order of the scalarsets is ever looked at.
    std::string definition = joined({
        std::string(keyword(kind)),
        std::string(keyword(form)),
        name.empty() ? "" : text(name),
        kind == Type::Kind::Scalarset ? term("serial", {text(serial)}) : "",
        type.is_scalar() ? text(values) : "",
        flag("undefinable", undefinable),
        term("bits", {text(bits)}),
        list("cases", cases),
        list("members", members),
        fields_of(type),
        list("alternatives", alternatives),
        optional("key", key),
        optional("mapped", mapped),
        optional("index", index),
        optional("element", element),
    });
    std::string number = fmt::format("t{}", types_++);
    line({"type", number, "=", std::move(definition)});
    return known_[&type] = std::move(number);
  }

  std::string text(const Type* type) { return text(*type); }

  std::string text(const Variable* variable) {
    if (const auto found = known_.find(variable); found != known_.end()) return found->second;
    // The role is listed with the state's type, and what it promises the analysis of symmetry is no part of its
    // meaning.
    [[maybe_unused]] const auto& [name, type, storage, offset, binding, quiet, read_only, role, is_extreme] = *variable;
    const bool global = storage == Variable::Storage::Global;
    std::string number = fmt::format("{}{}", global ? 'g' : 'v', variables_++);
    line({std::string(keyword(storage)), number, global ? text(name) : "", ":", text(type),
          global || storage == Variable::Storage::Local ? term("offset", {text(offset)})
                                                        : term("binding", {text(binding)}),
          flag("read-only", read_only)});
    return known_[variable] = std::move(number);
  }

  std::string text(const Function* function) {
    const auto [entry, fresh] = known_.try_emplace(function, fmt::format("f{}", functions_.size()));
    if (fresh) functions_.push_back(function);
    return entry->second;
  }

  // Places and loops

  std::string text(const Selector& selector) {
    // `from` is the type that the path has come to.
    [[maybe_unused]] const auto& [from, field, index] = selector;
    return index ? fmt::format("[{}]", text(index)) : fmt::format(".{}", field);
  }

  static std::string text(const Transfer& transfer) {
    const auto& [kind, message] = transfer;
    return fmt::format("{} {}", keyword(kind), message);
  }

  std::string text(const Place& place) {
    [[maybe_unused]] const auto& [root, path, type, span, setup, transfer] = place;
    std::string result = text(root);
    const Type* reached = root->type;
    for (const Selector& selector : path) {
      if (selector.from != reached) result += ":" + text(selector.from);
      result += text(selector);
      reached = selector.index ? selector.from->element : selector.from->fields[selector.field].type;
    }
    if (type != reached) result += ":" + text(type);
    if (transfer) result = term("transfer", {text(*transfer), result});
    return setup ? term("after", {text(setup), result}) : result;
  }

  std::string text(const Counting& counting) {
    const auto& [first, last, step] = counting;
    return joined({"from", text(first), "to", text(last), "by", text(step)});
  }

  std::string text(const Slots& slots) {
    const auto& [multiset] = slots;
    return "in " + text(multiset);
  }

  std::string text(const Loop& loop) {
    // What it promises the analysis of symmetry is no part of its meaning.
    [[maybe_unused]] const auto& [variable, domain, span, ignores_names] = loop;
    return joined({text(variable), text(domain)});
  }

  // Expressions

  std::string text(const ExprPtr& expr) {
    constexpr std::size_t longest_inline = 60;
    if (const auto found = known_.find(expr.get()); found != known_.end()) return found->second;
    [[maybe_unused]] const auto& [node, type, range, span] = *expr;
    const auto* constant = expr->as<Constant>();
    const Interval usual = constant == nullptr ? type->values : Interval{constant->value, constant->value};
    std::string result = text(node);
    result += ":" + text(type);
    if (range != usual) result += fmt::format("<{}>", text(range));
    return known_[expr.get()] = result.size() > longest_inline ? intern(result) : result;
  }

  static std::string text(const Constant& constant) {
    const auto& [value] = constant;
    return to_string(value);
  }

  std::string text(const Name& name) {
    const auto& [variable] = name;
    return text(variable);
  }

  std::string text(const Load& load) {
    const auto& [place, checked] = load;
    return term("load", {text(place), flag("checked", checked)});
  }

  std::string text(const Not& negation) {
    const auto& [operand] = negation;
    return term("not", {text(operand)});
  }

  std::string text(const Binary& binary) {
    const auto& [op, left, right] = binary;
    return term(keyword(op), {text(left), text(right)});
  }

  std::string text(const Within& within) {
    const auto& [operand, values] = within;
    return term("within", {text(operand), text(values)});
  }

  std::string text(const Logical& logical) {
    const auto& [kind, left, right] = logical;
    return term(keyword(kind), {text(left), text(right)});
  }

  std::string text(const Conditional& choice) {
    const auto& [condition, then, otherwise] = choice;
    return term("if", {text(condition), text(then), text(otherwise)});
  }

  static std::string text(const Convert::Piece& piece) {
    const auto& [from, shift] = piece;
    return fmt::format("{} by {}", text(from), shift);
  }

  std::string text(const Convert& convert) {
    [[maybe_unused]] const auto& [operand, pieces, total, flaw, subject] = convert;
    return term("convert", {text(operand), list("", pieces), flag("total", total), std::string(name_of(flaw))});
  }

  std::string text(const Quantifier& quantifier) {
    const auto& [kind, loop, body] = quantifier;
    return term(keyword(kind), {text(loop), text(body)});
  }

  std::string text(const Same& same) {
    const auto& [left, right] = same;
    return term("same", {text(left), text(right)});
  }

  std::string text(const After& after) {
    const auto& [setup, value] = after;
    return term("after", {text(setup), text(value)});
  }

  // Statements

  std::string text(const std::shared_ptr<const Block>& setup) {
    if (const auto found = known_.find(setup.get()); found != known_.end()) return found->second;
    return known_[setup.get()] = intern(text(*setup));
  }

  std::string text(const Block& block) {
    std::string lines;
    for (const Stmt& stmt : block) {
      [[maybe_unused]] const auto& [node, span] = stmt;
      if (const std::string each = text(node); !each.empty()) lines += each + "\n";
    }
    return lines.empty() ? "{}" : fmt::format("{{\n{}}}", indented(lines));
  }

  std::string text(const Declare& declare) {
    const auto& [variable] = declare;
    return "declare " + text(variable);
  }

  std::string text(const Bind& bind) {
    const auto& [variable, source] = bind;
    return joined({"bind", text(variable), "=", text(source)});
  }

  std::string text(const Assign& assign) {
    const auto& [target, source] = assign;
    return joined({text(target), ":=", text(source)});
  }

  std::string text(const Fill& fill) {
    const auto& [target, pattern] = fill;
    return fmt::format("fill {} with [{:x}]", text(target), fmt::join(pattern, " "));
  }

  std::string text(const Insert& insert) {
    [[maybe_unused]] const auto& [multiset, source, name] = insert;
    return joined({"insert", text(source), "into", text(multiset)});
  }

  std::string text(const Call& call) {
    const auto& [function, arguments] = call;
    return joined({"call", text(function), list("", arguments)});
  }

  std::string text(const If& choice) {
    const auto& [arms, otherwise] = choice;
    Parts parts;
    for (const auto& [condition, body] : arms) parts.push_back(joined({"if", text(condition), text(body)}));
    if (std::string rest = text(otherwise); rest != "{}") parts.push_back(std::move(rest));
    return joined(std::move(parts), " else ");
  }

  std::string text(const For& each) {
    const auto& [loop, body] = each;
    return joined({"for", text(loop), text(body)});
  }

  std::string text(const While& repeat) {
    const auto& [condition, body] = repeat;
    return joined({"while", text(condition), text(body)});
  }

  static std::string text(const Return& /*exit*/) {
    static_assert(std::is_empty_v<Return>);
    return "return";
  }

  std::string text(const Scope& scope) {
    const auto& [label, body] = scope;
    return joined({"scope", text(labels_.try_emplace(label, labels_.size()).first->second), text(body)});
  }

  std::string text(const Previously& before) { return joined({"previously", text(before.body)}); }

  std::string text(const Break& exit) {
    const auto& [label] = exit;
    return "break " + text(labels_.try_emplace(label, labels_.size()).first->second);
  }

  std::string text(const Choose& choose) {
    const auto& [variable, first, last] = choose;
    return joined({"choose", text(variable), "from", text(first), "to", text(last)});
  }

  std::string text(const Fail& failure) {
    [[maybe_unused]] const auto& [flaw, name, message, property, blames_state, reason] = failure;
    return joined(
        {"fail", std::string(name_of(flaw)), optional("property", property), flag("blames-state", blames_state)});
  }

  static std::string text(const Abandon& /*abandon*/) {
    static_assert(std::is_empty_v<Abandon>);
    return "abandon";
  }

  static std::string text(const Meet& meet) {
    const auto& [property] = meet;
    return "meet " + text(property);
  }

  std::string text(const Print& print) {
    // What it prints is evaluated in the search too, where that can fail.
    const auto& [what] = print;
    return std::visit(Overloaded{[](const std::string&) { return std::string(); },
                                 [&](const Operand& operand) { return "evaluate " + text(operand); }},
                      what);
  }

  static std::string text(const Note& /*note*/) { return {}; }

  static std::string text(const Placeholder& placeholder) {
    const auto& [id] = placeholder;
    return "placeholder " + text(id);
  }

  // Functions, rules and the model

  static std::string text(const Frame& frame) {
    const auto& [words, bindings] = frame;
    return fmt::format("words({}) bindings({})", words, bindings);
  }

  void define(const Function& function) {
    [[maybe_unused]] const auto& [name, parameters, body, frame, recursive, has_result] = function;
    line({"function", text(&function), list("", parameters), text(frame), flag("recursive", recursive), text(body)});
  }

  static std::string text(const Fairness& fairness) {
    [[maybe_unused]] const auto& [strength, group, parameters, name, ghosts] = fairness;
    return term("fairness",
                {std::string(keyword(strength)), group ? fmt::format("group {} by {}", *group, parameters) : "",
                 ghosts.empty() ? "" : fmt::format("but for {} ghosts", ghosts.size())});
  }

  void define(const std::string& heading, const Rule& rule) {
    [[maybe_unused]] const auto& [name, span, binders, guard, body, frame, is_test, chooses, priority, fairness,
                                  exercises, caption, waiting, instances, first_step, owner, may_spin] = rule;
    line({heading, term("steps", {text(first_step), text(instances)}), text(frame), flag("test", is_test),
          flag("chooses", chooses), flag("may-spin", may_spin),
          priority == 0 ? "" : term("priority", {to_string(priority)}), text(fairness),
          optional("exercises", exercises), list("for", binders), "when", text(guard), text(body)});
  }

  std::string text(const lts::Formula& formula) {
    [[maybe_unused]] const auto& [kind, is_filter, atom, operands, written, binding] = formula;
    if (kind == lts::Formula::Kind::Atom) return term(is_filter ? "filter" : "atom", {text(atom)});
    return list(fmt::format("temporal{}", static_cast<int>(kind)), operands);
  }

  void define(std::size_t index, const Property& property) {
    [[maybe_unused]] const auto& [kind, flaw, test, any_instance, is_literally_true, stable, formulas, atoms] =
        property;
    // The name of one that is not judged is a sentence for the reader.
    const bool judged = lts::Property{.kind = kind}.has_verdict();
    define(
        joined({"property", text(index), judged ? text(test.name) : "", std::string(keyword(kind)),
                term("flaw", {std::string(name_of(flaw))}), flag("any-instance", any_instance),
                flag("true", is_literally_true), flag("stable", stable), formulas ? list("formulas", *formulas) : ""}),
        test);
  }

  /// Only its stops bear on the search, which looks at them to tell whether a thread spins.
  void define(const Actor& actor) {
    [[maybe_unused]] const auto& [state, index, crashes, stops] = actor;
    Parts parts;
    for ([[maybe_unused]] const auto& [span, code, is_idle, is_steered, spin_rule] : stops)
      parts.push_back(
          term("stop", {flag("idle", is_idle), flag("steered", is_steered), optional("spin-rule", spin_rule)}));
    if (!parts.empty()) line({"thread", text(state), optional("index", index), joined(std::move(parts))});
  }

  std::string text(const Asymmetry& asymmetry) {
    [[maybe_unused]] const auto& [scalarset, span, reason] = asymmetry;
    return text(scalarset);
  }

  std::string out_;
  std::unordered_map<const void*, std::string> known_;
  std::unordered_map<std::string, std::size_t> interned_;
  std::unordered_map<Label, std::size_t> labels_;
  std::vector<const Function*> functions_;
  std::size_t types_ = 0;
  std::size_t variables_ = 0;
};

}  // namespace

std::string print(const Model& model) {
  std::string text = Printer().listing(model);
  for (const auto& submodel : model.submodels) text += "submodel\n" + print(*submodel);
  return text;
}

}  // namespace weft::ir

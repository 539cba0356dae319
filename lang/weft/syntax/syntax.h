#pragma once

// A weft file as it is written. Nodes are shared, so that a variant can be a patched copy of the list of declarations.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/diagnostic.h"
#include "base/source.h"
#include "lang/ir/integer.h"

namespace weft::weftlang::syntax {

struct Expr;
struct Type;
struct Decl;
using ExprPtr = std::shared_ptr<const Expr>;
using TypePtr = std::shared_ptr<const Type>;
using DeclPtr = std::shared_ptr<const Decl>;

/// An identifier; its text is its span's.
using Name = Span;

struct Argument {
  std::optional<Name> label;
  ExprPtr value;
};

struct Type {
  enum class Kind : std::uint8_t {
    Named,  ///< perhaps with arguments, as `symmetric(3)` or `mutex(fair: true)`
    Range,
    Optional,
    Array,
    Tuple,
    Collection,
  };
  Kind kind{};
  Span span;
  Name name;
  std::vector<TypePtr> parts;
  std::vector<Argument> arguments;  ///< or the range, or a collection's capacity
};

struct Pattern {
  enum class Kind : std::uint8_t {
    Wildcard,
    Word,  ///< a case, a constant, or a name to bind
    Case,  ///< with parts
    Tuple,
    Value,
    Either,
  };
  Kind kind{};
  Span span;
  Name name;
  std::optional<Name> label;  ///< of the field that it is for
  std::vector<Pattern> parts;
  ExprPtr value;
  std::optional<Name> qualifier;  ///< the `E` of `E.A`
};

/// `for pattern in domain if filter`
struct Source {
  Pattern pattern;
  ExprPtr domain;
  ExprPtr filter;
};

struct Arm {
  Pattern pattern;
  ExprPtr guard;
  ExprPtr body;
};

/// An expression or a statement.
struct Expr {
  enum class Kind : std::uint8_t {
    Number,
    Boolean,
    None,
    Word,
    Field,
    Index,
    Call,  ///< of a name, or of a method if it has an operand
    Unwrap,
    Not,
    Negate,
    Binary,
    Range,
    Is,
    At,
    Tuple,
    Array,
    Set,
    Generator,  ///< the element, then the key after `by`
    If,
    Match,
    Block,
    TypeName,  ///< as a domain: `set<Id>`
    Temporal,  ///< `always`, `eventually`, `until`, `unless` or `~>`
    // Only statements:
    Let,
    Var,
    Assign,
    For,
    While,
    Loop,
    Break,
    Continue,
    Return,
    Assert,
    Invoke,
    Respond,
    Choose,
    Send,
    Broadcast,
    Await,
    Atomic,
    Lock,
    Labelled,
  };
  Kind kind{};
  Span span;
  std::vector<ExprPtr> operands;
  std::optional<Name> name;
  std::string op;
  ir::Integer number = 0;
  std::vector<Argument> arguments;
  std::vector<Source> sources;
  std::vector<Arm> arms;
  std::optional<Pattern> pattern;
  TypePtr type;
  ExprPtr as_response;  ///< what a statement that starts with `respond` means if nothing has that name

  const Expr& operator[](std::size_t index) const { return *operands[index]; }
  std::string_view word() const { return name ? name->text() : ""; }
  Span name_span() const { return name.value_or(span); }
  bool is_statement() const { return kind >= Kind::Let; }
  bool is_binary(std::string_view which) const { return kind == Kind::Binary && op == which; }
};

/// A parameter, or a field.
struct Typed {
  Name name;
  TypePtr type;
  bool ghost = false;
};

struct Case {
  Name name;
  std::vector<Typed> fields;
};

constexpr std::array<std::string_view, 2> temporal_words{"always", "eventually"};

struct Decl {
  enum class Kind : std::uint8_t {
    Import,
    Param,
    Const,
    Type,
    Enum,
    Struct,
    Message,
    Var,
    Function,
    Node,
    Spec,
    Thread,
    Rule,
    Handler,
    Init,
    Network,
    Memory,
    Invariant,
    Final,
    Reachable,
    Possible,
    Step,
    Refines,
    Linearizable,
    Liveness,
    Constraint,
    Variant,
    Expect,
    Setting,  ///< `N = 2` in a variant
    Without,
  };
  Kind kind{};
  Name name;                  ///< or its keyword, if it has none
  std::optional<Name> owner;  ///< the node before the dot, or the base of a variant
  std::optional<Name> sender;
  std::string text;  ///< an import's path; what is expected
  bool ghost = false, atomic = false, durable = false, optional = false, strong = false;
  bool overrides = false;
  bool amends = false;            ///< it has no body, and changes only a step's fairness or a node's crashes
  bool is_removed = false;        ///< a `linearizable` that a variant goes without, whose operations may stay
  std::vector<Typed> parameters;  ///< or fields, or the index of a node or a thread
  std::vector<Case> cases;
  TypePtr type;
  ExprPtr value;  ///< or the condition; for a node, the call of `crashes`
  ExprPtr guard;
  ExprPtr body;
  ExprPtr implements;  ///< the `Stack.pop` of a function that implements it, as a call
  std::optional<Pattern> message, from;
  std::vector<DeclPtr> members;
  std::vector<Name> names;
  std::vector<Argument> mapping;  ///< the value that `refines` gives each variable of the spec
  /// What a formula is, or why it is none, by which of `temporal_words` are declared names: a bit for each.
  std::vector<std::variant<ExprPtr, Diagnostic>> readings;
  DeclPtr replaced;               ///< the function that `super` calls
  std::optional<Name> amendment;  ///< the last declaration that amended it
  Span span;

  bool has_members() const { return kind == Kind::Node || kind == Kind::Spec; }
  bool is_property() const { return kind >= Kind::Invariant && kind <= Kind::Liveness; }
};

/// Returns the expressions from which a block, an `if` or a `match` takes its value; for anything else, none.
inline std::vector<ExprPtr> branches_of(const Expr& expr) {
  if (expr.kind == Expr::Kind::Block && !expr.operands.empty()) return {expr.operands.back()};
  if (expr.kind == Expr::Kind::If) return {expr.operands.begin() + 1, expr.operands.end()};
  std::vector<ExprPtr> bodies;
  bodies.reserve(expr.arms.size());
  for (const Arm& arm : expr.arms) bodies.push_back(arm.body);
  return bodies;
}

}  // namespace weft::weftlang::syntax

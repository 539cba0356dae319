#pragma once

// A TLA+ file as it is written, less its proofs. No name is resolved.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "base/source.h"
#include "lang/tla/spec/expr.h"

namespace weft::tla::syntax {

struct Declaration;
struct Module;
struct Node;

/// One of the pieces between the `!` of a name, such as `B(x)` in `A!B(x)!C`. The name of `!(x)` is empty.
struct Part {
  std::string name;
  Span span;
  std::vector<const Node*> arguments;
};

/// `x \in S` or `<<x, y>> \in S`. The two of `x, y \in S` share their set.
struct Binder {
  std::vector<const Declaration*> names;
  bool is_tuple = false;
  const Node* set = nullptr;
};

struct Node {
  enum class Kind : std::uint8_t {
    Name,     ///< `parts`; an operator that is a symbol is one too, with its operands as arguments
    Form,     ///< `op`, `number` and `operands` as an Expr has them, but the sets of `binders` are not among those
    String,   ///< `text`
    Let,      ///< `definitions`, and one operand
    Label,    ///< one of `parts`, and one operand
    Refused,  ///< `text` says why it cannot be evaluated; the rest is as for a Form
  };

  Kind kind = Kind::Form;
  Op op{};
  Span span;
  std::int64_t number = 0;
  std::string text;
  std::vector<const Node*> operands;
  std::vector<Binder> binders;  ///< only the last operand sees their names
  std::vector<Part> parts;
  std::vector<const Declaration*> definitions;
  bool is_chain = false;   ///< it is `a /\ b /\ c`, and no list with bullets
  std::size_t height = 1;  ///< its levels, counting one for each binder and definition
};

/// Anything that introduces a name, or that stands in a module.
struct Declaration {
  enum class Kind : std::uint8_t {
    BuiltIn,
    Constant,
    Variable,
    Bound,  ///< a parameter or a bound variable
    Operator,
    Function,   ///< `f[x \in S] == e`, whose body is the function
    Recursive,  ///< the announcement of an operator
    Instance,
    Assumption,
    Theorem,  ///< or an axiom
    Module,
  };
  struct Substitution {
    Part name;
    const Node* value = nullptr;
  };

  Kind kind = Kind::Bound;
  std::string name;  ///< empty for an instance, an assumption or a theorem that has none
  Span span;         ///< the place of its name, or else of its keyword
  Span whole;
  std::vector<const Declaration*> parameters;
  const Node* body = nullptr;
  bool is_local = false;
  const Module* module = nullptr;  ///< the module at whose top level it stands, if it does
  const Module* inner = nullptr;   ///< the module that it is
  Span instantiated;               ///< the name after INSTANCE
  std::vector<Substitution> substitutions;
  std::vector<std::string>
      strings;  ///< all those of a theorem and its proof, since they bear on TLC's order of strings
};

struct Module {
  Span name;
  Span whole;
  bool is_nested = false;
  std::vector<Span> extended;
  std::vector<Span> instantiated;  ///< the names after each INSTANCE, however deep it lies
  std::vector<const Declaration*> units;
};

/// An outermost module, which owns all that is in it.
struct File {
  const Module& module() const { return modules.front(); }

  std::deque<Module> modules;
  std::deque<Declaration> declarations;
  std::deque<Node> nodes;
  std::vector<std::string> spellings;  ///< those of its tokens other than strings, in their order
};

/// Parses the first module at or after `from`. The Source must outlive the result. Throws InputError.
std::unique_ptr<const File> parse_file(const Source& source, std::size_t from = 0);

}  // namespace weft::tla::syntax

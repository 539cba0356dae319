#pragma once

// A PlusCal algorithm, with its macros expanded. Expressions stay runs of tokens, as they do in the translator.

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lang/tla/syntax/lexer.h"

namespace weft::tla::syntax::pluscal {

using Tokens = std::vector<Token>;

/// `x = e` or `x \in e`, or in an assignment `x[i].a := e`.
struct Binding {
  Token name;
  Tokens selectors;
  bool is_choice = false;  ///< it has `\in`
  Tokens value;            ///< empty if none is written
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  std::optional<Token> label;
  std::string fairness;  ///< the `+` or `-` after the label
  Token keyword;         ///< `:=` for an assignment, and `if` for `elsif`
  Token target;          ///< the name after `goto` or `call`
  std::vector<Tokens> expressions;
  std::vector<Binding> bindings;
  std::vector<Block> branches;  ///< an `if` always has two
};

/// A procedure, a process, or the algorithm itself.
struct Routine {
  Token name;
  std::string fairness;  ///< `WF_`, `SF_` or nothing
  Binding identity;      ///< that of a process
  std::vector<Binding> parameters;
  std::vector<Binding> variables;
  Block body;
};

struct Algorithm {
  Routine main;
  Tokens definitions;
  std::vector<Routine> procedures;
  std::vector<Routine> processes;
};

/// Parses either syntax, from the name of the algorithm on. Throws InputError.
Algorithm parse_algorithm(Tokens tokens, bool is_fair);

/// What a translation says, in a form that can be had from an algorithm as well. A jump is `goto` and a label, the end
/// of a procedure is `return`, and all else that concerns `pc` and `stack` is left out. An End follows each assignment.
struct Gist {
  Tokens definitions;
  Tokens start;               ///< the set of processes, and the initial values
  std::vector<Tokens> steps;  ///< each begins with its name, unless the translator adds labels
  bool is_in_order = true;    ///< if not, only the number of times that each token occurs in the steps is known
  std::map<std::string, Span> fairness;  ///< as in `WF_ Writer`, `SF_ label` and `- label`
};

/// What the translator chose, beyond what the algorithm says.
struct Choices {
  bool has_pc = false;
  bool adds_labels = false;
  std::set<std::string> renamed;  ///< the names that it changed somewhere, as the algorithm has them
};

Gist gist_of(const Algorithm& algorithm, const Choices& choices);

struct Difference {
  Span span;
  std::string reason;
};

/// Returns where the text at `translation` is not what the translator makes of the algorithm. Throws InputError.
std::optional<Difference> find_difference(const Algorithm& algorithm, Span translation, bool compares_fairness);

inline bool is_token(std::span<const Token> tokens, std::size_t i, std::string_view text) {
  return i < tokens.size() && tokens[i].kind != Token::Kind::String && tokens[i].text == text;
}

}  // namespace weft::tla::syntax::pluscal

// Reads PlusCal. It accepts more than the translator does, since it serves only to compare.

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "base/diagnostic.h"
#include "base/spelling.h"
#include "lang/text/cursor.h"
#include "lang/tla/pluscal/algorithm.h"

namespace weft::tla::syntax::pluscal {
namespace {

/// Macros that call others can grow exponentially.
constexpr std::size_t max_expanded_tokens = 1'000'000;
constexpr std::size_t max_statement_depth = 200;

struct Macro {
  std::vector<Binding> parameters;
  Tokens body;
};

/// What the parsers of an algorithm and of its macro calls share.
struct Expansion {
  bool has_braces = false;  ///< it is in C-syntax
  std::map<std::string, Macro> macros;
  std::size_t tokens = 0;
  std::size_t depth = 0;
};

bool is_field(const Tokens& tokens, std::size_t i) {
  const bool is_first = is_token(tokens, i - 1, "[") || is_token(tokens, i - 1, ",");
  return is_token(tokens, i - 1, ".") || (is_first && (is_token(tokens, i + 1, "|->") || is_token(tokens, i + 1, ":")));
}

class AlgorithmParser : text::Cursor {
 public:
  AlgorithmParser(Tokens tokens, Expansion& shared)
      : Cursor(std::move(tokens), [](const Token&, const Token&) { return std::string(); }), shared_(shared) {}

  Algorithm algorithm(bool is_fair) {
    Algorithm result{.main = {.name = name(), .fairness = is_fair ? "WF_" : ""}};
    shared_.has_braces = accept("{");
    result.main.variables = variables();
    for (;; skip_semicolons()) {
      if (accept("define"))
        result.definitions = definitions();
      else if (accept("macro"))
        macro();
      else if (at("procedure"))
        result.procedures.push_back(routine());
      else if (at_any("fair process"))
        result.processes.push_back(routine());
      else
        break;
    }
    if (result.processes.empty()) result.main.body = body();
    return result;
  }

 private:
  bool at_any(std::string_view words) const { return !at(Token::Kind::String) && among(peek().text, words); }
  bool accept_any(std::string_view words) { return at_any(words) && accept(peek().text); }

  Token name() {
    if (!at(Token::Kind::Identifier) && !at(Token::Kind::Keyword)) expected("a name");
    return take();
  }

  /// Takes tokens up to one of `ends` or a keyword, outside of brackets and of the binders of a quantifier.
  Tokens expression(std::string_view ends = "") {
    constexpr std::string_view keywords =
        "; := || begin define do else elsif end fair macro or procedure process then variable variables";
    Tokens tokens;
    std::vector<bool> is_binder;
    for (; !at(Token::Kind::End); tokens.push_back(take())) {
      if (is_binder.empty() && (at_any(keywords) || at_any(ends)) && previous().span.text() != ".") break;
      if (at_any(R"(( [ { << \A \E CHOOSE)")) {
        is_binder.push_back(at_any(R"(\A \E CHOOSE)"));
      } else if (at_any(") ] ]_ } >> >>_") || (at(":") && !is_binder.empty() && is_binder.back())) {
        if (is_binder.empty()) break;
        is_binder.pop_back();
      }
    }
    return tokens;
  }

  Tokens definitions() {
    Tokens tokens;
    int depth = accept("{") ? 1 : 0;
    while (shared_.has_braces ? !at("}") || depth > 1 : !at("end") || !at("define", 1)) {
      if (at(Token::Kind::End)) expected("the end of the definitions");
      depth += static_cast<int>(at("{")) - static_cast<int>(at("}"));
      if (take().text != ";" || previous().kind == Token::Kind::String) tokens.push_back(previous());
    }
    if (!accept("}")) end();
    return tokens;
  }

  Binding binding() {
    Binding result{.name = name(), .is_choice = at("\\in")};
    if (accept_any("= \\in")) result.value = expression(",");
    return result;
  }

  std::vector<Binding> bindings() {
    std::vector<Binding> list;
    while (at(Token::Kind::Identifier) && !at_any("begin define do fair macro procedure process")) {
      list.push_back(binding());
      accept_any(", ;");
    }
    return list;
  }

  std::vector<Binding> variables() { return accept_any("variable variables") ? bindings() : std::vector<Binding>(); }

  std::vector<Binding> parameters() {
    expect("(");
    std::vector<Binding> list = bindings();
    expect(")");
    return list;
  }

  void macro() {
    const std::string called = name().text;
    Macro result{parameters()};
    const std::size_t first = position();
    body();
    const std::size_t last = position();
    for (rewind(first); position() < last;) result.body.push_back(take());
    shared_.macros[called] = std::move(result);
  }

  Routine routine() {
    Routine result;
    if (accept("fair")) result.fairness = accept("+") ? "SF_" : "WF_";
    if (take().text == "procedure") {
      result.name = name();
      result.parameters = parameters();
    } else {
      const bool has_parentheses = accept("(");
      result.identity = binding();
      result.name = result.identity.name;
      if (has_parentheses) expect(")");
    }
    result.variables = variables();
    result.body = body();
    return result;
  }

  void end() {
    expect("end");
    take();
  }

  Block body() {
    if (!shared_.has_braces) expect("begin");
    Block result = block();
    if (!shared_.has_braces) end();
    return result;
  }

  Block block() {
    Block result;
    do statement(result);
    while (!shared_.has_braces && !at_any("else elsif end or"));
    return result;
  }

  /// Adds one statement, or all those of a macro or of a pair of braces.
  void statement(Block& list) {
    if (++shared_.depth > max_statement_depth) throw InputError(peek().span, "this nests too deeply");
    std::optional<Token> label;
    std::string fairness;
    if (at(":", 1)) {
      label = name();
      take();
      if (at_any("+ -")) fairness = take().text;
    }
    const std::size_t first = list.size();
    if (accept("{")) {
      do statement(list);
      while (!accept("}"));
    } else if (const auto found = shared_.macros.find(peek().text); found != shared_.macros.end() && at("(", 1)) {
      std::ranges::move(expand(found->second), std::back_inserter(list));
    } else {
      list.push_back(unlabelled());
    }
    if (label) std::tie(list[first].label, list[first].fairness) = std::tie(label, fairness);
    skip_semicolons();
    --shared_.depth;
  }

  std::vector<Tokens> arguments() {
    std::vector<Tokens> list;
    expect("(");
    if (accept(")")) return list;
    do list.push_back(expression(","));
    while (accept(","));
    expect(")");
    return list;
  }

  Block expand(const Macro& called) {
    const Span place = take().span;
    const std::vector<Tokens> given = arguments();
    if (given.size() != called.parameters.size()) throw InputError(place, "this has the wrong number of arguments");
    Tokens tokens;
    for (std::size_t i = 0; i < called.body.size(); ++i) {
      const Token& token = called.body[i];
      const auto found = std::ranges::find(called.parameters, token.text, [](const Binding& b) { return b.name.text; });
      const bool is_parameter =
          found != called.parameters.end() && token.kind != Token::Kind::String && !is_field(called.body, i);
      for (const Token& each : is_parameter ? given[found - called.parameters.begin()] : Tokens{token}) {
        if (++shared_.tokens > max_expanded_tokens) throw InputError(place, "this macro expands to too much");
        tokens.push_back(each);
      }
    }
    tokens.push_back({.span = place});
    return AlgorithmParser(std::move(tokens), shared_).body();
  }

  Statement unlabelled() {
    Statement result{.keyword = peek()};
    if (accept_any("if elsif")) {
      conditional(result);
    } else if (accept_any("while with either")) {
      compound(result);
    } else if (accept_any("await when assert print")) {
      result.expressions = {expression()};
    } else if (accept_any("goto call")) {
      result.target = at(Token::Kind::String) ? take() : name();
      if (result.keyword.text == "call") result.expressions = arguments();
    } else if (!accept_any("skip return")) {
      do {
        Binding& assigned = result.bindings.emplace_back(Binding{name(), expression()});
        result.keyword = peek();
        expect(":=");
        assigned.value = expression();
      } while (accept("||"));
    }
    return result;
  }

  Tokens condition(std::string_view keyword) {
    if (shared_.has_braces) expect("(");
    Tokens tokens = expression();
    expect(shared_.has_braces ? ")" : keyword);
    return tokens;
  }

  void conditional(Statement& result) {
    result.keyword.text = "if";
    result.expressions = {condition("then")};
    result.branches.push_back(block());
    Block& otherwise = result.branches.emplace_back();
    if (at("elsif")) {
      statement(otherwise);
      return;
    }
    if (accept("else")) otherwise = block();
    if (!shared_.has_braces) end();
  }

  void compound(Statement& result) {
    const std::string& keyword = result.keyword.text;
    if (keyword == "while") result.expressions = {condition("do")};
    if (keyword == "with") result.bindings = at("(") ? parameters() : bindings();
    if (keyword == "with" && !shared_.has_braces) expect("do");
    do result.branches.push_back(block());
    while (keyword == "either" && accept("or"));
    if (!shared_.has_braces) end();
  }

  Expansion& shared_;
};

}  // namespace

Algorithm parse_algorithm(Tokens tokens, bool is_fair) {
  Expansion shared;
  return AlgorithmParser(std::move(tokens), shared).algorithm(is_fair);
}

}  // namespace weft::tla::syntax::pluscal

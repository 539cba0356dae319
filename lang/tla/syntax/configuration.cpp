#include "lang/tla/syntax/configuration.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "base/diagnostic.h"
#include "base/spelling.h"
#include "lang/text/cursor.h"
#include "lang/tla/syntax/lexer.h"
#include "lang/tla/syntax/operators.h"
#include "lang/tla/syntax/words.h"

namespace weft::tla::syntax {
namespace {

/// A statement of the file, with the member that it fills if it has one name or a list of them.
struct Statement {
  std::string_view keywords;
  std::optional<Configuration::Name> Configuration::* one = nullptr;
  std::vector<Configuration::Name> Configuration::* list = nullptr;
};

constexpr auto statements = std::to_array<Statement>({
    {"CONSTANT CONSTANTS"},
    {"CHECK_DEADLOCK"},
    {"SPECIFICATION", &Configuration::specification},
    {"INIT", &Configuration::init},
    {"NEXT", &Configuration::next},
    {"SYMMETRY", &Configuration::symmetry},
    {"VIEW", &Configuration::view},
    {"ALIAS", &Configuration::alias},
    {"INVARIANT INVARIANTS", nullptr, &Configuration::invariants},
    {"PROPERTY PROPERTIES", nullptr, &Configuration::properties},
    {"CONSTRAINT CONSTRAINTS", nullptr, &Configuration::constraints},
    {"ACTION_CONSTRAINT ACTION_CONSTRAINTS", nullptr, &Configuration::action_constraints},
    {"POSTCONDITION POSTCONDITIONS", nullptr, &Configuration::postconditions},
    {"_PERIODIC _RL_REWARD _POSSIBLE"},
});

std::string did_you_mean_keyword(std::string_view word) {
  std::vector<std::string> keywords;
  for (const Statement& statement : statements)
    for (const std::string_view keyword : split(statement.keywords)) keywords.emplace_back(keyword);
  return did_you_mean(word, keywords);
}

std::string hint_in_configuration(const Token& before, const Token& found) {
  if (found.kind == Token::Kind::Identifier) {
    const std::string near = did_you_mean_keyword(found.text);
    return near.empty() && before.kind == Token::Kind::Identifier ? did_you_mean_keyword(before.text) : near;
  }
  if (found.text == ",") return "; blanks separate the entries of a configuration, not commas";
  if (found.kind != Token::Kind::Punctuation) return "";
  return "; a configuration has no expressions, so define one in the module and name it here, as in 'N <- Name'";
}

/// Makes one word of `ACTION-CONSTRAINT`, as the book has it.
std::vector<Token> join_hyphens(std::vector<Token> tokens) {
  std::vector<Token> joined;
  for (Token& token : tokens) {
    const std::size_t size = joined.size();
    if (size >= 2 && among(token.span.text(), "CONSTRAINT CONSTRAINTS") && joined[size - 1].span.text() == "-" &&
        joined[size - 2].span.text() == "ACTION") {
      token.text.insert(0, "ACTION_");
      token.span = joined[size - 2].span.through(token.span);
      joined.resize(size - 2);
    }
    joined.push_back(std::move(token));
  }
  return joined;
}

class ConfigurationParser : text::Cursor {
 public:
  explicit ConfigurationParser(const Source& source)
      : Cursor(join_hyphens(configuration_tokens(source)), hint_in_configuration) {}

  Configuration file() {
    Configuration result;
    while (!at(Token::Kind::End)) statement(result);
    return result;
  }

  Configuration::Constant only_constant() {
    Configuration::Constant result = constant();
    if (!at(Token::Kind::End)) expected("the end of the value");
    return result;
  }

 private:
  const Statement* statement_here() const {
    if (!at(Token::Kind::Identifier)) return nullptr;
    const auto* found =
        std::ranges::find_if(statements, [&](const Statement& s) { return among(peek().text, s.keywords); });
    return found == statements.end() ? nullptr : found;
  }

  bool at_entry() const { return !at(Token::Kind::End) && statement_here() == nullptr; }

  /// Where a name must stand, TLC takes a keyword for one. At the start of a line, it is the name that is missing.
  bool at_name() const {
    const Span span = peek().span;
    return at(Token::Kind::Identifier) && (at_entry() || span.source->column_of(span.begin) > 1);
  }

  void statement(Configuration& result) {
    const Statement* found = statement_here();
    if (found == nullptr) expected("a keyword such as CONSTANT, SPECIFICATION or INVARIANT");
    const Token& keyword = take();
    const bool is_deadlock = keyword.text == "CHECK_DEADLOCK";
    if ((found->one != nullptr && result.*found->one) || (is_deadlock && result.checks_deadlock))
      throw InputError(keyword.span, fmt::format("{} is given twice", keyword.text));
    if (found->one != nullptr) {
      result.*found->one = name();
    } else if (found->list != nullptr) {
      while (at_entry()) (result.*found->list).push_back(name());
    } else if (is_deadlock) {
      if (!at("TRUE") && !at("FALSE")) expected("TRUE or FALSE");
      result.checks_deadlock = take().text == "TRUE";
    } else if (keyword.text.starts_with("CONSTANT")) {
      while (at_entry()) result.constants.push_back(constant());
    } else {
      throw InputError(keyword.span, fmt::format("TLC's {} is not supported", keyword.text));
    }
  }

  Configuration::Name name(bool may_be_symbol = false) {
    Configuration::Name result{.span = peek().span};
    do {
      const bool is_symbol = may_be_symbol && at(Token::Kind::Punctuation) && find_operator(peek().text) != nullptr;
      if (!is_symbol && !at_name()) expected("a name");
      result.text += (result.text.empty() ? "" : "!") + take().text;
    } while (accept("!"));
    result.span = since(result.span);
    return result;
  }

  Configuration::Constant constant() {
    Configuration::Constant result{.name = name(at("<-", 1) || at("!", 1))};
    if (accept("(")) result.arguments = values(")");
    const bool is_replaced = result.arguments.empty() && accept("<-");
    if (!is_replaced && !accept("=")) expected("'=' or '<-'");
    if (at("[") && at("]", 2)) {
      take();
      result.module = name();
      expect("]");
    }
    if (is_replaced)
      result.replacement = name(true);
    else
      result.value = value();
    return result;
  }

  std::vector<Configuration::Value> values(std::string_view closing) {
    std::vector<Configuration::Value> list;
    do list.push_back(value());
    while (accept(","));
    expect(closing);
    return list;
  }

  Configuration::Value value() {
    const Nesting nesting(*this);
    const Span first = peek().span;
    if (accept("{")) {
      std::vector<Configuration::Value> elements;
      if (!accept("}")) elements = values("}");
      return {.op = Op::Set, .span = since(first), .elements = std::move(elements)};
    }
    if (at(Token::Kind::Number, at("-") ? 1 : 0)) return number();
    if (at(Token::Kind::String)) {
      // TLC leaves the escapes of a string as they are here.
      const std::string_view quoted = take().span.text();
      return {.op = Op::String, .span = first, .text = std::string(quoted.substr(1, quoted.size() - 2))};
    }
    if (at("TRUE") || at("FALSE")) return {.op = Op::Boolean, .span = first, .number = take().text == "TRUE" ? 1 : 0};
    if (!at_name()) expected("a number, a string, a model value or a set of them");
    return {.op = Op::ModelValue, .span = first, .text = take().text};
  }

  Configuration::Value number() {
    const Span first = peek().span;
    const std::int64_t sign = accept("-") ? -1 : 1;
    const std::optional<std::int64_t> size = whole_number(take().text);
    if (!size || !std::in_range<std::int32_t>(sign * *size))
      throw InputError(since(first), "this is not an integer of 32 bits");
    return {.op = Op::Number, .span = since(first), .number = sign * *size};
  }
};

std::string written(const Configuration::Value& value);

std::string written(const std::vector<Configuration::Value>& values) {
  std::string text;
  for (const Configuration::Value& value : values) text += (text.empty() ? "" : ", ") + written(value);
  return text;
}

std::string written(const Configuration::Value& value) {
  if (value.op == Op::Set) return fmt::format("{{{}}}", written(value.elements));
  return value.op == Op::Number ? std::to_string(value.number) : std::string(value.span.text());
}

}  // namespace

Configuration parse_configuration(const Source& source) { return ConfigurationParser(source).file(); }

Configuration::Constant parse_constant(const Source& source) { return ConfigurationParser(source).only_constant(); }

std::string to_string(const Configuration::Constant& constant) {
  return fmt::format("{}{} {} {}{}", constant.name.text,
                     constant.arguments.empty() ? "" : fmt::format("({})", written(constant.arguments)),
                     constant.replacement ? "<-" : "=",
                     constant.module ? fmt::format("[{}] ", constant.module->text) : "",
                     constant.replacement ? constant.replacement->text : written(constant.value));
}

}  // namespace weft::tla::syntax

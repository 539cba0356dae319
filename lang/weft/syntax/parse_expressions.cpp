#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "lang/weft/syntax/parser.h"

namespace weft::weftlang {
namespace {

using Kind = syntax::Expr::Kind;

enum Level : std::uint8_t {
  NoOperator,
  Implication,
  Disjunction,
  Conjunction,
  Negation,
  Comparison,
  Interval,
  Sum,
  Product
};

// clang-format off
constexpr auto levels = std::to_array<std::pair<std::string_view, Level>>({
    {"implies", Implication}, {"or", Disjunction}, {"and", Conjunction},
    {"==", Comparison}, {"!=", Comparison}, {"<", Comparison}, {"<=", Comparison}, {">", Comparison}, {">=", Comparison},
    {"in", Comparison}, {"is", Comparison}, {"at", Comparison}, {"not", Comparison}, {"..", Interval}, {"..<", Interval},
    {"+", Sum}, {"++", Sum}, {"-", Sum}, {"|", Sum}, {"*", Product}, {"/", Product}, {"%", Product}, {"&", Product}});
// clang-format on

int level_of(const Token& token) {
  const auto* found = std::ranges::find_if(levels, [&](const auto& entry) { return entry.first == token.text; });
  return token.kind == Token::Kind::String || found == levels.end() ? NoOperator : found->second;
}

}  // namespace

syntax::ExprPtr Parser::finished(Expr expr, Span first) const {
  expr.span = in_.since(first);
  return std::make_shared<const Expr>(std::move(expr));
}

syntax::ExprPtr Parser::lone_expression() {
  ExprPtr expr = expression();
  if (!in_.at(Token::Kind::End)) in_.expected("one value");
  if (!errors_.empty()) throw InputError(errors_);
  return expr;
}

syntax::ExprPtr Parser::formula() {
  const Span first = in_.peek().span;
  ExprPtr left = until_formula();
  if (!in_.at("~>")) return left;
  const Token& op = in_.take();
  ExprPtr whole = finished({Kind::Temporal, {}, {std::move(left), until_formula()}, op.span, op.text}, first);
  if (in_.at("~>")) throw InputError(in_.peek().span, "'~>' does not chain; put one side in parentheses");
  return whole;
}

syntax::ExprPtr Parser::until_formula() {
  const auto at_operator = [&] { return on_line() && (in_.at("until") || in_.at("unless")); };
  const Span first = in_.peek().span;
  ExprPtr left = binary(0);
  if (!at_operator()) return left;
  const Token& op = in_.take();
  ExprPtr whole = finished({Kind::Temporal, {}, {std::move(left), binary(0)}, op.span, op.text}, first);
  if (at_operator())
    throw InputError(in_.peek().span, "'until' and 'unless' do not chain; put one side in parentheses");
  return whole;
}

bool Parser::at_temporal_operator() const {
  const auto* const word =
      std::ranges::find_if(syntax::temporal_words, [&](std::string_view each) { return in_.at(each); });
  if (!temporal_names_ || word == syntax::temporal_words.end()) return false;
  return in_.position() < formula_start_ || ((*temporal_names_ >> (word - syntax::temporal_words.begin())) & 1U) == 0;
}

syntax::ExprPtr Parser::sum() { return binary(Sum); }

syntax::ExprPtr Parser::binary(int least_precedence) {
  Cursor::Nesting nesting(in_);
  const Span first = in_.peek().span;
  if (least_precedence <= Negation && at_temporal_operator()) {
    const Token& op = in_.take();
    return finished({Kind::Temporal, {}, {binary(0)}, op.span, op.text}, first);
  }
  ExprPtr left = least_precedence <= Negation && in_.accept("not")
                     ? finished({Kind::Not, {}, {binary(Negation)}}, first)
                     : unary();
  while (true) {
    const int level = level_of(in_.peek());
    if (level == NoOperator || level < least_precedence || (!on_line() && level > Conjunction)) return left;
    left = finished(infix(std::move(left), level), first);
    if ((level == Comparison || level == Interval) && level_of(in_.peek()) == level && on_line()) {
      throw InputError(in_.peek().span, "comparisons do not chain; join them with 'and'");
    }
    nesting.deepen();
  }
}

syntax::Expr Parser::infix(ExprPtr left, int level) {
  const Span start = left->span;
  const Token& op = in_.take();
  if (op.text == "not") {
    if (!in_.at("in")) in_.expected("'in' after 'not'");
    return {Kind::Not, {}, {finished(infix(std::move(left), level), start)}};
  }
  if (op.text == "is" && in_.accept("not")) {
    return {Kind::Not, {}, {finished({.kind = Kind::Is, .operands = {std::move(left)}, .pattern = pattern()}, start)}};
  }
  if (op.text == "is") return {.kind = Kind::Is, .operands = {std::move(left)}, .pattern = pattern()};
  if (op.text == "at") return {Kind::At, {}, {std::move(left)}, in_.expect_name()};
  // In `n++` no queue follows, and the hint says how to add one.
  const auto at = [&](auto... texts) { return (in_.at(texts) || ...); };
  if (op.text == "++" && (at("}", ";", ")", "let", "var", "for", "while", "return", "break", "continue", "@") ||
                          in_.at(Token::Kind::End))) {
    in_.rewind(in_.position() - 1);
    in_.expected("the end of the line");
  }
  ExprPtr right = binary(level == Implication ? level : level + 1);
  return {level == Interval ? Kind::Range : Kind::Binary, {}, {std::move(left), std::move(right)}, op.span, op.text};
}

syntax::ExprPtr Parser::unary() {
  const Cursor::Nesting nesting(in_);
  const Span first = in_.peek().span;
  if (in_.at("not")) throw InputError(first, "'not' binds more loosely than this; put it in parentheses");
  return in_.accept("-") ? finished({Kind::Negate, {}, {unary()}}, first) : postfix();
}

syntax::ExprPtr Parser::postfix() {
  Cursor::Nesting nesting(in_);
  const Span first = in_.peek().span;
  Expr start = primary();
  const bool grouped = start.kind == Kind::Tuple && start.operands.size() == 1;
  ExprPtr expr = grouped ? start.operands.front() : finished(std::move(start), first);
  for (;; nesting.deepen()) {
    const Span opening = in_.peek().span;
    if (accept_on_line(".")) {
      const Span name = in_.at(Token::Kind::Number) ? in_.take().span : in_.expect_name();
      const bool is_call = accept_on_line("(");
      expr = finished({.kind = is_call ? Kind::Call : Kind::Field,
                       .operands = {expr},
                       .name = name,
                       .arguments = is_call ? arguments() : std::vector<syntax::Argument>{}},
                      first);
    } else if (accept_on_line("[")) {
      const Lines lines(*this, false);
      ExprPtr index = expression();
      if (in_.at(",")) throw InputError(in_.peek().span, "an array takes one index; write [i][j]");
      close("]", opening);
      expr = finished({Kind::Index, {}, {expr, std::move(index)}}, first);
    } else if (accept_on_line("!")) {
      expr = finished({Kind::Unwrap, {}, {expr}}, first);
    } else {
      return expr;
    }
  }
}

syntax::Expr Parser::primary() {
  const Span first = in_.peek().span;
  if (in_.at(Token::Kind::Number)) return {.kind = Kind::Number, .number = value_of(in_.take())};
  if (in_.at("true") || in_.at("false")) return {.kind = Kind::Boolean, .number = in_.take().text == "true" ? 1 : 0};
  if (in_.accept("none")) return {Kind::None};
  if (in_.at("if")) return if_expression();
  if (in_.at("match")) return match_expression();
  if (in_.accept("(")) return {Kind::Tuple, {}, elements(")", first)};
  if (in_.accept("[")) return {Kind::Array, {}, elements("]", first)};
  if (in_.accept("{")) return {Kind::Set, {}, elements("}", first)};
  if (!in_.at(Token::Kind::Identifier)) in_.expected("an expression");
  in_.take();
  if (!accept_on_line("(")) return {.kind = Kind::Word, .name = first};
  return {.kind = Kind::Call, .name = first, .arguments = arguments()};
}

syntax::Expr Parser::if_expression() {
  const Cursor::Nesting nesting(in_);
  in_.expect("if");
  Expr result{Kind::If, {}, {head(), block()}};
  if (in_.at("elif") || in_.at("elsif") || in_.at("elseif")) in_.expected("'else'");
  if (!in_.accept("else")) return result;
  const Span first = in_.peek().span;
  result.operands.push_back(in_.at("if") ? finished(if_expression(), first) : block());
  return result;
}

syntax::Expr Parser::match_expression() {
  in_.expect("match");
  Expr result{Kind::Match, {}, {head()}};
  const Span opening = in_.expect("{");
  const Lines lines(*this, true);
  for (in_.skip_semicolons(); !in_.at("}") && !in_.at(Token::Kind::End); in_.skip_semicolons()) {
    syntax::Arm& arm = result.arms.emplace_back(syntax::Arm{pattern()});
    if (in_.accept("if")) arm.guard = expression();
    in_.expect("=>");
    const Span first = in_.peek().span;
    arm.body =
        in_.at("{") && !at_set_literal() ? block() : finished({Kind::Block, {}, {finished(statement(), first)}}, first);
    if (!in_.accept(",") && on_line() && !in_.at("}") && !in_.at(";") && in_.previous().text != "}")
      in_.expected("',' or the end of the line");
  }
  close("}", opening);
  return result;
}

/// At `{a, ...` or `{a for ...`, which no block starts with.
bool Parser::at_set_literal() {
  const std::size_t start = in_.position();
  const std::size_t errors = errors_.size();
  bool is_set = false;
  try {
    in_.take();
    // A nested `match` would be parsed again at each level.
    if (!in_.at("match") && !in_.at("if") && expression()) is_set = on_line() && (in_.at(",") || in_.at("for"));
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): then it is a block
  }
  in_.rewind(start);
  errors_.resize(errors);
  return is_set;
}

/// An expression, or a generator of them.
syntax::ExprPtr Parser::element() {
  Cursor::Nesting nesting(in_);
  const Span first = in_.peek().span;
  ExprPtr value = expression();
  if (!in_.at("for")) return value;
  Expr generator{Kind::Generator, {}, {std::move(value)}};
  for (; in_.accept("for"); nesting.deepen()) generator.sources.push_back(source());
  if (in_.accept("by")) generator.operands.push_back(expression());
  return finished(std::move(generator), first);
}

std::vector<syntax::ExprPtr> Parser::elements(std::string_view closer, Span opening) {
  const Lines lines(*this, false);
  std::vector<ExprPtr> list;
  for (bool more = true; more && !in_.at(closer); more = in_.accept(",")) list.push_back(element());
  close(closer, opening);
  return list;
}

/// After the opening parenthesis.
std::vector<syntax::Argument> Parser::arguments() {
  const Span opening = in_.previous().span;
  const Lines lines(*this, false);
  std::vector<syntax::Argument> list;
  for (bool more = true; more && !in_.at(")"); more = in_.accept(",")) {
    std::optional<Span> label;
    if (in_.at(Token::Kind::Identifier) && in_.at("=", 1))
      throw InputError(in_.peek(1).span, "an argument is named with ':', and '==' compares");
    if (in_.at(Token::Kind::Identifier) && in_.at(":", 1)) {
      label = in_.take().span;
      in_.take();
    }
    list.push_back({label, element()});
  }
  close(")", opening);
  return list;
}

void Parser::close(std::string_view closer, Span opening) {
  if (in_.at("=")) throw InputError(in_.peek().span, "'=' assigns; did you mean '==' to compare?");
  if (!in_.accept(closer))
    in_.expected(fmt::format("'{}' to close the '{}' of line {}", closer, opening.text(), opening.line()));
}

}  // namespace weft::weftlang

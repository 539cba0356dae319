// Proofs are parsed, since nothing else tells where they end, and are then dropped.

#include "lang/tla/syntax/parser.h"

namespace weft::tla::syntax {
namespace {

/// Returns the number in `<2>`, or `implied` for `<*>` and `<+>`.
std::int64_t level_of(const Token& step, std::int64_t implied) {
  constexpr std::int64_t deepest = 1'000'000;
  return std::min(whole_number(std::string_view(step.text).substr(1, step.text.size() - 2)).value_or(implied), deepest);
}

}  // namespace

Declaration& Parser::theorem() {
  const std::size_t start = position();
  Declaration& stated = statement(Declaration::Kind::Theorem);
  proof(-1);
  const std::size_t end = position();
  for (rewind(start); position() < end; take())
    if (at(Token::Kind::String)) stated.strings.push_back(peek().text);
  return stated;
}

bool Parser::at_definition(std::size_t ahead) const {
  if (at(Fixity::Prefix, ahead)) return at("==", ahead + 2);
  if (!at(Token::Kind::Identifier, ahead++)) return false;
  if (at_any("( [", ahead)) return at("==", end_of_brackets(ahead) + 1);
  return at("==", ahead) || (at(Fixity::Postfix, ahead) && at("==", ahead + 1)) ||
         (at(Fixity::Infix, ahead) && at("==", ahead + 2));
}

/// Reads an expression, or ASSUME ... PROVE.
const Node* Parser::claim() {
  const Descent descent(*this);
  const Span first = peek().span;
  if (at("::", 1) && at("ASSUME", 2)) rewind(position() + 2);
  if (at("[]") && at("ASSUME", 1)) take();
  if (!accept("ASSUME")) return expression();
  do hypothesis();
  while (accept(","));
  accept("[]");
  expect("PROVE");
  expression();
  return refused(first, "ASSUME ... PROVE has no value");
}

void Parser::hypothesis() {
  const bool is_new = accept("NEW");
  if (!accept_any("CONSTANT VARIABLE STATE ACTION TEMPORAL") && !is_new) {
    claim();
    return;
  }
  signature(Declaration::Kind::Bound);
  if (accept("\\in")) expression();
}

/// Reads the proof that comes next, if one does.
void Parser::proof(std::int64_t outer_level) {
  const Descent descent(*this);
  const bool is_announced = accept("PROOF");
  if (accept_any("OBVIOUS OMITTED")) return;
  if (accept("BY")) {
    facts();
    return;
  }
  const bool starts_level = is_announced || outer_level < 0 || at("<+>");
  const std::int64_t level = is_step(peek()) ? level_of(peek(), outer_level + (starts_level ? 1 : 0)) : outer_level;
  if (level <= outer_level) {
    if (is_announced) expected("a proof");
    return;
  }
  while (true) {
    if (!is_step(peek())) expected("a step of the proof, whose last one is QED");
    take();
    if (accept("QED")) break;
    step(level);
  }
  proof(level);
}

void Parser::step(std::int64_t level) {
  if (accept_any("USE HIDE")) {
    facts();
  } else if (accept("DEFINE") || at("INSTANCE") || at_definition()) {
    do definition();
    while (at_definition());
  } else if (accept_any("HAVE WITNESS CASE")) {
    expressions();
  } else if (accept("TAKE")) {
    binders(false);
  } else if (accept("PICK")) {
    binders(false);
    expect(":");
    expression();
  } else {
    accept("SUFFICES");
    claim();
  }
  proof(level);
}

/// Reads what follows BY, USE or HIDE.
void Parser::facts() {
  accept("ONLY");
  if (!at_any("DEF DEFS")) {
    do {
      accept("MODULE");
      argument();
    } while (accept(","));
  }
  if (!accept_any("DEF DEFS")) return;
  do {
    accept("MODULE");
    name();
  } while (accept(","));
}

}  // namespace weft::tla::syntax

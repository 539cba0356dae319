#include "lang/tla/eval/term.h"

#include <bit>
#include <span>

#include "base/diagnostic.h"

namespace weft::tla {
namespace {

Scoped restore_next(const Word*& next, Arena& arena) {
  const Expr& expr = expr_of({next++, 1});
  if (expr.free.empty()) return {&expr, nullptr};
  const std::span<Env> entries = arena.array<Env>(expr.free.back() + 1);
  for (std::size_t i = 1; i < entries.size(); ++i) entries[i - 1].parent = &entries[i];
  for (const std::uint32_t position : expr.free) {
    Env& entry = entries[position];
    entry.value = Value::from_bits(*next++);
    if (entry.value) continue;
    const Scoped argument = restore_next(next, arena);
    entry.expr = argument.expr;
    entry.scope = argument.env;
  }
  return {&expr, entries.data()};
}

}  // namespace

bool capture(Scoped scoped, ValueTable& values, std::size_t most, Term& term) {
  if (term.size() > most) return false;
  term.push_back(std::bit_cast<Word>(scoped.expr));
  for (const std::uint32_t position : scoped->free) {
    const Env* entry = pop(scoped.env, position);
    while (entry->expr != nullptr && entry->expr->op == Op::Local) entry = pop(entry->scope, entry->expr->number);
    if (entry->expr == nullptr) {
      if ((entry->value.flags() & Object::HasClosure) != 0) return false;
      term.push_back(values.intern(entry->value).bits());
    } else {
      term.push_back(0);
      if (!capture({entry->expr, entry->scope}, values, most, term)) return false;
    }
  }
  return true;
}

Term term_of(Scoped scoped, ValueTable& values) {
  Term term;
  if (!capture(scoped, values, longest_term, term))
    throw InputError(scoped->span, "the arguments that this formula uses nest too deeply");
  return term;
}

std::uint64_t variables_of(std::span<const Word> term) {
  std::uint64_t variables = 0;
  for (std::size_t i = 0; i < term.size(); ++i) {
    if (i == 0 || term[i - 1] == 0) {
      variables |= expr_of(term.subspan(i)).variables;
    } else if (term[i] != 0 && Value::from_bits(term[i]).is_lazy()) {
      return ~std::uint64_t{0};
    }
  }
  return variables;
}

Scoped restore(std::span<const Word> term, Arena& arena) {
  const Word* next = term.data();
  return restore_next(next, arena);
}

}  // namespace weft::tla

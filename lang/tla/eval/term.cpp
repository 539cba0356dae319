#include "lang/tla/eval/term.h"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <bit>
#include <span>

#include "base/diagnostic.h"

namespace weft::tla {
namespace {

/// The arguments with free names that a Term has had so far. One that comes again is written as an odd number, which
/// no address is; or else a chain of LETs that each use two others would double in length with each.
using Arguments = boost::container::small_vector<Scoped, 8>;

bool is_repeat(Word word) { return word % 2 != 0; }

Scoped restore_next(const Word*& next, Arena& arena, Arguments& earlier) {
  if (is_repeat(*next)) return earlier[*next++ / 2];
  const Expr& expr = expr_of({next++, 1});
  if (expr.free.empty()) return {&expr, nullptr};
  const std::span<Env> entries = arena.array<Env>(expr.free.back() + 1);
  for (std::size_t i = 1; i < entries.size(); ++i) entries[i - 1].parent = &entries[i];
  for (const std::uint32_t position : expr.free) {
    Env& entry = entries[position];
    entry.value = Value::from_bits(*next++);
    if (entry.value) continue;
    const Scoped argument = restore_next(next, arena, earlier);
    entry.expr = argument.expr;
    entry.scope = argument.env;
  }
  return earlier.emplace_back(Scoped{&expr, entries.data()});
}

bool capture_next(Scoped scoped, ValueTable& values, std::size_t most, Term& term, Arguments& earlier) {
  if (term.size() > most) return false;
  const auto same =
      std::ranges::find_if(earlier, [&](Scoped each) { return each.expr == scoped.expr && each.env == scoped.env; });
  if (same != earlier.end()) {
    term.push_back((2 * (same - earlier.begin())) + 1);
    return true;
  }
  term.push_back(std::bit_cast<Word>(scoped.expr));
  for (const std::uint32_t position : scoped->free) {
    const Env* entry = pop(scoped.env, position);
    while (entry->expr != nullptr && entry->expr->op == Op::Local) entry = pop(entry->scope, entry->expr->number);
    if (entry->expr == nullptr) {
      if ((entry->value.flags() & Object::HasClosure) != 0) return false;
      term.push_back(values.intern(entry->value).bits());
    } else {
      term.push_back(0);
      if (!capture_next({entry->expr, entry->scope}, values, most, term, earlier)) return false;
    }
  }
  if (!scoped->free.empty()) earlier.push_back(scoped);
  return true;
}

}  // namespace

bool capture(Scoped scoped, ValueTable& values, std::size_t most, Term& term) {
  Arguments earlier;
  return capture_next(scoped, values, most, term, earlier);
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
      variables |= is_repeat(term[i]) ? 0 : expr_of(term.subspan(i)).variables;
    } else if (term[i] != 0 && Value::from_bits(term[i]).is_lazy()) {
      return ~std::uint64_t{0};
    }
  }
  return variables;
}

Scoped restore(std::span<const Word> term, Arena& arena) {
  const Word* next = term.data();
  Arguments earlier;
  return restore_next(next, arena, earlier);
}

}  // namespace weft::tla

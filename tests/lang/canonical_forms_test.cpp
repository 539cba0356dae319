#include <fmt/format.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <random>
#include <string>

#include "lang/ir/packed.h"
#include "lang/symmetry/canonicalizer.h"
#include "support/checking.h"
#include "support/random.h"

namespace weft::symmetry {
namespace {

std::string random_type(int depth) {
  const auto scalar = [] { return test::one_of<std::string>({"A", "B", "U", "boolean", "0..2", "0..500"}); };
  switch (depth == 0 ? 0 : test::between(0, 4)) {
    case 0: return scalar();
    case 1: {
      const std::string first = random_type(depth - 1);
      return fmt::format("record a: {}; b: {}; c: {} end", first, random_type(depth - 1), scalar());
    }
    case 2: return "multiset [2] of " + random_type(depth - 1);
    default: return fmt::format("array [{}] of ", test::one_of({"A", "A", "B", "U", "0..2"})) + random_type(depth - 1);
  }
}

/// Most parts stay zero or nearly so, which makes for ties.
void fill(const ir::Type& type, ir::Address at, std::mt19937& random, unsigned sparseness) {
  if (type.is_scalar()) {
    const auto codes = static_cast<Word>(type.values.hi - type.base() + 1);
    if (random() % sparseness == 0)
      at.write(type.bits, random() % (random() % 2 == 0 ? codes : std::min<Word>(codes, 2)));
    return;
  }
  for (const ir::Field& field : type.fields) fill(*field.type, at + field.offset, random, sparseness);
  for (std::size_t i = 0; type.element != nullptr && i < type.length(); ++i) {
    const ir::Address element = at + type.element_offset(i);
    if (type.kind == ir::Type::Kind::Array) {
      fill(*type.element, element, random, sparseness);
    } else if (random() % 2 == 0) {
      fill(*type.slot_value().type, element + type.slot_value().offset, random, sparseness);
      (element + type.slot_occupied().offset).write(1, 1);
    }
  }
}

RC_GTEST_PROP(CanonicalForms, AreRenamingsThatDependOnNoNames, ()) {
  const bool is_large = test::one_in(6);
  std::string text =
      fmt::format("type A: scalarset({}); B: scalarset({}); E: enum {{ p, q }}; U: union {{ E, B, A }}; var x: A;",
                  is_large ? test::between(8, 20) : test::between(2, 5), test::between(2, 3));
  for (int i = test::between(1, 4); i > 0; --i) text += fmt::format(" v{}: {};", i, random_type(is_large ? 2 : 3));
  const auto model = test::read_murphi(text + " startstate end");
  RC_LOG() << text;
  const Cells cells(*model->state, analysis::Symmetry(*model).scalarsets());
  FirstSort first_sort(cells,
                       model->width() < 8 && test::one_in(3) ? FirstSort::Compile::AtOnce : FirstSort::Compile::Never);
  Canonicalizer canonicalizer(cells, *model->state, &first_sort);
  MultisetSorter multisets(*model->state);

  std::mt19937 random(test::between(0, 1000));
  std::vector<Word> together;
  std::vector<Word> alone;
  for (const unsigned sparseness : {1000U, 100U, 30U, 10U, 10U, 5U, 5U, 3U, 3U, 2U, 1U, 100U}) {
    lts::State state(model->width());
    fill(*model->state, {state.data()}, random, sparseness);
    multisets.sort(state.data());
    lts::State form = state;
    const lts::Renaming renaming = canonicalizer.rename_to_canonical(form);
    lts::State image(state.size());
    canonicalizer.permute(state, renaming, image);
    RC_ASSERT(image == form);

    lts::Renaming shuffled = lts::no_renaming(cells.identities());
    for (const Identities group : cells.groups())
      std::ranges::shuffle(std::span(shuffled).subspan(group.first, group.count), random);
    canonicalizer.permute(state, shuffled, image);
    together.insert(together.end(), image.begin(), image.end());
    alone.insert(alone.end(), form.begin(), form.end());
  }
  canonicalizer.canonicalize(lts::MutableStates(together.data(), together.size() / model->width(), model->width()));
  RC_ASSERT(together == alone);
}

}  // namespace
}  // namespace weft::symmetry

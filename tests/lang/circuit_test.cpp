#include "lang/circuit/circuit.h"

#include <rapidcheck/gtest.h>

#include <optional>
#include <vector>

#include "lang/circuit/column_code.h"
#include "lang/jit/native_circuit.h"
#include "lts/mix.h"
#include "support/random.h"

namespace weft::circuit {
namespace {

/// Small numbers make equal operands and short shifts, and the others have every bit.
Word random_word() {
  const auto seed = static_cast<Word>(test::between(0, 70));
  return test::one_of({seed, seed % 2, ~seed, lts::mix(0, seed)});
}

/// A wire, and what it should be for each state.
struct Known {
  Wire wire;
  std::vector<Word> values;
};

RC_GTEST_PROP(Circuits, BothEnginesGiveWhatEachGateMeans, ()) {
  const std::size_t width = test::between(1, 19);
  const std::size_t count = test::between(1, Circuit::capacity);
  std::vector<Word> before(width * count);
  for (std::size_t i = 0; i < before.size(); ++i) before[i] = i < 40 ? random_word() : before[i % 37] + (i % 3);

  Builder builder;
  std::vector<Known> known;
  for (std::size_t word = 0; word < width; ++word) {
    known.push_back({builder.input(word)});
    for (std::size_t i = 0; i < count; ++i) known.back().values.push_back(before[(i * width) + word]);
  }
  for (int gates = test::between(1, 40); gates > 0; --gates) {
    const Word number = random_word();
    known.push_back({builder.constant(number), std::vector(count, number)});
    const auto op = static_cast<Op>(test::between(static_cast<int>(Op::And), static_cast<int>(Op::CountBits)));
    const Known a = test::one_of(known);
    const Known b = test::one_of(known);
    known.push_back({builder.apply(op, a.wire, b.wire)});
    for (std::size_t i = 0; i < count; ++i) known.back().values.push_back(result_of(op, a.values[i], b.values[i]));
  }

  std::vector<std::optional<Wire>> words(width);
  std::vector<Word> after = before;
  for (std::size_t word = 0; word < width; word += test::between(1, 4)) {
    const Known stored = test::one_of(known);
    words[word] = stored.wire;
    for (std::size_t i = 0; i < count; ++i) after[(i * width) + word] = stored.values[i];
  }
  const Circuit circuit = builder.finish(words, {known.back().wire});
  const auto expect_it_of = [&](const auto& run) {
    std::vector<Word> states = before;
    std::vector<Word> results(Circuit::capacity);
    run(lts::MutableStates(states.data(), count, width), results.data());
    results.resize(count);
    RC_ASSERT(states == after);
    RC_ASSERT(results == known.back().values);
  };
  std::vector<ColumnCode::Column> columns;
  expect_it_of([&](lts::MutableStates states, Word* results) { ColumnCode(circuit).run(states, results, columns); });
  expect_it_of([&](lts::MutableStates states, Word* results) { jit::NativeCircuit(circuit).run(states, results); });
}

}  // namespace
}  // namespace weft::circuit

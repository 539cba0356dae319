#include "explorer/store/store.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <thread>
#include <vector>

#include "explorer/store/table.h"
#include "support/random.h"

namespace weft::explorer {
namespace {

/// One thread of a search, as the store sees it.
struct Filler {
  /// Until it is through, or the store must grow.
  void insert(Store& store) {
    while (done < states.size()) {
      if (chunk.size() == 0) {
        chunk = store.take_chunk();
        if (chunk.size() == 0) return;
        stored.push_back({chunk.begin, chunk.begin});
      }
      const std::size_t count = store.insert(states.slice(done, states.size()), chunk, std::span(ids).subspan(done));
      stored.back().end = chunk.begin;
      if (count == 0) return;
      done += count;
    }
  }

  States states;
  std::vector<StateId> ids = std::vector<StateId>(states.size());
  std::size_t done = 0;
  Segment chunk;
  std::vector<Segment> stored;
};

/// False once the budget is spent.
bool fill(Store& store, std::span<Filler> fillers) {
  while (true) {
    std::vector<std::jthread> threads;
    for (Filler& filler : fillers.subspan(1)) threads.emplace_back([&] { filler.insert(store); });
    fillers.front().insert(store);
    threads.clear();
    if (std::ranges::all_of(fillers, [](const Filler& each) { return each.done == each.states.size(); })) return true;
    std::vector<Segment> stored;
    for (const Filler& filler : fillers) stored.insert(stored.end(), filler.stored.begin(), filler.stored.end());
    if (!store.grow(stored)) return false;
  }
}

/// Do equal states, and only those, have the same id, under which they can be read?
bool is_exact(const Store& store, std::span<const Filler> fillers) {
  std::map<State, StateId> oracle;
  std::vector<Word> buffer;
  for (const Filler& filler : fillers) {
    for (std::size_t i = 0; i < filler.done; ++i) {
      const State state = copy_of(filler.states[i]);
      const StateId id = filler.ids[i];
      if (id != oracle.try_emplace(state, id).first->second || copy_of(store.read({id, id + 1}, buffer)[0]) != state)
        return false;
    }
  }
  return true;
}

/// Each word takes one of a few values, or of ever more as the states go on, which upsets any plan for them.
std::vector<Word> random_words(std::size_t count, std::size_t width, unsigned seed) {
  std::mt19937_64 random(seed);
  std::vector<std::size_t> spread(width);
  for (std::size_t& each : spread) each = random() % 6;
  std::vector<Word> words;
  for (std::size_t i = 0; i < count; ++i) {
    for (const std::size_t each : spread) words.push_back((random() % (each > 0 ? each : 1 + (i * i / 4000))) << 50U);
  }
  return words;
}

RC_GTEST_PROP(Store, GivesEqualStatesOneIdAndOthersTheirOwn, ()) {
  const std::size_t width = test::one_of({1, 2, 3, 4, 5, 6, 7, 20});
  const std::size_t count = test::between(1, 1500);
  const std::vector<Word> words = random_words(count, width, test::between(0, 9999));
  // Chunks are then small, so the store grows many times; and some budgets run out.
  Budget budget(std::size_t{1} << test::between(13, 17));
  {
    Store store(width, budget, test::one_of({Compression::Off, Compression::Auto, Compression::On}));
    std::vector<Filler> fillers(1, {States(words.data(), count, width)});
    const bool fits = fill(store, fillers);
    RC_TAG(fits, store.is_compressed());
    RC_ASSERT(fits || budget.total() < count * (width + 2) * sizeof(Word));
    RC_ASSERT(is_exact(store, fillers));
  }
  RC_ASSERT(budget.left() == budget.total());
}

TEST(Store, IsExactWhenThreadsAddTheSameStatesAtOnce) {
  constexpr std::size_t count = 12'000;
  for (unsigned seed = 0; seed < 6; ++seed) {
    const std::size_t width = 2 + seed;
    const std::vector<Word> words = random_words(count, width, seed);
    Budget budget(std::size_t{1} << 21U);
    Store store(width, budget, seed % 2 == 0 ? Compression::Off : Compression::On);
    std::vector<Filler> fillers(4, {States(words.data(), count, width)});
    EXPECT_TRUE(fill(store, fillers));
    EXPECT_TRUE(is_exact(store, fillers)) << seed;
  }
}

/// A store has such slots only from 67 million states on.
TEST(Store, HasATableThatWorksWithWideSlotsToo) {
  constexpr std::size_t count = 900;
  constexpr std::size_t width = 2;
  std::vector<Word> words;
  for (Word i = 0; i < 2 * count; ++i) words.insert(words.end(), {i % count % 30, i % count / 30});
  const States states(words.data(), 2 * count, width);
  std::vector<Word> arena(words.size());
  std::vector<StateId> expected(states.size());
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = i % count;

  // The second table is built from the arena, and then knows them all.
  for (Segment chunk{0, states.size()}; const unsigned id_bits : {33U, 27U}) {
    std::vector<std::uint64_t> slots(table_granule * 60);
    const Table table(width, arena.data(), std::span(slots), id_bits);
    table.enter({0, chunk.begin});
    std::vector<StateId> ids(states.size());
    EXPECT_EQ(table.insert(states, chunk, ids.data()), states.size());
    EXPECT_EQ(ids, expected);
    EXPECT_EQ(chunk.begin, count);
  }
}

/// The number of states that fit, of `width` words that count like the digits of a number.
std::size_t capacity(std::size_t bytes, std::size_t width, Word base, Compression compression) {
  std::vector<Word> words;
  for (Word number = 0; number < bytes / sizeof(Word); ++number) {
    for (Word rest = number, digit = 0; digit < width; ++digit, rest /= base) words.push_back(rest % base);
  }
  Budget budget(bytes);
  Store store(width, budget, compression);
  std::vector<Filler> fillers(1, {States(words.data(), words.size() / width, width)});
  EXPECT_FALSE(fill(store, fillers));
  return fillers.front().done;
}

TEST(Store, FillsItsBudgetAndNoMore) {
  constexpr std::size_t bytes = std::size_t{1} << 19U;
  const std::size_t states = capacity(bytes, 2, 1000, Compression::Off);
  EXPECT_LE(states * (16 + 4), bytes);
  EXPECT_GE(states * (16 + 5), bytes);
}

TEST(Store, CompressesWhenMemoryIsShort) {
  constexpr std::size_t bytes = std::size_t{1} << 18U;
  EXPECT_GE(capacity(bytes, 8, 4, Compression::Auto) * 14, bytes);
}

}  // namespace
}  // namespace weft::explorer

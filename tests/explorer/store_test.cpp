#include "explorer/store.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <vector>

#include "support/random.h"

namespace weft::explorer {
namespace {

/// Inserts as a search does, growing the store when it is full.
class Filler {
 public:
  explicit Filler(Store& store) : store_(store) {}

  /// False once the budget is spent.
  bool insert(States states, std::span<StateId> ids) {
    for (std::size_t done = 0; done < states.size();) {
      while (chunk_.size() == 0) {
        chunk_ = store_.take_chunk();
        if (chunk_.size() > 0) {
          full_.push_back(chunk_);
        } else if (!store_.grow(full_)) {
          return false;
        }
      }
      done += store_.insert(states.slice(done, states.size()), chunk_, ids.subspan(done));
    }
    return true;
  }

 private:
  Store& store_;
  Segment chunk_;
  std::vector<Segment> full_;
};

RC_GTEST_PROP(Store, GivesEqualStatesOneIdAndOthersTheirOwn, ()) {
  const std::size_t width = test::between(1, 9);
  const std::size_t count = test::between(1, 600);
  std::vector<Word> words(count * width);
  for (std::size_t i = 0; i < count; ++i)
    words[(i * width) + test::between(0, static_cast<int>(width) - 1)] = test::between(0, 99);
  const States states(words.data(), count, width);

  Budget budget(std::size_t{1} << 16U);  // small chunks, so the table grows several times
  Store store(width, budget);
  std::vector<StateId> ids(count);
  RC_ASSERT(Filler(store).insert(states, ids));
  std::map<State, StateId> oracle;
  for (std::size_t i = 0; i < count; ++i) {
    RC_ASSERT(ids[i] == oracle.try_emplace(copy_of(states[i]), oracle.size()).first->second);
    RC_ASSERT(copy_of(store[ids[i]]) == copy_of(states[i]));
  }
}

TEST(Store, FillsItsBudgetAndNoMore) {
  constexpr std::size_t bytes = std::size_t{3} << 20U;
  Budget budget(bytes);
  Store store(2, budget);
  Filler filler(store);
  State state{0, 0};
  for (StateId id = 0; filler.insert(States(state), {&id, 1});) ++state[1];
  EXPECT_LE(state[1] * (16 + 8), bytes);
  EXPECT_GE(state[1] * (16 + 10), bytes);
}

}  // namespace
}  // namespace weft::explorer

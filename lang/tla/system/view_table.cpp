#include "lang/tla/system/view_table.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <span>

namespace weft::tla {

ViewTable::First ViewTable::add(std::span<const lts::Word> view, lts::StateView state, lts::StateView parent) {
  // A record has the view, the state, the width of the parent, and the parent.
  const auto words_at = [](HashIndex::Entry entry) { return std::bit_cast<const lts::Word*>(entry); };
  const auto first_at = [&](HashIndex::Entry entry) {
    const lts::Word* const own = words_at(entry) + view.size();
    return First{{own, state.size()}, {own + state.size() + 1, own[state.size()]}};
  };
  const auto matches = [&](HashIndex::Entry entry) { return std::equal(view.begin(), view.end(), words_at(entry)); };
  const explorer::Hash hash = hash_of(view);
  Shard& shard = shards_[(hash >> 40U) % shards_.size()];
  if (const HashIndex::Entry known = shard.index.find(hash, matches)) return first_at(known);
  const std::scoped_lock lock(shard.mutex);
  if (const HashIndex::Entry known = shard.index.find(hash, matches)) return first_at(known);

  const std::size_t before = shard.arena.bytes() + shard.index.bytes();
  const std::span<lts::Word> record = shard.arena.array<lts::Word>(view.size() + state.size() + 1 + parent.size());
  const auto rest = std::ranges::copy(state, std::ranges::copy(view, record.begin()).out).out;
  *rest = parent.size();
  std::ranges::copy(parent, rest + 1);
  const auto entry = std::bit_cast<HashIndex::Entry>(record.data());
  shard.index.add(hash, entry, [&](HashIndex::Entry each) { return hash_of({words_at(each), view.size()}); });
  if (const std::size_t after = shard.arena.bytes() + shard.index.bytes(); after > before) bytes_ += after - before;
  return first_at(entry);
}

}  // namespace weft::tla

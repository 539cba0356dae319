#include "explorer/store/store.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <new>

#include "explorer/store/table.h"

namespace weft::explorer {
namespace {

constexpr double max_load = 0.75;
constexpr double last_load = 0.9;  ///< for the table that fills the budget
/// What the table takes for each state, roughly.
constexpr double slot_share = 8;

// A narrow slot leaves the tag what the id does not need, and a short tag makes more states be compared in vain.
constexpr std::size_t narrow_capacity = std::size_t{1} << 26U;
constexpr std::size_t last_narrow_capacity = std::size_t{1} << 29U;

/// Compression costs time, so unless memory is short it waits for this many bytes of states this wide.
constexpr std::size_t worth_compressing = std::size_t{56} << 20U;
constexpr std::size_t wide_state = 4;

std::size_t chunk_size(std::size_t width, std::size_t budget) {
  const std::size_t bytes = std::min<std::size_t>(budget / 256, 64U << 10U);
  return std::clamp<std::size_t>(bytes / (width * sizeof(Word)), 1, 1024);
}

std::size_t times(double factor, std::size_t count) {
  return static_cast<std::size_t>(factor * static_cast<double>(count));
}

}  // namespace

Store::Store(std::size_t width, Budget& budget, Compression compression)
    : chunk_size_(chunk_size(width, budget.total())),
      compression_(compression),
      budget_(budget),
      reserve_(budget.total() / 128),
      arena_(width, budget),
      next_review_(compression == Compression::On ? 16 * chunk_size_ : worth_compressing / arena_.entry_bytes()) {
  if (compression == Compression::Off || (compression == Compression::Auto && width < wide_state))
    next_review_ = ~StateId{0};
}

template <class Action>
auto Store::with_table(const Action& action) const {
  return with_width(arena_.entry_width(), [&](auto width) {
    const auto with_slots = [&](auto* slots) {
      const auto id_bits = static_cast<unsigned>(std::bit_width(shape_.capacity));
      return action(Table(width, arena_.entries(), std::span(slots, shape_.slots), id_bits));
    };
    return shape_.narrow ? with_slots(table_.as<std::uint32_t>()) : with_slots(table_.as<std::uint64_t>());
  });
}

Segment Store::take_chunk() {
  return wanted_ids_ > id_limit() ? Segment() : arena_.take(chunk_size_, id_limit(), reserve_);
}

bool Store::is_nearly_full() const { return id_bound() >= times(0.97, id_limit()); }

void Store::grow_early() {
  if (id_bound() >= times(0.9, id_limit())) wanted_ids_ = id_limit() + 1;
}

bool Store::has_room_for_chunk() const {
  return needed_ids() <= shape_.capacity && budget_.left() >= (chunk_size_ * arena_.entry_bytes()) + reserve_;
}

std::size_t Store::insert(States states, Segment& chunk, std::span<StateId> ids) {
  assert(ids.size() >= states.size());
  assert(chunk.end <= shape_.capacity && "the table has room for the whole chunk");
  const auto insert_entries = [&](States entries) {
    return with_table([&](const auto table) { return table.insert(entries, chunk, ids.data()); });
  };
  const Collapse* const collapse = arena_.collapse();
  if (collapse == nullptr) return insert_entries(states);

  thread_local std::vector<Word> codes;
  constexpr std::size_t block_words = 1024;
  const std::size_t width = collapse->code_width();
  const States block = states.slice(0, std::max<std::size_t>(block_words / width, 1));
  codes.resize(std::max(block_words, width));
  return insert_entries({codes.data(), collapse->encode(block, codes.data()), width});
}

bool Store::grow(std::vector<Segment> stored) {
  std::ranges::sort(stored, {}, &Segment::begin);
  // Memory counts for more than speed once states are compressed.
  constexpr std::size_t small = std::size_t{1} << 21U;
  const double growth = is_compressed() && needed_ids() > small ? 1.4 : 2;
  const std::size_t needed = times(1 / max_load, needed_ids());
  const std::size_t wanted =
      std::max(8 * chunk_size_,
               needed < shape_.slots ? shape_.slots : times(needed < small && !is_compressed() ? 4 : growth, needed));

  // Whatever changes the entries, or needs the table's memory, seals the store; the table is then built again.
  const bool has_values = make_room_for_values(stored);
  if (has_values) review_compression(stored);
  if (has_values && (has_room_for_chunk() || build_table(stored, wanted))) return true;
  seal();
  return compression_ != Compression::Off && compress(stored, 0.9) && build_table(stored, wanted);
}

bool Store::make_room_for_values(std::span<const Segment> stored) {
  while (true) {
    try {
      if (arena_.make_room_for_values(stored)) seal();
      return true;
    } catch (const std::bad_alloc&) {
      if (shape_.slots == 0) return false;
      seal();
    }
  }
}

void Store::review_compression(std::span<const Segment> stored) {
  if (needed_ids() <= next_review_) return;
  next_review_ = 2 * needed_ids();
  if (const Collapse* const collapse = arena_.collapse()) {
    // The first states may have misled the plan.
    if (collapse->dictionary_bytes() > id_bound() * sizeof(Word) || collapse->code_width() > 2) compress(stored, 0.75);
  } else {
    compress(stored, compression_ == Compression::On ? 1 : 0.5);
  }
}

bool Store::compress(std::span<const Segment> stored, double share) {
  if (stored.empty()) return false;
  const std::size_t dictionaries = is_compressed() ? arena_.collapse()->dictionary_bytes() : 0;
  const double bytes = static_cast<double>(arena_.entry_bytes()) +
                       (static_cast<double>(dictionaries) / static_cast<double>(id_bound() + 1));
  const CollapsePlan plan = arena_.plan(stored);
  if (plan.bytes + slot_share >= share * (bytes + slot_share)) return false;
  seal();
  try {
    arena_.compress(plan, stored);
  } catch (const std::bad_alloc&) {
    return false;
  }
  next_review_ = 2 * needed_ids();
  return true;
}

Store::Shape Store::affordable(std::size_t wanted) const {
  const auto room =
      static_cast<double>(budget_.left() - std::min(budget_.left(), reserve_) + (id_bound() * arena_.entry_bytes()));
  const auto shape = [&](bool narrow) {
    const double bytes_a_slot = (narrow ? 4 : 8) + (last_load * static_cast<double>(arena_.entry_bytes()));
    const auto most = static_cast<std::size_t>(room / bytes_a_slot);
    const std::size_t slots = std::min(wanted + table_granule - 1, most) / table_granule * table_granule;
    return Shape{slots, times(most < wanted ? last_load : max_load, slots), narrow};
  };
  const Shape narrow = shape(true);
  const Shape wide = shape(false);
  const bool is_short = wide.slots < wanted;
  return narrow.capacity < (is_short ? last_narrow_capacity : narrow_capacity) ? narrow : wide;
}

bool Store::build_table(std::span<const Segment> stored, std::size_t wanted) {
  // The table is built from the arena, so the old one goes first and the two never add up.
  seal();
  const Shape shape = affordable(wanted);
  if (shape.capacity < needed_ids()) return false;
  table_ = Region(shape.bytes(), budget_);
  shape_ = shape;
  const auto enter = [&](Segment segment) { with_table([&](const auto table) { table.enter(segment); }); };
  constexpr std::size_t few = std::size_t{1} << 15U;
  if (id_bound() < few) {
    std::ranges::for_each(stored, enter);
  } else {
    const std::vector<Segment> pieces = split_into(stored, few);
    tbb::parallel_for_each(pieces.begin(), pieces.end(), enter);
  }
  return has_room_for_chunk();
}

void Store::seal() {
  table_ = {};
  shape_ = {};
}

}  // namespace weft::explorer

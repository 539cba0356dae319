#include "explorer/store/disk_store.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <new>
#include <optional>
#include <utility>

namespace weft::explorer {
namespace {

/// An id is a position in a file, under the number of the file. The image is file zero.
constexpr unsigned position_bits = 48;
constexpr StateId position_mask = (StateId{1} << position_bits) - 1;

constexpr std::size_t block_words = std::size_t{1} << 15U;
constexpr std::size_t most_buffer_words = std::size_t{1} << 17U;
/// Each partition has two files, and a process may usually open 1,024.
constexpr std::size_t most_partitions = 256;

using Numbers = std::array<Dictionary::Number, 256>;

}  // namespace

DiskStore::DiskStore(std::filesystem::path folder, std::size_t width, const Store& store,
                     std::span<const Segment> stored)
    : folder_(std::move(folder)),
      width_(width),
      block_(std::max<std::size_t>(block_words / width, 1)),
      image_(folder_) {
  std::vector<Word> buffer;
  for (const Segment piece : split_into(stored, block_))
    image_.file.write(piece.begin * width_ * sizeof(Word), std::as_bytes(store.read(piece, buffer).words()));
}

void DiskStore::open(std::span<const Segment> stored, std::size_t threads, Budget& budget) {
  assert(partitions_.empty() && threads > 0);
  // A quarter of the memory is for the write buffers, half for the filters, and the rest for the search's own lists.
  const std::size_t buffer_states = budget.left() / 4 / threads / (width_ * sizeof(Word));
  const std::size_t count = std::min({most_partitions, 64 * threads, (buffer_states / 16) + 1});
  buffer_capacity_ = std::min(buffer_states / count, (most_buffer_words / width_) + 1);
  filter_bytes_ = budget.left() / 2 / threads;
  if (buffer_capacity_ == 0 || !budget.try_spend(filter_bytes_ * threads)) throw std::bad_alloc();
  buffer_words_ = Region(threads * count * buffer_capacity_ * width_ * sizeof(Word), budget);

  for (StateId file = 1; file <= count; ++file) partitions_.emplace_back(folder_, file << position_bits);
  write_buffers_.resize(threads);
  for (std::size_t write_buffer = 0; write_buffer < threads * count; ++write_buffer)
    write_buffers_[write_buffer / count].push_back(
        {buffer_words_.as<Word>() + (write_buffer * buffer_capacity_ * width_)});

  std::vector<Word> buffer;
  for (const Segment piece : split_into(stored, block_)) distribute(0, read(piece, buffer), &Partition::visited);
  for (std::size_t i = 0; i < count; ++i) {
    append(partitions_[i].visited, states_on(write_buffers_[0][i]));
    write_buffers_[0][i].size = 0;
  }
}

States DiskStore::read(Segment segment, std::vector<Word>& buffer) const {
  const std::size_t file = segment.begin >> position_bits;
  const StateId first = segment.begin & position_mask;
  return read(file == 0 ? image_ : partitions_[file - 1].visited, {first, first + segment.size()}, buffer);
}

States DiskStore::read(const StateFile& stored_states, Segment positions, std::vector<Word>& buffer) const {
  const std::size_t words = positions.size() * width_;
  if (buffer.size() < words) buffer.resize(words);
  stored_states.file.read(positions.begin * width_ * sizeof(Word),
                          std::as_writable_bytes(std::span(buffer).first(words)));
  return {buffer.data(), positions.size(), width_};
}

void DiskStore::scan(const StateFile& stored_states, const std::function<void(States)>& action) const {
  std::vector<Word> buffer;
  for (std::uint64_t first = 0, end = stored_states.size; first < end; first += block_)
    action(read(stored_states, {first, std::min(first + block_, end)}, buffer));
}

std::uint64_t DiskStore::append(StateFile& stored_states, States states) const {
  const std::uint64_t first = stored_states.size.fetch_add(states.size());
  stored_states.file.write(first * width_ * sizeof(Word), std::as_bytes(states.words()));
  return first;
}

void DiskStore::offer(std::size_t thread, States candidates) {
  assert(thread < write_buffers_.size() && "it has been opened, for this many threads");
  distribute(thread, candidates, &Partition::waiting);
}

void DiskStore::distribute(std::size_t thread, States states, StateFile Partition::* overflow) {
  with_width(width_, [&, write_buffers = std::span(write_buffers_[thread])](auto width) {
    for (std::size_t i = 0; i < states.size(); ++i) {
      const Word* const state = states.data() + (i * width);
      const std::size_t partition = scaled(hash_of(state, width, Salt::Partition), write_buffers.size());
      WriteBuffer& write_buffer = write_buffers[partition];
      copy_words(state, write_buffer.words + (write_buffer.size * width), width);
      if (++write_buffer.size < buffer_capacity_) continue;
      append(partitions_[partition].*overflow, states_on(write_buffer));
      write_buffer.size = 0;
    }
  });
}

void DiskStore::drop_duplicates(std::size_t partition, const std::function<void(States, StateId)>& stored) {
  assert(partition < partitions());
  Partition& files = partitions_[partition];
  std::size_t left = files.waiting.size;
  for (const std::vector<WriteBuffer>& write_buffers : write_buffers_) left += write_buffers[partition].size;

  // If the candidates do not all fit in the filter, each filling takes a pass of its own.
  const std::size_t most = std::min(filter_bytes_ / Dictionary::bytes_for(width_, 1), Dictionary::max_capacity);
  Budget budget(filter_bytes_);
  std::optional<Dictionary> filter;
  const auto fill = [&](States candidates) {
    Numbers numbers;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (std::size_t done = 0; done < candidates.size();) {
      Dictionary& open = filter ? *filter : filter.emplace(width_, std::min(left, most), budget);
      const std::size_t taken = open.number(Slices(candidates.slice(done, numbers.size())), numbers);
      done += taken;
      left -= taken;
      if (left > 0 && open.size() < open.capacity()) continue;
      keep_unseen(open, files, stored);
      filter.reset();
    }
  };
  scan(files.waiting, fill);
  for (std::vector<WriteBuffer>& write_buffers : write_buffers_) {
    fill(states_on(write_buffers[partition]));
    write_buffers[partition].size = 0;
  }
  if (files.waiting.size.exchange(0) > 0) files.waiting.file.resize(0);
}

void DiskStore::keep_unseen(const Dictionary& filter, Partition& partition,
                            const std::function<void(States, StateId)>& stored) {
  std::vector<bool> is_seen(filter.size());
  const auto mark_seen = [&](States visited) {
    Numbers numbers;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (std::size_t first = 0; first < visited.size(); first += numbers.size()) {
      const States block = visited.slice(first, numbers.size());
      filter.find(Slices(block), numbers);
      for (const Dictionary::Number number : std::span(numbers).first(block.size())) {
        if (number != Dictionary::none) is_seen[number] = true;
      }
    }
  };
  if (!trusts_) scan(partition.visited, mark_seen);

  std::vector<Word> words;
  for (Dictionary::Number number = 0; number < filter.size();) {
    for (words.clear(); number < filter.size() && words.size() < block_words; ++number) {
      if (!is_seen[number]) words.insert(words.end(), filter.value(number), filter.value(number) + width_);
    }
    const States unseen(words.data(), words.size() / width_, width_);
    if (!unseen.empty()) stored(unseen, partition.first + append(partition.visited, unseen));
  }
}

}  // namespace weft::explorer

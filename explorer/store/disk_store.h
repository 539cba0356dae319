#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "explorer/store/dictionary.h"
#include "explorer/store/file.h"
#include "explorer/store/store.h"

namespace weft::explorer {

/// The visited set, once it has outgrown memory. It uses delayed duplicate detection: successors wait as candidates in
/// the partition that their hash names, and each partition is then checked against its file in one pass.
///
/// All its functions throw std::system_error if the disk fails.
class DiskStore {
 public:
  /// Copies the states of the store, which keep their ids and can then be read from here.
  DiskStore(std::filesystem::path folder, std::size_t width, const Store& store, std::span<const Segment> stored);

  /// Makes the partitions. Call it before offer(), once the Store has given its memory back. Throws std::bad_alloc.
  void open(std::span<const Segment> stored, std::size_t threads, Budget& budget);

  States read(Segment segment, std::vector<Word>& buffer) const;

  /// Adds candidates. Threads may offer at once, or drop the duplicates of different partitions at once.
  void offer(std::size_t thread, States candidates);
  std::size_t partitions() const { return partitions_.size(); }
  /// Stores the candidates that are new, and passes them on with the id of the first.
  void drop_duplicates(std::size_t partition, const std::function<void(States, StateId)>& stored);
  /// Says whether the candidates from now on are known to be new, which saves the pass.
  void trust_candidates(bool trust) { trusts_ = trust; }

 private:
  /// A scratch file of states, one after another.
  struct StateFile {
    explicit StateFile(const std::filesystem::path& folder) : file(folder, File::Mode::Scratch) {}
    File file;
    std::atomic<std::uint64_t> size = 0;
  };

  struct Partition {
    Partition(const std::filesystem::path& folder, StateId first_id)
        : first(first_id), visited(folder), waiting(folder) {}
    StateId first;
    StateFile visited;
    StateFile waiting;  ///< the candidates that did not fit in the write buffers
  };

  /// One thread's candidates for one partition.
  struct WriteBuffer {
    Word* words = nullptr;
    std::size_t size = 0;
  };

  States read(const StateFile& stored_states, Segment positions, std::vector<Word>& buffer) const;
  void scan(const StateFile& stored_states, const std::function<void(States)>& action) const;
  /// Appends the states, and returns the position of the first.
  std::uint64_t append(StateFile& stored_states, States states) const;
  void distribute(std::size_t thread, States states, StateFile Partition::* overflow);
  void keep_unseen(const Dictionary& filter, Partition& partition, const std::function<void(States, StateId)>& stored);
  States states_on(WriteBuffer write_buffer) const { return {write_buffer.words, write_buffer.size, width_}; }

  std::filesystem::path folder_;
  std::size_t width_;
  std::size_t block_;  ///< the number of states read at once
  StateFile image_;    ///< the copy of the Store; gaps in the ids are holes in the file
  std::deque<Partition> partitions_;
  Region buffer_words_;
  std::size_t buffer_capacity_ = 0;
  std::vector<std::vector<WriteBuffer>> write_buffers_;  ///< a buffer for each thread and partition
  std::size_t filter_bytes_ = 0;                         ///< the bytes of each thread's filter, out of the budget
  bool trusts_ = false;
};

}  // namespace weft::explorer

#include "explorer/distributed/mpi/launch.h"

#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <string_view>

namespace weft::explorer {
namespace {

/// MPI's own handler ends the whole launch on an error, so no call's result is looked at.
class MpiCommunicator final : public Communicator {
 public:
  MpiCommunicator() {
    // On one machine, Open MPI need not spend a quarter of a second looking for a fabric.
    const char* const all = std::getenv("OMPI_COMM_WORLD_SIZE");
    const char* const here = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    if (all != nullptr && here != nullptr && std::string_view(all) == here) setenv("OMPI_MCA_pml", "ob1", 0);
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm machine{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours_);
    MPI_Comm_free(&machine);
  }

  MpiCommunicator(const MpiCommunicator&) = delete;
  MpiCommunicator& operator=(const MpiCommunicator&) = delete;
  ~MpiCommunicator() override { MPI_Finalize(); }

  std::size_t rank() const override { return rank_; }
  std::size_t size() const override { return size_; }
  std::size_t neighbours() const override { return neighbours_; }

  void post(Buffers& buffers) override {
    outgoing_.swap(buffers);
    std::vector<int> lengths(size_);
    std::ranges::transform(outgoing_, lengths.begin(), [](const auto& each) { return static_cast<int>(each.size()); });
    announce(lengths);
    if (has_parted_) {
      const auto gone = std::ranges::find(lengths, leaving) - lengths.begin();
      throw Abandoned("rank " + std::to_string(gone) + " has given up");
    }
    incoming_.resize(size_);
    for (int other = 0; other < size_; ++other) {
      std::vector<Word>& in = incoming_[other];
      std::vector<Word>& out = outgoing_[other];
      in.resize(lengths[other]);
      MPI_Irecv(in.data(), lengths[other], MPI_UINT64_T, other, 0, MPI_COMM_WORLD, &requests_.emplace_back());
      MPI_Isend(out.data(), static_cast<int>(out.size()), MPI_UINT64_T, other, 0, MPI_COMM_WORLD,
                &requests_.emplace_back());
    }
  }

  void collect(Buffers& buffers) override {
    wait();
    incoming_.swap(buffers);
  }

  bool leave() override {
    wait();
    std::vector<int> lengths(size_, leaving);
    if (!has_parted_) announce(lengths);
    return first_has_left_;
  }

 private:
  /// This is sent in place of a length, so that a rank that meets an error by itself leaves nobody waiting.
  static constexpr int leaving = -1;

  /// Swaps the lengths of what goes out for those of what will come in.
  void announce(std::vector<int>& lengths) {
    const std::vector<int> own = lengths;
    MPI_Alltoall(own.data(), 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD);
    has_parted_ = std::ranges::count(lengths, leaving) > 0;
    first_has_left_ = lengths.front() == leaving;
  }

  void wait() {
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
  }

  int rank_ = 0;
  int size_ = 1;
  int neighbours_ = 1;
  Buffers outgoing_;
  Buffers incoming_;
  std::vector<MPI_Request> requests_;
  bool has_parted_ = false;
  bool first_has_left_ = false;
};

}  // namespace

std::unique_ptr<Communicator> join_launch() {
  // Starting MPI takes longer than most checks do.
  if (!is_launched()) return std::make_unique<Communicator>();
  return std::make_unique<MpiCommunicator>();
}

}  // namespace weft::explorer

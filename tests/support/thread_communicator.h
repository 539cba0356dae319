#pragma once

#include <barrier>
#include <cstddef>
#include <functional>
#include <thread>
#include <vector>

#include "explorer/communicator.h"

namespace weft::test {

/// Ranks that are threads of this process.
class ThreadCommunicator final : public explorer::Communicator {
 public:
  /// Calls `work` on each of `size` ranks at once.
  static void launch(std::size_t size, const std::function<void(Communicator&)>& work) {
    Mail mail{std::vector<Buffers>(size), std::barrier(static_cast<std::ptrdiff_t>(size))};
    std::vector<std::jthread> threads;
    threads.reserve(size);
    for (std::size_t rank = 0; rank < size; ++rank) {
      threads.emplace_back([&, rank] {
        ThreadCommunicator comm(mail, rank);
        work(comm);
      });
    }
  }

  std::size_t rank() const override { return rank_; }
  std::size_t size() const override { return mail_.posted.size(); }

  void post(Buffers& buffers) override {
    mail_.posted[rank_].swap(buffers);
    mail_.all.arrive_and_wait();
    arrived_.clear();
    for (const Buffers& from : mail_.posted) arrived_.push_back(from[rank_]);
    mail_.all.arrive_and_wait();
  }
  void collect(Buffers& buffers) override { buffers.swap(arrived_); }

 private:
  struct Mail {
    std::vector<Buffers> posted;
    std::barrier<> all;
  };

  ThreadCommunicator(Mail& mail, std::size_t rank) : mail_(mail), rank_(rank) {}

  Mail& mail_;
  std::size_t rank_;
  Buffers arrived_;
};

}  // namespace weft::test

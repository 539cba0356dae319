#pragma once

#include <barrier>
#include <cstddef>
#include <functional>
#include <thread>
#include <vector>

#include "explorer/communicator.h"

namespace weft::test {

/// Ranks that are threads of this process.
class ThreadTeam final : public explorer::Team {
 public:
  /// Calls `work` on each of `size` ranks at once.
  static void launch(std::size_t size, const std::function<void(Team&)>& work) {
    Mail mail{std::vector<Parcels>(size), std::barrier(static_cast<std::ptrdiff_t>(size))};
    std::vector<std::jthread> threads;
    threads.reserve(size);
    for (std::size_t rank = 0; rank < size; ++rank) {
      threads.emplace_back([&, rank] {
        ThreadTeam team(mail, rank);
        work(team);
      });
    }
  }

  std::size_t rank() const override { return rank_; }
  std::size_t size() const override { return mail_.posted.size(); }

  void post(Parcels& parcels) override {
    mail_.posted[rank_].swap(parcels);
    mail_.all.arrive_and_wait();
    arrived_.clear();
    for (const Parcels& from : mail_.posted) arrived_.push_back(from[rank_]);
    mail_.all.arrive_and_wait();
  }
  void collect(Parcels& parcels) override { parcels.swap(arrived_); }

 private:
  struct Mail {
    std::vector<Parcels> posted;
    std::barrier<> all;
  };

  ThreadTeam(Mail& mail, std::size_t rank) : mail_(mail), rank_(rank) {}

  Mail& mail_;
  std::size_t rank_;
  Parcels arrived_;
};

}  // namespace weft::test

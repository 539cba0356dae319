#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "lang/circuit/column_code.h"
#include "lang/jit/native_circuit.h"
#include "lang/symmetry/sorting_network.h"

namespace weft::symmetry {

/// One sort of the identities by signature, which settles nearly every state, in code that is generated for the model.
/// All threads share one.
///
/// Most words of a wide state are zero throughout a search. The code leaves those out, and is made anew when one is
/// not.
class FirstSort {
 public:
  static constexpr std::size_t capacity = circuit::Circuit::capacity;

  enum class Compile : std::uint8_t { Never, IfItPays, AtOnce };
  /// What one thread needs.
  struct Workspace {
    std::vector<circuit::ColumnCode::Column> columns;
    std::vector<Word> results;

    /// Returns a SortingNetwork::Result of the last run.
    Word result(std::size_t which, std::size_t position) const { return results[(which * capacity) + position]; }
    /// Returns a bit for each position at which such a result is not zero.
    Word states_with(std::size_t which) const;
  };

  FirstSort(const Cells& cells, Compile compile)
      : cells_(cells), compile_(compile), suits_(SortingNetwork::suits(cells)) {}

  bool suits_the_model() const { return suits_; }
  /// Sorts from one state to `capacity`.
  void run(lts::MutableStates states, Workspace& workspace);

 private:
  struct Version {
    Version(const SortingNetwork& network, const std::vector<bool>& words);

    std::vector<Word> left_out;  ///< all ones for each word that must be zero; empty if there is none
    circuit::Circuit circuit;
    circuit::ColumnCode column_code;
    std::atomic<std::int64_t> patience;  ///< the runs that are left until it is compiled
    std::unique_ptr<jit::NativeCircuit> compiled;
    std::atomic<const jit::NativeCircuit*> native = nullptr;
  };

  Version& widen_for(lts::States states);

  const Cells& cells_;
  Compile compile_;
  bool suits_;
  std::atomic<Version*> latest_ = nullptr;
  std::mutex mutex_;  ///< for all that follows
  std::optional<SortingNetwork> network_;
  std::vector<bool> words_;
  std::deque<Version> versions_;  ///< all are kept, since other threads may still be in an earlier one
};

}  // namespace weft::symmetry

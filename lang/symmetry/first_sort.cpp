#include "lang/symmetry/first_sort.h"

#include <algorithm>

#include "lts/vector_widths.h"

namespace weft::symmetry {
namespace {

/// States of up to this many words are taken whole from the start.
constexpr std::size_t narrow = 16;

[[WEFT_FOR_EACH_HOST]] bool has_any_of(lts::States states, lts::StateView bits) {
  Word any = 0;
  for (std::size_t i = 0; i < states.size() && !bits.empty(); ++i) {
    const Word* const state = states[i].data();
    for (std::size_t word = 0; word < bits.size(); ++word) any |= state[word] & bits[word];
  }
  return any != 0;
}

[[WEFT_FOR_EACH_HOST]] Word nonzero_among(const Word* words) {
  Word bits = 0;
  for (Word i = 0; i < FirstSort::capacity; ++i) bits |= static_cast<Word>(words[i] != 0) << i;
  return bits;
}

/// Returns the number of runs that take about half as long as compiling, which grows faster than the gates do.
std::int64_t runs_before_compiling(const circuit::Circuit& circuit) {
  const std::int64_t gates = std::ssize(circuit.gates);
  return (1'000'000 / gates) + 4000 + gates;
}

}  // namespace

Word FirstSort::Workspace::states_with(std::size_t which) const { return nonzero_among(&results[which * capacity]); }

FirstSort::Version::Version(const SortingNetwork& network, const std::vector<bool>& words)
    : circuit(network.circuit_for(words)), column_code(circuit), patience(runs_before_compiling(circuit)) {
  if (std::ranges::count(words, false) == 0) return;
  for (const bool is_in_use : words) left_out.push_back(is_in_use ? 0 : ~Word{0});
}

FirstSort::Version& FirstSort::widen_for(lts::States states) {
  const std::scoped_lock lock(mutex_);
  if (!versions_.empty() && !has_any_of(states, versions_.back().left_out)) return versions_.back();
  if (!network_) network_.emplace(cells_);
  words_.resize(states.width());
  for (std::size_t word = 0; word < words_.size(); ++word) {
    bool is_needed = words_.size() <= narrow || cells_.fixed_bits()[word] == ~Word{0};
    for (std::size_t i = 0; i < states.size(); ++i) is_needed = is_needed || states[i][word] != 0;
    if (is_needed) words_[word] = true;
  }
  network_->close(words_);
  Version& version = versions_.emplace_back(*network_, words_);
  if (compile_ == Compile::AtOnce && version.left_out.empty()) version.patience = 0;
  latest_.store(&version, std::memory_order_release);
  return version;
}

void FirstSort::run(lts::MutableStates states, Workspace& workspace) {
  Version* const latest = latest_.load(std::memory_order_acquire);
  Version& version = latest == nullptr || has_any_of(states, latest->left_out) ? widen_for(states) : *latest;
  workspace.results.resize(version.circuit.results.size() * capacity);
  const jit::NativeCircuit* native = version.native.load(std::memory_order_acquire);
  if (native == nullptr && compile_ != Compile::Never &&
      version.patience.fetch_sub(1, std::memory_order_relaxed) == 0) {
    version.compiled = std::make_unique<jit::NativeCircuit>(version.circuit);
    native = version.compiled.get();
    version.native.store(native, std::memory_order_release);
  }
  if (native != nullptr) {
    native->run(states, workspace.results.data());
  } else {
    version.column_code.run(states, workspace.results.data(), workspace.columns);
  }
}

}  // namespace weft::symmetry

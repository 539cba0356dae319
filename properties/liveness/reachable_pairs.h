#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <set>
#include <span>

#include "properties/liveness/automaton_reader.h"
#include "properties/liveness/bits.h"
#include "properties/liveness/team.h"

namespace weft::properties {

/// A set of pairs of a vertex and a state of an automaton, as a row of bits for each vertex.
class PairSet {
 public:
  PairSet(const FairGraph& graph, std::size_t states)
      : words_(words_for(states)), bits_(graph.explored().make_vector<lts::Word>(graph.id_bound() * words_)) {}

  std::size_t capacity() const { return words_ * lts::word_bits; }
  bool contains(Vertex vertex, Automaton::State state) const {
    return state < capacity() &&
           ((load_shared(bits_[(vertex * words_) + (state / lts::word_bits)]) >> (state % lts::word_bits)) & 1U) != 0;
  }
  /// Any thread may add at any time.
  void add(Vertex vertex, Automaton::State state) {
    std::atomic_ref(row(vertex)[state / lts::word_bits]).fetch_or(lts::Word{1} << (state % lts::word_bits));
  }
  std::span<const lts::Word> row(Vertex vertex) const { return {bits_.data() + (vertex * words_), words_}; }
  std::span<lts::Word> row(Vertex vertex) { return {bits_.data() + (vertex * words_), words_}; }

 private:
  std::size_t words_;
  BudgetedVector<lts::Word> bits_;
};

/// The part of the product of graph and automaton that runs come to. In a pair the automaton has yet to read the
/// vertex.
struct ReachablePairs {
  PairSet pairs;  ///< at least those that may recur, and from which the automaton has a move
  std::set<Automaton::State> accepted_at_rest;  ///< the states that accept a run which rests where they are reached
  bool has_bad_prefix = false;                  ///< some run is accepted whatever it goes on to do
};

/// Finds the pairs in one search on all threads, whose frontier holds vertices: all states of the automaton, and so all
/// instances of a property, go along an arc together. A vertex may be read several times in a row, which no formula can
/// tell, and which lets a loop begin in the very state that calls for the goal.
///
/// Under conditions on actions a run must be able to go on, so `satisfied` is a state like any other, and no prefix is
/// called bad here.
ReachablePairs reachable_pairs(const FairGraph& graph, Automaton& automaton, std::deque<AutomatonReader>& readers);

}  // namespace weft::properties

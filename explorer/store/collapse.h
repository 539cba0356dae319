#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "explorer/store/dictionary.h"

namespace weft::explorer {

/// Collapse compression. A state is split into parts that each take few values, however many states there are. Its code
/// has the number of each part's value, so two states are equal exactly if their codes are.
class Collapse {
 public:
  /// A stretch of a state's bits. Its value is the words that they lie in, with all other bits zero.
  struct Part {
    std::size_t first_bit = 0;
    std::size_t end_bit = 0;
    bool verbatim = false;  ///< it has too many values, and goes into the code as it is

    std::size_t first_word() const { return first_bit / word_bits; }
    std::size_t words() const { return ((end_bit + word_bits - 1) / word_bits) - first_word(); }
    Slices values(States states) const { return {states, first_bit, end_bit}; }
  };

  /// The parts cover a state, in order. Throws std::bad_alloc.
  Collapse(std::span<const Part> parts, Budget& budget);

  /// Returns the number of words in a code.
  std::size_t code_width() const { return code_width_; }
  std::size_t dictionary_bytes() const;

  /// Encodes states up to one with a value for which there is no room, and returns how many have their codes.
  /// Threads may do this at once.
  std::size_t encode(States states, Word* codes) const;
  void decode(States codes, Word* states) const;

  /// Enters the values of these states, or returns false if it needs make_room() first. Threads may do this at once.
  bool learn(States states) const;
  /// Grows the dictionaries that are full. Throws std::bad_alloc.
  void make_room();

  /// Could a number be too large for its place in the code? Then nothing may be encoded.
  bool needs_wider_codes() const;
  /// Returns a Collapse with the same dictionaries, and codes that have room for all their numbers.
  Collapse widened() const;

 private:
  struct Field {
    Part part;
    std::shared_ptr<Dictionary> dictionary;  ///< null if the part is verbatim
    std::size_t word = 0;                    ///< the position of its word in the code
    std::size_t shift = 0;
    std::size_t bits = 0;
  };

  void lay_out();
  void decode(const Field& field, States codes, Word* states) const;

  std::vector<Field> fields_;
  std::size_t width_ = 0;
  std::size_t code_width_ = 0;
};

}  // namespace weft::explorer

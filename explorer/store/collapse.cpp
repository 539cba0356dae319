#include "explorer/store/collapse.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>

namespace weft::explorer {
namespace {

constexpr std::size_t first_capacity = 16;

using Numbers = std::array<Dictionary::Number, 128>;

/// The parts go through so many states in turn, which stay in the first cache meanwhile.
std::size_t block_size(std::size_t width) { return std::clamp<std::size_t>(2048 / width, 16, Numbers().size()); }

std::size_t bits_for(const Dictionary& dictionary) { return std::bit_width(dictionary.capacity() - 1); }

}  // namespace

Collapse::Collapse(std::span<const Part> parts, Budget& budget) {
  assert(!parts.empty() && parts.front().first_bit == 0);
  for (const Part part : parts) {
    assert(fields_.empty() || fields_.back().part.end_bit == part.first_bit);
    fields_.push_back(
        {part, part.verbatim ? nullptr : std::make_shared<Dictionary>(part.words(), first_capacity, budget)});
    width_ = part.first_word() + part.words();
  }
  lay_out();
}

void Collapse::lay_out() {
  std::vector<std::vector<Field*>> words;
  std::vector<std::size_t> spare;
  for (Field& field : fields_) {
    if (field.part.verbatim) continue;
    field.bits = bits_for(*field.dictionary);
    if (words.empty() || spare.back() < field.bits) {
      words.emplace_back();
      spare.push_back(word_bits);
    }
    words.back().push_back(&field);
    spare.back() -= field.bits;
  }
  // The fields of a word share its spare bits, so that their dictionaries can grow for a while.
  for (code_width_ = 0; code_width_ < words.size(); ++code_width_) {
    std::size_t shift = 0;
    for (Field* field : words[code_width_]) {
      field->word = code_width_;
      field->shift = shift;
      field->bits += spare[code_width_] / words[code_width_].size();
      shift += field->bits;
    }
  }
  for (Field& field : fields_) {
    if (!field.part.verbatim) continue;
    field.word = code_width_;
    code_width_ += field.part.words();
  }
}

std::size_t Collapse::encode(States states, Word* codes) const {
  assert(!needs_wider_codes());
  Numbers numbers;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const std::size_t stride = code_width_;
  const std::size_t step = block_size(width_);
  for (std::size_t done = 0; done < states.size(); done += step, codes += step * stride) {
    const States block = states.slice(done, step);
    std::size_t count = block.size();
    std::fill_n(codes, count * stride, 0);
    for (const auto& [part, dictionary, word, shift, bits] : fields_) {
      const Slices values = part.values(block.slice(0, count));
      Word* const column = codes + word;
      if (part.verbatim) {
        for (std::size_t i = 0; i < count; ++i) values.copy(i, column + (i * stride), values.width());
      } else {
        count = dictionary->number(values, numbers);
        const Word unit = Word{1} << shift;
        for (std::size_t i = 0; i < count; ++i) column[i * stride] += numbers[i] * unit;
      }
    }
    if (count < block.size()) return done + count;
  }
  return states.size();
}

void Collapse::decode(States codes, Word* states) const {
  assert(codes.empty() || codes.width() == code_width_);
  for (std::size_t done = 0; done < codes.size(); done += block_size(width_)) {
    for (const Field& field : fields_) decode(field, codes.slice(done, block_size(width_)), states + (done * width_));
  }
}

/// The fields before it must have been decoded, since it may share a word with them.
void Collapse::decode(const Field& field, States codes, Word* states) const {
  const Word mask = field.part.verbatim ? 0 : ~Word{0} >> (word_bits - field.bits);
  const Word* const values = field.part.verbatim ? nullptr : field.dictionary->value(0);
  const bool shares_a_word = field.part.first_bit % word_bits != 0;
  with_width(field.part.words(), [=, word = field.word, shift = field.shift, stride = width_,
                                  column = states + field.part.first_word()](auto words) {
    for (std::size_t i = 0; i < codes.size(); ++i) {
      const Word* const code = &codes[i][word];
      const Word* const value = values == nullptr ? code : values + (((*code >> shift) & mask) * words);
      Word* const to = column + (i * stride);
      const Word first = value[0] | (shares_a_word ? to[0] : 0);
      copy_words(value, to, words);
      to[0] = first;
    }
  });
}

bool Collapse::learn(States states) const {
  Numbers numbers;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (std::size_t done = 0; done < states.size(); done += block_size(width_)) {
    const States block = states.slice(done, block_size(width_));
    for (const Field& field : fields_) {
      if (!field.part.verbatim && field.dictionary->number(field.part.values(block), numbers) < block.size())
        return false;
    }
  }
  return true;
}

void Collapse::make_room() {
  for (const Field& field : fields_) {
    if (field.dictionary && field.dictionary->size() == field.dictionary->capacity()) field.dictionary->grow();
  }
}

bool Collapse::needs_wider_codes() const {
  return std::ranges::any_of(
      fields_, [](const Field& field) { return field.dictionary && field.bits < bits_for(*field.dictionary); });
}

Collapse Collapse::widened() const {
  Collapse wider = *this;
  wider.lay_out();
  return wider;
}

std::size_t Collapse::dictionary_bytes() const {
  std::size_t bytes = 0;
  for (const Field& field : fields_) bytes += field.dictionary ? field.dictionary->bytes() : 0;
  return bytes;
}

}  // namespace weft::explorer

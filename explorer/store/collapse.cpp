#include "explorer/store/collapse.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>

namespace weft::explorer {
namespace {

constexpr std::size_t first_capacity = 16;

using Numbers = std::array<Dictionary::Number, 128>;

std::size_t bits_for(const Dictionary& dictionary) { return std::bit_width(dictionary.capacity() - 1); }

}  // namespace

States Collapse::Part::values(States states, std::vector<Word>& buffer) const {
  if (buffer.size() < states.size() * words()) buffer.resize(states.size() * words());
  const Word first_mask = ~Word{0} << (first_bit % word_bits);
  const Word last_mask = ~Word{0} >> ((word_bits - (end_bit % word_bits)) % word_bits);
  with_width(words(), [=, first = first_word(), values = buffer.data()](auto width) {
    for (std::size_t i = 0; i < states.size(); ++i) {
      Word* const value = values + (i * width);
      copy_words(&states[i][first], value, width);
      value[0] &= first_mask;
      value[width - 1] &= last_mask;
    }
  });
  return {buffer.data(), states.size(), words()};
}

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
  thread_local std::vector<Word> buffer;
  Numbers numbers;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const std::size_t stride = code_width_;
  for (std::size_t done = 0; done < states.size(); done += numbers.size(), codes += numbers.size() * stride) {
    const States block = states.slice(done, numbers.size());
    std::size_t count = block.size();
    std::fill_n(codes, count * stride, 0);
    for (const auto& [part, dictionary, word, shift, bits] : fields_) {
      const States values = part.values(block.slice(0, count), buffer);
      Word* const column = codes + word;
      if (part.verbatim) {
        for (std::size_t i = 0; i < count; ++i) std::ranges::copy(values[i], column + (i * stride));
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
  std::fill_n(states, codes.size() * width_, 0);
  for (const Field& field : fields_) {
    const Word mask = field.part.verbatim ? 0 : ~Word{0} >> (word_bits - field.bits);
    with_width(field.part.words(), [=, &field, stride = width_, column = states + field.part.first_word()](auto words) {
      for (std::size_t i = 0; i < codes.size(); ++i) {
        const Word* const code = &codes[i][field.word];
        const auto number = static_cast<Dictionary::Number>((*code >> field.shift) & mask);
        const Word* const value = field.part.verbatim ? code : field.dictionary->value(number);
        for (std::size_t word = 0; word < words; ++word) column[(i * stride) + word] |= value[word];
      }
    });
  }
}

void Collapse::learn(States states) {
  std::vector<Word> buffer;
  Numbers numbers;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (const Field& field : fields_) {
    for (std::size_t done = 0; !field.part.verbatim && done < states.size();) {
      done += field.dictionary->number(field.part.values(states.slice(done, numbers.size()), buffer), numbers);
      if (field.dictionary->size() == field.dictionary->capacity()) field.dictionary->grow();
    }
  }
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

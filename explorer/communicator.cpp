#include "explorer/communicator.h"

#include <algorithm>
#include <functional>
#include <span>

namespace weft::explorer {

Communicator::Buffers Communicator::all_gather(const std::vector<Word>& words) {
  Buffers buffers(size(), words);
  post(buffers);
  collect(buffers);
  return buffers;
}

std::vector<std::string> Communicator::gather(std::string_view text) {
  std::vector<Word> words(2 + (text.size() / sizeof(Word)));
  words.front() = text.size();
  std::ranges::copy(std::as_bytes(std::span(text)), std::as_writable_bytes(std::span(words).subspan(1)).begin());
  std::vector<std::string> texts;
  for (const std::vector<Word>& buffer : all_gather(words)) {
    std::string& each = texts.emplace_back(buffer.front(), '\0');
    std::ranges::copy(std::as_bytes(std::span(buffer).subspan(1)).first(each.size()),
                      std::as_writable_bytes(std::span(each)).begin());
  }
  return texts;
}

std::vector<Word> Communicator::sum(const std::vector<Word>& numbers) {
  std::vector<Word> sums(numbers.size());
  for (const std::vector<Word>& each : all_gather(numbers))
    std::ranges::transform(sums, each, sums.begin(), std::plus());
  return sums;
}

Limit Communicator::agree(Control& control) {
  const auto limit = static_cast<Limit>(std::ranges::max(all_gather({static_cast<Word>(control.limit())})).front());
  control.stop(limit);
  return limit;
}

}  // namespace weft::explorer

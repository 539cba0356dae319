#include "explorer/communicator.h"

#include <algorithm>
#include <span>

namespace weft::explorer {
namespace {

Word greatest(Communicator& comm, Word own) {
  Communicator::Buffers buffers(comm.size(), {own});
  comm.post(buffers);
  comm.collect(buffers);
  return std::ranges::max(buffers).front();
}

}  // namespace

std::vector<std::string> Communicator::gather(std::string_view text) {
  std::vector<Word> words(2 + (text.size() / sizeof(Word)));
  words.front() = text.size();
  std::ranges::copy(std::as_bytes(std::span(text)), std::as_writable_bytes(std::span(words).subspan(1)).begin());
  Buffers buffers(size(), words);
  post(buffers);
  collect(buffers);
  std::vector<std::string> texts;
  for (const std::vector<Word>& buffer : buffers) {
    std::string& each = texts.emplace_back(buffer.front(), '\0');
    std::ranges::copy(std::as_bytes(std::span(buffer).subspan(1)).first(each.size()),
                      std::as_writable_bytes(std::span(each)).begin());
  }
  return texts;
}

bool Communicator::any(bool fact) { return greatest(*this, fact ? 1 : 0) != 0; }

Limit Communicator::agree(Control& control) {
  const auto limit = static_cast<Limit>(greatest(*this, static_cast<Word>(control.limit())));
  control.stop(limit);
  return limit;
}

}  // namespace weft::explorer

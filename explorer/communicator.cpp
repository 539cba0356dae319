#include "explorer/communicator.h"

#include <algorithm>
#include <span>

namespace weft::explorer {
namespace {

Word greatest(Team& team, Word own) {
  Team::Parcels parcels(team.size(), {own});
  team.post(parcels);
  team.collect(parcels);
  return std::ranges::max(parcels).front();
}

}  // namespace

std::vector<std::string> Team::gather(std::string_view text) {
  std::vector<Word> words(2 + (text.size() / sizeof(Word)));
  words.front() = text.size();
  std::ranges::copy(std::as_bytes(std::span(text)), std::as_writable_bytes(std::span(words).subspan(1)).begin());
  Parcels parcels(size(), words);
  post(parcels);
  collect(parcels);
  std::vector<std::string> texts;
  for (const std::vector<Word>& parcel : parcels) {
    std::string& each = texts.emplace_back(parcel.front(), '\0');
    std::ranges::copy(std::as_bytes(std::span(parcel).subspan(1)).first(each.size()),
                      std::as_writable_bytes(std::span(each)).begin());
  }
  return texts;
}

bool Team::any(bool fact) { return greatest(*this, fact ? 1 : 0) != 0; }

Limit Team::agree(Control& control) {
  const auto limit = static_cast<Limit>(greatest(*this, static_cast<Word>(control.limit())));
  control.stop(limit);
  return limit;
}

}  // namespace weft::explorer

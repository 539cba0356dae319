#include "explorer/manifest.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "explorer/piece.h"
#include "explorer/refusal.h"

namespace weft::explorer {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counts, states, transitions, depth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cut, levels, counts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest::Piece, file, first, end, checksum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, identity, serial, cut, notes, pieces)

Manifest Manifest::parse(const std::string& text) {
  try {
    const Json whole = Json::parse(text);
    const int version = whole.at("format");
    if (version != format)
      throw Refusal(fmt::format("has format {}, and this weft reads format {}; a later one wrote it", version, format));
    if (whole.at("checksum") == checksum_of(whole.at("content").dump())) return whole.at("content");
  } catch (const Json::exception&) {
    throw Refusal("is damaged: its manifest cannot be read");
  }
  throw Refusal("is damaged: its manifest does not match its checksum");
}

std::string Manifest::text() const {
  const Json content = *this;
  return Json{{"format", format}, {"checksum", checksum_of(content.dump())}, {"content", content}}.dump() + "\n";
}

Identity abridged(Identity identity) {
  constexpr std::size_t longest = 200;
  for (auto& [name, value] : identity) {
    if (value.size() > longest || !std::ranges::all_of(value, [](char c) { return c >= ' ' && c <= '~'; }))
      value = "#" + checksum_of(value);
  }
  return identity;
}

}  // namespace weft::explorer

#include "explorer/checkpoint/manifest.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "explorer/checkpoint/piece.h"
#include "explorer/refusal.h"

namespace weft::explorer {
namespace {

using Json = nlohmann::json;

// The keys here belong to the formats, whatever the members are called.

Manifest manifest_from(const Json& content, int format) {
  const Json& snapshot = content.at("cut");
  const Json& counts = snapshot.at("counts");
  Manifest manifest{
      .identity = content.at("identity"),
      .serial = content.at("serial"),
      .snapshot = {snapshot.at("levels"), {counts.at("states"), counts.at("transitions"), counts.at("depth")}},
      .notes = content.at("notes"),
      .format = format};
  for (const Json& piece : content.at("pieces"))
    manifest.pieces.push_back({piece.at("file"), piece.at("first"), piece.at("end"), piece.at("checksum")});
  if (format == 1) {
    manifest.digest = content.at("identity").at("state layout");
    manifest.identity.erase("state layout");
  } else {
    manifest.digest = content.at("model_digest");
  }
  return manifest;
}

Json content_of(const Manifest& manifest) {
  Json pieces = Json::array();
  for (const Manifest::Piece& piece : manifest.pieces)
    pieces.push_back({{"file", piece.file}, {"first", piece.first}, {"end", piece.end}, {"checksum", piece.checksum}});
  const Counts& counts = manifest.snapshot.counts;
  const Json counted{{"states", counts.states}, {"transitions", counts.transitions}, {"depth", counts.depth}};
  return {{"identity", manifest.identity}, {"model_digest", manifest.digest},
          {"serial", manifest.serial},     {"cut", {{"levels", manifest.snapshot.levels}, {"counts", counted}}},
          {"notes", manifest.notes},       {"pieces", pieces}};
}

}  // namespace

Manifest Manifest::parse(const std::string& text) {
  try {
    const Json whole = Json::parse(text);
    const int version = whole.at("format");
    if (version > latest_format) {
      throw Refusal(fmt::format("has format {}, and this weft reads up to format {}; a later one wrote it", version,
                                latest_format));
    }
    if (version > 0 && whole.at("checksum") == checksum_of(whole.at("content").dump()))
      return manifest_from(whole.at("content"), version);
  } catch (const Json::exception&) {
    throw Refusal("is damaged: its manifest cannot be read");
  }
  throw Refusal("is damaged: its manifest does not match its checksum");
}

std::string Manifest::text() const {
  const Json content = content_of(*this);
  return Json{{"format", latest_format}, {"checksum", checksum_of(content.dump())}, {"content", content}}.dump() + "\n";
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

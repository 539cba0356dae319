#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "explorer/system.h"

namespace weft::properties {

/// One state of a loop: the owed steps that would change it, and what the loop does there.
struct Turn {
  struct Offer {
    explorer::Obligation obligation;
    explorer::StepId step{};
  };
  std::vector<Offer> offers;
  explorer::Obligation taken;

  bool offers_to(std::uint32_t id) const {
    return std::ranges::any_of(offers, [&](const Offer& offer) { return offer.obligation.id == id; });
  }
};

/// An owed step that is enabled somewhere on a loop and never taken.
struct Neglect {
  std::size_t turn = 0;  ///< the first that offers it
  Turn::Offer offer;
  std::optional<std::size_t> excuse;  ///< for a weak one, a turn at which it is not enabled
};

/// A loop is fair if all these have an excuse.
inline std::vector<Neglect> neglected(std::span<const Turn> loop) {
  using Strength = explorer::Obligation::Strength;
  std::vector<Neglect> list;
  for (std::size_t turn = 0; turn < loop.size(); ++turn) {
    for (const Turn::Offer& offer : loop[turn].offers) {
      const std::uint32_t id = offer.obligation.id;
      const auto takes = [&](const Turn& each) { return each.taken.strength != Strength::None && each.taken.id == id; };
      if (std::ranges::any_of(loop, takes)) continue;
      // A channel is owed strongly as soon as one of its strong handlers is enabled.
      const auto is_same = [&](const Neglect& each) { return each.offer.obligation.id == id; };
      if (offer.obligation.strength == Strength::Strong)
        std::erase_if(list, [&](const Neglect& each) { return is_same(each) && each.excuse; });
      if (std::ranges::any_of(list, is_same)) continue;
      const auto pause = std::ranges::find_if(loop, [&](const Turn& each) { return !each.offers_to(id); });
      const bool excused = offer.obligation.strength == Strength::Weak && pause != loop.end();
      list.push_back({turn, offer, excused ? std::optional<std::size_t>(pause - loop.begin()) : std::nullopt});
    }
  }
  return list;
}

}  // namespace weft::properties

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace weft::lts {

/// A formula of linear temporal logic without "next". Its atoms are the instances of its property.
struct Formula {
  enum class Kind : std::uint8_t { Atom, Not, And, Or, Implies, Always, Eventually, Until, Unless };

  Kind kind = Kind::Atom;
  bool is_filter = false;  ///< an Atom that is the same in all states, and says for which values the rest is meant
  std::uint32_t atom = 0;
  std::vector<Formula> operands;
  std::shared_ptr<const std::string> text;  ///< the formula as it was written, which its instances share
  std::string binding;                      ///< the values that a quantifier gives it, such as `i = 1`

  bool is_false() const { return kind == Kind::Or && operands.empty(); }
};

}  // namespace weft::lts

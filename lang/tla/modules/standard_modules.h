#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/source.h"
#include "lang/tla/spec/expr.h"

namespace weft::tla {

/// A module that is built into the program.
struct StandardModule {
  std::string_view name;
  std::string_view units;  ///< the text between its first line and its last
  /// The words that TLC meets in its own module of this name. A string that is one of them sorts before other strings.
  std::string_view words_in_tlc;

  std::string path() const;
  std::shared_ptr<const Source> source() const;
};

std::span<const StandardModule> standard_modules();
const StandardModule* find_standard_module(std::string_view name);

/// What is evaluated in place of the body of a definition.
struct Primitive {
  Op op{};                 ///< Refused if there is no way to evaluate it
  std::size_t native = 0;  ///< for Op::Native, the position in natives()
};

/// As in TLC, it goes by the name of the module, whether that is a standard one or is read from a file.
std::optional<Primitive> find_primitive(std::string_view module, std::string_view name, std::size_t parameters);

}  // namespace weft::tla

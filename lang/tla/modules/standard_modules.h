#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/source.h"
#include "lang/tla/spec/expr.h"
#include "lang/tla/syntax/tree.h"

namespace weft::tla {

/// A module that is built into the program.
struct StandardModule {
  std::string_view name;
  std::string_view units;  ///< the text between its first line and its last
  /// The tokens that TLC meets in its own module of this name. A string that is one of them sorts before other strings.
  std::string_view words_in_tlc;

  std::string path() const;
  std::shared_ptr<const Source> source() const;
};

std::span<const StandardModule> standard_modules();
const StandardModule* find_standard_module(std::string_view name);
/// Returns null for a module that is read from a file, whatever its name.
const StandardModule* as_standard(const syntax::Module& module);

/// What is evaluated in place of the body of a definition.
struct Primitive {
  Op op{};                 ///< Refused if there is no way to evaluate it
  std::size_t native = 0;  ///< for Op::Native, the position in natives()
};

/// Where TLC has code for a definition, it goes by the name of the module, whether that is a standard one or is read
/// from a file. Any other definition in a file keeps its meaning.
std::optional<Primitive> find_primitive(const syntax::Declaration& definition);

}  // namespace weft::tla

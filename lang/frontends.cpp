#include <array>

#include "base/spelling.h"
#include "lang/frontend.h"
#include "lang/murphi/reader.h"
#include "lang/tla/reader.h"
#include "lang/weft/reader.h"

namespace weft::lang {

const Frontend& frontend_for(const std::string& path, std::string_view identifier) {
  static const std::array languages{
      weftlang::frontend(), tla::frontend(),
      murphi::frontend(),  // The last also takes the files that no language claims.
  };
  const auto fits = [&](std::string_view suffix) { return lower_case(path).ends_with(suffix); };
  for (const Frontend& each : languages) {
    const bool is_named = !identifier.empty() && (lower_case(each.name) == identifier || each.identifier == identifier);
    if (is_named || std::ranges::any_of(each.suffixes, fits)) return each;
  }
  return languages.back();
}

}  // namespace weft::lang

#include "lang/tla/values/describe.h"

#include <algorithm>
#include <string>
#include <utility>

#include "base/source.h"
#include "base/spelling.h"

namespace weft::tla {
namespace {

bool has_field_names(Value function) {
  return is_record(function) && std::ranges::all_of(function->domain.items(), [](Value key) {
           return std::ranges::all_of(key.text(), in_word) && std::ranges::any_of(key.text(), is_letter);
         });
}

void describe_function(Value function, lts::Datum& datum) {
  using enum lts::Datum::Kind;
  datum.kind = has_field_names(function) ? Record : Array;
  if (function.is_sequence()) datum.kind = Queue;
  for (std::size_t i = 0; i < function.size(); ++i) {
    const Value key = function.key(i);
    datum.parts.push_back(describe(function[i], datum.kind == Record ? key.text() : to_string(key)));
    if (datum.kind == Array) datum.keys.push_back(describe(key));
  }
}

}  // namespace

lts::Datum describe(Value value, std::string label) {
  lts::Datum datum{.label = std::move(label), .is_tla = true, .is_string = value.kind() == Kind::String};
  switch (value.kind()) {
    case Kind::Boolean: datum.scalar = value.truth(); break;
    case Kind::Integer: datum.scalar = value.number(); break;
    case Kind::String:
    case Kind::ModelValue: datum.scalar = value.text(); break;
    case Kind::Set:
      datum.kind = lts::Datum::Kind::Multiset;
      datum.is_set = true;
      for (const Value element : value.items()) datum.parts.push_back(describe(element));
      break;
    case Kind::Function: describe_function(value, datum); break;
    default: datum.scalar = "...";
  }
  return datum;
}

std::string to_string(Value value) { return to_string(describe(value)); }

std::string quote(Value value) {
  const Source text("", to_string(value));
  return Span{&text, 0, static_cast<std::uint32_t>(text.text().size())}.quote();
}

}  // namespace weft::tla

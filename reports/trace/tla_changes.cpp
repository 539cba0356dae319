#include "reports/trace/tla_changes.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string_view>

#include "reports/format/terminal.h"

namespace weft::reports {
namespace {

using lts::Datum;
using Items = std::vector<std::string>;

void add_tla_change(const std::string& path, const Datum* before, const Datum& after, Items& items);

/// Lists the elements of `set` that `other` lacks.
void add_difference(const std::string& prefix, const Datum& set, const Datum& other, Items& items) {
  std::set<std::string> others;
  for (const Datum& element : other.parts) others.insert(to_string(element));
  for (const Datum& element : set.parts) {
    if (const std::string text = to_string(element); !others.contains(text)) items.push_back(prefix + text);
  }
}

/// Lists the changes of a function or a record. Returns whether its domain is the same.
bool add_by_key(const std::string& path, const Datum& before, const Datum& after, Items& items) {
  std::map<std::string_view, const Datum*> unmatched;
  for (const Datum& part : before.parts) unmatched.emplace(part.label, &part);
  for (const Datum& part : after.parts) {
    const auto old = unmatched.extract(part.label);
    add_tla_change(path_to(path, after, part), old ? old.mapped() : nullptr, part, items);
  }
  for (const Datum& part : before.parts) {
    if (path.empty() || !unmatched.contains(part.label)) continue;
    items.push_back("DOMAIN " + path +
                    " -= " + (after.kind == Datum::Kind::Record ? '"' + part.label + '"' : part.label));
  }
  return unmatched.empty() && before.parts.size() == after.parts.size();
}

void add_tla_change(const std::string& path, const Datum* before, const Datum& after, Items& items) {
  if (before != nullptr && *before == after) return;
  const bool is_of_its_kind = before != nullptr && before->kind == after.kind;
  Items parts;
  bool has_same_domain = false;
  if (is_of_its_kind && after.has_paths()) {
    has_same_domain = add_by_key(path, *before, after, parts);
  } else if (is_of_its_kind && after.kind == Datum::Kind::Multiset) {
    add_difference(path + " -= ", *before, after, parts);
    add_difference(path + " += ", after, *before, parts);
  } else if (is_of_its_kind && before->parts.size() == after.parts.size()) {
    for (std::size_t i = 0; i < after.parts.size(); ++i)
      add_tla_change(path + "[" + std::to_string(i + 1) + "]", &before->parts[i], after.parts[i], parts);
  }
  if (!has_same_domain) {
    const std::string whole = path + " = " + to_string(after);
    std::size_t length = 0;
    for (const std::string& part : parts) length += part.size() + (length == 0 ? 0 : 2);
    if (parts.empty() || whole.size() < length) parts = {whole};
  }
  std::ranges::move(parts, std::back_inserter(items));
}

}  // namespace

std::vector<std::string> tla_changes(const Datum* before, const Datum& after) {
  const Datum nothing;
  Items items;
  add_by_key("", before == nullptr ? nothing : *before, after, items);
  for (std::string& item : items) item = printable(item);
  return items;
}

}  // namespace weft::reports

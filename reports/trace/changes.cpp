#include "reports/trace/changes.h"

#include <algorithm>

#include "reports/trace/tla_changes.h"

namespace weft::reports {
namespace {

using lts::Datum;

bool alike(const Datum& a, const Datum& b) { return a.kind == b.kind && a.scalar == b.scalar && a.parts == b.parts; }

bool undefined(const Datum& datum) {
  return datum.has_paths() ? std::ranges::all_of(datum.parts, undefined) : datum.is_undefined();
}

bool is_empty_collection(const Datum& datum) {
  return (datum.kind == Datum::Kind::Multiset || datum.kind == Datum::Kind::Queue) && datum.parts.empty();
}

/// Not worth a word at the start.
bool blank(const Datum& datum) {
  return undefined(datum) || datum.quiet || datum.kind == Datum::Kind::None || is_empty_collection(datum);
}

void list_values(const std::string& path, const Datum& datum, std::vector<std::string>& out) {
  if (blank(datum)) return;
  if (!datum.has_paths()) {
    out.push_back(path + " = " + to_string(datum));
  } else if (datum.kind == Datum::Kind::Array && datum.parts.size() > 1 &&
             std::ranges::all_of(datum.parts, [&](const Datum& part) { return alike(part, datum.parts.front()); })) {
    list_values(path + "[*]", datum.parts.front(), out);
  } else {
    for (const Datum& part : datum.parts) list_values(path_to(path, datum, part), part, out);
  }
}

void list_all(const std::string& path, const Datum& datum, bool quiet, std::vector<std::string>& out) {
  if (datum.has_paths() && datum.somes == 0) {
    for (const Datum& part : datum.parts) list_all(path_to(path, datum, part), part, quiet || part.quiet, out);
  } else if (!quiet || !is_empty_collection(datum)) {
    out.push_back(path + " = " + to_string(datum));
  }
}

void list_missing(const std::string& prefix, const Datum& multiset, std::vector<Datum> others,
                  std::vector<std::string>& out) {
  for (const Datum& element : multiset.parts) {
    const auto match = std::ranges::find(others, element);
    if (match == others.end()) {
      out.push_back(prefix + to_string(element));
    } else {
      others.erase(match);
    }
  }
}

void list_changes(const std::string& path, const Datum& before, const Datum& after, std::vector<std::string>& out) {
  if (after.quiet || alike(before, after)) return;
  if (after.kind == Datum::Kind::Multiset && before.kind == after.kind) {
    list_missing(path + " -= ", before, after.parts, out);
    list_missing(path + " += ", after, before.parts, out);
  } else if (!path.empty() && undefined(after)) {
    out.push_back(path + " = undefined");
  } else if (!after.has_paths() || before.kind != after.kind ||
             (!path.empty() && after.kind == Datum::Kind::Record && undefined(before))) {
    out.push_back(path + " = " + to_string(after));
  } else {
    for (std::size_t i = 0; i < after.parts.size(); ++i) {
      if (!alike(before.parts[i], after.parts[i]))
        list_changes(path_to(path, after, after.parts[i]), before.parts[i], after.parts[i], out);
    }
  }
}

}  // namespace

std::vector<std::string> changes(const Datum* before, const Datum& after) {
  if (after.is_tla) return tla_changes(before, after);
  std::vector<std::string> out;
  if (before == nullptr) {
    list_values("", after, out);
  } else {
    list_changes("", *before, after, out);
  }
  return out;
}

std::vector<std::string> changes(const properties::Trace& trace, std::size_t index) {
  if (trace.fails(index)) return {};
  const std::shared_ptr<const Datum> before = index > 0 ? trace.state(index - 1) : nullptr;
  std::vector<std::string> items = changes(before.get(), *trace.state(index));
  const std::string own = trace.step(index).actor + ".";
  for (std::string& item : items) item.erase(0, item.starts_with(own) ? own.size() : 0);
  return items;
}

std::vector<std::string> values(const Datum& state) {
  if (state.is_tla) return tla_changes(nullptr, state);
  std::vector<std::string> out;
  list_all("", state, false, out);
  return out;
}

}  // namespace weft::reports

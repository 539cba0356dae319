#include "lang/weft/semantics/arguments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "lang/weft/semantics/errors.h"

namespace weft::weftlang {
namespace {

using syntax::Expr;

MemoryOrder order_named(const Expr& argument) {
  const std::vector<std::string> names{"relaxed", "acquire", "release", "acq_rel", "seq_cst"};
  const auto found = std::ranges::find(names, argument.span.text());
  if (found != names.end()) return static_cast<MemoryOrder>(found - names.begin());
  throw InputError(argument.span, "expected a memory order: relaxed, acquire, release, acq_rel or seq_cst");
}

MemoryOrder load_order(const Expr& argument, std::string_view what) {
  const MemoryOrder order = order_named(argument);
  if (releases(order) && order != MemoryOrder::SeqCst)
    reject(argument.span, "{} cannot release; it is relaxed, acquire or seq_cst", what);
  return order;
}

}  // namespace

void check_arguments(const Expr& call, std::size_t count, std::size_t optional) {
  for (const syntax::Argument& argument : call.arguments) {
    if (const std::optional<Span> label = argument.label)
      reject(*label, "'{}' takes its values in order, without names", call.word());
  }
  if (call.arguments.size() < count || call.arguments.size() > count + optional) {
    reject(call.span, "'{}' takes {} value{}, not {}", call.word(), count, count == 1 ? "" : "s",
           call.arguments.size());
  }
}

std::vector<const syntax::Expr*> arranged(const Expr& call, const std::vector<std::string>& names) {
  if (call.arguments.size() != names.size()) {
    reject(call.span, "'{}' takes {} value{}{}, not {}", call.word(), names.size(), names.size() == 1 ? "" : "s",
           names.empty() ? "" : fmt::format(" ({})", fmt::join(names, ", ")), call.arguments.size());
  }
  std::vector<const Expr*> given(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto& [label, value] = call.arguments[i];
    const auto position = label ? static_cast<std::size_t>(std::ranges::find(names, label->text()) - names.begin()) : i;
    if (label && position == names.size())
      reject(*label, "'{}' has no '{}'{}", call.word(), label->text(), did_you_mean(label->text(), names));
    if (std::exchange(given[position], value.get()) != nullptr)
      reject(label.value_or(value->span), "'{}' is given twice", names[position]);
  }
  return given;
}

std::map<std::string_view, const syntax::Expr*> options(std::span<const syntax::Argument> given,
                                                        std::initializer_list<std::string_view> allowed) {
  std::map<std::string_view, const Expr*> found;
  for (const syntax::Argument& argument : given) {
    const Span span = argument.label.value_or(argument.value->span);
    if (!argument.label && (&argument != given.data() || std::empty(allowed)))
      reject(span, "name this option: {}", fmt::join(allowed, ", "));
    const auto* const name = argument.label ? std::ranges::find(allowed, span.text()) : allowed.begin();
    if (name == allowed.end())
      reject(span, "there is no option '{}' here, only: {}", span.text(), fmt::join(allowed, ", "));
    if (!found.emplace(*name, argument.value.get()).second) throw InputError(span, "this option is given twice");
  }
  return found;
}

Ordering ordering(const Expr& call, std::size_t first) {
  Ordering result;
  if (call.arguments.size() == first) return result;
  const Expr& named = *call.arguments[first].value;
  result.order = call.word() == "load" ? load_order(named, "a load") : order_named(named);
  if (call.word() == "store" && acquires(result.order) && result.order != MemoryOrder::SeqCst)
    throw InputError(named.span, "a store cannot acquire; it is relaxed, release or seq_cst");
  if (result.order != MemoryOrder::SeqCst)
    result.on_failure = acquires(result.order) ? MemoryOrder::Acquire : MemoryOrder::Relaxed;
  if (call.arguments.size() > first + 1)
    result.on_failure = load_order(*call.arguments.back().value, "an exchange that fails");
  return result;
}

}  // namespace weft::weftlang

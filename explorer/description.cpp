#include "explorer/description.h"

namespace weft::explorer {
namespace {

struct ScalarText {
  std::string operator()(std::monostate /*undefined*/) const { return "undefined"; }
  std::string operator()(bool truth) const { return truth ? "true" : "false"; }
  std::string operator()(std::int64_t number) const { return std::to_string(number); }
  std::string operator()(std::uint64_t number) const { return std::to_string(number); }
  std::string operator()(const std::string& name) const { return name; }
};

}  // namespace

std::string to_string(const Datum& datum) {
  if (datum.kind == Datum::Kind::Scalar) return std::visit(ScalarText{}, datum.scalar);
  std::string text;
  for (const Datum& part : datum.parts) {
    const bool undefined = part.kind == Datum::Kind::Scalar && std::holds_alternative<std::monostate>(part.scalar);
    if (undefined && datum.kind == Datum::Kind::Record) continue;
    if (!text.empty()) text += ", ";
    if (datum.kind != Datum::Kind::Multiset) text += part.label + ": ";
    text += to_string(part);
  }
  return datum.kind == Datum::Kind::Array ? "[" + text + "]" : "{" + text + "}";
}

std::string to_string(const StepDescription& step) {
  std::string arguments;
  for (const Datum& argument : step.arguments)
    arguments += (arguments.empty() ? "(" : ", ") + argument.label + ": " + to_string(argument);
  return arguments.empty() ? step.rule : step.rule + arguments + ")";
}

}  // namespace weft::explorer

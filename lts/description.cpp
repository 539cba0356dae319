#include "lts/description.h"

#include <array>

namespace weft::lts {
namespace {

struct ScalarText {
  std::string operator()(std::monostate /*undefined*/) const { return "undefined"; }
  std::string operator()(bool truth) const { return truth ? "true" : "false"; }
  std::string operator()(std::int64_t number) const { return std::to_string(number); }
  std::string operator()(std::uint64_t number) const { return std::to_string(number); }
  std::string operator()(const std::string& name) const { return name; }
};

void write_tla_string(std::string_view string, std::string& text) {
  constexpr std::string_view special = "\"\\\n\t\r\f";
  constexpr std::string_view letters = "\"\\ntrf";
  text += '"';
  for (const char character : string) {
    const std::size_t escape = special.find(character);
    if (escape != std::string_view::npos) text += '\\';
    text += escape == std::string_view::npos ? character : letters[escape];
  }
  text += '"';
}

void write_tla_scalar(const Datum& datum, std::string& text) {
  if (const bool* const truth = std::get_if<bool>(&datum.scalar)) {
    text += *truth ? "TRUE" : "FALSE";
  } else if (datum.is_string) {
    write_tla_string(std::get<std::string>(datum.scalar), text);
  } else {
    text += std::visit(ScalarText{}, datum.scalar);
  }
}

struct Punctuation {
  std::string_view open;
  std::string_view between;
  std::string_view close;
};

Punctuation tla_punctuation(const Datum& datum) {
  if (datum.kind == Datum::Kind::Multiset) return {"{", ", ", "}"};
  if (!datum.has_paths() || datum.parts.empty()) return {"<<", ", ", ">>"};
  return datum.kind == Datum::Kind::Record ? Punctuation{"[", ", ", "]"} : Punctuation{"(", " @@ ", ")"};
}

void write_tla(const Datum& datum, std::string& text) {
  if (datum.kind == Datum::Kind::Scalar) {
    write_tla_scalar(datum, text);
    return;
  }
  const auto [open, between, close] = tla_punctuation(datum);
  text += open;
  for (std::size_t i = 0; i < datum.parts.size(); ++i) {
    if (i > 0) text += between;
    if (datum.kind == Datum::Kind::Record) text += datum.parts[i].label + " |-> ";
    if (datum.kind == Datum::Kind::Array) {
      write_tla(datum.keys[i], text);
      text += " :> ";
    }
    write_tla(datum.parts[i], text);
  }
  text += close;
}

}  // namespace

std::string to_string(const Datum& datum) {
  using Kind = Datum::Kind;
  if (datum.is_tla) {
    std::string written;
    write_tla(datum, written);
    return written;
  }
  if (datum.kind == Kind::Scalar) return std::visit(ScalarText{}, datum.scalar);
  if (datum.kind == Kind::None) return "none";
  const auto* const name = std::get_if<std::string>(&datum.scalar);
  const bool labelled = datum.kind == Kind::Array || (datum.kind == Kind::Record && name == nullptr);
  std::string text;
  for (const Datum& part : datum.parts) {
    if (part.is_undefined() && labelled && datum.kind == Kind::Record) continue;
    text += (text.empty() ? "" : ", ") + (labelled ? part.label + ": " : "") + to_string(part);
  }
  if (name != nullptr) return text.empty() ? *name : *name + "(" + text + ")";
  if (datum.kind == Kind::Tuple) return "(" + text + ")";
  return datum.kind == Kind::Array || datum.kind == Kind::Queue ? "[" + text + "]" : "{" + text + "}";
}

std::string path_to(const std::string& path, const Datum& whole, const Datum& part) {
  if (whole.kind == Datum::Kind::Array) return path + "[" + part.label + "]";
  return path.empty() ? part.label : path + "." + part.label;
}

std::string to_string(const StepDescription& step) {
  if (!step.title.empty()) return step.title;
  std::string arguments;
  for (const Datum& argument : step.arguments)
    arguments += (arguments.empty() ? "(" : ", ") + argument.label + ": " + to_string(argument);
  return arguments.empty() ? step.rule : step.rule + arguments + ")";
}

std::string with_actor(const StepDescription& step) {
  return step.actor + (step.actor.empty() ? "" : " ") + to_string(step);
}

std::string_view name_of(Flaw flaw) {
  constexpr std::array<std::string_view, flaw_kinds> names{
      "invariant", "assertion", "error", "undefined-read", "range",           "index",
      "overflow",  "misuse",    "other", "data-race",      "final",           "deadlock",
      "liveness",  "cover",     "step",  "refinement",     "linearizability", "assumption"};
  return names[static_cast<std::size_t>(flaw)];
}

}  // namespace weft::lts

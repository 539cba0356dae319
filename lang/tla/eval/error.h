#pragma once

#include <exception>
#include <string>
#include <utility>

#include "base/source.h"
#include "lang/tla/eval/term.h"
#include "lts/description.h"

namespace weft::tla {

/// An expression has no value. That is a flaw of the spec, which is shown with the trace that leads to it.
struct EvaluationError : std::exception {
  EvaluationError(Span where, std::string why, lts::Flaw kind = lts::Flaw::Error)
      : span(where), message(std::move(why)), flaw(kind) {}

  const char* what() const noexcept override { return message.c_str(); }

  Span span;
  std::string message;
  lts::Flaw flaw;
  bool is_of_a_filter = false;  ///< it came from the condition of a filter, for one element
  Term action;                  ///< the innermost call that is all of the step that failed, if there is one
};

}  // namespace weft::tla

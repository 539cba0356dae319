#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lang/interpreter/evaluator.h"

namespace weft::interpreter {

/// Runs rules, for one thread.
class Interpreter {
 public:
  /// One instance, run for a reader.
  struct Account {
    explorer::StepDescription step;
    explorer::State state;  ///< as the instance left it
    std::optional<explorer::FlawDescription> failure;
    std::vector<const ir::Variable*> open_searches;  ///< the exhaustive loops that it failed in
  };

  Interpreter(const ir::Model& model, const analysis::Precautions& precautions)
      : evaluator_(model, precautions), work_(model.width()) {}

  /// Tries every instance of `rule` on the state at position `parent` of its batch.
  /// For a start rule `state` is empty, which stands for zeros but equals no successor.
  void fire(const ir::Rule& rule, explorer::StateView state, std::uint32_t parent, ir::Firings& out);

  /// Only the marks in `effects` change.
  Account account(const ir::Rule& rule, std::uint32_t instance, explorer::StateView state, ir::Firings& effects);
  /// Why the guard of an instance is what it is in `state`.
  std::string explain(const ir::Rule& test, std::uint32_t instance, explorer::StateView state, ir::Firings& effects);

 private:
  void load(explorer::StateView state);
  std::vector<explorer::Datum> arguments(const ir::Rule& rule);

  Evaluator evaluator_;
  explorer::State work_;
};

}  // namespace weft::interpreter

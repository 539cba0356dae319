#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "explorer/system.h"
#include "lang/interpreter/interpreter.h"

namespace weft::lang {

/// Numbers the fairness constraints that ir::Fairness defines, as they are asked for.
class Obligations {
 public:
  explorer::Obligation of(lts::StateView from, lts::StepId step, const ir::Model& model,
                          interpreter::Interpreter& interpreter, ir::Firings& effects);

 private:
  /// What is known of a step without looking at a state.
  struct Constraint {
    bool known = false;
    explorer::Obligation obligation;
    const ir::Type* message = nullptr;  ///< the message's type, if its value at `offset` tells constraints apart
    ir::Bits offset = 0;
    bool has_ghosts = false;  ///< the message has ghost fields, which tell nothing apart
  };

  Constraint look_up(std::uint32_t step, const ir::Model& model, interpreter::Interpreter& interpreter,
                     ir::Firings& effects);
  std::uint32_t number();

  std::vector<Constraint> constraints_;  ///< the constraint of each step
  std::vector<ir::Word> key_;
  std::map<std::vector<ir::Word>, std::uint32_t> numbers_;
};

}  // namespace weft::lang

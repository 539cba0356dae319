#pragma once

#include <boost/container_hash/hash.hpp>

#include <cstdint>
#include <deque>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "explorer/system.h"
#include "lang/interpreter/interpreter.h"
#include "lang/ir/model.h"

namespace weft::lang {

/// One of the constraints that ir::Fairness defines.
struct FairnessConstraint {
  struct Argument {
    const ir::Type* type = nullptr;
    ir::Word position = 0;  ///< the position of the value in its type
  };

  ir::Word family = 0;  ///< a number for its group, or for its rule if that has none
  std::vector<Argument> arguments;
  const ir::Type* message_type = nullptr;  ///< the type of the message that it is for, if it is for one
  std::vector<ir::Word> message;
};

/// Numbers the constraints as they are asked for. All threads share one.
class ConstraintNumbers {
 public:
  using Key = std::vector<ir::Word>;
  using Map = std::unordered_map<Key, std::uint32_t, boost::hash<Key>>;

  std::uint32_t number(const Key& key, const FairnessConstraint& constraint);
  const FairnessConstraint& operator[](std::uint32_t id);

 private:
  std::mutex mutex_;
  Map numbers_;
  std::deque<FairnessConstraint> constraints_;
};

/// Tells which constraint a step belongs to, for one thread.
class FairnessConstraints {
 public:
  FairnessConstraints(const ir::Model& model, ConstraintNumbers& numbers) : model_(model), numbers_(numbers) {}

  /// Is any constraint for a message, which only the state can tell?
  static bool go_by_messages(const ir::Model& model);

  explorer::Obligation of(lts::StateView from, lts::StepId step, interpreter::Interpreter& interpreter,
                          ir::Firings& effects);
  std::uint32_t number(const FairnessConstraint& constraint);
  const FairnessConstraint& operator[](std::uint32_t id);

 private:
  /// What is known of a step without looking at a state.
  struct OfStep {
    explorer::Obligation obligation;
    FairnessConstraint constraint;
    ir::Bits message_offset = 0;
  };

  OfStep look_up(std::uint32_t step, interpreter::Interpreter& interpreter, ir::Firings& effects);

  const ir::Model& model_;
  ConstraintNumbers& numbers_;
  std::unordered_map<lts::StepId, OfStep> steps_;
  // These spare the lock.
  ConstraintNumbers::Map known_numbers_;
  std::vector<const FairnessConstraint*> known_constraints_;
  ConstraintNumbers::Key key_;
};

}  // namespace weft::lang

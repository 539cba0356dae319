#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <span>

#include "lang/tla/cache/cache.h"

namespace weft::tla {

/// Runs terms on batches of packed states, for one thread. Its members throw Misfit, and InputError for what is not
/// supported. The Evaluator alone decides where there is an error, with or without a Cache.
class Engine {
 public:
  struct Truth {
    Mask yes = 0;
    Mask failed = 0;  ///< the states in which there is an error
  };

  Engine(const Layout& layout, Constants& constants, bool has_cache);

  void load(const Batch& batch);
  const Batch& batch() const { return batch_; }
  Truth test(const Term& term, Mask states);
  /// Tests their conjunction.
  Truth test(std::span<const Term> terms, Mask states);
  /// These two return the states in which there is an error.
  Mask values(const Term& term, Mask states, std::span<Word> interned);
  Mask successors(const Term& action, lts::StepId step, Mask states, Successors& out);
  /// Returns the last error in a state.
  const EvaluationError& error(std::size_t state) const { return errors_.at(state); }

  Evaluator& evaluator() { return evaluator_; }
  Packer& packer() { return packer_; }
  Cache* cache() const { return cache_.get(); }
  /// Returns a place at which the members of the symmetry have been told apart, if any.
  const Expr* asymmetry() const;

 private:
  bool try_cache(FunctionRef<void(Cache&)> work);
  Mask evaluate(const Term& term, Mask states, FunctionRef<void(Scoped, std::size_t)> work);

  const Layout& layout_;
  Evaluator evaluator_;
  Packer packer_;
  std::unique_ptr<Cache> cache_;
  Batch batch_;
  Arena unpacked_;
  Mask is_unpacked_ = 0;
  std::array<std::array<std::span<const Value>, 2>, Batch::capacity> variables_;
  std::map<std::size_t, EvaluationError> errors_;
};

}  // namespace weft::tla

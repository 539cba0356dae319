#include "lang/tla/system/engine.h"

#include <algorithm>
#include <memory>
#include <span>

namespace weft::tla {

Engine::Engine(const Layout& layout, Constants& constants, bool has_cache)
    : layout_(layout),
      evaluator_(constants),
      packer_(layout, evaluator_),
      cache_(has_cache ? std::make_unique<Cache>(layout, constants) : nullptr) {}

void Engine::load(const Batch& batch) {
  batch_ = batch;
  unpacked_.release();
  is_unpacked_ = 0;
  if (cache_) cache_->load(batch);
}

bool Engine::try_cache(FunctionRef<void(Cache&)> work) {
  try {
    if (cache_) work(*cache_);
    return cache_ != nullptr;
  } catch (const EvaluationError&) {
    return false;
  } catch (const InputError&) {
    return false;
  } catch (const CacheFull&) {
    return false;
  }
}

Mask Engine::evaluate(const Term& term, Mask states, FunctionRef<void(Scoped, std::size_t)> work) {
  for_each_bit(states & ~is_unpacked_, [&](std::size_t state) {
    variables_[state] = {layout_.unpack({batch_.before[state], layout_.width()}, unpacked_),
                         layout_.unpack({batch_.after[state], batch_.has_steps ? layout_.width() : 0}, unpacked_)};
  });
  is_unpacked_ |= states;
  Mask failed = 0;
  for_each_bit(states, [&](std::size_t state) {
    try {
      const Evaluator::Evaluation evaluation(evaluator_);
      evaluator_.look_at(variables_[state][0], variables_[state][1]);
      work(evaluator_.restore(term), state);
    } catch (const EvaluationError& error) {
      failed |= bit_for(state);
      errors_.insert_or_assign(state, error);
    }
  });
  return failed;
}

Engine::Truth Engine::test(const Term& term, Mask states) {
  Truth truth;
  if (states == 0 || try_cache([&](Cache& cache) { truth.yes = cache.test(term, states); })) return truth;
  truth.failed = evaluate(term, states, [&](Scoped scoped, std::size_t state) {
    truth.yes |= evaluator_.is_true(scoped) ? bit_for(state) : 0;
  });
  return truth;
}

Engine::Truth Engine::test(std::span<const Term> terms, Mask states) {
  Truth all{states};
  for (const Term& term : terms) {
    const Truth own = test(term, all.yes);
    all = {own.yes, all.failed | own.failed};
  }
  return all;
}

Mask Engine::values(const Term& term, Mask states, std::span<Word> interned) {
  if (try_cache([&](Cache& cache) { std::ranges::copy(cache.values(term, states), interned.begin()); })) return 0;
  return evaluate(term, states, [&](Scoped scoped, std::size_t state) {
    interned[state] = evaluator_.constants().values().intern(evaluator_.value(scoped)).bits();
  });
}

Mask Engine::successors(const Term& action, lts::StepId step, Mask states, Successors& out) {
  if (try_cache([&](Cache& cache) { cache.successors(action, step, states, out); })) return 0;
  return evaluate(action, states, [&](Scoped scoped, std::size_t state) {
    evaluator_.successors(scoped, [&](std::span<const Value> variables) {
      out.add(batch_, bit_for(state), packer_.patch_for(variables, *scoped.expr).data(), step);
      return true;
    });
  });
}

const Expr* Engine::asymmetry() const {
  return evaluator_.asymmetry() != nullptr || !cache_ ? evaluator_.asymmetry() : cache_->evaluator().asymmetry();
}

}  // namespace weft::tla

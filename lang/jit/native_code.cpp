#include "lang/jit/native_code.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "lang/jit/compiler.h"
#include "lang/jit/emitter.h"

namespace weft::jit {
namespace {

std::string name_of_unit(std::size_t unit) { return "unit" + std::to_string(unit); }

/// Inlining and unrolling are done already, so a few passes gain nearly all that -O2 would, in much less time.
constexpr const char* rule_passes =
    "function(simplifycfg,sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg)";
/// These leave a scalar guard with the few kinds of instruction that it was written in.
constexpr const char* scalar_guard_passes = "function(sroa,early-cse)";

struct Job {
  Tier tier;
  Program program;
  std::optional<Program> guard_program;  ///< for the scalar guards, if there are to be vector guards
  std::vector<const ir::Rule*> units;
  std::vector<std::vector<std::uint32_t>> words;  ///< the words that each unit's vector guard reads
};

void compile(Job& job, const std::vector<CostModel::Piece>& share, Library& library) {
  Compiler compiler(job.tier);
  llvm::Module& module = compiler.module();
  llvm::Module scalar_guards("scalar_guards", module.getContext());
  scalar_guards.setDataLayout(module.getDataLayout());
  std::unordered_map<std::size_t, llvm::Function*> scalar_guard_of;
  if (job.guard_program) {
    ModuleEmitter emitter(*job.guard_program, scalar_guards);
    for (const auto& [size, unit, function] : share) {
      if (function == nullptr) scalar_guard_of[unit] = &emitter.add_scalar_guard(*job.units[unit]);
    }
    compiler.optimize(scalar_guards, scalar_guard_passes);
  }

  ModuleEmitter emitter(job.program, module);
  for (const auto& [size, unit, function] : share) {
    if (function != nullptr) {
      emitter.add_function(*function);
      continue;
    }
    const ir::Rule& rule = *job.units[unit];
    std::optional<VectorGuard> vector_guard;
    if (job.guard_program) {
      llvm::Function& scalar_guard = *scalar_guard_of[unit];
      vector_guard.emplace(scalar_guard, job.program.model.width(), compiler.lanes(scalar_guard), rule.is_test);
    }
    emitter.add_rule(rule, vector_guard ? &*vector_guard : nullptr, name_of_unit(unit));
    if (vector_guard) job.words[unit].assign(vector_guard->words().begin(), vector_guard->words().end());
  }
  compiler.add_to(library, job.tier == Tier::Quick ? nullptr : rule_passes);
}

}  // namespace

NativeCode::NativeCode(const ir::Model& model, const analysis::LoopOrderChecks& order_checks, Tier tier) {
  const bool quick = tier == Tier::Quick;
  Job job{.tier = tier,
          .program = {model, order_checks, CostModel(model, quick ? CostModel::quick : CostModel::optimized)},
          .units = model.units()};
  if (!quick) job.guard_program.emplace(model, order_checks, CostModel(model, CostModel::scalar_guard));
  const std::size_t units = job.units.size();
  job.words.resize(units);
  constexpr std::size_t worth_a_thread = 200;
  const auto shares = job.program.costs.shares(
      std::clamp<std::size_t>(job.program.costs.total() / worth_a_thread, 1, tbb::this_task_arena::max_concurrency()));
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, shares.size(), [&](std::size_t i) { compile(job, shares[i], library_); });
  });
  for (std::size_t unit = 0; unit < units; ++unit)
    units_.push_back({library_.function<Code>(name_of_unit(unit)), std::move(job.words[unit])});
}

}  // namespace weft::jit

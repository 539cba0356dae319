#include "lang/jit/native_code.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <functional>
#include <numeric>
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

std::size_t size_of(std::span<const CostModel::Piece> pieces) {
  return std::transform_reduce(pieces.begin(), pieces.end(), std::size_t{0}, std::plus(),
                               std::mem_fn(&CostModel::Piece::size));
}

/// Partitions the pieces into shares of about equal size, enough to keep each thread busy.
std::vector<std::vector<CostModel::Piece>> shared_out(std::vector<CostModel::Piece> pieces) {
  constexpr std::size_t worth_a_thread = 200;
  const std::size_t threads = tbb::this_task_arena::max_concurrency();
  const std::size_t count = std::clamp<std::size_t>(size_of(pieces) / worth_a_thread, 1, (2 * threads) - 1);
  std::ranges::stable_sort(pieces, std::greater(), &CostModel::Piece::size);
  std::vector<std::vector<CostModel::Piece>> shares(std::min(count, pieces.size()));
  std::vector<std::size_t> sizes(shares.size());
  for (const CostModel::Piece& piece : pieces) {
    const auto smallest = std::ranges::min_element(sizes);
    *smallest += piece.size + 1;
    shares[smallest - sizes.begin()].push_back(piece);
  }
  // They are taken from the back, and the largest piece should start first.
  std::ranges::reverse(shares);
  return shares;
}

}  // namespace

NativeCode::NativeCode(const ir::Model& model, std::vector<const ir::Rule*> units,
                       const analysis::LoopOrderChecks& order_checks, Tier tier)
    : model_(model),
      rules_(std::move(units)),
      order_checks_(order_checks),
      tier_(tier),
      costs_(rules_, tier == Tier::Quick ? CostModel::quick : CostModel::optimized),
      units_(rules_.size()) {}

std::vector<std::size_t> NativeCode::sizes_of(std::span<const std::size_t> units) const {
  CostModel::Functions known = functions_;
  std::vector<std::size_t> sizes;
  for (const std::size_t unit : units) sizes.push_back(size_of(costs_.pieces_for(unit, known)));
  return sizes;
}

std::vector<CostModel::Piece> NativeCode::prepare(std::span<const std::size_t> units) {
  if (!library_) library_ = std::make_unique<Library>();
  if (tier_ == Tier::Optimized && !guard_costs_) guard_costs_.emplace(rules_, CostModel::scalar_guard);
  std::vector<CostModel::Piece> pieces;
  for (const std::size_t unit : units)
    std::ranges::copy(costs_.pieces_for(unit, functions_), std::back_inserter(pieces));
  return pieces;
}

void NativeCode::link(std::span<const std::size_t> units) {
  for (const std::size_t unit : units) units_[unit].code = library_->function<Code>(name_of_unit(unit));
}

void NativeCode::compile_all_alone() {
  std::vector<std::size_t> all(units_.size());
  std::iota(all.begin(), all.end(), 0);
  compile_share(prepare(all));
  link(all);
}

void NativeCode::compile(std::span<const std::size_t> units) {
  std::vector<Share> shares = shared_out(prepare(units));
  std::unique_lock lock(mutex_);
  shares_ = std::move(shares);
  const std::size_t count = unfinished_ = shares_.size();
  has_shares_ = true;
  lock.unlock();
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(std::size_t{0}, count, [&](std::size_t /*share*/) { compile_shares(); }); });
  // That runs nothing once another thread's exception has cancelled the search.
  compile_shares();
  lock.lock();
  has_finished_.wait(lock, [&] { return unfinished_ == 0; });
  if (error_) std::rethrow_exception(error_);
  link(units);
}

void NativeCode::compile_shares() {
  std::unique_lock lock(mutex_);
  while (!shares_.empty()) {
    const Share share = std::move(shares_.back());
    shares_.pop_back();
    lock.unlock();
    std::exception_ptr error;
    try {
      compile_share(share);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    if (error) error_ = error;
    if (--unfinished_ == 0) has_finished_.notify_one();
  }
  has_shares_ = false;
}

void NativeCode::compile_share(const Share& share) {
  Compiler compiler(tier_);
  llvm::Module& module = compiler.module();
  llvm::Module scalar_guards("scalar_guards", module.getContext());
  scalar_guards.setDataLayout(module.getDataLayout());
  std::unordered_map<std::size_t, llvm::Function*> scalar_guard_of;
  if (guard_costs_) {
    const Program program{model_, order_checks_, *guard_costs_};
    ModuleEmitter emitter(program, scalar_guards);
    for (const auto& [size, unit, function] : share) {
      if (function == nullptr) scalar_guard_of[unit] = &emitter.add_scalar_guard(*rules_[unit]);
    }
    compiler.optimize(scalar_guards, scalar_guard_passes);
  }

  const Program program{model_, order_checks_, costs_};
  ModuleEmitter emitter(program, module);
  for (const auto& [size, unit, function] : share) {
    if (function != nullptr) {
      emitter.add_function(*function);
      continue;
    }
    const ir::Rule& rule = *rules_[unit];
    std::optional<VectorGuard> vector_guard;
    if (guard_costs_) {
      llvm::Function& scalar_guard = *scalar_guard_of[unit];
      vector_guard.emplace(scalar_guard, model_.width(), compiler.lanes(scalar_guard), rule.is_test);
    }
    emitter.add_rule(rule, vector_guard ? &*vector_guard : nullptr, name_of_unit(unit));
    if (vector_guard) units_[unit].words.assign(vector_guard->words().begin(), vector_guard->words().end());
  }
  compiler.add_to(*library_, tier_ == Tier::Quick ? nullptr : rule_passes);
}

}  // namespace weft::jit

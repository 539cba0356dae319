#include "lang/jit/native_code.h"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <bit>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <utility>

#include "lang/jit/emitter.h"

namespace weft::jit {
namespace {

void check(llvm::Error error) {
  if (error) throw std::runtime_error("LLVM: " + llvm::toString(std::move(error)));
}

template <class T>
T checked(llvm::Expected<T> result) {
  check(result.takeError());
  return std::move(*result);
}

std::string name_of_unit(std::size_t unit) { return "unit" + std::to_string(unit); }

/// Inlining and unrolling are done already, so a few passes gain nearly all that -O2 would, in much less time.
constexpr const char* rule_passes =
    "function(simplifycfg,sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg)";
/// These leave a scalar guard with the few kinds of instruction that it was written in.
constexpr const char* scalar_guard_passes = "function(sroa,early-cse)";

void optimize(llvm::Module& module, llvm::TargetMachine& target, const char* pipeline) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&target);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(call_graph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graph, modules);
  llvm::ModulePassManager passes;
  check(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

/// The words in a vector register.
unsigned lanes_of(const llvm::TargetMachine& target, const llvm::Function& function) {
  const llvm::TypeSize bits =
      target.getTargetTransformInfo(function).getRegisterBitWidth(llvm::TargetTransformInfo::RGK_FixedWidthVector);
  return static_cast<unsigned>(std::clamp<std::size_t>(std::bit_floor(bits.getFixedValue() / ir::word_bits), 2, 8));
}

struct Job {
  Program program;
  std::optional<Program> guard_program;  ///< for the scalar guards, if there are to be vector guards
  llvm::orc::JITTargetMachineBuilder machine;
  std::vector<const ir::Rule*> units;
  std::vector<std::vector<std::uint32_t>> words;  ///< the words that each unit's vector guard reads
};

/// An object file with these pieces.
std::unique_ptr<llvm::MemoryBuffer> compile(Job& job, const std::vector<CostModel::Piece>& share) {
  llvm::orc::JITTargetMachineBuilder machine = job.machine;
  const std::unique_ptr<llvm::TargetMachine> target = checked(machine.createTargetMachine());
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  llvm::Module module("model", context);
  module.setDataLayout(target->createDataLayout());
  module.setTargetTriple(target->getTargetTriple().str());

  llvm::Module scalar_guards("scalar_guards", context);
  scalar_guards.setDataLayout(module.getDataLayout());
  std::unordered_map<std::size_t, llvm::Function*> scalar_guard_of;
  if (job.guard_program) {
    ModuleEmitter emitter(*job.guard_program, scalar_guards);
    for (const auto& [size, unit, function] : share) {
      if (function == nullptr) scalar_guard_of[unit] = &emitter.add_scalar_guard(*job.units[unit]);
    }
    optimize(scalar_guards, *target, scalar_guard_passes);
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
      vector_guard.emplace(scalar_guard, job.program.model.width(), lanes_of(*target, scalar_guard), rule.is_test);
    }
    emitter.add_rule(rule, vector_guard ? &*vector_guard : nullptr, name_of_unit(unit));
    if (vector_guard) job.words[unit].assign(vector_guard->words().begin(), vector_guard->words().end());
  }

  std::string complaint;
  if (llvm::raw_string_ostream stream(complaint); llvm::verifyModule(module, &stream)) {
    throw std::runtime_error("invalid LLVM IR: " + complaint);
  }
  if (target->getOptLevel() != llvm::CodeGenOptLevel::None) optimize(module, *target, rule_passes);
  return checked(llvm::orc::SimpleCompiler(*target)(module));
}

}  // namespace

struct NativeCode::Session {
  std::unique_ptr<llvm::orc::LLJIT> jit;
};

NativeCode::NativeCode(const ir::Model& model, const analysis::LoopOrderChecks& order_checks, Tier tier)
    : session_(std::make_unique<Session>()) {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
  auto machine = checked(llvm::orc::JITTargetMachineBuilder::detectHost());
  const bool quick = tier == Tier::Quick;
  machine.setRelocationModel(llvm::Reloc::PIC_)
      .setCodeGenOptLevel(quick ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Less);
  session_->jit = checked(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(machine).create());

  Job job{.program = {model, order_checks, CostModel(model, quick ? CostModel::quick : CostModel::optimized)},
          .machine = machine,
          .units = model.units()};
  if (!quick) job.guard_program.emplace(model, order_checks, CostModel(model, CostModel::scalar_guard));
  const std::size_t units = job.units.size();
  job.words.resize(units);
  constexpr std::size_t worth_a_thread = 200;
  const auto shares = job.program.costs.shares(
      std::clamp<std::size_t>(job.program.costs.total() / worth_a_thread, 1, tbb::this_task_arena::max_concurrency()));
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> objects(shares.size());
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, shares.size(), [&](std::size_t i) { objects[i] = compile(job, shares[i]); });
  });
  for (auto& object : objects) check(session_->jit->addObjectFile(std::move(object)));
  for (std::size_t unit = 0; unit < units; ++unit) {
    units_.push_back(
        {checked(session_->jit->lookup(name_of_unit(unit))).toPtr<decltype(Unit::code)>(), std::move(job.words[unit])});
  }
}

NativeCode::~NativeCode() = default;

}  // namespace weft::jit

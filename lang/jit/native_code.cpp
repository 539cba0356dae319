#include "lang/jit/native_code.h"

#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <string>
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
void optimize(llvm::Module& module, llvm::TargetMachine& target) {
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
  check(builder.parsePassPipeline(
      passes, "function(simplifycfg,sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg)"));
  passes.run(module, modules);
}

/// An object file with every `parts`th unit from `part` on, and its own copy of the functions that they call.
std::unique_ptr<llvm::MemoryBuffer> compile(const Program& program, llvm::orc::JITTargetMachineBuilder machine,
                                            std::size_t part, std::size_t parts) {
  const std::unique_ptr<llvm::TargetMachine> target = checked(machine.createTargetMachine());
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  llvm::Module module("model", context);
  module.setDataLayout(target->createDataLayout());
  module.setTargetTriple(target->getTargetTriple().str());

  ModuleEmitter emitter(program, module);
  const std::vector<const ir::Rule*> units = program.model.units();
  for (std::size_t unit = part; unit < units.size(); unit += parts) emitter.add_rule(*units[unit], name_of_unit(unit));

  std::string complaint;
  if (llvm::raw_string_ostream stream(complaint); llvm::verifyModule(module, &stream)) {
    throw std::runtime_error("invalid LLVM IR: " + complaint);
  }
  optimize(module, *target);
  return checked(llvm::orc::SimpleCompiler(*target)(module));
}

}  // namespace

struct NativeCode::Session {
  std::unique_ptr<llvm::orc::LLJIT> jit;
};

NativeCode::NativeCode(const ir::Model& model, const analysis::Precautions& precautions)
    : session_(std::make_unique<Session>()) {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
  auto machine = checked(llvm::orc::JITTargetMachineBuilder::detectHost());
  machine.setRelocationModel(llvm::Reloc::PIC_).setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
  session_->jit = checked(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(machine).create());

  const Program program{model, precautions, CostModel(model)};
  const std::size_t units = model.units().size();
  constexpr std::size_t worth_a_thread = 200;
  const std::size_t parts = std::clamp<std::size_t>(std::min(units, program.costs.total() / worth_a_thread), 1,
                                                    tbb::this_task_arena::max_concurrency());
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> objects(parts);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, parts,
                      [&](std::size_t part) { objects[part] = compile(program, machine, part, parts); });
  });
  for (auto& object : objects) check(session_->jit->addObjectFile(std::move(object)));
  for (std::size_t unit = 0; unit < units; ++unit) {
    rules_.push_back(checked(session_->jit->lookup(name_of_unit(unit))).toPtr<NativeRule>());
  }
}

NativeCode::~NativeCode() = default;

}  // namespace weft::jit

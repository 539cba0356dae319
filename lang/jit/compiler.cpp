#include "lang/jit/compiler.h"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "lts/state.h"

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

llvm::orc::JITTargetMachineBuilder host(Tier tier) {
  static const llvm::orc::JITTargetMachineBuilder detected = [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    return checked(llvm::orc::JITTargetMachineBuilder::detectHost());
  }();
  llvm::orc::JITTargetMachineBuilder machine = detected;
  // The linker keeps each module together. With the default, large model the quick tier has no fast way to emit a call.
  machine.setRelocationModel(llvm::Reloc::PIC_)
      .setCodeModel(llvm::CodeModel::Small)
      .setCodeGenOptLevel(tier == Tier::Quick ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Less);
  return machine;
}

}  // namespace

struct Library::Session {
  std::unique_ptr<llvm::orc::LLJIT> jit;
};

Library::Library()
    : session_(std::make_unique<Session>(
          Session{checked(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(host(Tier::Quick)).create())})) {}

Library::~Library() = default;

std::uintptr_t Library::address_of(const std::string& name) { return checked(session_->jit->lookup(name)).getValue(); }

Compiler::Compiler(Tier tier) : target_(checked(host(tier).createTargetMachine())), module_("model", context_) {
  context_.setDiscardValueNames(true);
  module_.setDataLayout(target_->createDataLayout());
  module_.setTargetTriple(target_->getTargetTriple().str());
}

Compiler::~Compiler() = default;

unsigned Compiler::lanes(const llvm::Function& function) const {
  const llvm::TypeSize bits =
      target_->getTargetTransformInfo(function).getRegisterBitWidth(llvm::TargetTransformInfo::RGK_FixedWidthVector);
  return static_cast<unsigned>(std::clamp<std::size_t>(std::bit_floor(bits.getFixedValue() / lts::word_bits), 2, 8));
}

void Compiler::optimize(llvm::Module& module, const char* pipeline) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(target_.get());
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(call_graph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graph, modules);
  llvm::ModulePassManager passes;
  check(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

void Compiler::add_to(Library& library, const char* pipeline) {
  std::string complaint;
  if (llvm::raw_string_ostream stream(complaint); llvm::verifyModule(module_, &stream))
    throw std::runtime_error("invalid LLVM IR: " + complaint);
  if (pipeline != nullptr) optimize(module_, pipeline);
  check(library.session_->jit->addObjectFile(checked(llvm::orc::SimpleCompiler(*target_)(module_))));
}

}  // namespace weft::jit

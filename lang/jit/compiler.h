#pragma once

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <cstdint>
#include <memory>
#include <string>

#include "lang/jit/library.h"

namespace llvm {
class TargetMachine;
}

namespace weft::jit {

/// Turns one module into code for this machine. Each thread needs its own. Throws std::runtime_error if LLVM fails.
class Compiler {
 public:
  explicit Compiler(Tier tier);
  ~Compiler();

  llvm::Module& module() { return module_; }
  /// Returns the number of words in a vector register.
  unsigned lanes(const llvm::Function& function) const;
  /// Runs a pipeline of passes, as `opt` writes one.
  void optimize(llvm::Module& module, const char* pipeline);
  /// Optimizes the module, if there is a pipeline, and adds its code to the library.
  void add_to(Library& library, const char* pipeline = nullptr);

 private:
  std::unique_ptr<llvm::TargetMachine> target_;
  llvm::LLVMContext context_;
  llvm::Module module_;
};

}  // namespace weft::jit

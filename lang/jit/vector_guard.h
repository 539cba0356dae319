#pragma once

#include <llvm/IR/IRBuilder.h>

#include <cstddef>
#include <cstdint>
#include <set>

namespace weft::jit {

/// The result of a scalar guard, or of a function of the model.
enum Status : std::uint8_t { Done, Failed, Abandoned };

/// A guard that is tried on several states at once, in vector registers and without a branch.
///
/// It is made by if-conversion of the scalar guard, `Status guard(state, firings, a trip for each parameter)`.
/// Each block of that becomes a mask of the states that get there. Where a loop, a call or a store is in the way,
/// the states that get there are left undecided.
class VectorGuard {
 public:
  /// Each member has a bit for each position of the batch. Those outside [first, end) mean nothing.
  struct Result {
    llvm::Value* candidates = nullptr;
    /// This is null if some states may be undecided. Else the guard holds in just the candidates, and fails in these.
    llvm::Value* failed = nullptr;
  };
  struct Input {
    llvm::Value* columns = nullptr;  ///< see Batch
    llvm::Value* first = nullptr;
    llvm::Value* end = nullptr;
  };

  /// `width` is that of a state, and `lanes` that of the host's vectors, both in words.
  VectorGuard(llvm::Function& scalar_guard, std::size_t width, unsigned lanes, bool is_test);

  /// Adds the code for one instance.
  Result emit(llvm::IRBuilder<>& code, const Input& input, llvm::ArrayRef<llvm::Value*> trips);

  /// Returns the words of a state that the code so far may read.
  const std::set<std::uint32_t>& words() const { return words_; }

 private:
  class Widener;

  llvm::Function& scalar_guard_;
  std::size_t width_;
  unsigned lanes_;
  std::size_t budget_;  ///< the instructions of the scalar guard that it may follow
  std::set<std::uint32_t> words_;
};

}  // namespace weft::jit

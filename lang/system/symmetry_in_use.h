#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <tuple>
#include <utility>

#include "lang/analysis/symmetry.h"
#include "lang/symmetry/cells.h"
#include "lang/symmetry/first_sort.h"
#include "lang/system/options.h"

namespace weft::lang {

/// The symmetry that one search relies on, and the evidence against it, if any thread finds some.
class SymmetryInUse {
 public:
  /// `stored` is the type of a stored state. A submodel's evidence goes to its `parent`.
  SymmetryInUse(const ir::Model& model, const ir::Type& stored, analysis::Symmetry symmetry, SymmetryInUse* parent,
                EngineChoice engine)
      : symmetry_(std::move(symmetry)),
        cells_(*model.state, symmetry_.scalarsets()),
        stored_cells_(&stored == model.state ? nullptr
                                             : std::make_unique<symmetry::Cells>(stored, symmetry_.scalarsets())),
        first_sort_(stored_cells(), when_to_compile(engine)),
        parent_(parent) {}

  const analysis::Symmetry& symmetry() const { return symmetry_; }
  const symmetry::Cells& cells() const { return cells_; }
  const symmetry::Cells& stored_cells() const { return stored_cells_ ? *stored_cells_ : cells_; }
  symmetry::FirstSort& first_sort() { return first_sort_; }

  /// Records a refutation. Of several, the first in the file is kept, whichever thread was faster.
  void refute(const ir::Asymmetry& asymmetry) {
    const auto rank = [](const ir::Asymmetry& a) { return std::tie(a.span.begin, a.scalarset->serial, a.reason); };
    if (parent_ != nullptr) parent_->refute(asymmetry);
    const std::scoped_lock lock(mutex_);
    if (!refutation_ || rank(asymmetry) < rank(*refutation_)) refutation_ = asymmetry;
  }
  /// Returns the refutation, if there is one. It may not be called while a search runs.
  const std::optional<ir::Asymmetry>& refutation() const { return refutation_; }

 private:
  static symmetry::FirstSort::Compile when_to_compile(EngineChoice engine) {
    using enum symmetry::FirstSort::Compile;
    if (engine == EngineChoice::Auto) return IfItPays;
    return engine == EngineChoice::Native ? AtOnce : Never;
  }

  analysis::Symmetry symmetry_;
  symmetry::Cells cells_;
  std::unique_ptr<symmetry::Cells> stored_cells_;
  symmetry::FirstSort first_sort_;
  SymmetryInUse* parent_;
  std::mutex mutex_;
  std::optional<ir::Asymmetry> refutation_;
};

}  // namespace weft::lang

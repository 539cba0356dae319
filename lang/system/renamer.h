#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "explorer/system.h"
#include "lang/symmetry/canonicalizer.h"
#include "lang/system/fairness_constraints.h"

namespace weft::lang {

/// Renames the states, fairness constraints and atoms of a model, for one thread.
class ModelRenamer final : public explorer::Renamer {
 public:
  ModelRenamer(const ir::Model& model, const symmetry::Cells& cells, symmetry::Canonicalizer& canonicalizer,
               FairnessConstraints& constraints)
      : model_(model), cells_(cells), canonicalizer_(canonicalizer), constraints_(constraints) {}

  std::vector<lts::Renaming> generators() const override { return cells_.generators(cells_.scalarsets()); }
  lts::Renaming canonicalize(std::span<lts::Word> state) override { return canonicalizer_.rename_to_canonical(state); }
  std::vector<lts::Renaming> canonicalize_all(lts::MutableStates states) override {
    return canonicalizer_.rename_to_canonical(states);
  }
  lts::State rename_state(lts::StateView state, const lts::Renaming& renaming) override;
  std::uint32_t rename_obligation(std::uint32_t id, const lts::Renaming& renaming) override;
  std::uint32_t rename_atom(lts::PropertyId property, std::uint32_t atom, const lts::Renaming& renaming) const override;

 private:
  /// A message is renamed as if it were a whole state.
  struct OfMessage {
    OfMessage(const ir::Type& type, const symmetry::Cells& like)
        : cells(type, like.scalarsets()), renamer(cells, type) {}

    symmetry::Cells cells;
    symmetry::Canonicalizer renamer;
  };

  const ir::Model& model_;
  const symmetry::Cells& cells_;
  symmetry::Canonicalizer& canonicalizer_;
  FairnessConstraints& constraints_;
  std::map<const ir::Type*, OfMessage> messages_;
  FairnessConstraint image_;
};

}  // namespace weft::lang

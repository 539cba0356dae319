#pragma once

#include <cstddef>
#include <memory>
#include <set>
#include <string>

#include "lang/murphi/reader.h"
#include "lang/system/model_system.h"
#include "properties/check.h"

namespace weft::test {

struct Settings {
  lang::EngineChoice engine = lang::EngineChoice::Interpret;
  bool symmetry = true;
  std::size_t threads = 1;
  bool deadlock = false;
  properties::Por por = properties::Por::Off;
};

std::unique_ptr<const ir::Model> read_murphi(const std::string& text);
std::unique_ptr<const ir::Model> read_weft(const std::string& text);
properties::Verdict check(const ir::Model& model, Settings settings = {});

/// `verified 12 30` (states, transitions), or `invariant 3` (kind, steps).
std::string summary(const properties::Verdict& verdict);
/// All that a user is told, but for the time.
std::string full_answer(const properties::Verdict& verdict);

/// The states reachable without any reduction, by a search too simple to be wrong, and no more than `most`.
std::set<lts::State> reachable_states(const ir::Model& model, std::size_t most);

}  // namespace weft::test

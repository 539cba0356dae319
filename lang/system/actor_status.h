#pragma once

#include <vector>

#include "lang/ir/model.h"
#include "lts/description.h"

namespace weft::lang {

/// Returns the status of each node and thread, as far as the state itself tells: none is Blocked.
std::vector<lts::ActorStatus> actor_statuses(const ir::Model& model, lts::StateView state);

}  // namespace weft::lang

#pragma once

#include "lang/frontend.h"

namespace weft::tla {

lang::Frontend frontend();

}  // namespace weft::tla

#pragma once

// Generated models, lowered. A property that fails shows their text.

#include <rapidcheck.h>

#include <memory>
#include <string>

#include "support/checking.h"
#include "support/random_murphi.h"
#include "support/random_weft.h"

namespace weft::test {

inline std::unique_ptr<const ir::Model> random_murphi_model() {
  const std::string text = random_murphi();
  RC_LOG(text);
  return read_murphi(text);
}

inline std::unique_ptr<const ir::Model> random_weft_model() {
  const std::string text = random_weft();
  RC_LOG(text);
  return read_weft(text);
}

}  // namespace weft::test

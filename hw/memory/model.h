#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "hw/memory/test.h"

namespace weft::hw::memory {

enum class Model : std::uint8_t { Sc, Tso, Pso, Armv8, Rc11 };

constexpr std::array<std::string_view, 5> model_names{"sc", "tso", "pso", "armv8", "rc11"};

constexpr std::string_view name_of(Model model) { return model_names.at(static_cast<std::size_t>(model)); }

constexpr Model default_model(Architecture architecture) {
  if (architecture == Architecture::C) return Model::Rc11;
  return architecture == Architecture::AArch64 ? Model::Armv8 : Model::Tso;
}

/// Does the model give the architecture's instructions a meaning?
constexpr bool applies(Model model, Architecture architecture) {
  return model <= Model::Pso || model == default_model(architecture);
}

constexpr bool has_store_buffers(Model model) { return model == Model::Tso || model == Model::Pso; }

}  // namespace weft::hw::memory

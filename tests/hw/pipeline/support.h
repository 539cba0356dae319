#pragma once

#include <memory>
#include <string>

#include "hw/pipeline/study.h"

namespace weft::test {

inline hw::pipeline::Program assemble(const std::string& text, const hw::pipeline::ReadOptions& options = {}) {
  return hw::pipeline::read_program(std::make_shared<const Source>("test.s", text), options);
}

/// A machine that comes with weft, with `from` in its file changed to `to`.
hw::pipeline::Machine machine_named(const std::string& name, const std::string& from = "", const std::string& to = "");

inline hw::pipeline::Study study_of(const std::string& text, const hw::pipeline::Machine& machine,
                                    const hw::pipeline::Request& request = {},
                                    const hw::pipeline::ReadOptions& options = {}) {
  return hw::pipeline::study(assemble(text, options), machine, request, [] { return false; });
}

/// `line: message` of the first InputError that `action` throws.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return std::to_string(error.errors().front().line) + ": " + error.what();
  }
  return "no error";
}

/// What an optional must hold.
template <class T>
const T& held(const std::optional<T>& optional) {
  if (!optional) throw std::bad_optional_access();
  return *optional;
}

/// One of the machines that come with weft, with its switches at random, or a two-way one with a deep memory.
hw::pipeline::Machine random_machine();

}  // namespace weft::test

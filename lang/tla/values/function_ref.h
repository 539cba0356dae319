#pragma once

#include <functional>
#include <type_traits>

namespace weft::tla {

template <class Signature>
class FunctionRef;

/// A callable that is only borrowed, and so costs no allocation. It is for parameters.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class Callable>
    requires std::is_invocable_r_v<Result, const Callable&, Arguments...>
  // NOLINTNEXTLINE(google-explicit-constructor): converts as a std::function does
  FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* erased, Arguments... arguments) -> Result {
          return (*static_cast<const Callable*>(erased))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(callable_, arguments...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace weft::tla

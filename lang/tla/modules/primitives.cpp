#include <array>

#include "base/spelling.h"
#include "lang/tla/modules/standard_modules.h"
#include "lang/tla/spec/natives.h"

namespace weft::tla {
namespace {

struct PrimitiveRow {
  std::string_view module;
  std::string_view names;
  std::size_t parameters = 0;
  Op op{};
};

constexpr auto primitive_rows = std::to_array<PrimitiveRow>({
    {"Naturals", "Nat", 0, Op::Nat},
    {"Naturals", "+", 2, Op::Plus},
    {"Naturals", "-", 2, Op::Minus},
    {"Naturals", "*", 2, Op::Times},
    {"Naturals", "^", 2, Op::Power},
    {"Naturals", "\\div", 2, Op::Divide},
    {"Naturals", "%", 2, Op::Modulo},
    {"Naturals", "<", 2, Op::Less},
    {"Naturals", ">", 2, Op::Greater},
    {"Naturals", "\\leq", 2, Op::LessOrEqual},
    {"Naturals", "\\geq", 2, Op::GreaterOrEqual},
    {"Naturals", "..", 2, Op::Range},
    {"Integers", "Int", 0, Op::Int},
    {"Integers", "-.", 1, Op::Negate},
    {"Sequences", "Seq", 1, Op::Seq},
    {"FiniteSets", "IsFiniteSet", 1, Op::IsFiniteSet},
    {"Reals", "Real Infinity", 0, Op::Refused},
    {"Reals", "/", 2, Op::Refused},
    {"TLC", "JavaTime Any", 0, Op::Refused},
    {"TLCExt", "Trace CounterExample", 0, Op::Refused},
    {"TLCExt", "ToTrace TLCDefer PickSuccessor TLCFP TLCEvalDefinition", 1, Op::Refused},
    {"TLCExt", "AssertError TLCGetOrDefault", 2, Op::Refused},
    {"Randomization", "TestRandomSetOfSubsets", 3, Op::Refused},
    {"Json", "ToJson ToJsonArray ToJsonObject JsonDeserialize ndJsonDeserialize", 1, Op::Refused},
    {"Json", "JsonSerialize ndJsonSerialize", 2, Op::Refused},
    {"IOUtils", "IOEnv", 0, Op::Record},
    // The definitions of these in the community modules only hold the place of code in Java.
    {"IOUtils", "IOExec", 1, Op::Refused},
    {"IOUtils", "IODeserialize Deserialize IOEnvExec IOExecTemplate", 2, Op::Refused},
    {"IOUtils", "IOSerialize Serialize IOEnvExecTemplate", 3, Op::Refused},
    {"CSV", "CSVRecords", 1, Op::Refused},
    {"CSV", "CSVWrite CSVRead", 3, Op::Refused},
    {"CSV", "CSVWriteRecord", 4, Op::Refused},
    {"Statistics", "ChiSquare", 3, Op::Refused},
    {"GraphViz", "DotDiGraph", 3, Op::Refused},
    {"SVG", "SVGElemToString", 1, Op::Refused},
    {"SVG", "NodesOfDirectedMultiGraph PointOnLine", 3, Op::Refused},
    {"SVG", "NodeOfRingNetwork", 5, Op::Refused},
    {"VectorClocks", "CausalOrder", 4, Op::Refused},
});

}  // namespace

std::optional<Primitive> find_primitive(std::string_view module, std::string_view name, std::size_t parameters) {
  const std::span<const NativeName> all = natives();
  for (std::size_t i = 0; i < all.size(); ++i)
    if (all[i].module == module && all[i].name == name && all[i].parameters == parameters)
      return Primitive{Op::Native, i};
  for (const PrimitiveRow& row : primitive_rows)
    if (row.module == module && row.parameters == parameters && among(name, row.names)) return Primitive{row.op};
  return std::nullopt;
}

}  // namespace weft::tla

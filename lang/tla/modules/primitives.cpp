#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

#include "base/spelling.h"
#include "lang/tla/modules/standard_modules.h"
#include "lang/tla/spec/natives.h"
#include "lang/tla/syntax/lexer.h"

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
    {"Toolbox", "_TETrace", 0, Op::Refused},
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

/// TLC has no code for these natives, so they stand only for the definitions whose values they give.
constexpr auto usual_definitions = std::to_array<std::string_view>({
    R"(Max(set) == CHOOSE most \in set : \A other \in set : most >= other)",
    R"(Min(set) == CHOOSE least \in set : \A other \in set : least <= other)",
    R"(MapThenFoldSet(Join(_, _), start, Map(_), Pick(_), set) ==
         LET over[rest \in SUBSET set] ==
               IF rest = {} THEN start ELSE LET one == Pick(rest) IN Join(Map(one), over[rest \ {one}])
         IN over[set])",
});

/// A module with the name of a community module is taken for that one if it defines all of these, as each version does.
struct CommunityModule {
  std::string_view name;
  std::array<std::string_view, 3> definitions;
};
constexpr auto community_modules = std::to_array<CommunityModule>({
    {"SequencesExt", {"ToSet", "TupleOf", "IsPrefix"}},
    {"FiniteSetsExt", {"Quantify", "kSubset", "SymDiff"}},
    {"Functions", {"Restrict", "Injection", "Bijection"}},
    {"BagsExt", {"BagAdd", "BagRemove", "FoldBag"}},
    {"Combinatorics", {"factorial", "choose", "choose"}},
    {"IOUtils", {"IOSerialize", "IODeserialize", "IOExec"}},
});

/// Returns the tokens of a definition from its name on, with numbers in place of names.
std::vector<std::string> shape_of(const Source& source, std::uint32_t begin, std::uint32_t end) {
  std::map<std::string, std::size_t> numbers;
  std::vector<std::string> shape;
  for (const syntax::Token& token : syntax::loose_tokens(source, begin, end)) {
    const bool is_name = token.kind == syntax::Token::Kind::Identifier;
    shape.push_back(is_name ? "name " + std::to_string(numbers.emplace(token.text, numbers.size()).first->second)
                            : token.text);
  }
  return shape;
}

bool is_users_own(const syntax::Declaration& definition) {
  const std::string_view module = definition.module->name.text();
  if (among(module, "Bags Reals Toolbox")) return as_standard(*definition.module) == nullptr;
  for (const std::string_view usual : usual_definitions) {
    if (!among(module, "FiniteSetsExt Folds") || !usual.starts_with(definition.name + "(")) continue;
    const Source source("", std::string(usual));
    return shape_of(source, 0, Source::max_bytes) !=
           shape_of(*definition.span.source, definition.span.begin, definition.whole.end);
  }
  const auto* const community = std::ranges::find(community_modules, module, &CommunityModule::name);
  return community != community_modules.end() &&
         !std::ranges::all_of(community->definitions, [&](std::string_view name) {
           return std::ranges::count(definition.module->units, name, &syntax::Declaration::name) > 0;
         });
}

}  // namespace

std::optional<Primitive> find_primitive(const syntax::Declaration& definition) {
  if (is_users_own(definition)) return std::nullopt;
  const std::string_view module = definition.module->name.text();
  const std::string& name = definition.name;
  const std::size_t parameters = definition.parameters.size();
  const std::span<const NativeName> all = natives();
  for (std::size_t i = 0; i < all.size(); ++i)
    if (all[i].module == module && all[i].name == name && all[i].parameters == parameters)
      return Primitive{Op::Native, i};
  for (const PrimitiveRow& row : primitive_rows)
    if (row.module == module && row.parameters == parameters && among(name, row.names)) return Primitive{row.op};
  return std::nullopt;
}

}  // namespace weft::tla

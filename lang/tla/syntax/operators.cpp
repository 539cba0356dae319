#include "lang/tla/syntax/operators.h"

#include <array>
#include <unordered_map>

#include "lang/tla/syntax/words.h"

namespace weft::tla::syntax {
namespace {

struct OperatorRow {
  Operator precedence;
  std::string_view symbols;  ///< commas separate the spellings of one, of which the first is its name
};

constexpr Operator prefix(int low, int high) { return {Fixity::Prefix, low, high, false}; }
constexpr Operator infix(int low, int high) { return {Fixity::Infix, low, high, false}; }
constexpr Operator chained(int low, int high) { return {Fixity::Infix, low, high, true}; }

// Where SANY and the book differ, as they do on SUBSET, UNION and DOMAIN, these follow SANY.
constexpr auto operator_rows = std::to_array<OperatorRow>({
    {infix(1, 1), "=>,⇒"},
    {infix(2, 2), R"(\equiv,<=>,≡,⇔ ~>,↝ -+->,⇸)"},
    {chained(3, 3), R"(\land,/\,∧ \lor,\/,∨)"},
    {prefix(4, 4), R"(\lnot,~,\neg,¬)"},
    {prefix(4, 15), "[],□ <>,◇ ENABLED UNCHANGED"},
    {infix(5, 5), R"(= /=,#,≠ < > \leq,<=,=<,≤ \geq,>=,≥ \in,∈ \notin,∉ :=,≔ ::=,⩴ |-,⊢ |=,⊨ -|,⊣ =|,⫤)"},
    {infix(5, 5), R"(\subset,⊂ \subseteq,⊆ \supset,⊃ \supseteq,⊇ \prec,≺ \preceq,⪯ \succ,≻ \succeq,⪰ \ll,≪ \gg,≫)"},
    {infix(5, 5), R"(\sqsubset,⊏ \sqsubseteq,⊑ \sqsupset,⊐ \sqsupseteq,⊒)"},
    {infix(5, 5), R"(\sim,∼ \simeq,≃ \asymp,≍ \approx,≈ \cong,≅ \doteq,≐ \propto,∝)"},
    {chained(5, 14), R"(\cdot,⋅)"},
    {chained(6, 6), "@@"},
    {infix(7, 7), ":> <:"},
    {infix(8, 8), R"(\)"},
    {chained(8, 8), R"(\intersect,\cap,∩ \union,\cup,∪)"},
    {infix(9, 9), "..,‥ ...,…"},
    {infix(9, 13), "!!,‼"},
    {chained(9, 13), R"($ $$ ??,⁇ ## \uplus,⊎ \sqcap,⊓ \sqcup,⊔)"},
    {infix(9, 14), R"(\wr,≀)"},
    {chained(10, 10), R"(+ ++ \oplus,(+),⊕)"},
    {infix(10, 11), "%"},
    {chained(10, 11), "%% | ||,‖"},
    {prefix(10, 13), "SUBSET UNION DOMAIN"},
    {chained(10, 13), R"(\times,\X,×)"},
    {chained(11, 11), R"(- -- \ominus,(-),⊖)"},
    {prefix(12, 12), "-."},
    {infix(13, 13), R"(/ // \div,÷ \oslash,(/),⊘)"},
    {chained(13, 13), R"(* ** & && \odot,(.),⊙ \otimes,(\X),⊗ \o,\circ,∘ \star,⋆ \bigcirc,◯ \bullet,●)"},
    {infix(14, 14), "^ ^^"},
    {{Fixity::Postfix, 15, 15, false}, "' ^+,⁺ ^* ^#"},
});

constexpr std::string_view marks = R"(( ) [ ] ]_ { } <<,⟨ >>,⟩ >>_,⟩_ : ::,∷ . ! @ ==,≜ <-,← ->,→ |->,↦ )"
                                   R"(\A,\forall,∀ \E,\exists,∃ \AA,∀∀ \EE,∃∃ Nat,ℕ Int,ℤ Real,ℝ)";

struct SymbolTable {
  SymbolTable() {
    for (const OperatorRow& row : operator_rows)
      for (const std::string_view symbol : split(row.symbols)) operators.emplace(add(symbol), row.precedence);
    for (const std::string_view mark : split(marks)) add(mark);
  }

  std::string_view add(std::string_view symbol) {
    const std::vector<std::string_view> spellings = split(symbol, ',');
    for (const std::string_view spelling : spellings) names.emplace(spelling, spellings.front());
    return spellings.front();
  }

  std::unordered_map<std::string_view, Operator> operators;
  std::unordered_map<std::string_view, std::string_view> names{{",", ","}};
};

const SymbolTable& symbol_table() {
  static const SymbolTable table;
  return table;
}

}  // namespace

const Operator* find_operator(std::string_view name) {
  const auto found = symbol_table().operators.find(name);
  return found == symbol_table().operators.end() ? nullptr : &found->second;
}

std::string_view name_of_symbol(std::string_view spelling) {
  const auto found = symbol_table().names.find(spelling);
  return found == symbol_table().names.end() ? std::string_view() : found->second;
}

}  // namespace weft::tla::syntax

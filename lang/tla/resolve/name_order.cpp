// TLC sorts texts by when it first meets them, be it as a value or as any other token. It reads the configuration,
// then the other tokens of all modules, and only then their strings.

#include "lang/tla/resolve/name_order.h"

#include <string_view>
#include <unordered_map>
#include <utility>

#include "lang/tla/modules/standard_modules.h"
#include "lang/tla/syntax/words.h"

namespace weft::tla::resolver {
namespace {

/// What TLC meets before it reads any module.
constexpr std::string_view words_of_the_language =
    R"(STRING FALSE TRUE BOOLEAN = /= . ' \lnot \neg \land \lor \equiv => SUBSET UNION DOMAIN \subseteq \in \notin \ )"
    R"(\intersect \union \times ~> [] <> ENABLED UNCHANGED \cdot -+-> [ ^ / * - -. + ^+ ^* ^# < \leq > \geq ... .. | )"
    R"(|| && & $$ $ ?? %% % ## ++ -- ** // ^^ @@ !! |- |= -| =| <: :> := ::= \oplus \ominus \odot \oslash \otimes )"
    R"(\uplus \sqcap \sqcup \div \wr \star \o \bigcirc \bullet \prec \succ \preceq \succeq \sim \simeq \ll \gg )"
    R"(\asymp \subset \supset \supseteq \approx \cong \sqsubset \sqsubseteq \sqsupset \sqsupseteq \doteq \propto )"
    R"(~ /\ \/ <=> # <= =< >= \X \cap \cup \circ (+) (-) (.) (/) (\X) @)";

class NameOrder {
 public:
  explicit NameOrder(const std::vector<std::string>& names) : positions_(names.size()) {
    for (const std::string& name : names) unmet_.emplace(name, unmet_.size());
  }

  void meet(std::string_view text) {
    const auto found = unmet_.find(text);
    if (found == unmet_.end()) return;
    positions_[found->second] = std::ssize(sorted_);
    sorted_.emplace_back(text);
    unmet_.erase(found);
  }

  void meet(const Configuration::Value& value) {
    if (value.op == Op::String || value.op == Op::ModelValue) meet(value.text);
    meet_all(value.elements);
  }

  void meet_all(const auto& list) {
    for (const auto& item : list) meet(item);
  }

  void apply_to(Spec& spec) && {
    for (Expr& expr : spec.expressions)
      if (expr.op == Op::String || expr.op == Op::ModelValue)
        expr.number = positions_[static_cast<std::size_t>(expr.number)];
    spec.names = std::move(sorted_);
  }

 private:
  std::unordered_map<std::string_view, std::size_t> unmet_;
  std::vector<std::int64_t> positions_;
  std::vector<std::string> sorted_;
};

}  // namespace

void sort_names(Spec& spec, const ParsedSpec& parsed, const Names& names,
                std::span<const Configuration::Constant> constants) {
  NameOrder order(spec.names);
  for (const Configuration::Constant& constant : constants) {
    order.meet_all(constant.arguments);
    order.meet(constant.value);
  }
  order.meet_all(syntax::split(words_of_the_language));
  for (const auto& file : parsed.files) {
    if (const StandardModule* standard = as_standard(file->module()))
      order.meet_all(syntax::split(standard->words_in_tlc));
    else
      order.meet_all(file->spellings);
  }
  order.meet_all(names.strings());
  // Only those of IOEnv are left.
  order.meet_all(spec.names);
  std::move(order).apply_to(spec);
}

}  // namespace weft::tla::resolver

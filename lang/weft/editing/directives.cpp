#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <string_view>
#include <vector>

#include "lang/weft/editing/editing.h"
#include "lang/weft/syntax/parser.h"

namespace weft::weftlang {
namespace {

using syntax::Decl;
using syntax::DeclPtr;
using syntax::Expr;
using Kind = Decl::Kind;

std::optional<Span> assertion_named(std::string_view name, const Expr& code) {
  if (code.kind == Expr::Kind::Assert && code.word() == name) return code.name;
  for (const syntax::ExprPtr& operand : code.operands) {
    if (const std::optional<Span> found = assertion_named(name, *operand)) return found;
  }
  for (const syntax::Arm& arm : code.arms) {
    if (const std::optional<Span> found = assertion_named(name, *arm.body)) return found;
  }
  return std::nullopt;
}

std::optional<Span> assertion_named(std::string_view name, const std::vector<DeclPtr>& among) {
  for (const DeclPtr& decl : among) {
    const std::optional<Span> found =
        decl->body ? assertion_named(name, *decl->body) : assertion_named(name, decl->members);
    if (found) return found;
  }
  return std::nullopt;
}

class Resolver {
 public:
  Resolver(std::span<const DeclPtr> written, const Module& design, text::References& references)
      : written_(written), design_(design), references_(references) {}

  void resolve(const Decl& decl, const Decl* variant) {
    if (decl.kind == Kind::Variant) variant = &decl;
    const std::vector<DeclPtr> visible =
        decl.kind == Kind::Variant ? std::vector(written_.begin(), written_.end()) : seen_from(variant);
    const auto may_own = [&](const Decl& each) {
      return decl.kind == Kind::Variant ? each.kind == Kind::Variant : each.has_members();
    };
    const Decl* const owner = decl.owner ? link(*decl.owner, visible, may_own) : nullptr;
    for (const Span name : decl.names) {
      if (link(name, visible, &Decl::is_property) != nullptr) continue;
      if (const std::optional<Span> assertion = assertion_named(name.text(), visible))
        references_.uses.push_back({name, *assertion});
    }
    if (decl.kind == Kind::Setting) link(decl.name, visible, [](const Decl& each) { return each.kind == Kind::Param; });
    if (decl.kind == Kind::Without || decl.amends) {
      link(decl.name, owner == nullptr ? visible : owner->members, [&](const Decl& each) {
        return (owner != nullptr || !each.owner) && (decl.kind == Kind::Without || each.kind == decl.kind);
      });
    }
    for (const DeclPtr& member : decl.members) resolve(*member, variant);
  }

 private:
  /// The declarations of a variant, of those that it starts from, and of the model.
  std::vector<DeclPtr> seen_from(const Decl* variant) const {
    std::vector<DeclPtr> visible;
    for (std::size_t depth = 0; variant != nullptr && depth < written_.size(); ++depth) {
      std::ranges::copy_if(variant->members, std::back_inserter(visible),
                           [](const DeclPtr& each) { return each->kind < Kind::Variant && !each->amends; });
      const auto base = std::ranges::find_if(written_, [&](const DeclPtr& each) {
        return each->kind == Kind::Variant && variant->owner && each->name.text() == variant->owner->text();
      });
      variant = base == written_.end() ? nullptr : base->get();
    }
    visible.insert(visible.end(), design_.declarations.begin(), design_.declarations.end());
    return visible;
  }

  const Decl* link(Span name, const std::vector<DeclPtr>& among, const std::function<bool(const Decl&)>& fits) {
    const auto found = std::ranges::find_if(
        among, [&](const DeclPtr& each) { return each->name.text() == name.text() && fits(*each); });
    if (found == among.end()) return nullptr;
    references_.uses.push_back({name, (*found)->name});
    return found->get();
  }

  std::span<const DeclPtr> written_;
  const Module& design_;
  text::References& references_;
};

}  // namespace

void resolve_directives(const Module& design, text::References& references) {
  for (const auto& source : design.sources) {
    const std::vector<DeclPtr> written = Parser(*source).parse_with_recovery();
    Resolver resolver(written, design, references);
    for (const DeclPtr& decl : written) {
      if (decl->kind >= Kind::Variant || decl->owner || decl->amends) resolver.resolve(*decl, nullptr);
    }
  }
}

}  // namespace weft::weftlang

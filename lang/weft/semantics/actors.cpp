#include "lang/weft/semantics/actors.h"

#include <fmt/format.h>

#include <string>

#include "lang/builders/domains.h"
#include "lang/builders/values.h"

namespace weft::weftlang {

const syntax::Decl* member(const Actor* node, std::string_view name, syntax::Decl::Kind kind) {
  if (node == nullptr) return nullptr;
  const auto found = std::ranges::find_if(node->decl->members, [&](const syntax::DeclPtr& each) {
    return each->kind == kind && each->name.text() == name;
  });
  return found == node->decl->members.end() ? nullptr : found->get();
}

ir::Text name_of(const Actor& actor, const ExprPtr& who) {
  if (!who) return {std::string(actor.name())};
  return {fmt::format("{}[", actor.name()), who, "]"};
}

std::vector<Operand> as_operands(const ExprPtr& who) {
  return who ? std::vector<Operand>{who} : std::vector<Operand>{};
}

void for_each_instance(Code& code, const Actor& actor, const std::function<void(const ExprPtr&)>& body) {
  if (actor.index == nullptr) {
    body(nullptr);
  } else {
    for_each(code, every(code, *actor.index), [&](const Operand& who) { body(value_of(who)); });
  }
}

ExprPtr any_instance(Code& code, const Actor& actor, const std::function<ExprPtr(const ExprPtr&)>& test) {
  if (actor.index == nullptr) return test(nullptr);
  return any_of(code, every(code, *actor.index), [&](const Operand& who) { return test(value_of(who)); });
}

Place state_of(const Code& code, const Actor& actor, const ExprPtr& who) {
  const Place all = ir::place_of(*actor.state, code.here);
  return who ? code.element(all, who) : all;
}

Place crash_flag(const Code& code, const Actor& node, const ExprPtr& who) {
  return code.field(state_of(code, node, who), node.variables.size());
}

ExprPtr is_at(const Code& code, const Actor& thread, const ExprPtr& who, std::size_t point) {
  return is_case(code, state_of(code, thread, who), point);
}

Operand identity_of(Code& code, const Type& thread_id, const Actor& thread, const ExprPtr& who) {
  return construct(code, thread_id, thread.number, as_operands(who));
}

ExprPtr add_index(Code& code, RuleHeader& header, const Actor& actor) {
  if (actor.index == nullptr) return nullptr;
  auto [loop, who] = code.loop_over(*actor.index);
  header.binders.emplace_back(std::move(loop));
  return who;
}

}  // namespace weft::weftlang

#include "lang/weft/semantics/rules.h"

#include <algorithm>
#include <utility>

#include "base/diagnostic.h"

namespace weft::weftlang {

using ir::Flaw;
using ir::Note;
using Strength = ir::Fairness::Strength;
using Property = ir::Property::Kind;

void add_clauses(const Code& code, Head& head, const std::vector<Clause>& clauses) {
  for (const Clause& clause : clauses) {
    if (clause.loop) head.binders.emplace_back(*clause.loop);
    head.prelude.insert(head.prelude.end(), clause.setup.begin(), clause.setup.end());
    if (!clause.setup.empty() || clause.filter)
      head.condition.push_back({clause.setup, clause.filter ? clause.filter : code.truth(true)});
  }
}

ExprPtr add_index(Code& code, Head& head, const Actor& actor) {
  if (actor.index == nullptr) return nullptr;
  auto [loop, who] = code.loop_over(*actor.index);
  head.binders.emplace_back(std::move(loop));
  return who;
}

void add_liveliness(const Context& cx, Head& head) {
  if (cx.node->crashes)
    head.condition.push_back({{}, cx.code.negation(value_of(crash_flag(cx.code, *cx.node, cx.me)))});
}

ir::Rule& add_rule(const Context& cx, std::string name, Span span, const Head& head, ir::Text title, ir::Block body) {
  const Code& code = cx.code;
  if (!head.arguments.empty()) {
    title.emplace_back("(");
    title.insert(title.end(), head.arguments.begin(), head.arguments.end());
    title.emplace_back(")");
  }
  ir::Block caption = head.prelude;
  if (const Actor* const actor = cx.node != nullptr ? cx.node : cx.thread)
    caption.push_back({Note{Note::Kind::Actor, name_of(*actor, cx.me)}, span});
  caption.push_back({Note{Note::Kind::Title, std::move(title)}, span});
  if (code.frame().bytes() > ir::Frame::max_bytes)
    throw InputError(span, "the local values here take more than the limit of 4 MiB");
  return code.model().rules.emplace_back(ir::Rule{.name = std::move(name),
                                                  .span = span,
                                                  .binders = head.binders,
                                                  .guard = conjunction(code, head.condition),
                                                  .body = std::move(body),
                                                  .frame = code.frame(),
                                                  .chooses = (cx.effects & Chooses) != 0,
                                                  .caption = std::move(caption),
                                                  .owner = std::string(cx.node == nullptr ? "" : cx.node->name())});
}

ir::Block waiting_notes(Code& code, const Head& head, std::size_t given, const ir::Text& subject) {
  ir::Block notes;
  for (std::size_t i = head.condition.size(); i-- > 0;) {
    const Conjunct& each = head.condition[i];
    ir::Text text = subject;
    text.emplace_back(" until " + each.test->span.quote());
    notes = code.capture([&] {
      code.append(each.setup);
      code.when(each.test, std::move(notes),
                i < given ? ir::Block{} : code.only(Note{Note::Kind::Remark, std::move(text)}));
    });
  }
  return notes;
}

std::size_t mark(const Code& code, Property kind, Flaw flaw, const std::string& name, Span span) {
  std::vector<ir::Property>& all = code.model().properties;
  const auto found =
      std::ranges::find_if(all, [&](const ir::Property& each) { return each.kind == kind && each.test.name == name; });
  if (found != all.end()) return found - all.begin();
  all.push_back({kind, flaw, {.name = name, .span = span, .guard = code.truth(false)}, true});
  return all.size() - 1;
}

void add_property(const Code& code, Property kind, Flaw flaw, std::string name, Span span, const Head& head,
                  ExprPtr hit, ir::Text title) {
  Condition all = head.condition;
  all.push_back({{}, std::move(hit)});
  ir::Rule test{.name = std::move(name),
                .span = span,
                .binders = head.binders,
                .guard = conjunction(code, all),
                .frame = code.frame()};
  if (!title.empty()) {
    if (!head.arguments.empty()) title = title + ir::Text{", for "} + head.arguments;
    test.caption = head.prelude;
    test.caption.push_back({ir::Note{ir::Note::Kind::Title, std::move(title)}, span});
  }
  code.model().properties.push_back({kind, flaw, std::move(test)});
}

Strength strength_of(const syntax::Decl& decl) {
  if (decl.optional) return Strength::Optional;
  return decl.strong ? Strength::Strong : Strength::Weak;
}

}  // namespace weft::weftlang

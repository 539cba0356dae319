#include "lang/weft/semantics/context.h"

namespace weft::weftlang {

Local* Context::local(std::string_view name) {
  for (std::size_t depth = scopes.size(); depth-- > 0;) {
    if (const auto found = scopes[depth].find(name); found != scopes[depth].end()) return &found->second;
  }
  return nullptr;
}

void Context::add_taint(Span span, std::string complaint) {
  last_ghost_read = {span, std::move(complaint)};
  if (!taint) taint = last_ghost_read;
}

void Context::note_comparison(const Type& type, Span span) {
  if (!has_ghosts(type)) return;
  add_taint(span,
            "this depends on the ghost fields of messages, as only properties, assertions and other ghosts may; "
            "match with 'is', and '_' for those fields");
}

void Context::require_untainted() const {
  if (taint) throw InputError(taint->span, taint->complaint);
}

void Context::note_action() {
  require_untainted();
  effects |= Acts;
}

Conjunct Context::conjunct(const std::function<ExprPtr()>& lower) {
  const std::size_t before = changes;
  Conjunct result;
  const ScopedValue controlled(control_taint, inner_control_taint());
  result.setup = code.capture([&] { result.test = lower(); });
  result.has_effects = changes != before;
  return result;
}

Effects Context::effects_during(const std::function<void()>& lower) {
  const Effects before = std::exchange(effects, NoEffect);
  lower();
  return std::exchange(effects, effects | before);
}

bool Context::in_thread(Span span, std::string_view what) {
  if (thread == nullptr && (!is_function || node != nullptr)) reject(span, "only a thread can {}", what);
  effects |= NeedsThread;
  return thread != nullptr;
}

Point* Context::stop(Span span) {
  if (!stepping) return nullptr;
  if (controlling_ghost()) code.model().spinning.ghosts_steer = true;
  code.emit(ir::Placeholder{thread->points.size()});
  ++changes;
  return &thread->points.emplace_back(
      Point{span, statement, labels, thread->ghost_locals.size(), controlling_ghost().has_value()});
}

void require_alive(const Context& cx, RuleHeader& header) {
  if (cx.node->crashes)
    header.condition.push_back({{}, cx.code.negation(value_of(crash_flag(cx.code, *cx.node, cx.me)))});
}

ir::Rule& add_rule(const Context& cx, std::string name, Span span, const RuleHeader& header, ir::Text title,
                   ir::Block body) {
  const Code& code = cx.code;
  if (!header.arguments.empty()) {
    title.emplace_back("(");
    title.insert(title.end(), header.arguments.begin(), header.arguments.end());
    title.emplace_back(")");
  }
  ir::Block caption = header.prelude;
  if (const Actor* const actor = cx.node != nullptr ? cx.node : cx.thread)
    caption.push_back({Note{Note::Kind::Actor, name_of(*actor, cx.me)}, span});
  caption.push_back({Note{Note::Kind::Title, std::move(title)}, span});
  if (code.frame().bytes() > ir::Frame::max_bytes)
    throw InputError(span, "the local values here take more than the limit of 4 MiB");
  return code.model().rules.emplace_back(ir::Rule{.name = std::move(name),
                                                  .span = span,
                                                  .binders = header.binders,
                                                  .guard = conjunction(code, header.condition),
                                                  .body = std::move(body),
                                                  .frame = code.frame(),
                                                  .chooses = (cx.effects & Chooses) != 0,
                                                  .caption = std::move(caption),
                                                  .owner = std::string(cx.node == nullptr ? "" : cx.node->name())});
}

Strength strength_of(const syntax::Decl& decl) {
  if (decl.optional) return Strength::Optional;
  return decl.strong ? Strength::Strong : Strength::Weak;
}

}  // namespace weft::weftlang

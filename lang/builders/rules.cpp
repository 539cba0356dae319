#include "lang/builders/rules.h"

#include <algorithm>
#include <utility>

namespace weft::builders {

using Property = ir::Property::Kind;

void add_clauses(const Code& code, RuleHeader& header, const std::vector<Clause>& clauses) {
  for (const Clause& clause : clauses) {
    if (clause.loop) header.binders.emplace_back(*clause.loop);
    header.prelude.insert(header.prelude.end(), clause.setup.begin(), clause.setup.end());
    if (!clause.setup.empty() || clause.filter)
      header.condition.push_back({clause.setup, clause.filter ? clause.filter : code.truth(true)});
  }
}

ir::Block waiting_notes(Code& code, const RuleHeader& header, std::size_t given, const ir::Text& subject) {
  ir::Block notes;
  for (std::size_t i = header.condition.size(); i-- > 0;) {
    const Conjunct& each = header.condition[i];
    ir::Text text = subject;
    text.emplace_back(" until " + each.test->span.quote());
    notes = code.capture([&] {
      code.append(each.setup);
      code.when(each.test, std::move(notes), i < given ? ir::Block{} : code.remark(std::move(text)));
    });
  }
  return notes;
}

std::size_t step_property(const Code& code, Property kind, Flaw flaw, const std::string& name, Span span) {
  std::vector<ir::Property>& all = code.model().properties;
  const auto found = std::ranges::find_if(
      all, [&](const ir::Property& each) { return each.kind == kind && each.flaw == flaw && each.test.name == name; });
  if (found != all.end()) return found - all.begin();
  all.push_back({kind, flaw, {.name = name, .span = span, .guard = code.truth(false)}, true});
  return all.size() - 1;
}

ir::Rule take_last_rule(ir::Model& model) {
  ir::Rule rule = std::move(model.rules.back());
  model.rules.pop_back();
  return rule;
}

void add_property(const Code& code, Property kind, Flaw flaw, std::string name, Span span, const RuleHeader& header,
                  ExprPtr hit, ir::Text title) {
  Condition all = header.condition;
  all.push_back({{}, std::move(hit)});
  ir::Rule test{.name = std::move(name),
                .span = span,
                .binders = header.binders,
                .guard = conjunction(code, all),
                .frame = code.frame()};
  if (!title.empty()) {
    if (!header.arguments.empty()) title = title + ir::Text{", for "} + header.arguments;
    test.caption = header.prelude;
    test.caption.push_back({Note{Note::Kind::Title, std::move(title)}, span});
  }
  code.model().properties.push_back({kind, flaw, std::move(test)});
}

}  // namespace weft::builders

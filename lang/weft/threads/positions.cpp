#include "lang/weft/threads/positions.h"

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "lang/builders/rules.h"
#include "lang/weft/semantics/errors.h"

namespace weft::weftlang {
namespace {

ExprPtr is_at_any(const Code& code, const Actor& thread, const ExprPtr& who,
                  const std::function<bool(const Point&)>& is_meant) {
  std::vector<ExprPtr> tests;
  for (std::size_t i = 0; i < thread.points.size(); ++i) {
    if (is_meant(thread.points[i])) tests.push_back(is_at(code, thread, who, i));
  }
  return code.build().any_of(tests, code.here);
}

}  // namespace

ExprPtr ask(Code& code, const Query& query, const ExprPtr& who) {
  const Place result = code.temporary(code.types().boolean());
  ir::Call call{query.test, as_operands(who)};
  call.arguments.emplace_back(result);
  code.emit(std::move(call));
  return value_of(result);
}

void answer(const Code& outside, const Query& query) {
  const Actor& thread = *query.thread;
  const Span span = query.label.value_or(thread.decl->name);
  if (query.label && !thread.labels.contains(span.text())) {
    std::vector<std::string> labels;
    labels.reserve(thread.labels.size());
    for (const auto& [label, where] : thread.labels) labels.emplace_back(label);
    reject(span, "{} has no label '{}'{}", thread.name(), span.text(), did_you_mean(span.text(), labels));
  }
  Code code = outside.fresh(span);
  query.test->body = code.capture([&] {
    const ExprPtr who = thread.index == nullptr ? nullptr : code.scalar_parameter(*query.test, *thread.index);
    const ExprPtr holds = is_at_any(code, thread, who, [&](const Point& point) {
      return query.label ? point.has_label(span.text()) : &point == &thread.points.back();
    });
    code.store(code.parameter(*query.test, code.types().boolean(), "result"), holds);
  });
  query.test->frame = code.frame();
}

void add_thread_deadlock(const Code& outside, std::span<Actor* const> threads) {
  Code code = outside.fresh(threads.front()->decl->name);
  ExprPtr stuck = code.truth(false);
  for (const Actor* thread : threads) {
    const auto may_rest = [&](const Point& point) {
      return &point == &thread->points.back() || point.has_label("idle");
    };
    const auto has_work = [&](const ExprPtr& who) { return code.negation(is_at_any(code, *thread, who, may_rest)); };
    stuck = code.either(stuck, any_instance(code, *thread, has_work));
  }
  add_property(code, ir::Property::Kind::AtRest, Flaw::Deadlock, "deadlock", code.here, {}, stuck,
               {"no thread can go on"});
}

}  // namespace weft::weftlang

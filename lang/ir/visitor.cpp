#include "lang/ir/visitor.h"

namespace weft::ir {

void Visitor::expr(const Expr& expr) {
  const auto all = [&](const auto&... parts) { (this->expr(*parts), ...); };
  std::visit(Overloaded{
                 [](const Constant&) {},
                 [](const Name&) {},
                 [&](const Load& load) { place(load.place); },
                 [&](const Not& negation) { all(negation.operand); },
                 [&](const Binary& binary) { all(binary.left, binary.right); },
                 [&](const Within& within) { all(within.operand); },
                 [&](const Logical& logical) { all(logical.left, logical.right); },
                 [&](const Conditional& choice) { all(choice.condition, choice.then, choice.otherwise); },
                 [&](const Convert& convert) { all(convert.operand); },
                 [&](const Quantifier& quantifier) {
                   loop(quantifier.loop);
                   all(quantifier.body);
                 },
                 [&](const Same& same) {
                   place(same.left);
                   place(same.right);
                 },
                 [&](const After& after) {
                   block(*after.setup);
                   all(after.value);
                 },
             },
             expr.node);
}

void Visitor::stmt(const Stmt& stmt) {
  std::visit(Overloaded{
                 [](const Declare&) {},
                 [&](const Bind& bind) { operand(bind.source); },
                 [&](const Assign& assign) {
                   operand(assign.source);
                   place(assign.target);
                 },
                 [&](const Fill& fill) { place(fill.target); },
                 [&](const Insert& insert) {
                   operand(insert.source);
                   place(insert.multiset);
                 },
                 [&](const Call& call) {
                   for (const Operand& argument : call.arguments) operand(argument);
                 },
                 [&](const If& choice) {
                   for (const If::Arm& arm : choice.arms) {
                     expr(*arm.condition);
                     block(arm.body);
                   }
                   block(choice.otherwise);
                 },
                 [&](const For& each) {
                   loop(each.loop);
                   block(each.body);
                 },
                 [&](const While& repeat) {
                   expr(*repeat.condition);
                   block(repeat.body);
                 },
                 [](const Return&) {},
                 [&](const Scope& scope) { block(scope.body); },
                 [](const Break&) {},
                 [&](const Previously& before) { block(before.body); },
                 [&](const Choose& choose) {
                   expr(*choose.first);
                   expr(*choose.last);
                 },
                 [](const Fail&) {},
                 [](const Note&) {},
                 [](const Placeholder&) {},
                 [](const Abandon&) {},
                 [](const Meet&) {},
                 [&](const Print& print) {
                   if (const auto* value = std::get_if<Operand>(&print.what)) operand(*value);
                 },
             },
             stmt.node);
}

void Visitor::place(const Place& place) {
  if (place.setup) block(*place.setup);
  for (const Selector& selector : place.path) {
    if (selector.index) expr(*selector.index);
  }
}

void Visitor::loop(const Loop& loop) {
  if (const auto* slots = std::get_if<Slots>(&loop.domain)) {
    place(slots->multiset);
    return;
  }
  const auto& counting = std::get<Counting>(loop.domain);
  for (const ExprPtr* bound : {&counting.first, &counting.last, &counting.step}) expr(**bound);
}

void Visitor::block(const Block& block) {
  for (const Stmt& each : block) stmt(each);
}

void Visitor::operand(const Operand& operand) {
  std::visit(Overloaded{[&](const ExprPtr& value) { expr(*value); }, [&](const Place& stored) { place(stored); }},
             operand);
}

void Visitor::rule(const Rule& rule) {
  for (const Binder& binder : rule.binders) {
    std::visit(Overloaded{[&](const Loop& parameter) { loop(parameter); }, [&](const Bind& alias) { stmt({alias}); }},
               binder);
  }
  expr(*rule.guard);
  block(rule.body);
}

}  // namespace weft::ir

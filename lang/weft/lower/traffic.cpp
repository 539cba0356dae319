// `in_flight()`: the messages of all channels together. They are looked at where they are, and never gathered.

#include <utility>

#include "lang/weft/lower/lowering.h"

namespace weft::weftlang {
namespace {

using Kind = syntax::Decl::Kind;

}  // namespace

bool Lowering::is_all_in_flight(const Expr& expr) const {
  const std::string_view name = expr.word();
  if (expr.kind != Expr::Kind::Call || name != "in_flight" || !expr.operands.empty() || !expr.arguments.empty())
    return false;
  const Decl* const own = globals_.find(name);
  return (own == nullptr || own->kind != Kind::Function) && member(cx_->node, name, Kind::Function) == nullptr;
}

Domain Lowering::all_channels(const Expr& call) {
  if (cx_->stepping) throw InputError(call.span, "a thread sees all channels at once only in 'atomic' or 'await'");
  network(call.span);
  cx_->effects |= Reads | Shares;
  Domain channels;
  for (const auto& [ends, messages] : assumed_.routes) {
    const Route& way = route(node(*globals_.find(ends.first)), node(*globals_.find(ends.second)));
    Branch& branch = channels.emplace_back();
    const auto each_of = [&](const Actor& end) -> ExprPtr {
      if (end.index == nullptr) return nullptr;
      auto [loop, who] = code().loop_over(*end.index);
      branch.clauses.push_back({std::move(loop)});
      return who;
    };
    const ExprPtr from = each_of(*way.from);
    branch.element = channel(code(), way, from, each_of(*way.to));
  }
  return channels;
}

/// An enum with a case for each message of the model.
const Type& Lowering::any_message() {
  if (any_message_ != nullptr) return *any_message_;
  std::vector<TypeTable::Alternative> cases;
  for (const syntax::DeclPtr& decl : design_.declarations) {
    if (decl->kind == Kind::Message) cases.push_back(case_for(declared_type(*decl)));
  }
  any_message_ = &types_.tagged("a message", cases, Type::Form::Message);
  return *any_message_;
}

Domain Lowering::messages_in_flight(const Expr& call) {
  const Type& type = any_message();
  Domain messages;
  for (const Branch& channel : all_channels(call)) {
    for (const Branch& held : elements(code(), place_of(channel.element), Order::Any)) {
      Branch& branch = messages.emplace_back(channel);
      branch.clauses.insert(branch.clauses.end(), held.clauses.begin(), held.clauses.end());
      ir::Block widening = code().capture([&] {
        const Place message = code().temporary(type);
        const std::vector<std::string> names = case_names(type_of(held.element));
        for (std::size_t i = 0; i < names.size(); ++i) {
          code().when(is_case(code(), held.element, i), code().capture([&] {
            code().store(message, construct(code(), type, case_named(type, names[i]), unpack(code(), held.element, i)));
          }));
        }
        branch.element = message;
      });
      branch.clauses.push_back({.setup = std::move(widening)});
    }
  }
  // If nothing is ever sent, what is said of the messages is checked all the same.
  if (messages.empty()) messages.push_back({{{.filter = code().truth(false)}}, code().temporary(type)});
  return messages;
}

ExprPtr Lowering::count_in_flight(const Expr& call) {
  const ExprPtr count = quantify(code(), ir::Quantifier::Kind::Sum, all_channels(call), [&](const Operand& channel) {
    if (is_set(type_of(channel))) note_comparison(type_of(channel), call.span);
    return size(code(), place_of(channel));
  });
  return ir::Builder::reinterpret(count, types_.integer());
}

ExprPtr Lowering::is_in_flight(const Expr& message, const Expr& call) {
  const Operand given = value(message, Hint::compared(&any_message()));
  require_converts(type_of(given), any_message(), "", message.span);
  note_comparison(type_of(given), message.span);
  return if_it_fits(code(), given, any_message(), [&](const Operand& wanted) {
    return any_of(code(), messages_in_flight(call), [&](const Operand& each) { return equal(code(), each, wanted); });
  });
}

}  // namespace weft::weftlang

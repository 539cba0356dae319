#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lowering.h"

namespace weft::language {
namespace {

using ir::Note;
using ir::Operator;
using Kind = syntax::Decl::Kind;
using Form = syntax::Expr::Kind;
using Duty = ir::Fairness::Duty;
using Transfer = explorer::Transfer::Kind;

Note transfer(const Operand& message, Note::Transit transit) {
  return {Note::Kind::Transfer, {message}, std::make_shared<const Note::Transit>(std::move(transit))};
}

}  // namespace

const Lowering::Network& Lowering::network(Span use) {
  const auto decl = std::ranges::find(design_.declarations, Kind::Network, &Decl::kind);
  if (decl == design_.declarations.end())
    throw InputError(use, "messages need a network, such as 'network fifo(capacity: 2)'");
  return resolve(networks_, **decl, [&] { return network_from(*(*decl)->value); });
}

Lowering::Network Lowering::network_from(const Expr& expr) {
  if (expr.kind == Form::Block && expr.operands.size() == 1) return network_from(expr[0]);
  if (expr.kind == Form::If && expr.operands.size() == 3) return network_from(expr[constant_truth(expr[0]) ? 1 : 2]);
  const bool is_named = (expr.kind == Form::Word || expr.kind == Form::Call) && expr.operands.empty();
  const std::string_view word = is_named ? expr.word() : "";
  if (word == "persistent" && expr.arguments.empty()) return {.kind = Network::Kind::Persistent, .span = expr.span};
  if (word != "fifo" && word != "unordered")
    throw InputError(expr.span, "expected 'fifo(capacity: N)', 'unordered(capacity: N)' or 'persistent'");
  const auto given = options(expr.arguments, {"capacity", "lossy", "duplicating", "blocking"});
  if (!given.contains("capacity"))
    throw InputError(expr.span, fmt::format("say how many messages a channel holds, as in '{}(capacity: 2)'", word));
  const ir::Integer capacity = constant_number(*given.at("capacity"));
  if (capacity < 1)
    throw InputError(given.at("capacity")->span, fmt::format("the capacity must be at least 1, not {}", capacity));
  const auto flag = [&](std::string_view name) { return given.contains(name) && constant_truth(*given.at(name)); };
  return {word == "fifo" ? Network::Kind::Fifo : Network::Kind::Unordered,
          capacity,
          flag("lossy"),
          flag("duplicating"),
          flag("blocking"),
          expr.span};
}

/// Its channels take no room if nothing is sent on it.
const Lowering::Route& Lowering::route(Actor& from, Actor& to) {
  if (const auto known = routes_.find({&from, &to}); known != routes_.end()) return known->second;
  const Network& net = network(code().here);
  const auto messages = assumed_.routes.find({from.name(), to.name()});
  std::vector<TypeTable::Alternative> cases;
  for (const syntax::DeclPtr& decl : design_.declarations) {
    if (decl->kind != Kind::Message || messages == assumed_.routes.end() ||
        !messages->second.contains(decl->name.text()))
      continue;
    cases.push_back({decl->name.quote()});
    for (const ir::Field& field : declared_type(*decl).fields) cases.back().parts.push_back({field.name, field.type});
    if (net.kind == Network::Kind::Persistent && !is_key(declared_type(*decl))) {
      throw InputError(
          decl->name,
          "a persistent network keeps a set of messages, so they cannot have arrays or collections in them");
    }
  }
  const Type& message =
      types_.tagged(fmt::format("message from {} to {}", from.name(), to.name()), cases, Type::Form::Message);
  const Type* type = net.kind == Network::Kind::Persistent ? &types_.set(message) : nullptr;
  if (type == nullptr)
    type = net.kind == Network::Kind::Fifo ? &types_.queue(message, net.capacity) : &types_.bag(message, net.capacity);
  Route made{&from, &to, &message, type};
  for (const Actor* end : {&to, &from}) type = end->index == nullptr ? type : &types_.array(*end->index, *type);
  if (!cases.empty())
    made.channels = &model_.add_global(fmt::format("in_flight({}, {})", from.name(), to.name()), *type, true);
  return routes_[{&from, &to}] = made;
}

Place Lowering::channel(const Route& route, const ExprPtr& from, const ExprPtr& to) const {
  Place place = ir::place_of(*route.channels, code().here);
  for (const ExprPtr& end : {from, to}) place = end ? code().element(place, end) : place;
  return place;
}

Operand Lowering::in_flight(const Expr& call) {
  check_arguments(call, 2);
  std::vector<std::pair<Actor*, ExprPtr>> ends;
  for (const syntax::Argument& argument : call.arguments) {
    const auto end = instance(*argument.value);
    if (!end || end->first->is_thread())
      throw InputError(argument.value->span, "expected a node, as in 'in_flight(Site[i], Site[j])'");
    ends.push_back(*end);
  }
  cx_->effects |= Reads | Shares;
  const Route& way = route(*ends[0].first, *ends[1].first);
  if (way.channels == nullptr) return code().temporary(*way.contents);
  const Place contents = channel(way, ends[0].second, ends[1].second);
  return stop(call.span) == nullptr ? contents : code().copy(contents);
}

void Lowering::send_statement(const Expr& statement) {
  if (cx_->node == nullptr)
    throw InputError(statement.span, "only a node can send, from its own rules, handlers and functions");
  const Operand message = code().keep(value(statement[0]));
  const Decl* const declared = global(type_of(message).name);
  if (declared == nullptr || declared->kind != Kind::Message) {
    throw InputError(statement[0].span, fmt::format("expected a message, but this is {}; declare one with 'message'",
                                                    spell(type_of(message))));
  }
  const Expr& address = statement[1];
  const bool to_all = statement.kind == Form::Broadcast;
  const Expr& name = address.kind == Form::Index && !to_all ? address[0] : address;
  const Decl* const receiver = name.kind == Form::Word ? global(name.word()) : nullptr;
  if (receiver == nullptr && name.kind == Form::Word && local(name.word()) == nullptr) refuse_name(name.span, "node");
  if (receiver == nullptr || receiver->kind != Kind::Node) {
    throw InputError(address.span, to_all ? "expected the name of a node, as in 'broadcast M to Site'"
                                          : "expected a node, as in 'send M to Site[i]'");
  }
  refer(name.span, receiver->name);
  Actor& to = node(*receiver);
  const auto handles = [&](const syntax::DeclPtr& each) {
    return each->kind == Kind::Handler && each->name.text() == declared->name.text() &&
           (!each->sender || each->sender->text() == cx_->node->name());
  };
  if (!cx_->dead && std::ranges::none_of(receiver->members, handles)) {
    throw InputError(statement[0].span, fmt::format("{0} has no handler for this; give it 'on {1} from {2}'", to.name(),
                                                    declared->name.text(), cx_->node->name()));
  }
  const bool to_others = !statement.op.empty();
  if (to_others && &to != cx_->node)
    throw InputError(address.span, fmt::format("'other' omits the sender, but that is not a {}", to.name()));
  const ExprPtr who = to_all ? nullptr : instance(address).value_or(std::pair<Actor*, ExprPtr>{}).second;
  act();
  cx_->effects |= Reads | Writes;
  ++cx_->changes;
  network(statement.span);
  if (cx_->dead) return;
  found_.routes[{cx_->node->name(), to.name()}].insert(declared->name.text());
  if (!to_all) {
    send(message, to, who);
    return;
  }
  for_each_instance(to, [&](const ExprPtr& each) {
    const ExprPtr is_other =
        each && to_others ? code().binary(Operator::NotEqual, each, cx_->me) : code().truth(!to_others);
    code().when(is_other, code().capture([&] { send(message, to, each); }));
  });
}

void Lowering::send(const Operand& message, Actor& to, const ExprPtr& who) {
  const Route& way = route(*cx_->node, to);
  if (!converts(type_of(message), *way.message)) return;  // it will in the next pass
  const Network& net = network(code().here);
  Place place = channel(way, cx_->me, who);
  if (net.blocking) {
    const std::size_t bound =
        mark(ir::Property::Kind::Bound, {},
             fmt::format("some steps waited for room in a channel of capacity {}", net.capacity), net.span);
    code().when(is_full(code(), place), {{ir::Meet{bound}, code().here}, {ir::Abandon{}, code().here}});
  }
  place.transfer = {ir::Transfer::Kind::Send, case_named(*way.message, type_of(message).name).value_or(0)};
  const ir::Text advice{fmt::format("raise the network's capacity (line {}): the channel from ", net.span.line())};
  add(code(), place, convert(code(), message, *way.message, ""),
      advice + name_of(*cx_->node, cx_->me) + ir::Text{" to "} + name_of(to, who));
  code().emit(Note{Note::Kind::Remark, ir::Text{"sends ", message, " to "} + name_of(to, who)});
  code().emit(transfer(message, {Transfer::Send, name_of(*cx_->node, cx_->me), name_of(to, who)}));
}

void Lowering::lower_handler(const Decl& decl, Actor& node) {
  const Decl* const message = global(decl.name.text());
  if (message == nullptr || message->kind != Kind::Message) refuse_name(decl.name, "message");
  const Decl* const sender = decl.sender ? global(decl.sender->text()) : nullptr;
  if (decl.sender && (sender == nullptr || sender->kind != Kind::Node)) refuse_name(*decl.sender, "node");
  refer(decl.name, message->name);
  if (decl.sender) refer(*decl.sender, sender->name);
  if (decl.from && actor(*sender).index == nullptr)
    throw InputError(decl.from->span, fmt::format("there is just one {}, so it takes no index", sender->name.text()));
  const std::size_t exercised =
      mark(ir::Property::Kind::Exercised, {},
           fmt::format("on {}.{} (line {})", node.name(), decl.name.text(), decl.name.line()), decl.name);
  cx_->node = &node;
  bool delivered = false;
  for (const auto& [ends, messages] : assumed_.routes) {
    if (ends.second != node.name() || !messages.contains(decl.name.text()) ||
        (sender != nullptr && ends.first != sender->name.text()))
      continue;
    lower_delivery(decl, route(this->node(*global(ends.first)), node), exercised);
    delivered = true;
  }
  if (delivered) return;

  // Nothing sends it, but it is checked all the same, and what it sends may be on its way in the next pass.
  Actor& from = sender == nullptr ? node : this->node(*sender);
  Head head;
  cx_->me = add_index(head, node);
  add_delivery(decl, head, {.from = &from}, add_index(head, from),
               Place{.root = &code().variable("", declared_type(*message), Storage::Local),
                     .type = &declared_type(*message),
                     .span = decl.name},
               {}, exercised);
  model_.rules.pop_back();
}

void Lowering::lower_delivery(const Decl& decl, const Route& route, std::size_t exercised) {
  const Network& net = network(decl.name);
  Head head;
  cx_->me = add_index(head, *route.to);
  const ExprPtr sender = add_index(head, *route.from);
  Place place = channel(route, sender, cx_->me);
  const std::size_t kind = case_named(*route.message, decl.name.text()).value_or(0);
  if (net.kind == Network::Kind::Persistent) {
    const Domain branches = every_of_case(code(), *route.message, kind);
    for (const Branch& branch : branches) {
      Head one = head;
      add_clauses(one, branch.clauses);
      one.condition.push_back(conjunct([&] { return contains(code(), place, branch.element); }));
      add_delivery(decl, one, route, sender, branch.element, {}, exercised);
      model_.rules.back().fairness.group =
          fairness_group(fmt::format("{} {} {}", route.message->name, kind, &branch - branches.data()));
      model_.rules.back().waiting.clear();
    }
    return;
  }
  place.transfer = {ir::Transfer::Kind::Receive, kind};
  ExprPtr position = net.kind == Network::Kind::Fifo ? code().number(0) : nullptr;
  const Place message = add_position(head, place, position);
  head.condition.push_back({{}, is_case(code(), message, kind)});
  add_delivery(decl, head, route, sender, message, code().capture([&] { remove_element(code(), place, message); }),
               exercised);
}

/// The place of the message at `position` in a channel. If there is no position, each is a parameter.
Place Lowering::add_position(Head& head, const Place& channel, ExprPtr& position) {
  if (position) {
    head.condition.push_back({{}, code().binary(Operator::Less, position, size(code(), channel))});
    return code().element(code().field(channel, 1), position);
  }
  const Branch each = elements(code(), channel, Order::Any).front();
  add_clauses(head, each.clauses);
  const Place& message = place_of(each.element);
  position = message.path[message.path.size() - (is_bag(*channel.type) ? 2 : 1)].index;
  if (is_queue(*channel.type)) return message;
  // Equal messages are one.
  const ExprPtr repeated = any_of(code(), elements(code(), channel, Order::Any), [&](const Operand& other) {
    const ExprPtr slot = place_of(other).path[message.path.size() - 2].index;
    return code().both(code().binary(Operator::Less, slot, position),
                       code().build().same(place_of(other), message, code().here));
  });
  head.condition.push_back({{}, code().negation(repeated)});
  return message;
}

void Lowering::add_delivery(const Decl& decl, Head head, const Route& route, const ExprPtr& sender,
                            const Operand& message, ir::Block removal, std::size_t exercised) {
  const Pushed scope(cx_->scopes);
  const Temporarily untainted(cx_->taint, std::nullopt);
  const std::size_t present = head.condition.size();
  const std::size_t parameters = head.binders.size();
  add_liveliness(head, *cx_->node);
  const std::size_t alive = head.condition.size();
  head.condition.push_back(conjunct([&] {
    const ExprPtr fits = bind(match(decl.message.value_or(syntax::Pattern{}), code().copy(message), true));
    const ExprPtr from = decl.from ? bind(match(*decl.from, sender, true)) : code().truth(true);
    return code().both(fits, from);
  }));
  if (cx_->taint) act();
  add_guard(head, decl.guard.get());
  std::ranges::move(rule_body(*decl.body), std::back_inserter(removal));

  const ir::Text what = ir::Text{message, " from "} + name_of(*route.from, sender);
  ir::Rule& rule =
      add_rule(fmt::format("on {}", decl.name.text()), decl.name, head, ir::Text{"on "} + what, std::move(removal));
  rule.exercises = exercised;
  if (route.to == nullptr) return;
  const Network& net = network(decl.name);
  const Transfer how = net.kind == Network::Kind::Persistent ? Transfer::Read : Transfer::Receive;
  rule.caption.push_back(
      {transfer(message, {how, name_of(*route.from, sender), name_of(*route.to, cx_->me)}), decl.name});
  const ir::Text whom =
      net.kind == Network::Kind::Fifo ? ir::Text{"the channel from "} + name_of(*route.from, sender) : what;
  rule.fairness = {net.lossy && !decl.optional ? Duty::Strong : duty_of(decl), fairness_group(route.message->name),
                   parameters, whom + ir::Text{" to "} + name_of(*route.to, cx_->me)};

  rule.waiting = rule.caption;
  const ir::Text leaves = ir::Text{"leaves "} + what + ir::Text{" waiting"};
  std::ranges::move(waiting_notes(head, alive + 1, leaves), std::back_inserter(rule.waiting));
  const auto unless_one = [&](std::size_t failing, const std::string& reason) {
    Condition until(head.condition.begin(), head.condition.begin() + static_cast<std::ptrdiff_t>(failing) + 1);
    until.back().test = code().negation(until.back().test);
    rule.waiting.push_back(
        ir::when(conjunction(until), code().only(Note{Note::Kind::Remark, leaves + ir::Text{reason}})));
  };
  if (alive > present) unless_one(present, ", since it has crashed");
  unless_one(alive, fmt::format(", which the handler at line {} does not match", decl.name.line()));
}

void Lowering::lower_channel_faults(const Route& route) {
  const Network& net = network(route.to->decl->name);
  for (const bool loses : {true, false}) {
    if (loses ? !net.lossy : !net.duplicating) continue;
    Context context = fresh_context(net.span);
    const Temporarily switched(cx_, &context);
    Head head;
    const ExprPtr from = add_index(head, *route.from);
    const ExprPtr to = add_index(head, *route.to);
    const Place place = channel(route, from, to);
    ExprPtr position;
    const Place message = add_position(head, place, position);
    if (!loses) head.condition.push_back({{}, code().negation(is_full(code(), place))});
    ir::Block body = code().capture([&] {
      if (loses) {
        remove_element(code(), place, message);
      } else if (is_queue(*place.type)) {
        insert_at(code(), place, position, code().copy(message));
      } else {
        add(code(), place, code().copy(message), {});
      }
    });
    const ir::Text title = ir::Text{loses ? "loses " : "repeats ", message, " from "} + name_of(*route.from, from) +
                           ir::Text{" to "} + name_of(*route.to, to);
    ir::Rule& rule = add_rule(loses ? "loss" : "repetition", net.span, head, title, std::move(body));
    rule.caption.push_back({Note{Note::Kind::Actor, {"network"}}, net.span});
    rule.caption.push_back({transfer(message, {loses ? Transfer::Lose : Transfer::Repeat, name_of(*route.from, from),
                                               name_of(*route.to, to), is_queue(*place.type) ? position : nullptr}),
                            net.span});
    rule.fairness.duty = Duty::Allowed;
  }
}

}  // namespace weft::language

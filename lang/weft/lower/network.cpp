#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/arguments.h"
#include "lang/weft/semantics/operators.h"

namespace weft::weftlang {

using Transfer = lts::Transfer::Kind;

const Network& NetworkLowering::network(Span use) {
  const auto decl = std::ranges::find(module_.declarations, Kind::Network, &Decl::kind);
  if (decl == module_.declarations.end())
    throw InputError(use, "messages need a network, such as 'network fifo(capacity: 2)'");
  return lowering_.resolve(networks_, **decl, [&] { return network_from(*(*decl)->value); });
}

Network NetworkLowering::network_from(const Expr& written) {
  const Expr& expr = lowering_.chosen_branch(written);
  const bool is_named = (expr.kind == Form::Word || expr.kind == Form::Call) && expr.operands.empty();
  const std::string_view word = is_named ? expr.word() : "";
  if (word == "persistent" && expr.arguments.empty()) return {.kind = Network::Kind::Persistent, .span = expr.span};
  const bool persists = word == "persistent";
  if (word != "fifo" && word != "unordered" && !persists)
    throw InputError(expr.span, "expected 'fifo(capacity: N)', 'unordered(capacity: N)' or 'persistent'");
  const auto given = persists ? options(expr.arguments, {"capacity"})
                              : options(expr.arguments, {"capacity", "lossy", "duplicating", "blocking"});
  if (!given.contains("capacity"))
    reject(expr.span, "say how many messages a channel holds, as in '{}(capacity: 2)'", word);
  const ir::Integer capacity = lowering_.constant_number(*given.at("capacity"));
  if (capacity < 1) reject(given.at("capacity")->span, "the capacity must be at least 1, not {}", capacity);
  if (persists) return {.kind = Network::Kind::Persistent, .capacity = capacity, .span = expr.span};
  const auto flag = [&](std::string_view name) {
    return given.contains(name) && lowering_.constant_truth(*given.at(name));
  };
  return {word == "fifo" ? Network::Kind::Fifo : Network::Kind::Unordered,
          capacity,
          flag("lossy"),
          flag("duplicating"),
          flag("blocking"),
          expr.span};
}

/// Its channels take no room if nothing is sent on it.
const Route& NetworkLowering::route(Actor& from, Actor& to) {
  if (const auto known = routes_.find({&from, &to}); known != routes_.end()) return known->second;
  const Network& net = network(code().here);
  const auto messages = assumed_.routes.find({from.name(), to.name()});
  std::vector<TypeTable::Alternative> cases;
  for (const syntax::DeclPtr& decl : module_.declarations) {
    if (decl->kind != Kind::Message || messages == assumed_.routes.end() ||
        !messages->second.contains(decl->name.text()))
      continue;
    cases.push_back(case_for(lowering_.declared_type(*decl)));
    if (net.capacity == 0 && !is_key(lowering_.declared_type(*decl))) {
      throw InputError(decl->name,
                       "this has an array or a collection in it, so say how many messages a channel keeps, as in "
                       "'network persistent(capacity: 4)'");
    }
  }
  const Type& message =
      types_.tagged(fmt::format("message from {} to {}", from.name(), to.name()), cases, Type::Form::Message);
  const Type* type = &net.channel_type(types_, message);
  Route made{&from, &to, &message, type};
  for (const Actor* end : {&to, &from}) type = end->index == nullptr ? type : &types_.array(*end->index, *type);
  if (!cases.empty())
    made.channels = &model_.add_global(fmt::format("in_flight({}, {})", from.name(), to.name()), *type, true);
  return routes_[{&from, &to}] = made;
}

const Route& NetworkLowering::route(const Inferred::Ends& ends) {
  return route(lowering_.node(*globals_.find(ends.first)), lowering_.node(*globals_.find(ends.second)));
}

Operand NetworkLowering::in_flight(const Expr& call) {
  check_arguments(call, 2);
  std::vector<std::pair<Actor*, ExprPtr>> ends;
  for (const syntax::Argument& argument : call.arguments) {
    const auto end = lowering_.instance(*argument.value);
    if (!end || end->first->is_thread())
      throw InputError(argument.value->span, "expected a node, as in 'in_flight(Site[i], Site[j])'");
    ends.push_back(*end);
  }
  cx_->effects |= Reads | Shares;
  const Route& link = route(*ends[0].first, *ends[1].first);
  if (link.channels == nullptr) return code().temporary(*link.contents);
  const Place contents = channel(code(), link, ends[0].second, ends[1].second);
  return cx_->stop(call.span) == nullptr ? contents : code().copy(contents);
}

void NetworkLowering::send_statement(const Expr& statement) {
  if (cx_->node == nullptr)
    throw InputError(statement.span, "only a node can send, from its own rules, handlers and functions");
  const Operand message = code().keep(lowering_.value(statement[0]));
  const Decl* const declared = globals_.find(type_of(message).name);
  if (declared == nullptr || declared->kind != Kind::Message) {
    reject(statement[0].span, "expected a message, but this is {}; declare one with 'message'",
           spell(type_of(message)));
  }
  const Expr& address = statement[1];
  const bool to_all = statement.kind == Form::Broadcast;
  const Expr& name = address.kind == Form::Index && !to_all ? address[0] : address;
  const Decl* const receiver = name.kind == Form::Word ? globals_.find(name.word()) : nullptr;
  if (receiver == nullptr && name.kind == Form::Word && cx_->local(name.word()) == nullptr)
    lowering_.refuse_name(name.span, "node");
  if (receiver == nullptr || receiver->kind != Kind::Node) {
    throw InputError(address.span, to_all ? "expected the name of a node, as in 'broadcast M to Site'"
                                          : "expected a node, as in 'send M to Site[i]'");
  }
  log_.refer(name.span, receiver->name);
  Actor& to = lowering_.node(*receiver);
  const auto handles = [&](const syntax::DeclPtr& each) {
    return each->kind == Kind::Handler && each->name.text() == declared->name.text() &&
           (!each->sender || each->sender->text() == cx_->node->name());
  };
  if (!cx_->dead && std::ranges::none_of(receiver->members, handles)) {
    reject(statement[0].span, "{0} has no handler for this; give it 'on {1} from {2}'", to.name(),
           declared->name.text(), cx_->node->name());
  }
  const bool to_others = !statement.op.empty();
  if (to_others && &to != cx_->node) reject(address.span, "'other' omits the sender, but that is not a {}", to.name());
  const ExprPtr who = to_all ? nullptr : lowering_.instance_index(to, address);
  cx_->note_action();
  cx_->effects |= Reads | Writes;
  ++cx_->changes;
  const Network& net = network(statement.span);
  if (cx_->dead) return;
  sent_[{cx_->node->name(), to.name()}].insert(declared->name.text());
  const Route& link = route(*cx_->node, to);
  if (!converts(type_of(message), *link.message)) return;  // it will in the next pass
  if (!to_all) {
    send(code(), net, link, message, cx_->me, who);
    return;
  }
  for_each_instance(code(), to, [&](const ExprPtr& each) {
    const ExprPtr is_other =
        each && to_others ? code().binary(Operator::NotEqual, each, cx_->me) : code().truth(!to_others);
    code().when(is_other, code().capture([&] { send(code(), net, link, message, cx_->me, each); }));
  });
}

void NetworkLowering::lower_handler(const Decl& decl, Actor& node) {
  const Decl* const message = globals_.find(decl.name.text());
  if (message == nullptr || message->kind != Kind::Message) lowering_.refuse_name(decl.name, "message");
  const Decl* const sender = decl.sender ? globals_.find(decl.sender->text()) : nullptr;
  if (decl.sender && (sender == nullptr || sender->kind != Kind::Node)) lowering_.refuse_name(*decl.sender, "node");
  log_.refer(decl.name, message->name);
  if (decl.sender) log_.refer(*decl.sender, sender->name);
  if (decl.from && lowering_.actor(*sender).index == nullptr)
    reject(decl.from->span, "there is just one {}, so it takes no index", sender->name.text());
  const std::size_t exercised =
      step_property(code(), ir::Property::Kind::Exercised, {},
                    fmt::format("on {}.{} (line {})", node.name(), decl.name.text(), decl.name.line()), decl.name);
  cx_->node = &node;
  bool delivered = false;
  for (const auto& [ends, messages] : assumed_.routes) {
    if (ends.second != node.name() || !messages.contains(decl.name.text()) ||
        (sender != nullptr && ends.first != sender->name.text()))
      continue;
    const Route& link = route(ends);
    lower_delivery(decl, link, exercised);
    if (network(decl.name).duplicating) lower_repeated_delivery(decl, link, exercised);
    delivered = true;
  }
  if (delivered) return;

  // Nothing sends it, but it is checked all the same, and what it sends may be on its way in the next pass.
  Actor& from = sender == nullptr ? node : lowering_.node(*sender);
  RuleHeader header;
  cx_->me = add_index(code(), header, node);
  add_delivery(decl, header, {.from = &from}, add_index(code(), header, from),
               Place{.root = &code().variable("", lowering_.declared_type(*message), ir::Variable::Storage::Local),
                     .type = &lowering_.declared_type(*message),
                     .span = decl.name},
               {}, exercised);
  model_.rules.pop_back();
}

void NetworkLowering::lower_delivery(const Decl& decl, const Route& route, std::size_t exercised) {
  const Network& net = network(decl.name);
  RuleHeader header;
  cx_->me = add_index(code(), header, *route.to);
  const ExprPtr sender = add_index(code(), header, *route.from);
  Place place = channel(code(), route, sender, cx_->me);
  const std::size_t kind = case_named(*route.message, decl.name.text()).value_or(0);
  if (is_set(*place.type)) {
    for (const Branch& branch : every_of_case(code(), *route.message, kind)) {
      RuleHeader one = header;
      add_clauses(code(), one, branch.clauses);
      one.condition.push_back(cx_->conjunct([&] { return contains(code(), place, branch.element); }));
      add_delivery(decl, one, route, sender, branch.element, {}, exercised);
      ir::Fairness& fairness = model_.rules.back().fairness;
      fairness.group = fairness_groups_[fmt::format("{} {}", route.message->name, branch.cases)];
      for (const Clause& clause : branch.clauses) {
        if (clause.loop && clause.is_ghost) fairness.ghosts.push_back(clause.loop->variable);
      }
    }
    return;
  }
  const bool stays = net.kind == Network::Kind::Persistent;
  if (!stays) place.transfer = {ir::Transfer::Kind::Receive, kind};
  ExprPtr position = net.kind == Network::Kind::Fifo ? code().number(0) : nullptr;
  const Place message = add_position(code(), header, place, position);
  header.condition.push_back({{}, is_case(code(), message, kind)});
  ir::Block removal = stays ? ir::Block{} : code().capture([&] { remove_element(code(), place, message); });
  add_delivery(decl, header, route, sender, message, std::move(removal), exercised);
}

/// Only a step that changes something takes a turn, and here the handler may change nothing.
void NetworkLowering::count_repetition() {
  if (!module_.has(Kind::Liveness)) return;
  if (odd_repetition_ == nullptr) {
    odd_repetition_ = &model_.add_global("odd repetition", types_.boolean(), true);
    model_.specifications.hidden.push_back(odd_repetition_);
  }
  const Place odd = ir::place_of(*odd_repetition_, code().here);
  code().store(odd, code().negation(value_of(odd)));
}

/// A full channel has no room for a copy, so the copy is made as the message leaves: it is delivered, and stays.
void NetworkLowering::lower_repeated_delivery(const Decl& decl, const Route& route, std::size_t exercised) {
  RuleHeader header;
  cx_->me = add_index(code(), header, *route.to);
  const ExprPtr sender = add_index(code(), header, *route.from);
  const Place place = channel(code(), route, sender, cx_->me);
  ExprPtr position = is_queue(*place.type) ? code().number(0) : nullptr;
  const Place message = add_position(code(), header, place, position);
  const std::size_t kind = case_named(*route.message, decl.name.text()).value_or(0);
  header.condition.push_back({{}, code().both(is_case(code(), message, kind), is_full(code(), place))});
  add_delivery(decl, header, route, sender, message, code().capture([&] { count_repetition(); }), exercised);

  ir::Rule& rule = model_.rules.back();
  rule.name = "repetition";
  // Fairness does not require it, but it is the channel's turn, as to deliver a copy would be.
  rule.fairness.strength = Strength::Allowed;
  rule.waiting.clear();
  const ir::Text from = name_of(*route.from, sender);
  const Note::Transit repeat{Transfer::Repeat, from, name_of(*route.to, cx_->me),
                             is_queue(*place.type) ? position : nullptr};
  rule.caption.insert(rule.caption.end() - 1, {transfer(message, repeat), decl.name});
  rule.caption.push_back({Note{Note::Kind::Title, ir::Text{"on a copy of ", message, " from "} + from}, decl.name});
}

void NetworkLowering::add_delivery(const Decl& decl, RuleHeader header, const Route& route, const ExprPtr& sender,
                                   const Operand& message, ir::Block removal, std::size_t exercised) {
  const ScopedPush scope(cx_->scopes);
  const ScopedValue untainted(cx_->taint, std::nullopt);
  const std::size_t present = header.condition.size();
  const std::size_t parameters = header.binders.size();
  require_alive(*cx_, header);
  const std::size_t alive = header.condition.size();
  header.condition.push_back(cx_->conjunct([&] {
    const ExprPtr fits = lowering_.match_and_bind(decl.message.value_or(syntax::Pattern{}), code().copy(message));
    const ExprPtr from = decl.from ? lowering_.match_and_bind(*decl.from, sender) : code().truth(true);
    return code().both(fits, from);
  }));
  if (cx_->taint) cx_->note_action();
  lowering_.add_guard(header, decl.guard.get());
  extend(removal, lowering_.rule_body(*decl.body));

  const ir::Text what = ir::Text{message, " from "} + name_of(*route.from, sender);
  ir::Rule& rule = add_rule(*cx_, fmt::format("on {}", decl.name.text()), decl.name, header, ir::Text{"on "} + what,
                            std::move(removal));
  rule.exercises = exercised;
  if (route.to == nullptr) return;
  const Network& net = network(decl.name);
  const Transfer how = net.kind == Network::Kind::Persistent ? Transfer::Read : Transfer::Receive;
  rule.caption.push_back(
      {transfer(message, {how, name_of(*route.from, sender), name_of(*route.to, cx_->me)}), decl.name});
  const ir::Text whom =
      net.kind == Network::Kind::Fifo ? ir::Text{"the channel from "} + name_of(*route.from, sender) : what;
  rule.fairness = {net.lossy && !decl.optional ? Strength::Strong : strength_of(decl),
                   fairness_groups_[route.message->name], parameters,
                   whom + ir::Text{" to "} + name_of(*route.to, cx_->me)};

  // A persistent message is always left, so that explains nothing.
  if (net.kind == Network::Kind::Persistent) return;
  rule.waiting = rule.caption;
  const ir::Text leaves = ir::Text{"leaves "} + what + ir::Text{" waiting"};
  extend(rule.waiting, waiting_notes(code(), header, alive + 1, leaves));
  const auto unless_one = [&](std::size_t failing, const std::string& reason) {
    Condition until(header.condition.begin(), header.condition.begin() + static_cast<std::ptrdiff_t>(failing) + 1);
    until.back().test = code().negation(until.back().test);
    rule.waiting.push_back(ir::when(conjunction(code(), until), code().remark(leaves + ir::Text{reason})));
  };
  if (alive > present) unless_one(present, ", since it has crashed");
  unless_one(alive, fmt::format(", which the handler at {} does not match", code().line(decl.name)));
}

void NetworkLowering::lower_faults() {
  for (const auto& [ends, messages] : assumed_.routes) {
    const auto context = lowering_.enter_context(globals_.find(ends.second)->name);
    lowering_.attempt(code().here, [&, pair = ends] {
      const Route& link = route(pair);
      add_faults(code(), network(code().here), link);
    });
  }
}

bool NetworkLowering::is_all_in_flight(const Expr& expr) const {
  const std::string_view name = expr.word();
  if (expr.kind != Form::Call || name != "in_flight" || !expr.operands.empty() || !expr.arguments.empty()) return false;
  const Decl* const own = globals_.find(name);
  return (own == nullptr || own->kind != Kind::Function) && member(cx_->node, name, Kind::Function) == nullptr;
}

Domain NetworkLowering::all_channels(const Expr& call) {
  if (cx_->stepping) throw InputError(call.span, "a thread sees all channels at once only in 'atomic' or 'await'");
  network(call.span);
  cx_->effects |= Reads | Shares;
  Domain channels;
  for (const auto& [ends, messages] : assumed_.routes) {
    const Route& link = route(ends);
    Branch& branch = channels.emplace_back();
    const auto each_of = [&](const Actor& end) -> ExprPtr {
      if (end.index == nullptr) return nullptr;
      auto [loop, who] = code().loop_over(*end.index);
      branch.clauses.push_back({std::move(loop)});
      return who;
    };
    const ExprPtr from = each_of(*link.from);
    branch.element = channel(code(), link, from, each_of(*link.to));
  }
  return channels;
}

/// An enum with a case for each message of the model.
const Type& NetworkLowering::any_message() {
  if (any_message_ != nullptr) return *any_message_;
  std::vector<TypeTable::Alternative> cases;
  for (const syntax::DeclPtr& decl : module_.declarations) {
    if (decl->kind == Kind::Message) cases.push_back(case_for(lowering_.declared_type(*decl)));
  }
  any_message_ = &types_.tagged("a message", cases, Type::Form::Message);
  return *any_message_;
}

Domain NetworkLowering::messages_in_flight(const Expr& call) {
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

ExprPtr NetworkLowering::count_in_flight(const Expr& call) {
  const ExprPtr count = quantify(code(), ir::Quantifier::Kind::Sum, all_channels(call), [&](const Operand& channel) {
    if (is_either_set(type_of(channel))) cx_->note_comparison(type_of(channel), call.span);
    return size(code(), place_of(channel));
  });
  return Builder::reinterpret(count, types_.integer());
}

ExprPtr NetworkLowering::is_in_flight(const Expr& message, const Expr& call) {
  const Operand given = lowering_.value(message, Hint::compared(&any_message()));
  require_converts(type_of(given), any_message(), "", message.span);
  cx_->note_comparison(type_of(given), message.span);
  return if_it_fits(code(), given, any_message(), [&](const Operand& wanted) {
    return any_of(code(), messages_in_flight(call), [&](const Operand& each) { return equal(code(), each, wanted); });
  });
}

}  // namespace weft::weftlang

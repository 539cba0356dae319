#include <utility>

#include "lang/footprints/abstract_interpreter.h"
#include "lang/ir/packed.h"

namespace weft::footprints {

using ir::Operator;

void AbstractInterpreter::run(const ir::Block& block) {
  for (const ir::Stmt& stmt : block) {
    if (!flow_.alive()) return;
    spend();
    region([&] { std::visit([&](const auto& node) { this->execute(node); }, stmt.node); });
  }
}

void AbstractInterpreter::run_scope(ir::Label label, const ir::Block& body) {
  region([&] {
    std::size_t kept = jumps_.size();
    const std::size_t first = kept;
    run(body);
    for (std::size_t i = first; i < jumps_.size(); ++i) {
      if (jumps_[i].first == label) {
        flow_.join(std::move(jumps_[i].second));
      } else {
        std::swap(jumps_[kept++], jumps_[i]);
      }
    }
    jumps_.erase(jumps_.begin() + static_cast<std::ptrdiff_t>(kept), jumps_.end());
  });
}

void AbstractInterpreter::bind(std::uint32_t frame, const ir::Variable& variable, const ir::Operand& operand) {
  const Location location{frame, binding(variable).key};
  if (variable.storage == ir::Variable::Storage::Value) {
    flow_.store(location, value(*std::get<ir::ExprPtr>(operand)));
  } else if (const auto* place = std::get_if<ir::Place>(&operand)) {
    references_[location] = address(*place);
  } else {
    const Address copy{frame, {location.key}};
    write_all(copy, *variable.type, contents(operand, *variable.type));
    references_[location] = copy;
  }
}

void AbstractInterpreter::execute(const ir::Bind& bind) { this->bind(frame_, *bind.variable, bind.source); }
void AbstractInterpreter::execute(const ir::Declare& declare) {
  execute(ir::Fill{{.root = declare.variable, .type = declare.variable->type}});
}
void AbstractInterpreter::execute(const ir::Scope& scope) { run_scope(scope.label, scope.body); }
void AbstractInterpreter::execute(const ir::Return& /*exit*/) { execute(ir::Break{0}); }
void AbstractInterpreter::execute(const ir::Break& exit) { jumps_.emplace_back(exit.label, flow_.leave()); }
void AbstractInterpreter::execute(const ir::Abandon& /*abandon*/) { abandon(flow_.leave()); }
void AbstractInterpreter::execute(const ir::Meet& /*meet*/) { alarm(flow_); }

void AbstractInterpreter::execute(const ir::Assign& assign) {
  const ir::Type& type = *assign.target.type;
  const auto* place = std::get_if<ir::Place>(&assign.source);
  if (place == nullptr) {
    const Contents source = contents(assign.source, type);
    write_all(address(assign.target), type, source);
    return;
  }
  // The source is found first, but read only once the target has been found.
  const Address from = address(*place);
  const Address to = address(assign.target);
  write_all(to, type, read_as(from, *place->type, type));
}

void AbstractInterpreter::execute(const ir::Fill& fill) {
  const Address at = address(fill.target);
  for (const Leaf leaf : leaves_of(*fill.target.type)) {
    Value code = Value::of(0);
    if (!fill.pattern.empty()) {
      const ir::ConstAddress part = ir::ConstAddress{fill.pattern.data()} + leaf.offset;
      code = leaf.type->is_scalar() ? Value::of(part.read(leaf.type->bits)) : Value{leaf.codes()};
    }
    write(at, leaf, code);
  }
  if (at.transfer && at.container != nullptr && at.container->kind == ir::Type::Kind::Multiset) resize(at, -1);
}

void AbstractInterpreter::execute(const ir::Insert& insert) {
  const auto* place = std::get_if<ir::Place>(&insert.source);
  const ir::Type& type = *insert.multiset.type->slot_value().type;
  const Address from = place == nullptr ? Address{} : address(*place);
  Contents source = place == nullptr ? contents(insert.source, type) : Contents{};
  const Address at = address(insert.multiset);
  if (place != nullptr) source = read_as(from, *place->type, type);
  Value element;
  for (const Value& part : source) element = flow_.either(element, part, {});
  if (at.transfer) {
    resize(at, 1);
  } else {
    require(unknown(at, {0, 1}));
  }
  write(at, {0, insert.multiset.type}, element);
}

/// A bag does not store its size, so no code keeps it.
void AbstractInterpreter::resize(Address channel, ir::Integer change) {
  if (channel.container == nullptr) return;
  const ir::Type size{.bits = ir::word_bits, .values = {0, channel.container->length()}};
  channel.is_size = true;
  const Value resized = apply(Operator::Add, read(channel, {0, &size}), Value::of(change));
  require(apply(Operator::LessOrEqual, resized, Value::of(size.values.hi)));
  write(channel, {0, &size}, resized);
}

void AbstractInterpreter::execute(const ir::Call& call) {
  constexpr std::size_t deepest = 32;
  const std::uint32_t callee = ++last_frame_;
  for (std::size_t i = 0; i < call.arguments.size(); ++i)
    bind(callee, *call.function->parameters[i], call.arguments[i]);
  if (++call_depth_ > deepest) throw TooHard{};
  const std::uint32_t caller = std::exchange(frame_, callee);
  run_scope(0, call.function->body);
  flow_.forget(callee);
  frame_ = caller;
  --call_depth_;
}

void AbstractInterpreter::execute(const ir::If& choice) {
  Flow done = flow_.none();
  for (const ir::If::Arm& arm : choice.arms) {
    Flow others = split(*arm.condition);
    run(arm.body);
    done.join(std::exchange(flow_, std::move(others)));
  }
  run(choice.otherwise);
  flow_.join(std::move(done));
}

void AbstractInterpreter::execute(const ir::For& each) {
  if (is_exhaustive(each.loop)) {
    Flow before = flow_;
    const std::size_t jumps = jumps_.size();
    for_each_trip(each.loop, [&] {
      run(each.body);
      for (; jumps_.size() > jumps; jumps_.pop_back()) flow_.join(std::move(jumps_.back().second));
    });
    flow_ = std::move(before);
  }
  for_each_trip(each.loop, [&] { run(each.body); });
}

/// Trips are followed one by one while all runs take them, and then widened to a fixed point.
void AbstractInterpreter::execute(const ir::While& repeat) {
  constexpr std::uint64_t most_followed = 64;
  Flow done = flow_.none();
  bool widening = false;
  for (std::uint64_t trips = 0; flow_.alive(); ++trips) {
    const Flow before = flow_;
    done.join(split(*repeat.condition));
    if (widening || trips >= context_.model.loop_limit) alarm(flow_);
    run(repeat.body);
    if (!flow_.alive() || (!widening && trips < most_followed && flow_.control() == before.control())) continue;
    flow_.join(before, true);
    if (std::exchange(widening, true) && flow_.same_as(before)) break;
  }
  flow_ = std::move(done);
}

void AbstractInterpreter::execute(const ir::Choose& choose) {
  const Value first = value(*choose.first);
  const Value last = value(*choose.last);
  abandon(flow_.split(apply(Operator::LessOrEqual, first, last)));
  Value chosen = flow_.either(first, last, {});
  chosen.codes = any_code;
  enabling_.insert(chosen.reads.begin(), chosen.reads.end());
  flow_.store(binding(*choose.variable), std::move(chosen));
}

void AbstractInterpreter::execute(const ir::Fail& failure) {
  if (!failure.property) {
    alarm(flow_.leave());
  } else if (is_test_ || context_.open[*failure.property]) {
    // An assertion that a property runs into fails that property, whether or not it is itself checked.
    alarm(flow_);
  }
}

void AbstractInterpreter::execute(const ir::Print& print) {
  const auto* operand = std::get_if<ir::Operand>(&print.what);
  if (operand == nullptr) return;
  if (const auto* place = std::get_if<ir::Place>(operand)) {
    address(*place);
  } else {
    value(*std::get<ir::ExprPtr>(*operand));
  }
}

}  // namespace weft::footprints

#include "lang/weft/semantics/linearizations.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "lang/builders/collections.h"
#include "lang/builders/values.h"
#include "lang/ir/effects.h"

namespace weft::weftlang {
namespace {

class LinearizationRules {
 public:
  using Operations = std::span<const std::pair<const Operation*, const ir::Function*>>;

  LinearizationRules(const Code& code, ir::Model& spec, const OperationTypes& types, Operations operations,
                     std::span<const Actor* const> actors)
      : code_(code.fresh(code.here)), spec_(spec), types_(types), operations_(operations), actors_(actors) {
    ir::Integer crashes = 0;
    for (const Actor* actor : actors) {
      const Type& all = actor->index == nullptr ? *types.status : code_.types().array(*actor->index, *types.status);
      statuses_[actor] = &spec.add_global(std::string(actor->name()), all);
      if (actor->restarts) crashes += actor->crashes.value_or(0);
    }
    if (crashes > 0)
      orphans_ = ir::place_of(spec.add_global("orphans", code_.types().bag(*types.status, crashes)), code_.here);
    spec.tail = &spec.add_global("event", *types.event);
  }

  void add_all() {
    add_event_rule();
    for (const auto& [operation, function] : operations_) {
      for (const Actor* actor : actors_) add_effect_rule(*operation, *function, *actor);
      if (orphans_) add_orphan_rule(*operation, *function, *orphans_);
    }
    for (ir::Rule& rule : spec_.rules) rule.frame = code_.frame();
  }

 private:
  Place event() const { return ir::place_of(*spec_.tail, code_.here); }
  Place status_of(const Actor& actor, const ExprPtr& who) const {
    const Place all = ir::place_of(*statuses_.at(&actor), code_.here);
    return who ? code_.element(all, who) : all;
  }

  ExprPtr is_any(const Place& status, std::size_t (Operation::*which)() const) const {
    ExprPtr any = code_.truth(false);
    for (const auto& [operation, function] : operations_)
      any = code_.either(any, is_case(code_, status, (operation->*which)()));
    return any;
  }

  /// Returns code that runs `action` for the event's actor, with that one's name and status, and the status it
  /// announces.
  ir::Block for_actor(const std::function<void(const ir::Text&, const Place& own, const Place& news)>& action) {
    return code_.capture([&] {
      const std::vector<Operand> parts = unpack(code_, event(), 1);
      for (const Actor* actor : actors_) {
        const std::size_t kind = types_.actor_cases.at(actor->decl);
        code_.when(is_case(code_, parts[0], kind), code_.capture([&] {
          const ExprPtr who =
              actor->index == nullptr ? nullptr : value_of(code_.keep(unpack(code_, parts[0], kind).front()));
          action(name_of(*actor, who), status_of(*actor, who), place_of(parts[1]));
        }));
      }
    });
  }

  void add_event_rule() {
    ir::Block body = for_actor([&](const ir::Text& /*name*/, const Place& own, const Place& news) {
      code_.when(is_any(news, &Operation::pending), code_.only(ir::Assign{own, news}));
      code_.when(is_any(news, &Operation::done), code_.capture([&] {
        code_.unless(equal(code_, own, news), code_.only(ir::Abandon{}));
        code_.emit(ir::Fill{own});
      }));
      code_.when(is_case(code_, news, 0), code_.capture([&] {
        if (orphans_)
          code_.when(is_any(own, &Operation::pending), code_.capture([&] { add(code_, *orphans_, own, {}); }));
        code_.emit(ir::Fill{own});
      }));
    });
    body.push_back({ir::Fill{event()}, code_.here});
    ir::Block caption = for_actor([&](const ir::Text& name, const Place& own, const Place& news) {
      code_.emit(Note{Note::Kind::Actor, name});
      for (const auto& [operation, function] : operations_) {
        const std::size_t done = operation->done();
        const auto result = [&](const Place& status) {
          return operation->result == nullptr ? ir::Text{} : ir::Text{unpack(code_, status, done).front()};
        };
        const ir::Text title = ir::Text{fmt::format("{} cannot return{}", operation->function->name.text(),
                                                    operation->result == nullptr ? "" : " ")} +
                               result(news);
        code_.when(is_case(code_, news, done), code_.only(Note{Note::Kind::Title, title}));
        code_.when(is_case(code_, own, done), code_.remark(result(own)));
      }
    });
    spec_.rules.push_back({.name = "event",
                           .span = code_.here,
                           .guard = is_case(code_, event(), 1),
                           .body = std::move(body),
                           .caption = std::move(caption)});
  }

  /// Runs the operation with the arguments in a pending status, and returns its result, if it has one.
  std::vector<Operand> run(const Operation& operation, const ir::Function& function, const Place& pending) {
    std::vector<Operand> arguments = unpack(code_, pending, operation.pending());
    for (Operand& each : arguments) each = code_.keep(each);
    std::vector<Operand> result;
    if (operation.result != nullptr) result = {arguments.emplace_back(code_.temporary(*operation.result))};
    code_.emit(ir::Call{&function, std::move(arguments)});
    return result;
  }

  void add_rule(const Operation& operation, const RuleHeader& header, const Place& status, ir::Block body) {
    const bool chooses = ir::effects_of(body).chooses;
    spec_.rules.push_back({.name = operation.function->name.quote(),
                           .span = operation.function->name,
                           .binders = header.binders,
                           .guard = code_.both(is_case(code_, event(), 0), is_case(code_, status, operation.pending())),
                           .body = std::move(body),
                           .chooses = chooses});
  }

  void add_effect_rule(const Operation& operation, const ir::Function& function, const Actor& actor) {
    RuleHeader header;
    const Place own = status_of(actor, add_index(code_, header, actor));
    add_rule(operation, header, own, code_.capture([&] {
      code_.store(own, construct(code_, *types_.status, operation.done(), run(operation, function, own)));
    }));
  }

  /// The operation of a node that has crashed may take effect at any time, or never, and nobody learns its result.
  void add_orphan_rule(const Operation& operation, const ir::Function& function, const Place& orphans) {
    const Branch each = elements(code_, orphans, Order::Any).front();
    RuleHeader header;
    add_clauses(code_, header, each.clauses);
    add_rule(operation, header, place_of(each.element), code_.capture([&] {
      const Place pending = code_.copy(each.element);
      remove_element(code_, orphans, place_of(each.element));
      run(operation, function, pending);
    }));
  }

  Code code_;
  ir::Model& spec_;
  const OperationTypes& types_;
  Operations operations_;
  std::span<const Actor* const> actors_;
  std::map<const Actor*, const ir::Variable*> statuses_;
  std::optional<Place> orphans_;
};

}  // namespace

void add_linearization_rules(const Code& code, ir::Model& spec, const OperationTypes& types,
                             std::span<const std::pair<const Operation*, const ir::Function*>> operations,
                             std::span<const Actor* const> actors) {
  LinearizationRules(code, spec, types, operations, actors).add_all();
}

}  // namespace weft::weftlang

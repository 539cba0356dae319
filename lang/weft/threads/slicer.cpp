#include "lang/weft/threads/slicer.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "lang/ir/effects.h"
#include "lang/ir/visitor.h"

namespace weft::weftlang {
namespace {

using Variables = std::set<const ir::Variable*>;

/// The variables that straight code reads before it sets them, and those that it sets.
class Usage : public ir::Visitor {
 public:
  Variables reads;
  Variables sets;

  void expr(const ir::Expr& expr) override {
    if (const auto* name = expr.as<ir::Name>()) read(*name->variable);
    Visitor::expr(expr);
  }
  void place(const ir::Place& place) override {
    Visitor::place(place);
    read(*place.root);
  }
  void loop(const ir::Loop& loop) override {
    Visitor::loop(loop);
    sets.insert(loop.variable);
  }
  void stmt(const ir::Stmt& stmt) override {
    const auto* assign = stmt.as<ir::Assign>();
    if (assign != nullptr) {
      operand(assign->source);
      Visitor::place(assign->target);
    } else {
      Visitor::stmt(stmt);
    }
    if (const auto* declare = stmt.as<ir::Declare>()) sets.insert(declare->variable);
    if (const auto* bind = stmt.as<ir::Bind>()) sets.insert(bind->variable);
    if (const auto* choose = stmt.as<ir::Choose>()) sets.insert(choose->variable);
  }

 private:
  void read(const ir::Variable& variable) {
    if (variable.storage != ir::Variable::Storage::Global && !sets.contains(&variable)) reads.insert(&variable);
  }
};

/// Works backwards: from what is live after some code to what is live before it.
class Liveness {
 public:
  std::map<std::size_t, Resumption> at_stops;

  Variables before(const ir::Block& block, Variables live) {
    for (std::size_t i = block.size(); i-- > 0;) live = before(block[i], std::move(live));
    return live;
  }

 private:
  static Variables apply(const Usage& usage, Variables live) {
    for (const ir::Variable* variable : usage.sets) live.erase(variable);
    live.insert(usage.reads.begin(), usage.reads.end());
    return live;
  }

  Variables before(const ir::Stmt& stmt, Variables live) {
    Usage usage;
    if (const auto* stop = stmt.as<ir::Placeholder>()) {
      at_stops[stop->id] = {{live.begin(), live.end()}, loops_, whiles_ > 0};
      return live;
    }
    if (const auto* exit = stmt.as<ir::Break>()) return after_scope_[exit->label];
    if (stmt.as<ir::Abandon>() != nullptr) return {};
    if (const auto* scope = stmt.as<ir::Scope>()) return before(scope->body, after_scope_[scope->label] = live);
    if (const auto* choice = stmt.as<ir::If>()) return before(*choice, live);
    if (const auto* repeat = stmt.as<ir::While>()) return before(*repeat);
    if (const auto* each = stmt.as<ir::For>()) return before(*each, std::move(live));
    usage.stmt(stmt);
    // Only here is an assignment sure to happen; within an expression it may not.
    if (const auto* assign = stmt.as<ir::Assign>(); assign != nullptr && assign->target.path.empty())
      usage.sets.insert(assign->target.root);
    return apply(usage, std::move(live));
  }

  Variables before(const ir::If& choice, const Variables& after) {
    Variables live = before(choice.otherwise, after);
    for (std::size_t i = choice.arms.size(); i-- > 0;) {
      live.merge(before(choice.arms[i].body, after));
      Usage usage;
      usage.expr(*choice.arms[i].condition);
      live = apply(usage, std::move(live));
    }
    return live;
  }

  Variables before(const ir::While& repeat) {
    ++whiles_;
    Variables live = before_loop(repeat.body, {});
    --whiles_;
    return live;
  }

  Variables before(const ir::For& each, Variables live) {
    Usage usage;
    usage.loop(each.loop);
    if (const auto* counting = std::get_if<ir::Counting>(&each.loop.domain)) {
      Usage bound;
      bound.expr(*counting->last);
      live.merge(bound.reads);
    }
    live.insert(each.loop.variable);
    loops_.push_back(&each.loop);
    live = before_loop(each.body, std::move(live));
    loops_.pop_back();
    return apply(usage, std::move(live));
  }

  /// `live` is what the head needs in any case.
  Variables before_loop(const ir::Block& body, Variables live) {
    for (std::size_t size = ~std::size_t{0}; std::exchange(size, live.size()) != live.size();)
      live.merge(before(body, live));
    return live;
  }

  std::map<ir::Label, Variables> after_scope_;
  std::vector<const ir::Loop*> loops_;
  std::size_t whiles_ = 0;
};

class Mentions : public ir::Visitor {
 public:
  std::map<const ir::Variable*, std::size_t> first;

  void expr(const ir::Expr& expr) override {
    if (const auto* name = expr.as<ir::Name>()) first.emplace(name->variable, first.size());
    Visitor::expr(expr);
  }
  void place(const ir::Place& place) override {
    first.emplace(place.root, first.size());
    Visitor::place(place);
  }
  void loop(const ir::Loop& loop) override {
    first.emplace(loop.variable, first.size());
    Visitor::loop(loop);
  }
};

class UndeclaredLocals : public ir::Visitor {
 public:
  ir::Block declarations;

  void stmt(const ir::Stmt& stmt) override {
    if (const auto* declare = stmt.as<ir::Declare>()) seen_.insert(declare->variable);
    if (const auto* assign = stmt.as<ir::Assign>()) {
      const ir::Variable* const root = assign->target.root;
      const bool is_local = root->storage == ir::Variable::Storage::Local;
      if (is_local && seen_.insert(root).second && !assign->target.path.empty())
        declarations.push_back({ir::Declare{root}, stmt.span});
    }
    Visitor::stmt(stmt);
  }

 private:
  Variables seen_;
};

/// Copies code, and leaves out what cannot be reached once the stops end the step.
class Slicer {
 public:
  Slicer(const ir::Builder& build, const std::function<ir::Block(std::size_t)>& stop) : build_(build), stop_(stop) {}

  struct Piece {
    ir::Block code;
    bool goes_on = true;  ///< it may come to its end
  };

  void copy(std::span<const ir::Stmt> code, Piece& out) {
    for (std::size_t i = 0; i < code.size() && out.goes_on; ++i) copy(code[i], out);
  }

  std::optional<Piece> resume(const ir::Block& block, std::size_t from) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      std::optional<Piece> rest = resume(block[i], from);
      if (!rest) continue;
      copy(std::span(block).subspan(i + 1), *rest);
      return rest;
    }
    return std::nullopt;
  }

 private:
  Piece copied(const ir::Block& block) {
    Piece piece;
    copy(block, piece);
    return piece;
  }

  void close_scope(const ir::Scope& scope, Span span, Piece inner, Piece& out) {
    const bool left = left_.erase(scope.label) > 0;
    if (left) inner.code = {{ir::Scope{scope.label, std::move(inner.code)}, span}};
    std::ranges::move(inner.code, std::back_inserter(out.code));
    out.goes_on = inner.goes_on || left;
  }

  void copy(const ir::Stmt& stmt, Piece& out) {
    if (const auto* stop = stmt.as<ir::Placeholder>()) {
      std::ranges::move(stop_(stop->id), std::back_inserter(out.code));
      out.goes_on = false;
    } else if (const auto* scope = stmt.as<ir::Scope>()) {
      close_scope(*scope, stmt.span, copied(scope->body), out);
    } else if (const auto* choice = stmt.as<ir::If>()) {
      Piece otherwise = copied(choice->otherwise);
      ir::If result{{}, std::move(otherwise.code)};
      out.goes_on = otherwise.goes_on;
      for (const ir::If::Arm& arm : choice->arms) {
        Piece body = copied(arm.body);
        result.arms.push_back({arm.condition, std::move(body.code)});
        out.goes_on = out.goes_on || body.goes_on;
      }
      out.code.push_back({std::move(result), stmt.span});
    } else if (const auto* repeat = stmt.as<ir::While>()) {
      // Its condition is always true, and it is left by a Break.
      Piece body = copied(repeat->body);
      if (body.goes_on) body.code = {{ir::While{repeat->condition, std::move(body.code)}, stmt.span}};
      std::ranges::move(body.code, std::back_inserter(out.code));
      out.goes_on = false;
    } else if (const auto* each = stmt.as<ir::For>()) {
      out.code.push_back({ir::For{each->loop, copied(each->body).code}, stmt.span});
    } else {
      if (const auto* exit = stmt.as<ir::Break>()) left_.insert(exit->label);
      out.code.push_back(stmt);
      out.goes_on = stmt.as<ir::Break>() == nullptr && stmt.as<ir::Abandon>() == nullptr;
    }
  }

  std::optional<Piece> resume(const ir::Stmt& stmt, std::size_t from) {
    std::optional<Piece> rest;
    if (const auto* stop = stmt.as<ir::Placeholder>(); stop != nullptr && stop->id == from) return Piece{};
    if (const auto* scope = stmt.as<ir::Scope>()) {
      std::optional<Piece> inner = resume(scope->body, from);
      if (inner) close_scope(*scope, stmt.span, std::move(*inner), rest.emplace());
    } else if (const auto* choice = stmt.as<ir::If>()) {
      rest = resume(choice->otherwise, from);
      for (std::size_t i = 0; i < choice->arms.size() && !rest; ++i) rest = resume(choice->arms[i].body, from);
    } else if (const auto* repeat = stmt.as<ir::While>()) {
      rest = resume(repeat->body, from);
      if (rest && rest->goes_on) copy(stmt, *rest);
    } else if (const auto* each = stmt.as<ir::For>()) {
      rest = resume(each->body, from);
      if (rest && rest->goes_on) copy({later_trips(*each), stmt.span}, *rest);
    }
    return rest;
  }

  ir::For later_trips(ir::For each) const {
    auto& counting = std::get<ir::Counting>(each.loop.domain);
    const ir::Variable& variable = *each.loop.variable;
    counting.first =
        build_.binary(ir::Operator::Add, ir::Builder::name(variable, variable.type->values, each.loop.span),
                      counting.step, each.loop.span);
    return each;
  }

  const ir::Builder& build_;
  const std::function<ir::Block(std::size_t)>& stop_;
  std::set<ir::Label> left_;  ///< the scopes under way that a copied Break leaves
};

}  // namespace

std::map<std::size_t, Resumption> resumptions(const ir::Block& body) {
  Liveness liveness;
  liveness.before(body, {});
  Mentions mentions;
  mentions.block(body);
  for (auto& [stop, needs] : liveness.at_stops)
    std::ranges::sort(needs.live, {}, [&](const ir::Variable* variable) { return mentions.first[variable]; });
  return std::move(liveness.at_stops);
}

ir::Block slice(const ir::Block& body, std::optional<std::size_t> from, const ir::Builder& build,
                const std::function<ir::Block(std::size_t)>& stop) {
  Slicer slicer(build, stop);
  Slicer::Piece piece;
  if (from) return slicer.resume(body, *from).value_or(piece).code;
  slicer.copy(body, piece);
  return piece.code;
}

ir::Block with_dead_locals(ir::Block step) {
  UndeclaredLocals locals;
  locals.block(step);
  std::ranges::move(step, std::back_inserter(locals.declarations));
  return std::move(locals.declarations);
}

std::optional<std::size_t> opening_stop(const ir::Block& block) {
  for (const ir::Stmt& stmt : block) {
    if (const auto* stop = stmt.as<ir::Placeholder>()) return stop->id;
    if (const auto* scope = stmt.as<ir::Scope>()) return opening_stop(scope->body);
    if (const auto* loop = stmt.as<ir::While>()) return opening_stop(loop->body);
    const bool is_plain =
        stmt.as<ir::Assign>() != nullptr || stmt.as<ir::Declare>() != nullptr || stmt.as<ir::Bind>() != nullptr;
    if (!is_plain) break;
    const ir::Effects effects = ir::effects_of({&stmt, 1});
    if (effects.touches_state() || effects.chooses || effects.abandons) break;
  }
  return std::nullopt;
}

}  // namespace weft::weftlang

#include "lang/jit/cost.h"

#include <algorithm>
#include <utility>

#include "lang/ir/visitor.h"

namespace weft::jit {
namespace {

constexpr std::size_t words_per_level = ir::Frame::max_recursive_bytes / sizeof(ir::Word);

bool fits(const ir::Loop& loop, std::size_t body, std::size_t limit) {
  const std::optional<ir::Integer> trips = loop.trips();
  return trips && (*trips <= 1 || (*trips <= 32 && *trips * body <= limit));
}

std::size_t trips_of(const ir::Loop& loop) { return static_cast<std::size_t>(loop.trips().value_or(1)); }

class Work : public ir::Visitor {
 public:
  /// It stops counting about here, which also ends a recursion.
  static constexpr std::size_t most = 1000;

  void expr(const ir::Expr& expr) override {
    const auto* quantifier = expr.as<ir::Quantifier>();
    count(quantifier == nullptr ? nullptr : &quantifier->loop, [&] { Visitor::expr(expr); });
  }
  void stmt(const ir::Stmt& stmt) override {
    const auto* each = stmt.as<ir::For>();
    count(each == nullptr ? nullptr : &each->loop, [&] {
      if (const auto* call = stmt.as<ir::Call>()) block(call->function->body);
      Visitor::stmt(stmt);
    });
  }

  std::size_t nodes = 0;

 private:
  template <class Walk>
  void count(const ir::Loop* loop, const Walk& walk) {
    const std::size_t before = nodes++;
    if (nodes < most) walk();
    constexpr ir::Integer guess = 4;
    if (loop != nullptr)
      nodes += (nodes - before) *
               static_cast<std::size_t>(std::clamp<ir::Integer>(loop->trips().value_or(guess) - 1, 0, most));
    nodes = std::min(nodes, most);
  }
};

}  // namespace

std::size_t work_of(const ir::Rule& rule) {
  Work work;
  work.rule(rule);
  return work.nodes * rule.instances;
}

class CostModel::Measure : public ir::Visitor {
 public:
  explicit Measure(CostModel& costs) : costs_(costs) {}

  std::size_t size() const { return size_; }
  std::size_t inlined_words() const { return inlined_words_; }
  const std::vector<const ir::Function*>& callees() const { return callees_; }

  void expr(const ir::Expr& expr) override {
    if (const auto* quantifier = expr.as<ir::Quantifier>()) {
      repeat(quantifier->loop, [&] { this->expr(*quantifier->body); });
      return;
    }
    size_ += expr.as<ir::Constant>() == nullptr && expr.as<ir::Name>() == nullptr ? 1 : 0;
    Visitor::expr(expr);
  }

  void stmt(const ir::Stmt& stmt) override {
    if (const auto* each = stmt.as<ir::For>()) {
      repeat(each->loop, [&] { block(each->body); });
      return;
    }
    if (stmt.as<ir::Note>() != nullptr || stmt.as<ir::Declare>() != nullptr) return;
    const auto* call = stmt.as<ir::Call>();
    const FunctionCost* const callee = call == nullptr ? nullptr : &costs_.measure(*call->function);
    if (call != nullptr) callees_.push_back(call->function);
    const bool is_inlined = callee != nullptr && callee->inlined;
    size_ += is_inlined ? callee->size : 1;
    inlined_words_ += is_inlined ? callee->words : 0;
    Visitor::stmt(stmt);
  }

 private:
  template <class Body>
  void repeat(const ir::Loop& loop, const Body& body) {
    this->loop(loop);
    const std::size_t outside = std::exchange(size_, 1);
    body();
    if (fits(loop, size_, costs_.limits_.loop)) {
      costs_.unrolled_.insert(loop.variable);
      size_ *= trips_of(loop);
    }
    size_ += outside + 1;
  }

  CostModel& costs_;
  std::size_t size_ = 0;
  std::size_t inlined_words_ = 0;
  std::vector<const ir::Function*> callees_;
};

CostModel::CostModel(std::span<const ir::Rule* const> units, Limits limits) : limits_(limits) {
  for (const ir::Rule* rule : units) {
    Measure instance(*this);
    instance.rule(*rule);
    constexpr std::size_t bookkeeping = 20;
    units_.push_back({.size = instance.size() + bookkeeping, .callees = instance.callees()});
  }
}

std::vector<CostModel::Piece> CostModel::pieces_for(std::size_t unit, Functions& known) const {
  std::vector<Piece> pieces{{.size = units_[unit].size, .unit = unit}};
  for (std::vector<const ir::Function*> waiting = units_[unit].callees; !waiting.empty();) {
    const ir::Function* const function = waiting.back();
    waiting.pop_back();
    if (!known.insert(function).second) continue;
    const FunctionCost& cost = functions_.at(function);
    if (!cost.inlined) pieces.push_back({.size = cost.size, .function = function});
    waiting.insert(waiting.end(), cost.callees.begin(), cost.callees.end());
  }
  return pieces;
}

const CostModel::FunctionCost& CostModel::measure(const ir::Function& function) {
  if (const auto [known, added] = functions_.try_emplace(&function); !added) return known->second;
  Measure body(*this);
  body.block(function.body);
  const std::size_t words = function.frame.words + body.inlined_words();
  const bool inlined = !function.recursive && body.size() <= limits_.function && words < words_per_level;
  return functions_[&function] = {body.size() + 1, words, inlined, body.callees()};
}

std::size_t CostModel::depth_of(const ir::Function& function) const {
  const std::size_t words = functions_.at(&function).words;
  if (!function.recursive) return words / words_per_level;
  return std::max<std::size_t>((words + words_per_level - 1) / words_per_level, 1);
}

}  // namespace weft::jit

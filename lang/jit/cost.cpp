#include "lang/jit/cost.h"

#include <algorithm>
#include <utility>

#include "lang/ir/visitor.h"

namespace weft::jit {
namespace {

// In nodes of the IR.
constexpr std::size_t largest_inlined = 60;
constexpr std::size_t largest_unrolled_loop = 300;
constexpr std::size_t largest_unrolled_rule = 400;

bool fits(const ir::Loop& loop, std::size_t body, std::size_t limit) {
  const std::optional<ir::Integer> trips = loop.trips();
  return trips && (*trips <= 1 || (*trips <= 32 && *trips * body <= limit));
}

std::size_t trips_of(const ir::Loop& loop) { return static_cast<std::size_t>(loop.trips().value_or(1)); }

}  // namespace

class CostModel::Measure : public ir::Visitor {
 public:
  explicit Measure(CostModel& costs) : costs_(costs) {}

  std::size_t size() const { return size_; }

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
    const bool inlined = call != nullptr && costs_.measure(*call->function).inlined;
    size_ += inlined ? costs_.functions_.at(call->function).size : 1;
    Visitor::stmt(stmt);
  }

 private:
  template <class Body>
  void repeat(const ir::Loop& loop, const Body& body) {
    this->loop(loop);
    const std::size_t outside = std::exchange(size_, 1);
    body();
    if (fits(loop, size_, largest_unrolled_loop)) {
      costs_.unrolled_.insert(loop.variable);
      size_ *= trips_of(loop);
    }
    size_ += outside + 1;
  }

  CostModel& costs_;
  std::size_t size_ = 0;
};

CostModel::CostModel(const ir::Model& model) {
  for (const ir::Rule* unit : model.units()) total_ += measure(*unit);
}

CostModel::FunctionCost CostModel::measure(const ir::Function& function) {
  if (const auto [known, added] = functions_.try_emplace(&function); !added) return known->second;
  Measure body(*this);
  body.block(function.body);
  const bool inlined = !function.recursive && body.size() <= largest_inlined;
  total_ += inlined ? 0 : body.size();
  return functions_[&function] = {body.size() + 1, inlined};
}

std::size_t CostModel::measure(const ir::Rule& rule) {
  Measure instance(*this);
  instance.rule(rule);
  constexpr std::size_t bookkeeping = 5;
  std::size_t size = instance.size() + bookkeeping;
  std::size_t first = rule.binders.size();
  for (; first > 0; --first) {
    const auto* parameter = std::get_if<ir::Loop>(&rule.binders[first - 1]);
    if (parameter == nullptr) continue;
    if (!fits(*parameter, size, largest_unrolled_rule)) break;
    size *= trips_of(*parameter);
  }
  first_unrolled_[&rule] = first;
  return size;
}

}  // namespace weft::jit

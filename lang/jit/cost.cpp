#include "lang/jit/cost.h"

#include <algorithm>
#include <functional>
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

}  // namespace

class CostModel::Measure : public ir::Visitor {
 public:
  explicit Measure(CostModel& costs) : costs_(costs) {}

  std::size_t size() const { return size_; }
  std::size_t inlined_words() const { return inlined_words_; }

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
    const FunctionCost callee = call == nullptr ? FunctionCost{} : costs_.measure(*call->function);
    size_ += callee.inlined ? callee.size : 1;
    inlined_words_ += callee.inlined ? callee.words : 0;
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
};

CostModel::CostModel(const ir::Model& model, Limits limits) : limits_(limits) {
  for (std::size_t unit = 0; const ir::Rule* rule : model.units()) {
    Measure instance(*this);
    instance.rule(*rule);
    constexpr std::size_t bookkeeping = 20;
    pieces_.push_back({.size = instance.size() + bookkeeping, .unit = unit++});
  }
  std::ranges::stable_sort(pieces_, std::greater(), &Piece::size);
  for (const Piece& piece : pieces_) total_ += piece.size;
}

std::vector<std::vector<CostModel::Piece>> CostModel::shares(std::size_t count) const {
  std::vector<std::vector<Piece>> result(std::min(count, pieces_.size()));
  std::vector<std::size_t> sizes(result.size());
  for (const Piece& piece : pieces_) {
    const auto smallest = std::ranges::min_element(sizes);
    *smallest += piece.size + 1;
    result[smallest - sizes.begin()].push_back(piece);
  }
  return result;
}

CostModel::FunctionCost CostModel::measure(const ir::Function& function) {
  if (const auto [known, added] = functions_.try_emplace(&function); !added) return known->second;
  Measure body(*this);
  body.block(function.body);
  const std::size_t words = function.frame.words + body.inlined_words();
  const bool inlined = !function.recursive && body.size() <= limits_.function && words < words_per_level;
  if (!inlined) pieces_.push_back({.size = body.size(), .function = &function});
  return functions_[&function] = {body.size() + 1, words, inlined};
}

std::size_t CostModel::depth_of(const ir::Function& function) const {
  const std::size_t words = functions_.at(&function).words;
  if (!function.recursive) return words / words_per_level;
  return std::max<std::size_t>((words + words_per_level - 1) / words_per_level, 1);
}

}  // namespace weft::jit

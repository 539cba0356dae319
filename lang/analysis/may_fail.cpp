#include "lang/analysis/may_fail.h"

#include <algorithm>

#include "lang/ir/visitor.h"

namespace weft::analysis {

class Failures::Finder : public ir::Visitor {
 public:
  explicit Finder(Failures& failures) : failures_(failures) {}

  void expr(const ir::Expr& expr) override {
    const auto* load = expr.as<ir::Load>();
    const auto* convert = expr.as<ir::Convert>();
    const auto* binary = expr.as<ir::Binary>();
    note(load != nullptr && load->checked);
    note(convert != nullptr && !convert->total);
    note(binary != nullptr && is_division(binary->op) && binary->right->range.contains(0));
    note(!expr.range.fits_int64());
    if (!found) Visitor::expr(expr);
  }

  void stmt(const ir::Stmt& stmt) override {
    note(stmt.as<ir::Fail>() != nullptr || stmt.as<ir::Insert>() != nullptr || stmt.as<ir::While>() != nullptr);
    if (const auto* call = stmt.as<ir::Call>()) note(call->function->recursive || is_in(*call->function));
    if (!found) Visitor::stmt(stmt);
  }

  void place(const ir::Place& place) override {
    note(std::ranges::any_of(place.path,
                             [](const ir::Selector& each) { return each.from->kind == ir::Type::Kind::Multiset; }));
    Visitor::place(place);
  }

  void loop(const ir::Loop& loop) override {
    const auto* counting = std::get_if<ir::Counting>(&loop.domain);
    note(counting != nullptr && counting->step->range.contains(0));
    Visitor::loop(loop);
  }

  bool found = false;

 private:
  void note(bool may_fail) { found = found || may_fail; }
  bool is_in(const ir::Function& function) {
    if (const auto [known, is_new] = failures_.functions_.try_emplace(&function, true); !is_new) return known->second;
    const bool may_fail = failures_.are_possible_in(function.body);
    return failures_.functions_[&function] = may_fail;
  }

  Failures& failures_;
};

bool Failures::are_possible_in(const ir::Expr& expr) {
  Finder finder(*this);
  finder.expr(expr);
  return finder.found;
}

bool Failures::are_possible_in(const ir::Block& block) {
  Finder finder(*this);
  finder.block(block);
  return finder.found;
}

}  // namespace weft::analysis

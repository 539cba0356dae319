#include "lang/ir/effects.h"

#include <algorithm>
#include <utility>

#include "lang/ir/visitor.h"

namespace weft::ir {
namespace {

class EffectFinder : public Visitor {
 public:
  void place(const Place& place) override {
    Visitor::place(place);
    if (read_.insert(place.root).second) found_.reads.push_back(place.root);
  }

  void stmt(const Stmt& stmt) override {
    Visitor::stmt(stmt);
    std::visit(Overloaded{
                   [&](const Declare& declare) { declared_.insert(declare.variable); },
                   [&](const Bind& bind) { alias(*bind.variable, bind.source); },
                   [&](const Assign& assign) { write(*assign.target.root); },
                   [&](const Fill& fill) { write(*fill.target.root); },
                   [&](const Insert& insert) { write(*insert.multiset.root); },
                   [&](const Call& call) { follow(call); },
                   [&](const Choose&) { found_.chooses = true; },
                   [&](const Abandon&) { found_.abandons = true; },
                   [&](const Fail& failure) { found_.asserts = found_.asserts || failure.flaw == Flaw::Assertion; },
                   [](const auto&) {},
               },
               stmt.node);
  }

  Effects take() {
    // A write through a reference is one of all that it may name, which may be references again.
    for (bool grew = true; std::exchange(grew, false);) {
      for (const auto& [reference, named] : aliases_) grew = (written_.contains(reference) && write(*named)) || grew;
    }
    std::erase_if(found_.writes, [&](const Variable* variable) {
      return variable->storage == Variable::Storage::Reference || declared_.contains(variable);
    });
    return std::move(found_);
  }

 private:
  /// Returns true if the write was not known yet.
  bool write(const Variable& variable) {
    const bool is_new = written_.insert(&variable).second;
    if (is_new) found_.writes.push_back(&variable);
    return is_new;
  }

  void alias(const Variable& variable, const Operand& source) {
    const auto* const named = std::get_if<Place>(&source);
    if (named != nullptr && variable.storage == Variable::Storage::Reference)
      aliases_.emplace_back(&variable, named->root);
  }

  void follow(const Call& call) {
    const Function& function = *call.function;
    // A front end may define a function, and its parameters, after the calls of it.
    for (std::size_t i = 0; i < function.parameters.size(); ++i) alias(*function.parameters[i], call.arguments[i]);
    if (found_.calls.insert(&function).second) block(function.body);
  }

  Effects found_;
  std::set<const Variable*> read_, written_, declared_;
  std::vector<std::pair<const Variable*, const Variable*>> aliases_;
};

}  // namespace

bool Effects::touches_state() const {
  return std::ranges::count(reads, Variable::Storage::Global, &Variable::storage) > 0;
}

Effects effects_of(std::span<const Stmt> code) {
  EffectFinder finder;
  for (const Stmt& stmt : code) finder.stmt(stmt);
  return finder.take();
}

Effects effects_of(const Rule& rule) {
  EffectFinder finder;
  finder.rule(rule);
  return finder.take();
}

}  // namespace weft::ir

#include "lang/builders/listing.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "lang/builders/collections.h"
#include "lang/builders/values.h"

namespace weft::builders {
namespace {

enum class Sorting : std::uint8_t { None, Ascending, Descending };

Place list_of(Code& code, const Place& multiset, Sorting sorting);

/// Compares two values of any type, in the order of every() where that has one. Each part in which they differ
/// overwrites the answer, so the parts are taken from the least significant to the most.
class Comparer {
 public:
  explicit Comparer(Code& code) : code_(code), is_less_(code.temporary(code.types().boolean())) {}

  ExprPtr precedes(const Operand& a, const Operand& b) {
    compare(a, b);
    return value_of(is_less_);
  }

 private:
  void compare(const Operand& a, const Operand& b) {
    const Type& type = type_of(a);
    if (type.bits == 0) return;
    if (type.is_scalar()) {
      code_.when(code_.binary(Operator::NotEqual, value_of(a), value_of(b)),
                 code_.only(ir::Assign{is_less_, code_.binary(Operator::Less, value_of(a), value_of(b))}));
    } else if (is_set(type)) {
      for_each_flag(code_, {place_of(a), place_of(b)},
                    [&](const std::vector<Place>& flags) { compare(flags[0], flags[1]); });
    } else if (is_array(type)) {
      for_each(code_, every(code_, index_of(type)), [&](const Operand& key) {
        const Place first = entry(code_, place_of(a), key);
        compare(first, entry(code_, place_of(b), key));
      });
    } else if (is_bag(type)) {
      const Place first = list_of(code_, place_of(a), Sorting::Descending);
      compare_queues(first, list_of(code_, place_of(b), Sorting::Descending));
    } else if (is_queue(type)) {
      compare_queues(place_of(a), place_of(b));
    } else if (type.is_tagged()) {
      compare_cases(a, b);
    } else {
      compare_parts(a, b, {});
    }
  }

  void compare_parts(const Operand& a, const Operand& b, std::optional<std::size_t> alternative) {
    const std::vector<Operand> left = unpack(code_, a, alternative);
    const std::vector<Operand> right = unpack(code_, b, alternative);
    for (std::size_t i = left.size(); i-- > 0;) compare(left[i], right[i]);
  }

  void compare_cases(const Operand& a, const Operand& b) {
    for (std::size_t i = 0; i < type_of(a).alternatives.size(); ++i) {
      ir::Block parts = code_.capture([&] { compare_parts(a, b, i); });
      if (!parts.empty()) code_.when(code_.both(is_case(code_, a, i), is_case(code_, b, i)), std::move(parts));
    }
    compare(tag_of(code_, a), tag_of(code_, b));
  }

  void compare_queues(const Place& a, const Place& b) {
    compare(size(code_, a), size(code_, b));
    const ExprPtr last = code_.number(capacity(*a.type) - 1);
    const auto [loop, back] = code_.loop_over(code_.number(0), last);
    const ExprPtr position = code_.binary(Operator::Subtract, last, back);
    const ExprPtr in_both = code_.both(code_.binary(Operator::Less, position, size(code_, a)),
                                       code_.binary(Operator::Less, position, size(code_, b)));
    code_.append(nested(code_, {{loop, {}, in_both}},
                        code_.capture([&] { compare(item(code_, a, position), item(code_, b, position)); })));
  }

  Code& code_;
  Place is_less_;
};

ExprPtr precedes(Code& code, const Operand& a, const Operand& b) { return Comparer(code).precedes(a, b); }

/// Returns a queue of the elements. The type of the loop's variable tells the analysis of symmetry what the loop does.
Place list_of(Code& code, const Place& multiset, Sorting sorting) {
  Place list =
      code.temporary(code.types().queue(element_of(*multiset.type), capacity(*multiset.type)), multiset.root->name);
  for_each(code, {slots(code, multiset, code.types().rank(*multiset.type))}, [&](const Operand& each) {
    if (sorting == Sorting::None) {
      add(code, list, each, {});
      return;
    }
    const ExprPtr ahead =
        quantify(code, ir::Quantifier::Kind::Sum, elements(code, list, Order::Any), [&](const Operand& other) {
          return sorting == Sorting::Ascending ? precedes(code, other, each) : precedes(code, each, other);
        });
    insert_at(code, list, value_of(code.keep(ahead)), each);
  });
  return list;
}

}  // namespace

Domain listed_elements(Code& code, const Place& multiset, Order order, const std::string& name) {
  const Place list = list_of(code, multiset, order == Order::Ascending ? Sorting::Ascending : Sorting::None);
  const Type& ranks = code.types().rank(*multiset.type);
  const ir::Variable& variable = code.variable("", ranks, ir::Variable::Storage::Value);
  const ExprPtr rank = Builder::name(variable, ranks.values, code.here);
  const ExprPtr last = code.binary(Operator::Subtract, size(code, list), code.number(1));
  Branch branch{{{ir::Loop{&variable, ir::Counting{code.number(0), last, code.number(1)}, code.here}}}};
  // It is a copy, so that a thread that has chosen one does not have to remember the list.
  Clause member{.setup = code.capture([&] { branch.element = code.keep(item(code, list, rank), name); })};
  if (order == Order::Distinct && !is_sparse_set(*multiset.type)) {
    const auto [loop, earlier] = code.loop_over(code.types().range(ranks.values));
    const Domain before{{{{loop, {}, code.binary(Operator::Less, earlier, rank)}}, item(code, list, earlier)}};
    member.filter =
        code.negation(any_of(code, before, [&](const Operand& other) { return equal(code, other, branch.element); }));
  }
  branch.clauses.push_back(std::move(member));
  return {std::move(branch)};
}

}  // namespace weft::builders

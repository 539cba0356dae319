#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "lang/murphi/lowering.h"

namespace weft::murphi {
namespace {

using Kind = ir::Type::Kind;

bool share_a_member(const ir::Type& a, const ir::Type& b) {
  const std::vector<ir::Member> others = members_of(b);
  return std::ranges::any_of(members_of(a), [&](const ir::Member& member) {
    return std::ranges::find(others, member.type, &ir::Member::type) != others.end();
  });
}

}  // namespace

const ir::Type& Lowering::type(const syntax::Type& written, std::string_view name) {
  if (written.kind == syntax::Type::Kind::Boolean) return model_.types.boolean();
  if (written.kind == syntax::Type::Kind::Named) {
    return *std::get<const ir::Type*>(scopes_.get(written.span, Scopes::Kind::Type));
  }
  try {
    ir::Type& made = new_type(written);
    made.name = name;
    return made;
  } catch (const ir::TypeTooLarge& error) {
    throw InputError(written.span, error.what());
  }
}

ir::Type& Lowering::new_type(const syntax::Type& written) {
  switch (written.kind) {
    case syntax::Type::Kind::Enum: return enumeration(written);
    case syntax::Type::Kind::Record: return record(written);
    case syntax::Type::Kind::Scalarset: return model_.types.scalarset(size(*written.numbers[0]));
    case syntax::Type::Kind::Array: {
      const ir::Type& index = scalar_type(*written.parts[0]);
      return model_.types.array(index, type(*written.parts[1]));
    }
    case syntax::Type::Kind::Multiset:
      beyond_rumur_ = true;
      return model_.types.multiset(size(*written.numbers[0]), type(*written.parts[0]));
    case syntax::Type::Kind::Union: {
      beyond_rumur_ = true;
      std::vector<const ir::Type*> members;
      for (const syntax::TypePtr& part : written.parts) {
        const ir::Type& member = type(*part);
        if (member.kind != Kind::Enum && member.kind != Kind::Scalarset) {
          throw InputError(part->span, "a member of a union must be a scalarset or an enum");
        }
        if (std::ranges::count(members, &member) > 0) throw InputError(part->span, "this is already in the union");
        members.push_back(&member);
      }
      return model_.types.union_of(std::move(members));
    }
    default: {
      const ir::Interval values{number({constant(*written.numbers[0])})->range.lo,
                                number({constant(*written.numbers[1])})->range.lo};
      if (values.empty())
        throw InputError(written.span, fmt::format("the range {}..{} is empty", values.lo, values.hi));
      return model_.types.range(values);
    }
  }
}

ir::Type& Lowering::enumeration(const syntax::Type& written) {
  std::vector<std::string> cases;
  cases.reserve(written.cases.size());
  for (const syntax::Name name : written.cases) cases.emplace_back(name.text());
  ir::Type& made = model_.types.enumeration(std::move(cases));
  ir::Integer ordinal = 0;
  for (const syntax::Name name : written.cases) {
    scopes_.declare(name, Term{ir::Builder::constant(made, ordinal++, name), "is a constant"});
  }
  return made;
}

ir::Type& Lowering::record(const syntax::Type& written) {
  std::vector<ir::Field> fields;
  std::vector<syntax::Name> names;
  std::set<std::string_view> taken;
  for (const syntax::Typed& group : written.fields) {
    const ir::Type& declared = type(*group.type);
    for (const syntax::Name name : group.names) {
      if (!taken.insert(name.text()).second) {
        throw InputError(name, fmt::format("the record already has a field '{}'", name.text()));
      }
      fields.push_back({std::string(name.text()), &declared});
      names.push_back(name);
      if (text::References* const references = scopes_.references()) references->declarations.push_back({name});
    }
  }
  ir::Type& made = model_.types.record(std::move(fields));
  field_names_[&made] = std::move(names);
  return made;
}

const ir::Type& Lowering::scalar_type(const syntax::Type& written) {
  const ir::Type& result = type(written);
  if (result.is_scalar()) return result;
  throw InputError(written.span, "expected a range, enum, boolean, scalarset or union type");
}

ir::Integer Lowering::size(const syntax::Expr& written) {
  const ir::Integer count = number({constant(written)})->range.lo;
  if (count < 1) throw InputError(written.span, fmt::format("the size must be at least 1, but is {}", count));
  return count;
}

/// By structure, as in Rumur. Equivalent types are packed alike.
bool Lowering::equivalent(const ir::Type& a, const ir::Type& b, Span where) {
  if (&a == &b) return true;
  if (a.kind != b.kind || a.values != b.values || a.cases != b.cases || a.members != b.members) return false;
  if (a.kind == Kind::Scalarset) {
    model_.asymmetries.push_back({&a, where, "it is mixed with " + to_string(b)});
    model_.asymmetries.push_back({&b, where, "it is mixed with " + to_string(a)});
  }
  if (a.element != nullptr) return equivalent(*a.index, *b.index, where) && equivalent(*a.element, *b.element, where);
  return std::ranges::equal(a.fields, b.fields, [&](const ir::Field& x, const ir::Field& y) {
    return x.name == y.name && equivalent(*x.type, *y.type, where);
  });
}

/// Can a value of one be stored in, or compared with, the other?
bool Lowering::compatible(const ir::Type& a, const ir::Type& b, Span where) {
  if (a.kind == Kind::Range && b.kind == Kind::Range) return true;
  if (a.kind == Kind::Union || b.kind == Kind::Union) return share_a_member(a, b);
  return equivalent(a, b, where);
}

/// A type that holds the values of both.
const ir::Type& Lowering::common_type(const ir::Type& a, const ir::Type& b, Span where) {
  if (!compatible(a, b, where)) {
    throw InputError(where, fmt::format("the types {} and {} do not go together", to_string(a), to_string(b)));
  }
  if (a.kind == Kind::Range) return model_.types.integer();
  if (b.kind != Kind::Union || a.members == b.members) return a;
  if (a.kind != Kind::Union) return b;
  std::vector<const ir::Type*> members = a.members;
  members.insert(members.end(), b.members.begin(), b.members.end());
  try {
    return model_.types.union_of(std::move(members));
  } catch (const ir::TypeTooLarge& error) {
    throw InputError(where, error.what());
  }
}

}  // namespace weft::murphi

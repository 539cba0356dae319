#include <fmt/format.h>

#include <algorithm>

#include "lang/weft/lower/lowering.h"
#include "lang/weft/semantics/arguments.h"

namespace weft::weftlang {
namespace {

using Written = syntax::Type::Kind;
using Kind = syntax::Decl::Kind;

constexpr const char* lock_in_collection = "a lock cannot be moved, so it cannot be in a collection";

bool declares_type(const syntax::Decl& decl) { return decl.kind >= Kind::Type && decl.kind <= Kind::Message; }

}  // namespace

const Type& Lowering::type(const syntax::Type& written, std::string_view name) {
  try {
    switch (written.kind) {
      case Written::Named: return named_type(written, name);
      case Written::Collection: return collection_type(written);
      case Written::Optional: return types_.optional(type(*written.parts[0]));
      case Written::Array: {
        const Type& index = key_type(*written.parts[0]);
        return types_.array(index, type(*written.parts[1]));
      }
      case Written::Tuple: {
        std::vector<const Type*> parts(written.parts.size());
        std::ranges::transform(written.parts, parts.begin(), [&](const syntax::TypePtr& part) { return &type(*part); });
        return types_.tuple(parts);
      }
      case Written::Range: break;
    }
    const ir::Interval values = constant_range(*written.arguments.front().value);
    if (values.empty()) reject(written.span, "the range {}..{} is empty", values.lo, values.hi);
    return types_.range(values);
  } catch (const ir::TypeTooLarge& error) {
    throw InputError(written.span, error.what());
  }
}

ir::Interval Lowering::constant_range(const Expr& range) {
  return {constant_number(range[0]), constant_number(range[1]) - (range.op == "..<" ? 1 : 0)};
}

const Type& Lowering::named_type(const syntax::Type& written, std::string_view name) {
  const std::string_view word = written.name.text();
  const Decl* const decl = globals_.find(word);
  if (decl != nullptr && declares_type(*decl)) log_.refer(written.name, decl->name);
  if (decl != nullptr && declares_type(*decl) && written.arguments.empty()) return declared_type(*decl);
  if ((word == "bool" || word == "int") && !written.arguments.empty())
    reject(written.span, "'{}' takes no values; a range is written 0..N", word);
  if (word == "bool") return types_.boolean();
  if (word == "int") return types_.int64();
  if (word == "mutex" || word == "condvar" || word == "semaphore") return lock_type(written);
  if (word == "set" || word == "bag" || word == "queue")
    throw InputError(written.span, "expected 'set<T>', 'set<T, N>', 'bag<T, N>' or 'queue<T, N>'");
  if (word == "symmetric") {
    if (name.empty() || written.arguments.size() != 1)
      throw InputError(written.span, "a symmetric type is declared as 'type Id = symmetric(N)'");
    const ir::Integer size = constant_number(*written.arguments.front().value);
    if (size < 1) reject(written.span, "a symmetric type needs at least one member, not {}", size);
    return types_.symmetric(std::string(name), size);
  }
  if (decl == nullptr) refuse_name(written.name, "type");
  reject(written.span, "'{}' is not a type{}", written.span.quote(),
         decl->kind <= Kind::Const ? fmt::format("; did you mean '0..<{}'?", word) : "");
}

const Type& Lowering::collection_type(const syntax::Type& written) {
  const std::string_view word = written.name.text();
  if (word != "set" && word != "bag" && word != "queue") refuse_name(written.name, "collection");
  if (written.arguments.empty() && word == "set") return bitmap_type(*written.parts[0]);
  if (written.arguments.empty()) reject(written.span, "a {0} needs a capacity, as in '{0}<T, 3>'", word);
  const Type& element = type(*written.parts[0]);
  if (lock_types_.occur_in(element)) throw InputError(written.span, lock_in_collection);
  const ir::Integer capacity = constant_number(*written.arguments.front().value);
  if (capacity < 1) reject(written.arguments.front().value->span, "the capacity must be at least 1, not {}", capacity);
  if (word == "set") return types_.sparse_set(element, capacity);
  return word == "bag" ? types_.bag(element, capacity) : types_.queue(element, capacity);
}

const Type& Lowering::bitmap_type(const syntax::Type& written) {
  const Type& element = type(written);
  if (lock_types_.occur_in(element)) throw InputError(written.span, lock_in_collection);
  if (fits_a_bitmap(element)) return types_.set(element);
  reject(written.span, "{} has {}, so a set of it needs a capacity, as in 'set<{}, 3>'", spell(element),
         is_key(element) ? "too many values for a bit each" : "an array or a collection in it", written.span.quote());
}

const Type& Lowering::lock_type(const syntax::Type& written) {
  const std::string word(written.name.text());
  Lock lock;
  const Type* layout = &types_.optional(threads_.thread_id());
  if (word == "condvar") {
    const auto given = options(written.arguments, {"spurious"});
    lock = {.kind = Lock::Kind::Condvar, .spurious = given.empty() || constant_truth(*given.at("spurious"))};
    layout = &types_.set(threads_.thread_id());
  } else if (word == "mutex") {
    const auto given = options(written.arguments, {"fair"});
    lock.fair = !given.empty() && constant_truth(*given.at("fair"));
  } else {
    const auto given = options(written.arguments, {"initial", "at_most", "fair"});
    lock = {.kind = Lock::Kind::Semaphore,
            .fair = given.contains("fair") && constant_truth(*given.at("fair")),
            .permits = given.contains("initial") ? constant_number(*given.at("initial")) : 0};
    const ir::Integer most =
        given.contains("at_most") ? constant_number(*given.at("at_most")) : std::max<ir::Integer>(lock.permits, 255);
    if (lock.permits < 0 || lock.permits > most)
      reject(written.span, "{} permits are outside 0..{}", lock.permits, most);
    layout = &types_.range({0, most});
  }
  Type& made = types_.distinct(word, *layout);
  made.is_mutex = lock.kind == Lock::Kind::Mutex;
  lock_types_.add(made, lock);
  return made;
}

const Type& Lowering::declared_type(const Decl& decl) {
  return *resolve(declared_types_, decl, [&] {
    const std::string name(decl.name.text());
    if (decl.kind == Kind::Type) return &type(*decl.type, name);
    if (decl.kind != Kind::Enum) return &types_.structure(name, fields(decl.parameters));
    if (decl.cases.empty()) throw InputError(decl.name, "an enum needs at least one case");
    std::vector<TypeTable::Alternative> cases;
    for (const syntax::Case& each : decl.cases) {
      if (std::ranges::count(cases, each.name.text(), &TypeTable::Alternative::name) > 0)
        reject(each.name, "there is already a case '{}'", each.name.text());
      cases.push_back({std::string(each.name.text()), fields(each.fields)});
    }
    return &types_.enumeration(name, cases);
  });
}

std::vector<TypeTable::Part> Lowering::fields(std::span<const syntax::Typed> written) {
  std::vector<TypeTable::Part> parts;
  for (const syntax::Typed& field : written) {
    if (std::ranges::count(parts, field.name.text(), &TypeTable::Part::name) > 0)
      reject(field.name, "there is already a '{}' here", field.name.text());
    parts.push_back(
        {std::string(field.name.text()), &type(*field.type), field.ghost ? ir::Role::Ghost : ir::Role::Plain});
  }
  return parts;
}

const Type& Lowering::key_type(const syntax::Type& written) {
  const Type& key = type(written);
  if (is_key(key) && !lock_types_.occur_in(key)) return key;
  reject(written.span, "{} cannot index an array, since it has an array or a collection in it", spell(key));
}

/// A node or a thread stands for its indices.
const Type* Lowering::type_named_by(const Expr& expr) {
  if (expr.kind == Form::TypeName) return &type(*expr.type);
  if (expr.kind != Form::Word || is_variable_in(*cx_, expr.word())) return nullptr;
  const Decl* const decl = globals_.find(expr.word());
  if (decl == nullptr) return expr.word() == "bool" ? &types_.boolean() : nullptr;
  log_.refer(expr.span, decl->name);
  if (decl->kind == Kind::Node || decl->kind == Kind::Thread) return actor(*decl).index;
  return declares_type(*decl) ? &declared_type(*decl) : nullptr;
}

}  // namespace weft::weftlang

#include "lang/weft/syntax/patch.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "base/diagnostic.h"

namespace weft::weftlang {
namespace {

using syntax::Decl;
using syntax::DeclPtr;
using Kind = Decl::Kind;

/// Declarations replace each other only within these groups.
Kind group_of(const Decl& decl) {
  if (decl.is_property()) return Kind::Invariant;
  return decl.kind <= Kind::Thread ? Kind::Var : decl.kind;
}

bool replaces(const Decl& change, const Decl& old) {
  if (old.name.text() != change.name.text()) return false;
  const bool unnamed = change.kind == Kind::Constraint && change.name.text() == "constraint";
  // A spec checks nothing by itself, so it stays, and the property of its name goes.
  if (change.kind == Kind::Without && old.kind == Kind::Spec) return false;
  if (change.kind == Kind::Without) return change.text != "on" || old.kind == Kind::Handler;
  return group_of(old) == group_of(change) && !unnamed;
}

template <class Edit>
DeclPtr edited(Decl decl, const Edit& edit) {
  edit(decl);
  return std::make_shared<const Decl>(std::move(decl));
}

DeclPtr& node_named(Declarations& all, Span name) {
  const auto node = std::ranges::find_if(
      all, [&](const DeclPtr& each) { return each->has_members() && each->name.text() == name.text(); });
  if (node == all.end()) refuse_name(name, "node", all);
  return *node;
}

/// Edits the list that `change` is meant for.
void within_owner(Declarations& all, const Decl& change, const std::function<void(Declarations&)>& edit) {
  if (!change.owner) {
    edit(all);
    return;
  }
  DeclPtr& node = node_named(all, *change.owner);
  node = edited(*node, [&](Decl& copy) { edit(copy.members); });
}

void amend(Declarations& list, const Decl& change) {
  const auto is_meant = [&](const DeclPtr& old) { return old->kind == change.kind && replaces(change, *old); };
  const std::string_view step = change.kind == Kind::Rule ? "rule" : "handler of";
  if (std::ranges::none_of(list, is_meant)) refuse_name(change.name, change.kind == Kind::Node ? "node" : step, list);
  for (DeclPtr& old : list) {
    if (!is_meant(old)) continue;
    old = edited(*old, [&](Decl& copy) {
      copy.optional = change.optional;
      copy.strong = change.strong;
      copy.value = change.value;
      copy.amendment = change.name;
    });
  }
}

/// The functions of a node that replaces another implement what those of their names did.
void inherit_operations(Decl& node, const Decl& old, std::span<const DeclPtr> siblings) {
  for (const DeclPtr& before : old.members) {
    if (!before->implements) continue;
    const auto succeeds = [&](const DeclPtr& each) { return each->kind == Kind::Function && replaces(*each, *before); };
    const auto is_added = [&](const DeclPtr& each) {
      return each->owner && each->owner->text() == node.name.text() && succeeds(each);
    };
    if (const auto member = std::ranges::find_if(node.members, succeeds); member != node.members.end()) {
      if (!(*member)->implements) *member = edited(**member, [&](Decl& copy) { copy.implements = before->implements; });
    } else if (const auto added = std::ranges::find_if(siblings, is_added);
               added != siblings.end() && !(*added)->implements) {
      throw InputError((*added)->name, fmt::format("the function that this stands for implements {}; say so here too",
                                                   before->implements->span.quote()));
    }
  }
}

void replace(Declarations& list, DeclPtr change, std::span<const DeclPtr> siblings) {
  const auto is_replaced = [&](const DeclPtr& old) {
    return replaces(*change, *old) && std::ranges::none_of(siblings, [&](const DeclPtr& sibling) {
             return sibling->name.source == old->name.source && sibling->name.begin == old->name.begin;
           });
  };
  const auto first = std::ranges::find_if(list, is_replaced);
  if (change->kind == Kind::Without && first == list.end()) refuse_name(change->name, "declaration", list);
  const auto is_another_kind = [&](const DeclPtr& old) {
    return is_replaced(old) && group_of(*old) != group_of(**first);
  };
  if (std::ranges::any_of(list, is_another_kind))
    throw InputError(change->name,
                     fmt::format("'{}' names declarations of different kinds; rename one, to say which is to go",
                                 change->name.text()));
  if (first != list.end() && (*first)->kind == Kind::Function)
    change = edited(*change, [&](Decl& copy) {
      // The operation stays one, and starts once, even if it calls `super`.
      copy.replaced = edited(**first, [](Decl& old) { old.implements = nullptr; });
      if (!copy.implements) copy.implements = (*first)->implements;
    });
  if (first != list.end() && change->kind == Kind::Node)
    change = edited(*change, [&](Decl& copy) { inherit_operations(copy, **first, siblings); });
  if (change->kind == Kind::Without && (*first)->kind == Kind::Linearizable)
    change = edited(**first, [](Decl& copy) { copy.is_removed = true; });
  const auto position = first - list.begin();
  std::erase_if(list, is_replaced);
  if (change->kind != Kind::Without) list.insert(list.begin() + position, std::move(change));
}

void check_override(const Declarations& list, const Decl& change,
                    const std::function<bool(const Source*)>& is_imported) {
  const auto require_imported = [&](const Decl& old) {
    for (const Span name : {old.name, old.amendment.value_or(old.name)}) {
      if (is_imported(name.source)) continue;
      throw InputError(change.name,
                       fmt::format("only what is imported can be overridden, and '{}' is from line {} of {}",
                                   name.text(), name.line(), name.source->path()));
    }
  };
  bool found = false;
  for (const DeclPtr& old : list) {
    if (!replaces(change, *old)) continue;
    found = true;
    require_imported(*old);
    if (change.amends) continue;
    for (const DeclPtr& member : old->members) require_imported(*member);
  }
  if (!found) refuse_name(change.name, "imported", list);
}

/// Whichever of two files that do not know each other comes first, an override and an addition do not go together.
void check_addition(const Decl& node, const Decl& added, const std::function<bool(const Source*)>& is_imported) {
  const auto require_known = [&](Span overridden) {
    if (overridden.source == added.name.source || is_imported(overridden.source)) return;
    throw InputError(added.name, fmt::format("'{}' is overridden on line {} of {}; import that file to add to it",
                                             overridden.text(), overridden.line(), overridden.source->path()));
  };
  if (node.overrides) require_known(node.name);
  for (const DeclPtr& old : node.members) {
    if (replaces(added, *old) && (old->overrides || old->amendment)) require_known(old->amendment.value_or(old->name));
  }
}

/// Any other member that is declared twice is found along with the other names.
void check_new_handler(const Declarations& members, const Decl& added) {
  for (const DeclPtr& old : members) {
    const std::optional<Span> sender = old->sender;
    const bool other_sender = sender && added.sender && sender->text() != added.sender->text();
    if (!replaces(added, *old) || other_sender || old->name.source == added.name.source) continue;
    throw InputError(added.name, fmt::format("'{}' already has a handler, on line {} of {}; replace it with 'override'",
                                             added.name.text(), old->name.line(), old->name.source->path()));
  }
}

/// Declarations come in any order, so no change may undo another of the same file or variant.
void check_siblings(const Decl& change, std::span<const DeclPtr> siblings) {
  const auto owner_of = [](const Decl& decl) { return decl.owner ? decl.owner->text() : std::string_view(); };
  for (const DeclPtr& other : siblings) {
    const bool both_set = (change.kind == Kind::Setting || change.amends) && change.amends == other->amends;
    if (both_set && other->name.begin < change.name.begin && other->kind == change.kind &&
        other->name.text() == change.name.text() && owner_of(*other) == owner_of(change))
      throw InputError(change.name,
                       fmt::format("'{}' is already set on line {}", change.name.text(), other->name.line()));
    if (change.overrides && other->has_members() && !other->amends && other->name.text() == owner_of(change))
      throw InputError(change.name,
                       fmt::format("this file overrides all of '{}'; make the change there", owner_of(change)));
  }
}

}  // namespace

void refuse_name(Span name, std::string_view what, const Declarations& among) {
  std::vector<std::string> names;
  names.reserve(among.size());
  for (const DeclPtr& each : among) names.emplace_back(each->name.text());
  std::erase(names, name.text());
  throw InputError(name, fmt::format("there is no {} '{}'{}", what, name.text(), did_you_mean(name.text(), names)));
}

Declarations in_order_of_patching(std::span<const DeclPtr> changes) {
  for (const DeclPtr& change : changes) check_siblings(*change, changes);
  Declarations ordered(changes.begin(), changes.end());
  std::ranges::stable_sort(ordered, {}, [](const DeclPtr& change) {
    return std::pair(change->amends || change->kind == Kind::Setting, change->owner.has_value());
  });
  return ordered;
}

void patch(Declarations& all, const DeclPtr& change, std::span<const DeclPtr> siblings) {
  within_owner(all, *change,
               [&](Declarations& list) { change->amends ? amend(list, *change) : replace(list, change, siblings); });
}

void extend(Declarations& all, std::span<const DeclPtr> changes,
            const std::function<bool(const Source*)>& is_imported) {
  for (const DeclPtr& each : changes) {
    const Decl& change = *each;
    if (change.overrides)
      check_override(change.owner ? node_named(all, *change.owner)->members : all, change, is_imported);
  }
  Declarations ordered = in_order_of_patching(changes);
  std::ranges::stable_partition(ordered, &Decl::overrides);
  for (const DeclPtr& change : ordered) {
    if (change->overrides) {
      patch(all, change, changes);
      continue;
    }
    if (const std::optional<Span> owner = change->owner) check_addition(*node_named(all, *owner), *change, is_imported);
    within_owner(all, *change, [&](Declarations& members) {
      if (change->kind == Kind::Handler) check_new_handler(members, *change);
      members.push_back(change);
    });
  }
}

}  // namespace weft::weftlang

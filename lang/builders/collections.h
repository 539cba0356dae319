#pragma once

// Arrays, sets, bags and queues. Keys and elements must already have the container's types.

#include <functional>
#include <string>
#include <vector>

#include "lang/builders/code.h"

namespace weft::builders {

/// Does the type have cases in it?
bool branches_on(const Type& key);
/// Emits `action` for the entry of an array or a set at `key`: once for each case that the key may be.
void with_entry(Code& code, const Place& table, const Operand& key, const std::function<void(const Place&)>& action);
/// Returns the entry itself if the key's type has no cases, or else a copy.
Place entry(Code& code, const Place& table, const Operand& key);
/// Emits `action` for the entries that pinned sets of one type have for each possible member. No key is built, so
/// the analysis of loops sees that the iterations are independent.
void for_each_flag(Code& code, const std::vector<Place>& sets,
                   const std::function<void(const std::vector<Place>&)>& action);

/// Returns the place at a position in a queue, whether or not that is in use.
Place item(const Code& code, const Place& queue, const ExprPtr& position);

ExprPtr size(Code& code, const Place& collection);
ExprPtr contains(Code& code, const Place& collection, const Operand& element);
/// Tests as contains() does, for a candidate that may be of a wider type.
ExprPtr contains_if_it_fits(Code& code, const Place& collection, const Operand& candidate);
ExprPtr copies(Code& code, const Place& collection, const Operand& element);
ExprPtr is_full(Code& code, const Place& collection);

// These take pinned places, and elements that they do not change.

/// Adds an element, at the back of a queue. If there is no room, the overflow is reported under `name`.
void add(Code& code, const Place& collection, const Operand& element, const ir::Text& name);
/// Adds each element of `source`, converted. A failure is reported under `subject`.
void add_all(Code& code, const Place& collection, const Place& source, const std::string& subject,
             Flaw flaw = Flaw::Range);
/// Removes one copy, the first in a queue, if there is any.
void remove(Code& code, const Place& collection, const Operand& element);
/// Removes from a bag or a queue a place that elements() gave in Any order.
void remove_element(Code& code, const Place& collection, Place element);
/// The queue must have room.
void insert_at(Code& code, const Place& queue, const ExprPtr& position, const Operand& element);
/// The position must be in use.
void remove_at(Code& code, const Place& queue, const ExprPtr& position);
/// Keeps at most the first `length` elements. That is a constant or a name, and not negative.
void truncate(Code& code, const Place& queue, const ExprPtr& length);
void require_room(Code& code, const Place& collection, const ir::Text& name);

}  // namespace weft::builders

#include "lang/tla/cache/decision_tree.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <span>
#include <utility>

#include "lang/tla/layout/batch.h"

namespace weft::tla {

Node* DecisionTrees::hashed_child(const Node& node, Word key) const {
  const auto found = hashed_.find({std::bit_cast<Word>(&node), key});
  return found == hashed_.end() ? nullptr : found->second;
}

void DecisionTrees::add_child(Node& node, Word key, Node* child) {
  ++node.count;
  if (key >= node.children.size() && key < Batch::capacity + (16 * Word{node.count})) {
    const std::span<Node*> before = std::exchange(node.children, arena_.array<Node*>(std::bit_ceil((key | 1U) + 1)));
    std::ranges::copy(before, node.children.begin());
    for (std::size_t i = before.size(); node.has_hashed_children && i < node.children.size(); ++i)
      node.children[i] = hashed_child(node, i);
  }
  if (key < node.children.size()) {
    node.children[key] = child;
  } else {
    node.has_hashed_children = true;
    hashed_[{std::bit_cast<Word>(&node), key}] = child;
  }
}

Node* DecisionTrees::make(const Node& like) {
  if (like.kind == Node::Kind::False) return &false_;
  if (like.kind == Node::Kind::True) return &true_;
  Node* const node = arena_.make(like);
  // A walk takes both for granted, and an evaluation may fail before it adds either.
  if (like.kind == Node::Kind::Test) node->children = arena_.array<Node*>(2);
  return node;
}

/// Returns the node at the end of the path, which is made if need be. If one of another kind is there, the evaluator
/// has come another way to the same end. Both ways are right, and only the first is kept.
Node* Recorder::reach(const Node& like) {
  if (!std::exchange(is_open_, false)) return nullptr;
  Node* node = at();
  if (node != nullptr) return node->asks_the_same(like) ? node : nullptr;
  node = trees_.make(like);
  if (parent_ == nullptr) return root_ = node;
  trees_.add_child(*parent_, key_, node);
  if (parent_->kind == Node::Kind::ForEach && like.kind == Node::Kind::False) parent_->payload |= bit_for(key_);
  return node;
}

void Recorder::branch(const Node& like, Word key) {
  constexpr std::size_t most_remembered = 48;
  // A walk recurses, and a longer path would hardly be taken again.
  constexpr std::size_t longest_path = 2000;
  const Seen seen{like.field, like.entry};
  if (!is_open_ || std::ranges::find(seen_, seen) != seen_.end()) return;
  if (seen_.size() < most_remembered) seen_.push_back(seen);
  parent_ = reach(like);
  key_ = key;
  is_open_ = parent_ != nullptr && ++depth_ < longest_path;
}

void Recorder::finish(const Node& leaf) { reach(leaf); }

void Recorder::open(const Node& like) { forks_.push_back({reach(like), seen_.size(), depth_, known_variables}); }

void Recorder::next(std::optional<Word> key) {
  finish({Node::Kind::False});
  Fork& fork = forks_.back();
  seen_.resize(fork.seen);
  depth_ = fork.depth;
  known_variables = fork.known_variables;
  parent_ = fork.node;
  key_ = key.value_or(fork.children++);
  is_open_ = parent_ != nullptr;
}

void Recorder::close() {
  finish({Node::Kind::False});
  Node* const node = forks_.back().node;
  const Word children = forks_.back().children;
  forks_.pop_back();
  if (node == nullptr || node->kind != Node::Kind::Either || node->payload != 0) return;
  const std::span<Node*> live = trees_.arena().array<Node*>(children + 1);
  std::ranges::copy_if(node->children.first(children), live.begin(),
                       [](const Node* child) { return child->kind != Node::Kind::False; });
  node->payload = std::bit_cast<Word>(live.data());
}

}  // namespace weft::tla

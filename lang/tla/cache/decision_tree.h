#pragma once

#include <boost/container/small_vector.hpp>
#include <tsl/robin_map.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "lang/tla/layout/layout.h"

namespace weft::tla {

struct Entry;

/// A node of a decision tree, which has what an evaluation looked at, in order, and what came of it. A child that is
/// null stands for a case that has not been met.
struct Node {
  enum class Kind : std::uint8_t {
    Read,       ///< it has a child for each content of `field`
    Test,       ///< it has a child for each truth value of `entry`
    Query,      ///< it has a child for each answer of `entry`
    Either,     ///< all of its children apply: the disjuncts of an action
    ForEach,    ///< it has a child for each bit of `field`, which applies if that is set
    ForEachIn,  ///< it has a child for each element of the collection of `entry`, which applies if that is there
    Assign,     ///< in the successors under its one child, the cell of `entry` has the answer of `entry`
    False,      ///< it is a leaf, like the rest; for an action, there is no successor
    True,
    Answer,  ///< `payload` is an interned Value
    Patch,   ///< `payload` is the address of a patch that makes a successor
  };

  bool is_leaf() const { return kind >= Kind::False; }
  bool asks_the_same(const Node& other) const {
    return kind == other.kind && field == other.field && entry == other.entry;
  }

  Kind kind{};
  bool has_hashed_children = false;
  std::uint32_t count = 0;  ///< the number of its children
  Field field;
  Entry* entry = nullptr;
  /// For an Either, the address of its children that are not False and then a null, once it has all. For a ForEach,
  /// the bits whose child is False.
  Word payload = 0;
  std::span<Node*> children;  ///< those whose key is small, or dense enough
};

/// The memory of decision trees.
class DecisionTrees {
 public:
  Node* child(const Node& node, Word key) const {
    Node* const near = key < node.children.size() ? node.children[key] : nullptr;
    return near != nullptr || !node.has_hashed_children ? near : hashed_child(node, key);
  }
  void add_child(Node& node, Word key, Node* child);
  /// Returns a node like the given one. All False leaves are one, and so are the True ones.
  Node* make(const Node& like);

  Arena& arena() { return arena_; }
  std::size_t bytes() const { return arena_.bytes() + (hashed_.bucket_count() * 4 * sizeof(Word)); }

 private:
  Node* hashed_child(const Node& node, Word key) const;

  Arena arena_;
  Node false_{Node::Kind::False};
  Node true_{Node::Kind::True};
  tsl::robin_map<WordPair, Node*, WordPairHash> hashed_;
};

/// Adds one evaluation to a decision tree, as it goes.
class Recorder {
 public:
  Recorder(DecisionTrees& trees, Node*& root) : trees_(trees), root_(root) {}

  /// Notes that the evaluation has looked at something, and what it saw.
  void branch(const Node& like, Word key);
  /// Notes the result of the evaluation, or of the current disjunct. It comes to nothing if that has one.
  void finish(const Node& leaf);

  /// Starts an Either, a ForEach or a ForEachIn.
  void open(const Node& like);
  /// Starts the next child of an Either, or that of a bit or an element.
  void next(std::optional<Word> key = std::nullopt);
  void close();
  /// The variables that have been read whole on the way here, as in Expr::variables.
  std::uint64_t known_variables = 0;

  /// Is there a place for a leaf that is not taken?
  bool wants_leaf() const { return is_open_ && at() == nullptr; }

 private:
  struct Seen {
    Field field;
    const Entry* entry = nullptr;

    bool operator==(const Seen&) const = default;
  };
  struct Fork {
    Node* node = nullptr;  ///< null if nothing is recorded below it
    std::size_t seen = 0;
    std::size_t depth = 0;
    std::uint64_t known_variables = 0;
    Word children = 0;
  };

  Node* at() const { return parent_ == nullptr ? root_ : trees_.child(*parent_, key_); }
  Node* reach(const Node& like);

  DecisionTrees& trees_;
  Node*& root_;
  Node* parent_ = nullptr;
  Word key_ = 0;
  std::size_t depth_ = 0;
  bool is_open_ = true;  ///< the path has no leaf yet, and has not left the tree
  boost::container::small_vector<Seen, 32> seen_;
  boost::container::small_vector<Fork, 8> forks_;
};

}  // namespace weft::tla

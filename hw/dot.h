#pragma once

// DOT files, as Graphviz reads them.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace weft::hw {

/// A name or a value, without its quotes.
struct DotWord {
  std::string text;
  Span span;  ///< the place, only for messages: it may be just near the word
};

struct DotGraph {
  static constexpr std::size_t max_edges = 2'000'000;
  static constexpr std::size_t max_nesting = 100;

  /// The one attribute that the caller asked for. An empty value is none.
  struct Attribute {
    std::optional<DotWord> value;
    std::optional<DotWord> miscased;  ///< the value of one whose name differs only in case
  };
  struct Node {
    DotWord name;
    Attribute attribute;
    bool declared = false;  ///< the node is given attributes of its own
  };
  struct Edge {
    std::size_t from = 0;
    std::size_t to = 0;
    Span span;
    Attribute attribute;
  };

  bool directed = true;
  std::vector<Node> nodes;  ///< the nodes, in the order in which they are first given attributes, or else first named
  std::vector<Edge> edges;  ///< the edges, in the order of the file; a strict graph has each once
};

/// Throws InputError.
DotGraph read_dot(const Source& source, std::string_view attribute);

}  // namespace weft::hw

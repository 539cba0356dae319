#pragma once

// Graphviz files, with the place of everything in them.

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
  Span span;
};

struct DotGraph {
  static constexpr std::size_t max_edges = 2'000'000;

  /// The one attribute that the caller asked for.
  struct Attribute {
    std::optional<DotWord> value;
    std::optional<DotWord> miscased;  ///< the value of one whose name differs only in case
  };
  struct Node {
    DotWord name;
    Attribute attribute;
    bool declared = false;  ///< it is named outside of edges too
  };
  struct Edge {
    std::size_t from = 0;
    std::size_t to = 0;
    Span span;
    Attribute attribute;
  };

  bool directed = true;
  bool strict = false;      ///< an edge that is repeated is meant once; `edges` still has each mention
  std::vector<Node> nodes;  ///< in the order of declaration
  std::vector<Edge> edges;  ///< in the order of the file
};

/// Throws InputError.
DotGraph read_dot(const Source& source, std::string_view attribute);

}  // namespace weft::hw

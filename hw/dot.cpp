// Boost.Graph knows DOT's grammar, but its reader keeps neither places nor the order of declaration. So it is given
// the file with each word replaced by the number of a token, and what it returns leads back to the source.

#include "hw/dot.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphviz.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "base/diagnostic.h"
#include "hw/dot_tokens.h"

namespace weft::hw {
namespace {

using Kind = DotToken::Kind;

/// Numbers of tokens; 0, which is never a word, for none.
struct Labels {
  std::size_t name = 0;
  std::size_t value = 0;
  std::size_t miscased = 0;
};
struct EdgeLabels {
  std::size_t value = 0;
  std::size_t miscased = 0;
};
using BoostGraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, Labels, EdgeLabels>;

/// Returns Boost's complaint, if it has one.
std::string parse(const std::string& text, BoostGraph& graph) {
  boost::dynamic_properties labels(boost::ignore_other_properties);
  labels.property("node_id", get(&Labels::name, graph));
  labels.property("value", get(&Labels::value, graph)).property("miscased", get(&Labels::miscased, graph));
  labels.property("value", get(&EdgeLabels::value, graph)).property("miscased", get(&EdgeLabels::miscased, graph));
  try {
    boost::read_graphviz(text, graph, labels);
    return {};
  } catch (const boost::graph_exception& error) {
    return error.what();
  }
}

class Reader {
 public:
  Reader(const Source& source, std::string_view attribute) : tokens_(dot_tokens(source)), attribute_(attribute) {
    for (; at_ + 1 < tokens_.size(); ++at_) {
      text_ += (in_attributes_ ? attribute_token() : statement_token()) + ' ';
      ends_.push_back(text_.size());
    }
  }

  DotGraph read() {
    BoostGraph parsed;
    if (!parse(text_, parsed).empty()) fail();
    std::vector<std::pair<std::size_t, std::size_t>> declared;  // token, vertex
    declared.reserve(num_vertices(parsed));
    for (std::size_t vertex = 0; vertex < num_vertices(parsed); ++vertex)
      declared.emplace_back(mentions(parsed[vertex]).place(), vertex);
    std::ranges::sort(declared);

    DotGraph graph{.directed = directed_, .strict = tokens_.front().is("strict")};
    std::vector<std::size_t> index(declared.size());
    for (const auto& [token, vertex] : declared) {
      index[vertex] = graph.nodes.size();
      const Labels& labels = parsed[vertex];
      graph.nodes.push_back({tokens_[token], {word(labels.value), word(labels.miscased)}, mentions(labels).alone});
    }
    for (const auto edge : boost::make_iterator_range(edges(parsed))) {
      const std::size_t from = source(edge, parsed);
      const std::size_t to = target(edge, parsed);
      const auto [written, end] = arrows_.equal_range({parsed[from].name, parsed[to].name});
      const Span span = written == end ? graph.nodes[index[from]].name.span : arrows_.extract(written).mapped();
      graph.edges.push_back({index[from], index[to], span, {word(parsed[edge].value), word(parsed[edge].miscased)}});
    }
    return graph;
  }

 private:
  struct Mentions {
    std::size_t first = 0;
    std::size_t with_attributes = 0;
    bool alone = false;

    std::size_t place() const { return with_attributes != 0 ? with_attributes : first; }
  };
  /// The graph, or a subgraph.
  struct Scope {
    std::size_t id = 0;  ///< the token that first named or opened it
    std::size_t nodes = 0;
    std::size_t sources = 0;  ///< of the edges that lead to it
    bool has_edges = false;
  };

  const DotToken& token() const { return tokens_[at_]; }
  const DotToken& after() const { return tokens_[at_ + 1]; }
  const DotToken& before(std::size_t steps = 1) const { return at_ < steps ? tokens_.back() : tokens_[at_ - steps]; }
  const Mentions& mentions(const Labels& node) const { return mentions_.at(tokens_[node.name].text); }
  std::optional<DotWord> word(std::size_t token) const {
    return token == 0 ? std::nullopt : std::optional<DotWord>(tokens_[token]);
  }

  std::string attribute_token() {
    if (token().is("]")) in_attributes_ = false;
    if (before().is("=") && token().kind == Kind::Word) return fmt::format("{},", at_);
    if (token().is(",") || token().is(";")) return "";
    if (token().kind != Kind::Word) return token().text;
    if (!after().is("="))
      throw InputError(token().span, fmt::format("expected NAME=VALUE or ']', not '{}'", token().span.quote()));
    if (token().text == attribute_) return "value";
    return boost::iequals(token().text, attribute_) ? "miscased" : "other";
  }

  std::string statement_token() {
    if (token().kind == Kind::Word) {
      if (before().is("subgraph")) return subgraph_name();
      const bool is_node = !scopes_.empty() && !after().is("=") && !before().is("=") && !before().is(":");
      return is_node ? node() : "x";
    }
    if (token().kind == Kind::Arrow) {
      if (token().is("->") != directed_)
        throw InputError(token().span, directed_ ? "a digraph's edges are written '->'" : "'->' needs a 'digraph'");
      if (!scopes_.empty()) scopes_.back().has_edges = true;
      return "->";
    }
    if (token().is("graph") && scopes_.empty()) {
      directed_ = false;
      return "digraph";
    }
    if (token().is("{")) return open_scope();
    if (token().is("}") && !scopes_.empty()) close_scope();
    in_attributes_ = token().is("[");
    return token().is("strict") && at_ == 0 ? "" : token().text;  // it would hide loops
  }

  std::string node() {
    Mentions& node = mentions_.try_emplace(token().text, Mentions{at_}).first->second;
    const bool is_target = before().kind == Kind::Arrow;
    if (!is_target && after().kind != Kind::Arrow) node.alone = true;
    if (!is_target && after().is("[") && node.with_attributes == 0) node.with_attributes = at_;
    if (const auto from = mentions_.find(before(2).text); is_target && from != mentions_.end())
      arrows_.emplace(std::pair(from->second.first, node.first), before(2).span.through(token().span));
    ++scopes_.back().nodes;
    count_edges(is_target ? last_end_ : 0, 1);
    return std::to_string(node.first);
  }

  /// As in Graphviz, a name opens the same subgraph again only within the same parent.
  Scope& subgraph_named(std::size_t name) {
    const std::size_t parent = scopes_.empty() ? 0 : scopes_.back().id;
    return subgraphs_.try_emplace({parent, tokens_[name].text}, Scope{name}).first->second;
  }

  std::string subgraph_name() {
    if (!after().is("{")) throw InputError(token().span, "expected '{' after the name of a subgraph");
    return fmt::format("x{}", subgraph_named(at_).id);
  }

  std::string open_scope() {
    constexpr std::size_t deepest = 100;
    if (scopes_.size() > deepest)
      throw InputError(token().span, fmt::format("subgraphs nest deeper than the limit of {}", deepest));
    std::size_t keyword = before().is("subgraph") ? 1 : 0;
    if (before(2).is("subgraph") && before().kind == Kind::Word) keyword = 2;
    Scope scope = keyword == 2 ? subgraph_named(at_ - 1) : Scope{at_};
    scope.sources = before(keyword + 1).kind == Kind::Arrow ? last_end_ : 0;
    scopes_.push_back(scope);
    return scopes_.size() > 1 && keyword == 0 ? "subgraph {" : "{";
  }

  void close_scope() {
    const Scope scope = scopes_.back();
    scopes_.pop_back();
    if (tokens_[scope.id].kind == Kind::Word) subgraph_named(scope.id) = scope;
    // Boost would leave the ends of the inner edges out of the subgraph.
    if (scope.has_edges && (scope.sources > 0 || after().kind == Kind::Arrow))
      throw InputError(token().span, "a subgraph at the end of an edge cannot hold edges; write them outside");
    count_edges(scope.sources, scope.nodes);
    if (scopes_.empty()) return;
    scopes_.back().nodes = std::min(scopes_.back().nodes + scope.nodes, mentions_.size());
    scopes_.back().has_edges |= scope.has_edges;
  }

  void count_edges(std::size_t sources, std::size_t targets) {
    last_end_ = targets;
    edges_ += sources * targets;
    if (edges_ > DotGraph::max_edges)
      throw InputError(token().span, fmt::format("more edges than the limit of {}", DotGraph::max_edges));
  }

  /// Boost does not say where it gave up. That is at the first token which it rejects with nothing after it.
  [[noreturn]] void fail() const {
    const auto may_go_on = [&](std::size_t end) {
      BoostGraph ignored;
      const std::string complaint = parse(text_.substr(0, end), ignored);
      return complaint.empty() || complaint.find("<eof>") != std::string::npos;
    };
    const auto index = std::ranges::partition_point(ends_, may_go_on) - ends_.begin();
    const DotToken& culprit = tokens_[index];
    if (index == 0) throw InputError(culprit.span, "expected a graph, as in 'digraph { a -> b }'");
    if (culprit.kind == Kind::End) throw InputError(tokens_[index - 1].span, "the file ends before the graph's '}'");
    throw InputError(culprit.span, fmt::format("unexpected '{}'", culprit.span.quote()));
  }

  std::vector<DotToken> tokens_;
  std::string_view attribute_;
  std::string text_;               ///< for Boost
  std::vector<std::size_t> ends_;  ///< of each token in text_
  std::unordered_map<std::string, Mentions> mentions_;
  std::map<std::pair<std::size_t, std::string>, Scope> subgraphs_;  ///< by parent and name
  std::multimap<std::pair<std::size_t, std::size_t>, Span> arrows_;
  std::vector<Scope> scopes_;
  std::size_t at_ = 0;
  std::size_t last_end_ = 0;  ///< nodes in the last thing that an edge could start from
  std::size_t edges_ = 0;
  bool in_attributes_ = false;
  bool directed_ = true;
};

}  // namespace

DotGraph read_dot(const Source& source, std::string_view attribute) { return Reader(source, attribute).read(); }

}  // namespace weft::hw

#include "hw/dot.h"

#include <cgraph.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "base/spelling.h"
#include "hw/dot_input.h"

/// Resets libcgraph's scanner, which would otherwise begin a file within the string that the last one left open.
extern "C" int aaglex_destroy();

namespace weft::hw {
namespace {

struct CloseGraph {
  void operator()(Agraph_t* graph) const { agclose(graph); }
};
using Graph = std::unique_ptr<Agraph_t, CloseGraph>;

/// Empty if libcgraph has said nothing since the last call.
std::string take_complaint() {
  const std::unique_ptr<char, decltype(&std::free)> message(aglasterr(), std::free);
  if (!message) return "";
  agerr(AGWARN, "%s", "");
  return message.get();
}

/// libcgraph parses, and tells this of each node, edge and attribute as it makes them.
class Reader {
 public:
  Reader(const Source& source, std::string_view attribute) : input_(source), attribute_(attribute) {
    current = this;
    io_.afread = [](void*, char* buffer, int size) {
      return current->failure_ ? 0 : current->read_into({buffer, static_cast<std::size_t>(size)});
    };
    ids_.open = [](Agraph_t* graph, Agdisc_t* discipline) {
      agpushdisc(graph, &current->events_, nullptr);
      return AgIdDisc.open(graph, discipline);
    };
    ids_.map = [](void* state, int kind, char* name, IDTYPE* id, int creates) {
      if (kind == AGEDGE && current->failure_) return current->drop_edges();
      const long found = AgIdDisc.map(state, kind, name, id, creates);
      if (kind == AGNODE && name != nullptr && creates == 0) guarded([&] { current->mention(*id, name); });
      return found;
    };
    events_.graph.ins = [](Agraph_t*, Agobj_t* it, void*) { guarded([&] { current->open(agraphof(it)); }); };
    events_.node.ins = [](Agraph_t*, Agobj_t* it, void*) { guarded([&] { current->add_node(it); }); };
    events_.edge.ins = [](Agraph_t*, Agobj_t* it, void*) { guarded([&] { current->add_edge(it); }); };
    events_.graph.mod = [](Agraph_t*, Agobj_t*, void*, Agsym_t* key) { guarded([&] { current->set_default(*key); }); };
    events_.node.mod = [](Agraph_t*, Agobj_t* it, void*, Agsym_t* key) { guarded([&] { current->set(it, key); }); };
    events_.edge.mod = events_.node.mod;
    discipline_.io = &io_;
    discipline_.id = &ids_;
    agseterr(AGMAX);
    agsetfile(nullptr);
    agreseterrors();
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() { aaglex_destroy(); }

  DotGraph read() && {
    const Graph parsed = parse();
    if (!parsed) throw input_.error_for("", false, true);
    take_attributes(parsed.get());
    is_done_ = true;
    if (parse() || !input_.at_end()) throw InputError(input_.here(), "unexpected text after the graph's '}'");
    put_in_order();
    return std::move(graph_);
  }

 private:
  /// A node's name, somewhere in the file.
  struct Mention {
    Span span;
    std::size_t number = 0;
  };

  /// No exception may pass through the parser. After one, it is told that the file has ended.
  static void guarded(const auto& action) noexcept {
    try {
      if (!current->failure_) action();
    } catch (...) {
      current->failure_ = std::current_exception();
    }
  }

  int read_into(std::span<char> buffer) { return agerrors() > AGWARN ? 0 : static_cast<int>(input_.read(buffer)); }

  /// Null if the file holds no further graph.
  Graph parse() {
    Graph graph(agread(this, &discipline_));
    const bool has_failed = agreseterrors() > AGWARN;
    const std::string complaint = take_complaint();
    if (graph && has_failed) {
      // The parser's stack was full. Only after a syntax error does it free what it holds, so it is given one.
      aaglex_destroy();
      Agiodisc_t io = io_;
      io.afread = [](void*, char* buffer, int) {
        *buffer = '}';
        return agerrors() > AGWARN ? 0 : 1;
      };
      Agdisc_t discipline = discipline_;
      discipline.io = &io;
      agconcat(graph.release(), this, &discipline);
      take_complaint();
    }
    if (failure_) std::rethrow_exception(failure_);
    if (has_failed || !complaint.empty()) throw input_.error_for(complaint, is_open_, graph_.directed);
    return graph;
  }

  /// An edge between subgraphs stands for all pairs of their nodes. Emptying them ends the parser's loop over those.
  long drop_edges() {
    for (Agraph_t* subgraph : std::exchange(subgraphs_, {})) {
      while (Agnode_t* const node = agfstnode(subgraph)) agdelnode(subgraph, node);
    }
    return 0;
  }

  void open(Agraph_t* graph) {
    if (is_done_) throw InputError(input_.here(), "a file can hold only one graph");
    graph_.directed = agisdirected(graph) != 0;
    if (std::exchange(is_open_, true)) subgraphs_.push_back(graph);
    std::size_t depth = 0;
    while ((graph = agparent(graph)) != nullptr) ++depth;
    if (depth > DotGraph::max_nesting)
      throw InputError(input_.here(), fmt::format("subgraphs nest deeper than the limit of {}", DotGraph::max_nesting));
  }

  void mention(IDTYPE id, std::string_view name) {
    const Span span = input_.place_of(name);
    mentions_[id] = {span, ++mention_count_};
    // Graphviz reads task-1 and T1.5 as two nodes each, which nobody means.
    const char before = span.begin == 0 ? ' ' : span.source->text()[span.begin - 1];
    if (in_word(before) && span.text() == name && (name.starts_with('-') || name.starts_with('.')))
      throw InputError(span, fmt::format("unexpected '{}'; a name that holds it needs double quotes", name.front()));
  }

  /// Graphviz keeps the names that start with `%` to itself until their nodes are made.
  const Mention& last_mention(void* node) {
    if (!mentions_.contains(AGID(node))) mention(AGID(node), agnameof(node));
    return mentions_[AGID(node)];
  }

  /// Graphviz numbers nodes and edges from 1, as it makes them.
  static std::size_t index_of(void* object) { return AGSEQ(object) - 1; }

  void add_node(Agobj_t* node) {
    const Mention& first = last_mention(node);
    graph_.nodes.push_back({{agnameof(node), first.span}});
    declarations_.push_back(first.number);
  }

  void add_edge(Agobj_t* object) {
    auto* const edge = reinterpret_cast<Agedge_t*>(object);
    const Span tail = last_mention(agtail(edge)).span;
    const Span head = last_mention(aghead(edge)).span;
    const Span span = tail.begin <= head.begin ? tail.through(head) : head.through(tail);
    if (graph_.edges.size() == DotGraph::max_edges)
      throw InputError(span, fmt::format("more edges than the limit of {}", DotGraph::max_edges));
    graph_.edges.push_back({index_of(agtail(edge)), index_of(aghead(edge)), span});
  }

  bool is_wanted(const Agsym_t& key) const { return lower_case(key.name) == lower_case(attribute_); }

  std::optional<DotWord>& word_for(void* object, const Agsym_t& key) {
    const std::size_t index = index_of(object);
    DotGraph::Attribute& attribute = key.kind == AGNODE ? graph_.nodes[index].attribute : graph_.edges[index].attribute;
    return key.name == attribute_ ? attribute.value : attribute.miscased;
  }

  void set_default(const Agsym_t& key) {
    if (is_wanted(key)) defaults_[{key.kind, key.id, key.defval}] = input_.place_of(key.name, key.defval);
  }

  void set(Agobj_t* object, Agsym_t* key) {
    const std::size_t index = index_of(object);
    if (key->kind == AGNODE && !std::exchange(graph_.nodes[index].declared, true)) {
      graph_.nodes[index].name.span = last_mention(object).span;
      declarations_[index] = last_mention(object).number;
    }
    if (!is_wanted(*key)) return;
    const char* const value = agxget(object, key);
    word_for(object, *key) = {value, input_.place_of(key->name, value)};
  }

  /// The values are taken from the finished graph, since no event tells of a default that is applied, or of a change to
  /// an edge that is repeated.
  void take_attributes(Agraph_t* graph) {
    for (const int kind : {AGNODE, AGEDGE}) {
      for (Agsym_t* key = nullptr; (key = agnxtattr(graph, kind, key)) != nullptr;) {
        if (is_wanted(*key)) take_attribute(graph, key);
      }
    }
  }

  void take_attribute(Agraph_t* graph, Agsym_t* key) {
    const auto take = [&](void* object, Span near) {
      const std::string value = agxget(object, key);
      std::optional<DotWord>& word = word_for(object, *key);
      if (!value.empty() && (!word || word->text != value)) {
        const auto written = defaults_.find({key->kind, key->id, value});
        word = {value, written == defaults_.end() ? near : written->second};
      }
      if (word && (word->text.empty() || (value.empty() && key->name == attribute_))) word.reset();
    };
    for (Agnode_t* node = agfstnode(graph); node != nullptr; node = agnxtnode(graph, node)) {
      if (key->kind == AGNODE) {
        take(node, graph_.nodes[index_of(node)].name.span);
        continue;
      }
      for (Agedge_t* edge = agfstout(graph, node); edge != nullptr; edge = agnxtout(graph, edge))
        take(edge, graph_.edges[index_of(edge)].span);
    }
  }

  void put_in_order() {
    std::vector<std::size_t> order(graph_.nodes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t node) { return declarations_[node]; });
    std::vector<DotGraph::Node> made = std::exchange(graph_.nodes, {});
    std::vector<std::size_t> position(order.size());
    for (const std::size_t node : order) {
      position[node] = graph_.nodes.size();
      graph_.nodes.push_back(std::move(made[node]));
    }
    for (DotGraph::Edge& edge : graph_.edges) {
      edge.from = position[edge.from];
      edge.to = position[edge.to];
    }
  }

  /// The parser's state is global too.
  static inline Reader* current = nullptr;

  DotInput input_;
  std::string_view attribute_;
  Agiodisc_t io_ = AgIoDisc;
  Agiddisc_t ids_ = AgIdDisc;
  Agdisc_t discipline_ = AgDefaultDisc;
  Agcbdisc_t events_{};
  std::vector<Agraph_t*> subgraphs_;
  std::exception_ptr failure_;
  bool is_open_ = false;
  bool is_done_ = false;

  DotGraph graph_;
  std::vector<std::size_t> declarations_;         ///< for each node, the number of a mention
  std::unordered_map<IDTYPE, Mention> mentions_;  ///< the last of each node
  std::size_t mention_count_ = 0;
  std::map<std::tuple<int, int, std::string>, Span> defaults_;  ///< by kind, attribute and value
};

}  // namespace

DotGraph read_dot(const Source& source, std::string_view attribute) {
  static std::mutex parser;
  const std::scoped_lock lock(parser);
  return Reader(source, attribute).read();
}

}  // namespace weft::hw

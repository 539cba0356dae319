#include "hw/dot.h"

#include <cgraph.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "base/diagnostic.h"
#include "base/numbers.h"
#include "base/spelling.h"

/// Resets libcgraph's scanner, which would otherwise begin a file within the string that the last one left open.
extern "C" int aaglex_destroy();

namespace weft::hw {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool in_dot_id(char c) { return in_word(c) || !is_ascii(c); }

/// What stands between `opening` and the last single quote.
std::string_view quoted_after(std::string_view opening, std::string_view complaint) {
  const std::size_t at = complaint.find(opening);
  if (at == nowhere) return {};
  complaint.remove_prefix(at + opening.size());
  return complaint.substr(0, complaint.rfind('\''));
}

/// A DOT file on its way to libcgraph, which keeps no places. It gets the text a word at a time, so whatever it has
/// just read stands a little before the point that the text has reached.
class DotInput {
 public:
  explicit DotInput(const Source& source) : source_(source), text_(source.text()) {}

  /// Copies the next piece, and returns its size; 0 at the end.
  std::size_t read(std::span<char> buffer) {
    const std::string_view rest = text_.substr(position_, buffer.size());
    const std::size_t word = leading(rest, in_dot_id).size();
    // Flex scans a token again after each piece of it, so the pieces of a long string or comment must grow.
    const std::size_t least = 1 + ((position_ - last_placed_) / 256);
    const std::string_view piece = rest.substr(0, std::max(word, least));
    position_ += piece.size();
    // With the carriage return, a backslash at the end of a line would not join it to the next.
    const std::size_t size = std::ranges::remove_copy(piece, buffer.begin(), '\r').out - buffer.begin();
    return size == 0 && !piece.empty() ? read(buffer) : size;
  }

  bool at_end() const { return position_ == text_.size(); }

  /// Returns the last character that was read.
  Span here() const {
    const std::size_t last = text_.substr(0, position_).find_last_not_of(" \t\r\n");
    return last == nowhere ? span(0, 0) : span(last, 1);
  }

  /// Returns the place of the name that was read last.
  Span place_of(std::string_view name) {
    last_placed_ = position_;
    const std::optional<std::size_t> at = find_last(name);
    return at ? span(*at, name.size()) : here();
  }

  /// Returns the place of the value that the attribute was given last.
  Span place_of(std::string_view attribute, std::string_view value) {
    const Span name = place_of(attribute);
    const std::size_t at = text_.substr(0, position_).find(value, name.end);
    return at == nowhere ? name : span(at, value.size());
  }

  /// Returns the error that a message of libcgraph's stands for.
  InputError error_for(std::string_view complaint, bool in_graph, bool directed) const {
    if (const std::string_view number = quoted_after("badly delimited number '", complaint); !number.empty()) {
      const std::size_t at = text_.find(number, start_of_line_in(complaint));
      return {at == nowhere ? here() : span(at, number.size()),
              fmt::format("a name or value that starts like '{}' needs double quotes", number)};
    }
    const std::string_view token = quoted_after(" near '", complaint);
    const std::optional<std::size_t> at = find_last(token);
    const Span place = at ? span(*at, token.size()) : here();
    if (complaint.find("memory exhausted") != nowhere)
      return {place, "this chain of edges is longer than Graphviz can read; split it into statements"};
    if (!in_graph) return {place, "expected a graph, as in 'digraph { a -> b }'"};
    if (complaint.find("syntax error") == nowhere)
      return {place, fmt::format("Graphviz cannot read this{}{}", complaint.empty() ? "" : ": ", complaint)};
    if (token.empty()) return error_at_end(complaint);
    if (token == (directed ? "--" : "->"))
      return {place, directed ? "a digraph's edges are written '->'" : "'->' needs a 'digraph'"};
    const bool is_foreign = token.size() == 1 && std::string_view("-.+/$%&*!?()'|~^\\@").find(token) != nowhere;
    return {place, fmt::format("unexpected '{:.160}'{}", token,
                               is_foreign ? "; a name or value that holds it needs double quotes" : "")};
  }

 private:
  Span span(std::size_t begin, std::size_t size) const {
    return {&source_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(begin + size)};
  }

  std::optional<std::size_t> find_last(std::string_view word) const {
    // A word with an escape in it is not in the text, so the search is kept short.
    const std::size_t first = position_ - std::min(position_, word.size() + 4096);
    std::string_view recent = text_.substr(first, position_ - first);
    const auto joins = [&](std::size_t at) {
      return at > 0 && at < text_.size() && in_dot_id(text_[at - 1]) && in_dot_id(text_[at]);
    };
    while (!word.empty()) {
      const std::size_t at = recent.rfind(word);
      if (at == nowhere) break;
      if (!joins(first + at) && !joins(first + at + word.size())) return first + at;
      recent = recent.substr(0, at + word.size() - 1);
    }
    return std::nullopt;
  }

  /// Graphviz may count too few lines, since it leaves out those within quotes.
  std::size_t start_of_line_in(std::string_view complaint) const {
    constexpr std::string_view lead = " in line ";
    unsigned line = 1;
    if (const std::size_t at = complaint.find(lead); at != nowhere)
      line = parse_integer<unsigned>(leading(complaint.substr(at + lead.size()), is_digit)).value_or(1);
    return source_.line(std::clamp(line, 1U, source_.line_of(text_.size()))).begin() - text_.begin();
  }

  InputError error_at_end(std::string_view complaint) const {
    const auto mentions = [&](std::string_view words) { return complaint.find(words) != nowhere; };
    const auto at = [&](std::size_t begin) { return begin == nowhere ? here() : span(begin, 1); };
    if (mentions("scanning a quoted")) return {at(text_.rfind('"')), "this quote is never closed"};
    if (mentions("scanning a HTML")) return {at(text_.find('<', last_placed_)), "this '<' is never closed"};
    if (mentions("scanning a /*")) return {at(text_.rfind("/*")), "this comment is never closed"};
    return {here(), "the file ends before the graph's '}'"};
  }

  const Source& source_;
  std::string_view text_;
  std::size_t position_ = 0;
  std::size_t last_placed_ = 0;  ///< the position when a place was last asked for
};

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

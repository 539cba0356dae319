#include "hw/graph.h"

#define BOOST_ALLOW_DEPRECATED_HEADERS  // which Boost 1.74 includes itself
#include <boost/graph/bellman_ford_shortest_paths.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/edge_list.hpp>
#include <boost/graph/floyd_warshall_shortest.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <boost/property_map/function_property_map.hpp>

#include <algorithm>
#include <utility>

namespace weft::hw::graph {
namespace {

struct OutEdge {
  Vertex from = 0;
  Vertex to = 0;
  std::uint32_t link = 0;

  bool operator==(const OutEdge&) const = default;
};

struct EdgeFrom {
  Vertex from = 0;

  OutEdge operator()(Arc arc) const { return {from, arc.to, arc.link}; }
  OutEdge operator()(Vertex to) const { return {from, to}; }
};

/// Shows Boost a graph without copying it. `row` returns a vertex's vector of successors or arcs.
template <class Row>
struct View {
  using vertex_descriptor = Vertex;
  using edge_descriptor = OutEdge;
  using vertex_iterator = boost::counting_iterator<Vertex>;
  using out_edge_iterator = boost::transform_iterator<EdgeFrom, decltype(std::declval<Row>()(0).cbegin()), OutEdge>;
  using vertices_size_type = std::size_t;
  using degree_size_type = std::size_t;
  using directed_category = boost::directed_tag;
  using edge_parallel_category = boost::allow_parallel_edge_tag;
  struct Traversal : boost::incidence_graph_tag, boost::vertex_list_graph_tag {};
  using traversal_category = Traversal;

  static Vertex null_vertex() { return no_vertex; }
  friend Vertex source(OutEdge edge, const View& /*view*/) { return edge.from; }
  friend Vertex target(OutEdge edge, const View& /*view*/) { return edge.to; }
  friend std::size_t num_vertices(const View& view) { return view.size; }
  friend std::size_t out_degree(Vertex from, const View& view) { return view.row(from).size(); }
  friend auto vertices(const View& view) { return std::pair<vertex_iterator, vertex_iterator>(0, view.size); }
  friend auto out_edges(Vertex from, const View& view) {
    const auto& edges = view.row(from);
    return std::pair(out_edge_iterator(edges.begin(), {from}), out_edge_iterator(edges.end(), {from}));
  }

  std::size_t size = 0;
  Row row;
};

template <class Row>
View(std::size_t, Row) -> View<Row>;

auto view_of(const auto& rows) {
  return View{rows.size(), [&rows](Vertex from) -> const auto& { return rows[from]; }};
}

/// A visitor that calls `action` with the vertex or the edge of each such event.
template <class Event, class Action>
struct On {
  using event_filter = Event;

  On(Event /*event*/, Action call) : action(call) {}
  void operator()(auto subject, const auto& /*graph*/) const { action(subject); }

  Action action;
};

using Colors = std::vector<boost::default_color_type>;

/// A queue that keeps what it has given out, which is then the order of the search.
struct KeepingQueue {
  std::vector<Vertex>& items;
  std::size_t next = 0;

  bool empty() const { return next == items.size(); }
  Vertex top() const { return items[next]; }
  void pop() { ++next; }
  void push(Vertex vertex) { items.push_back(vertex); }
};

BfsTree search_from(std::span<const Vertex> roots, const auto& view) {
  BfsTree tree{{}, std::vector<std::uint32_t>(view.size), std::vector(view.size, no_vertex)};
  Colors colors(view.size);
  tree.order.reserve(view.size);
  KeepingQueue queue{tree.order};
  const auto visitor =
      boost::make_bfs_visitor(std::pair(boost::record_distances(tree.depth.data(), boost::on_tree_edge()),
                                        boost::record_predecessors(tree.parent.data(), boost::on_tree_edge())));
  boost::breadth_first_visit(view, roots.begin(), roots.end(), queue, visitor, colors.data());
  return tree;
}

}  // namespace

BfsTree breadth_first(const Adjacency& adjacency, Vertex root) { return search_from({&root, 1}, view_of(adjacency)); }

BfsTree breadth_first(std::size_t size, std::span<const Vertex> roots,
                      const std::function<void(Vertex, std::vector<Vertex>&)>& expand) {
  std::vector<Vertex> successors;
  const auto row = [&](Vertex from) -> const auto& {
    successors.clear();
    expand(from, successors);
    return successors;
  };
  return search_from(roots, View{size, row});
}

std::vector<Vertex> depth_first(const SuccessorLists& lists, Vertex root) {
  std::vector<Vertex> order;
  Colors colors(lists.size());
  const auto visitor = On(boost::on_discover_vertex(), [&](Vertex vertex) { order.push_back(vertex); });
  boost::depth_first_visit(view_of(lists), root, boost::make_dfs_visitor(visitor), colors.data());
  return order;
}

std::vector<Vertex> find_cycle(const SuccessorLists& lists) {
  std::vector<Vertex> cycle;
  std::vector<Vertex> parent(lists.size());
  Colors colors(lists.size());
  const auto close = [&](OutEdge edge) {
    if (!cycle.empty()) return;
    for (cycle.push_back(edge.from); cycle.back() != edge.to;) cycle.push_back(parent[cycle.back()]);
  };
  const std::pair visitors(boost::record_predecessors(parent.data(), boost::on_tree_edge()),
                           On(boost::on_back_edge(), close));
  boost::depth_first_search(view_of(lists), boost::make_dfs_visitor(visitors), colors.data());
  std::ranges::reverse(cycle);
  return cycle;
}

ShortestPathTree shortest_paths(const Adjacency& adjacency, std::span<const double> lengths, Vertex root) {
  // A distance carries its vertex, so that ties do not depend on the shape of Boost's heap.
  using Distance = std::pair<double, Vertex>;
  std::vector distances(adjacency.size(), Distance(std::numeric_limits<double>::infinity(), 0));
  distances[root] = {0, root};
  const auto weight = [&](OutEdge edge) { return Distance(lengths[edge.link], edge.to); };
  const auto add = [](Distance path, Distance edge) { return Distance(path.first + edge.first, edge.second); };
  ShortestPathTree tree{{}, std::vector<Arc>(adjacency.size())};
  const std::pair visitors(
      On(boost::on_examine_vertex(), [&](Vertex vertex) { tree.order.push_back(vertex); }),
      On(boost::on_edge_relaxed(), [&](OutEdge edge) { tree.towards[edge.to] = {edge.from, edge.link}; }));
  boost::dijkstra_shortest_paths_no_init(view_of(adjacency), root, boost::dummy_property_map(), distances.data(),
                                         boost::make_function_property_map<OutEdge>(weight),
                                         boost::typed_identity_property_map<Vertex>(), std::less(), add, Distance(),
                                         boost::make_dijkstra_visitor(visitors));
  return tree;
}

std::vector<std::size_t> positive_cycle(std::size_t size, std::span<const DifferenceConstraint> edges) {
  std::vector<std::pair<std::size_t, std::size_t>> ends;
  ends.reserve(edges.size());
  for (const DifferenceConstraint& edge : edges) ends.emplace_back(edge.from, edge.to);
  boost::edge_list<decltype(ends)::iterator> list(ends.begin(), ends.end());
  std::vector<int> times(size);
  std::vector<std::size_t> cause(size);
  std::size_t last = 0;
  const auto gaps = boost::make_function_property_map<std::size_t>([&](std::size_t edge) { return edges[edge].gap; });
  const auto visitor = On(boost::on_edge_relaxed(), [&](std::size_t edge) { last = cause[edges[edge].to] = edge; });
  if (boost::bellman_ford_shortest_paths(list, size + 1, gaps, boost::dummy_property_map(), times.data(), std::plus(),
                                         std::greater(), boost::make_bellman_visitor(visitor)))
    return {};
  // The edge that was relaxed last may only hang from the cycle.
  for (std::size_t step = 0; step < size; ++step) last = cause[edges[last].from];
  std::vector cycle{last};
  while (edges[cycle.back()].from != edges[last].to) cycle.push_back(cause[edges[cycle.back()].from]);
  std::ranges::reverse(cycle);
  return cycle;
}

std::vector<std::vector<int>> longest_paths(std::size_t size, std::span<const DifferenceConstraint> edges) {
  std::vector paths(size, std::vector(size, no_path));
  for (std::size_t i = 0; i < size; ++i) paths[i][i] = 0;
  for (const auto& [from, to, gap] : edges) paths[from][to] = std::max(paths[from][to], gap);
  boost::floyd_warshall_initialized_all_pairs_shortest_paths(view_of(SuccessorLists(size)), paths, std::greater(),
                                                             std::plus(), no_path, 0);
  return paths;
}

}  // namespace weft::hw::graph

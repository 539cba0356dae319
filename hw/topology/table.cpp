// A user's routing table.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "base/char_cursor.h"
#include "base/diagnostic.h"
#include "base/numbers.h"
#include "hw/topology/routing.h"

namespace weft::hw::topology {
namespace {

/// Stands for any origin, lane or destination.
constexpr std::uint32_t any = ~0U;

/// At a node, from another, on a lane, for a destination.
using Key = std::array<std::uint32_t, 4>;
struct Entry {
  std::vector<Hop> hops;
  unsigned line = 0;
};
using Table = std::map<Key, Entry>;

class TableReader : CharCursor {
 public:
  TableReader(const Source& source, const Network& network, unsigned lanes, std::string_view lanes_option)
      : CharCursor(source), network_(network), lanes_(lanes), lanes_option_(lanes_option) {
    const Adjacency exits = network.exits();
    for (Node node = 0; node < network.size(); ++node) {
      nodes_.emplace(network.nodes[node], node);
      for (const Arc arc : exits[node]) links_.emplace(node, arc.to);
    }
  }

  Table read() {
    Table table;
    for (; !at_end(); take_through("\n")) {
      skip_blanks();
      if (!at_line_end()) read_entry(table);
    }
    return table;
  }

 private:
  void read_entry(Table& table) {
    const Span start = span_from(offset());
    Node at = node("a node");
    Node from = any;
    unsigned lane = any;
    if (accept("->")) {
      from = std::exchange(at, neighbour_of(at));
      if (accept(":")) lane = read_lane();
    }
    const Node destination = accept("*") ? any : node("a destination or *");
    Entry entry{.line = start.line()};
    do {
      const Node next = neighbour_of(at);
      entry.hops.push_back({next, accept(":") ? 1U << read_lane() : any_lane});
    } while (!at_line_end());
    const auto [other, added] = table.emplace(Key{at, from, lane, destination}, entry);
    if (!added) {
      throw InputError(
          start, fmt::format("line {} routes the same packets; put all their hops on one line", other->second.line));
    }
  }

  Node neighbour_of(Node from) {
    const std::uint32_t start = offset();
    const Node to = node("the next node");
    if (links_.contains({from, to})) return to;
    throw InputError(span_from(start),
                     fmt::format("no link leads from '{}' to '{}'", network_.nodes[from], network_.nodes[to]));
  }

  Node node(std::string_view what) {
    const std::uint32_t start = offset();
    const std::string_view name = word();
    if (name.empty()) throw InputError(span_from(start), fmt::format("expected {}", what));
    const auto found = nodes_.find(name);
    if (found != nodes_.end()) return found->second;
    throw InputError(span_from(start),
                     fmt::format("the network has no node '{}'{}", name, did_you_mean(name, network_.nodes)));
  }

  unsigned read_lane() {
    const std::uint32_t start = offset();
    if (const unsigned lane = parse_integer<unsigned>(word()).value_or(any); lane < lanes_) return lane;
    throw InputError(span_from(start),
                     fmt::format("expected a virtual channel from 0 to {}; {} gives more", lanes_ - 1, lanes_option_));
  }

  std::string_view word() {
    const std::string_view line = rest_of_line();
    std::string_view text = line.substr(0, std::min(line.find_first_of(" \t\r#:"), line.find("->")));
    if (line.starts_with('"')) {
      const std::size_t close = line.find('"', 1);
      if (close == std::string_view::npos) throw InputError(span_from(offset()), "the quotation does not end");
      text = line.substr(1, close - 1);
      skip(2);
    }
    end_of_word_ = skip(text.size()).end;
    skip_blanks();
    return text;
  }

  bool accept(std::string_view sign) {
    if (!take(sign)) return false;
    skip_blanks();
    return true;
  }

  void skip_blanks() { skip(rest().find_first_not_of(" \t\r")); }
  bool at_line_end() const { return at_end() || at("\n") || at("#"); }
  Span span_from(std::uint32_t start) const { return span(start, std::max(start, end_of_word_)); }

  const Network& network_;
  unsigned lanes_;
  std::string_view lanes_option_;
  std::map<std::string_view, Node> nodes_;
  std::set<std::pair<Node, Node>> links_;
  std::uint32_t end_of_word_ = 0;
};

/// The most particular place wins, and then the most particular destination.
const Entry* look_up(const Table& table, const Position& position, Node destination) {
  const Node from = position.from.value_or(any);
  for (const auto& [origin, lane] : {std::pair{from, position.lane}, {from, any}, {any, any}}) {
    for (const Node target : {destination, any}) {
      if (const auto found = table.find({position.at, origin, lane, target}); found != table.end())
        return &found->second;
    }
  }
  return nullptr;
}

}  // namespace

Rule read_table(const Source& table, const Network& network, unsigned lanes, std::string_view lanes_option) {
  const auto entries = std::make_shared<const Table>(TableReader(table, network, lanes, lanes_option).read());
  const auto hops = [entries, &network, path = table.path()](const Position& position, Node destination,
                                                             std::vector<Hop>& choices) {
    const Entry* const entry = look_up(*entries, position, destination);
    if (entry == nullptr) {
      throw InputError({.file = path,
                        .message = fmt::format("no line routes a packet at '{}' for '{}'", network.nodes[position.at],
                                               network.nodes[destination])});
    }
    choices.insert(choices.end(), entry->hops.begin(), entry->hops.end());
  };
  return {table.path(), hops, std::ranges::any_of(*entries, [](const auto& entry) { return entry.first[1] != any; })};
}

}  // namespace weft::hw::topology

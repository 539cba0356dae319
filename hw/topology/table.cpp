// A user's routing table.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "base/diagnostic.h"
#include "hw/topology/rules.h"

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

class TableReader {
 public:
  TableReader(const Source& source, const Network& network, unsigned lanes)
      : source_(source), network_(network), lanes_(lanes) {
    const Adjacency exits = network.exits();
    for (Node node = 0; node < network.size(); ++node) {
      nodes_.emplace(network.nodes[node], node);
      for (const Arc arc : exits[node]) links_.emplace(node, arc.to);
    }
  }

  Table read() {
    Table table;
    for (; at_ < source_.text().size(); ++at_) {
      skip_blanks();
      if (!at_line_end()) read_entry(table);
      at_ = std::min(source_.text().find('\n', at_), source_.text().size());
    }
    return table;
  }

 private:
  void read_entry(Table& table) {
    const Span start = span_from(at_);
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
    const std::size_t start = at_;
    const Node to = node("the next node");
    if (links_.contains({from, to})) return to;
    throw InputError(span_from(start),
                     fmt::format("no link leads from '{}' to '{}'", network_.nodes[from], network_.nodes[to]));
  }

  Node node(std::string_view what) {
    const std::size_t start = at_;
    const std::string_view name = word();
    if (name.empty()) throw InputError(span_from(start), fmt::format("expected {}", what));
    const auto found = nodes_.find(name);
    if (found != nodes_.end()) return found->second;
    throw InputError(span_from(start),
                     fmt::format("the network has no node '{}'{}", name, did_you_mean(name, network_.nodes)));
  }

  unsigned read_lane() {
    const std::size_t start = at_;
    const std::string_view digits = word();
    unsigned lane = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), lane);
    if (error == std::errc() && end == digits.end() && lane < lanes_) return lane;
    throw InputError(span_from(start),
                     fmt::format("expected a virtual channel from 0 to {}; --virtual-channels gives more", lanes_ - 1));
  }

  std::string_view word() {
    const std::string_view line = rest().substr(0, rest().find('\n'));
    std::string_view text = line.substr(0, std::min(line.find_first_of(" \t\r#:"), line.find("->")));
    if (line.starts_with('"')) {
      const std::size_t close = line.find('"', 1);
      if (close == std::string_view::npos) throw InputError(span_from(at_), "the quotation does not end");
      text = line.substr(1, close - 1);
      at_ += 2;
    }
    at_ += text.size();
    end_of_word_ = at_;
    skip_blanks();
    return text;
  }

  bool accept(std::string_view sign) {
    if (!rest().starts_with(sign)) return false;
    at_ += sign.size();
    skip_blanks();
    return true;
  }

  std::string_view rest() const { return source_.text().substr(at_); }
  void skip_blanks() { at_ = std::min(source_.text().find_first_not_of(" \t\r", at_), source_.text().size()); }
  bool at_line_end() const { return rest().empty() || rest().front() == '\n' || rest().front() == '#'; }
  Span span_from(std::size_t start) const {
    return {&source_, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(std::max(start, end_of_word_))};
  }

  const Source& source_;
  const Network& network_;
  unsigned lanes_;
  std::map<std::string_view, Node> nodes_;
  std::set<std::pair<Node, Node>> links_;
  std::size_t at_ = 0;
  std::size_t end_of_word_ = 0;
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

Rule read_table(const Source& table, const Network& network, unsigned lanes) {
  const auto entries = std::make_shared<const Table>(TableReader(table, network, lanes).read());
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

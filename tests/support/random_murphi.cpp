#include "support/random_murphi.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "support/random.h"

namespace weft::test {
namespace {

using fmt::format;
using Text = std::string;

/// A way to reach a value. `{Node}` and the like stand for an index of that type.
struct Path {
  Text pattern;
  Text type;
  bool writable = true;
};

struct Global {
  Text declaration;
  Text initialisation;  ///< from the startstate's `n0` and `d0`
  std::vector<Path> paths;
};

std::vector<Path> with_fields(const Text& message, bool writable = true) {
  return {{message, "Message", writable},
          {message + ".kind", "Kind", writable},
          {message + ".who", "Who", writable},
          {message + ".count", "Small", writable},
          {message + ".data", "Data", writable}};
}

const std::vector<Global>& globals() {
  static const std::vector<Global> all{
      {"level: array [Node] of Small", "for n: Node do level[n] := LO end", {{"level[{Node}]", "Small"}}},
      {"mark: array [Node] of boolean", "for n: Node do mark[n] := n = n0 end", {{"mark[{Node}]", "boolean"}}},
      {"next: array [Node] of Node", "for n: Node do next[n] := n end", {{"next[{Node}]", "Node"}}},
      {"link: array [Node] of array [Node] of boolean", "clear link", {{"link[{Node}][{Node}]", "boolean"}}},
      {"phase: array [Who] of Kind", "clear phase", {{"phase[{Who}]", "Kind"}}},
      {"copy: array [Data] of Who", "for d: Data do copy[d] := Home end", {{"copy[{Data}]", "Who"}}},
      {"owner: Who", "owner := Home", {{"owner", "Who"}}},
      {"leader: Node", "leader := n0", {{"leader", "Node"}}},
      {"latest: Data", "latest := d0", {{"latest", "Data"}}},
      {"total: Small", "total := HI", {{"total", "Small"}}},
      {"flag: boolean", "flag := false", {{"flag", "boolean"}}},
      {"box: array [Node] of Message", "for n: Node do box[n] := make(Ask, n, d0) end", with_fields("box[{Node}]")},
      {"log: array [Small] of Message", "for i: Small do log[i] := make(Ask, Home, d0) end",
       with_fields("log[{Small}]")},
      {"net: Bag", "", {{"net", "Bag"}}},
      {"inbox: array [Who] of Bag", "", {{"inbox[{Who}]", "Bag"}}},
  };
  return all;
}

class Generator {
 public:
  Text model() {
    const int low = between(-2, 1);
    Text text = format(
        "const LO: {}; HI: {};\n"
        "type Node: scalarset({}); Data: scalarset(2); Place: enum {{ Home }}; Who: union {{ Node, Place }};\n"
        "  Kind: enum {{ Ask, Give, Drop }}; Small: LO..HI;\n"
        "  Message: record kind: Kind; who: Who; pad: array [0..{}] of boolean; count: Small; data: Data; end;\n"
        "  Bag: multiset [{}] of Message;\nvar\n",
        low, low + between(1, 2), between(2, 4), one_of({0, 0, 20, 27, 40, 450}), between(1, 3));
    Text start;
    for (const Global& global : globals()) {
      if (!one_in(4) && (&global != &globals().back() || !paths_.empty())) continue;
      text += format("  {};\n", global.declaration);
      if (!careless_ || !one_in(6)) start += format("  {};\n", global.initialisation);
      paths_.insert(paths_.end(), global.paths.begin(), global.paths.end());
    }
    text +=
        "function who(w: Who): Who; begin return w; end;\n"
        "function bump(var r: Small): 0..1; begin r := r + 1; return 0 end;\n"
        "function make(k: Kind; w: Who; d: Data): Message; var m: Message;\n"
        "begin m.kind := k; m.who := w; m.count := LO; m.data := d; return m; end;\n";
    text += routines();
    text += format("ruleset n0: Node; d0: Data do startstate\n{}end; end;\n", start);
    for (int i = between(1, 4); i > 0; --i) text += rule();
    for (int i = between(0, 1); i > 0; --i) text += property();
    return text;
  }

 private:
  /// Runs `body` with more paths in scope.
  template <class Body>
  Text with(const std::vector<Path>& more, const Body& body) {
    const std::size_t outside = paths_.size();
    paths_.insert(paths_.end(), more.begin(), more.end());
    Text text = body();
    paths_.resize(outside);
    return text;
  }

  Text fresh() { return format("v{}", names_++); }
  static Text scalar_type() { return one_of<Text>({"Node", "Small", "boolean", "Who", "Kind", "Data", "Node"}); }

  Text routines() {
    const std::vector<Path> parameters{{"n", "Node", false}, {"d", "Data", false}, {"s", "Small", false}};
    Text text = with(parameters, [&] {
      return format(
          "function test(n: Node; d: Data; s: Small): boolean; begin {}\n  for o: Node do if {} then return {}; end; "
          "end;\n"
          "  return {};\nend;\n",
          one_in(6) ? format("assume {};", value("boolean", 1)) : "",
          with({{"o", "Node", false}}, [&] { return value("boolean", 2); }), one_of({"true", "false", "n = o"}),
          value("boolean", 2));
    });
    has_test_ = true;
    text += with(parameters, [&] {
      return with({{"r", "Small"}}, [&] {
        return format("procedure act(n: Node; d: Data; s: Small; var r: Small); begin {} end;\n", block(2));
      });
    });
    has_act_ = true;
    return text;
  }

  Text rule() {
    const auto plain = [&] {
      const Text priority = prioritised_ ? format("{} ", between(0, 1)) : "";
      const Text guard = one_in(3) ? "true" : value("boolean", 2);
      return with({{"tmp", "Small"}}, [&] {
        return format("rule {}\"r{}\" {} ==> var tmp: Small; begin tmp := LO; {} end;", priority, names_++, guard,
                      block(3));
      });
    };
    return format("ruleset n: Node; d: Data do\n  {}\nend;\n", with({{"n", "Node", false}, {"d", "Data", false}}, [&] {
                    if (const std::optional<Text> bag = place("Bag", 0, true); bag && one_in(2)) {
                      return format("alias bag: {} do choose c: bag do {} rule multisetremove(c, bag); end; end; end;",
                                    *bag, with(with_fields("bag[c]"), plain));
                    }
                    return one_in(3) ? format("ruleset m: Node do {} end;", with({{"m", "Node", false}}, plain))
                                     : plain();
                  }));
  }

  Text property() {
    const Text kind = one_of<Text>({"invariant", "invariant", "cover", "assume", "liveness"});
    const Text condition = with({{"n", "Node", false}, {"d", "Data", false}},
                                [&] { return format("{} | {}", value("boolean", 2), value("boolean", 2)); });
    if (one_in(3)) return format("ruleset n: Node; d: Data do {} {}; end;\n", kind, condition);
    return format("{} {} n: Node; d: Data do {} end;\n", kind, one_of({"forall", "exists"}), condition);
  }

  std::optional<Text> place(const Text& type, int depth, bool writable) {
    std::vector<Path> fitting;
    std::ranges::copy_if(paths_, std::back_inserter(fitting), [&](const Path& path) {
      return path.type == type && (path.writable || !writable) && (depth >= 0 || path.pattern.find('{') == Text::npos);
    });
    if (fitting.empty()) return std::nullopt;
    Text text = one_of(fitting).pattern;
    for (std::size_t open = text.find('{'); open != Text::npos; open = text.find('{')) {
      const std::size_t length = text.find('}') - open + 1;
      text.replace(open, length, value(text.substr(open + 1, length - 2), depth - 1));
    }
    return text;
  }

  Text value(const Text& type, int depth) {
    if (depth > 0 && one_in(8)) {
      return format("({} ? {} : {})", value("boolean", depth - 1), value(type, depth - 1), value(type, depth - 1));
    }
    if (type == "boolean" && depth > 0 && !one_in(5)) return condition(depth - 1);
    if (type == "Small" && depth > 0 && one_in(2)) {
      const Text any = number(depth);
      return careless_ && one_in(4) ? any : format("(LO + ({0} % (HI - LO + 1) + HI - LO + 1) % (HI - LO + 1))", any);
    }
    const bool has_literals = type != "Node" && type != "Data";
    if (const std::optional<Text> stored = has_literals && one_in(2) ? std::nullopt : place(type, depth, false))
      return *stored;
    if (type == "Who") return format("who({})", one_in(3) ? "Home" : value("Node", depth - 1));
    if (type == "Message")
      return format("make({}, {}, {})", value("Kind", depth - 1), value("Who", depth - 1), value("Data", depth - 1));
    static const std::map<Text, std::vector<Text>> literals{
        {"boolean", {"true", "false"}}, {"Small", {"HI", "LO"}}, {"Kind", {"Give", "Ask", "Drop"}}};
    return one_of(literals.at(type));
  }

  Text number(int depth) {
    if (depth <= 0) return one_in(3) ? format("({})", between(-3, 3)) : value("Small", 0);
    if (const std::optional<Text> bag = one_in(3) ? place("Bag", 0, false) : std::nullopt) {
      const Text slot = fresh();
      return format(
          "multisetcount({}: {}, {})", slot, *bag,
          with(with_fields(format("{}[{}]", *bag, slot), false), [&] { return value("boolean", depth - 1); }));
    }
    if (one_in(8)) return format("({}{})", one_of({"-", "~"}), number(depth - 1));
    const Text op = one_of<Text>({"+", "+", "-", "*", "&", "|", "^", "<<", ">>", "/", "%"});
    const bool divides = (op == "/" || op == "%") && !careless_;
    return format("({} {} {})", number(depth - 1), op,
                  divides ? format("({} | 1)", number(depth - 1)) : number(depth - 1));
  }

  Text condition(int depth) {
    const Text type = scalar_type();
    const Text name = fresh();
    switch (between(0, 8)) {
      case 0: return format("({} {} {})", value("boolean", depth), one_of({"&", "|", "->"}), value("boolean", depth));
      case 1: return format("(!{})", value("boolean", depth));
      case 2: return format("({} {} {})", number(depth), one_of({"<", "<=", ">", ">="}), number(depth));
      case 3:
        return format("{} {}: {} do {} end", one_of({"forall", "exists"}), name, type,
                      with({{name, type, false}}, [&] { return value("boolean", depth + 1); }));
      case 4: return format("ismember({}, {})", value("Who", depth), one_of({"Node", "Place"}));
      case 5:
        if (has_test_)
          return format("test({}, {}, {})", value("Node", depth), value("Data", depth), value("Small", depth));
        [[fallthrough]];
      case 6:
        if (const std::optional<Text> stored = place(type, depth, true); stored && careless_)
          return format("isundefined({})", *stored);
        [[fallthrough]];
      default: {
        const Text compared = one_in(8) ? "Message" : type;
        return format("({} {} {})", value(compared, depth), one_of({"=", "!="}), value(compared, depth));
      }
    }
  }

  Text block(int depth) {
    Text text;
    for (int i = between(1, 2); i > 0; --i) text += (depth > 0 && one_in(2) ? compound(depth - 1) : simple()) + "; ";
    return text;
  }

  Text compound(int depth) {
    const Text type = scalar_type();
    const Text name = fresh();
    const auto inner = [&](const Text& of, bool writable) {
      return with({{name, of, writable}}, [&] { return block(depth); });
    };
    switch (between(0, 6)) {
      case 0: return format("if {} then {} else {} end", value("boolean", 2), block(depth), block(depth));
      case 1: return format("if {} then {} {} end", value("boolean", 2), block(depth), one_in(4) ? "return" : "");
      case 2:
        return format("switch {} case {}: {} else {} end", value(type, 1), value(type, 0), block(depth), block(depth));
      case 3:
        return format("for {} := {} to {} by {} do {} end", name, value("Small", 0), value("Small", 0),
                      one_of({1, -1, 2}), inner("Small", false));
      case 4:
        if (const std::optional<Text> stored = place(type, 1, true))
          return format("alias {}: {} do {} end", name, *stored, inner(type, true));
        [[fallthrough]];
      default: return format("for {}: {} do {} end", name, type, inner(type, false));
    }
  }

  Text simple() {
    std::vector<Path> writable;
    std::ranges::copy_if(paths_, std::back_inserter(writable), [](const Path& path) { return path.writable; });
    const Text type = one_of(writable).type;
    const Text target = place(type, 1, true).value_or("");
    if (type == "Bag") return bag_statement(target);
    if (careless_ && one_in(5)) {
      return one_of<Text>({"undefine " + target, "clear " + target, format("assert {}", value("boolean", 2)),
                           format("while {} do {} end", value("boolean", 1), simple())});
    }
    if (one_in(25)) return format("{} {}", one_of({"assume", "cover"}), value("boolean", 1));
    if (type == "Small" && has_act_ && one_in(2)) {
      return format("act({}, {}, {}, {})", value("Node", 1), value("Data", 1), value("Small", 1), target);
    }
    if (type == "Small" && careless_ && one_in(3))
      return one_in(3) ? format("{0} := {0} + bump({0})", target) : format("{0} := {0} + 1", target);
    return format("{} := {}", target, value(type == "Node" && careless_ && one_in(4) ? "Who" : type, 2));
  }

  Text bag_statement(const Text& bag) {
    if (one_in(8)) return "undefine " + bag;
    const Text slot = fresh();
    if (one_in(3)) {
      return format("multisetremovepred({}: {}, {})", slot, bag,
                    with(with_fields(format("{}[{}]", bag, slot), false), [&] { return value("boolean", 1); }));
    }
    const Text add = format("multisetadd({}, {})", value("Message", 1), bag);
    return careless_ ? add : format("if multisetcount({}: {}, true) < {} then {} end", slot, bag, between(1, 2), add);
  }

  bool careless_ = one_in(3);  ///< it does not keep clear of run-time errors
  bool prioritised_ = one_in(8);
  std::vector<Path> paths_;
  int names_ = 0;
  bool has_test_ = false;
  bool has_act_ = false;
};

}  // namespace

std::string random_murphi() { return Generator().model(); }

}  // namespace weft::test

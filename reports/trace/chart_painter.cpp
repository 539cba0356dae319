#include "reports/trace/chart_painter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <functional>
#include <utility>

namespace weft::reports {
namespace {

using lts::ActorStatus;
using Point = std::complex<double>;
using Row = ChartLayout::Row;

constexpr std::size_t hues = 8;
constexpr const char* background = "#ffffff";
constexpr const char* current_colour = "currentColor";
/// More lines than these, each the length of the chart, would hide it.
constexpr std::size_t most_traced_undelivered = 12;

Colour hue(std::size_t lane) { return static_cast<Colour>(static_cast<std::size_t>(Colour::Hue) + (lane % hues)); }
/// From the other end of the palette than the lanes take theirs.
Colour lock_hue(std::size_t lock) { return hue(hues - 1 - (lock % hues)); }

std::string at(Point point) { return fmt::format("{:.1f} {:.1f}", point.real(), point.imag()); }
Point mark_of(const Row& row) { return {static_cast<double>(row.x), static_cast<double>(row.y)}; }

void stroke(pugi::xml_node parent, const std::string& path, double width, const char* dashes = "none") {
  add(parent, "path",
      {{"d", path},
       {"fill", "none"},
       {"stroke", current_colour},
       {"stroke-width", width},
       {"stroke-dasharray", dashes}});
}

class Painter {
 public:
  Painter(pugi::xml_node parent, const ChartLayout& layout, const properties::Trace& trace)
      : parent_(parent), layout_(layout), trace_(trace) {}

  void paint() {
    if (layout_.loop) paint_loop(layout_.rows[*layout_.loop], layout_.rows[trace_.size() - 1]);
    for (std::size_t lane = 0; lane < layout_.lanes.size(); ++lane) paint_lane(lane);
    for (const OperationSpan& each : layout_.operations) paint_operation(each);
    const auto undelivered =
        static_cast<std::size_t>(std::ranges::count(layout_.rows, Row::Kind::Undelivered, &Row::kind));
    std::size_t spare_row = trace_.size();
    for (const MessageInFlight& message : layout_.messages) {
      const bool ends = message.delivery != MessageInFlight::Delivery::Undelivered;
      paint_message(message, layout_.rows[ends ? message.ended : spare_row++],
                    ends || undelivered <= most_traced_undelivered);
    }
    for (std::size_t i = 0; i < layout_.rows.size(); ++i) paint_row(i);
  }

 private:
  void paint_loop(const Row& first, const Row& last) {
    const pugi::xml_node g = group(parent_, Colour::Warning, "loop");
    const int top = first.top - ChartLayout::loop_heading;
    const int bottom = last.top + last.height;
    add(g, "rect", {{"y", top}, {"width", layout_.width}, {"height", bottom - top}, {"opacity", 0.09}});
    stroke(g, fmt::format("M16 {}H5V{}H11", bottom - 1, top + 10), 2);
    add(g, "path", {{"d", fmt::format("M19 {}l-8 -4v8z", top + 10)}});
    add(g, "text", {{"x", layout_.width - 10}, {"y", top + 14}, {"text-anchor", "end"}, {"font-weight", "bold"}},
        "repeats for ever");
  }

  /// Calls `action` with the top and the bottom of each stretch in which a lane's actor is in some condition.
  void for_each_stretch(std::size_t lane, const std::function<bool(const ActorStatus&)>& condition,
                        const std::function<void(int, int)>& action) const {
    int top = 0;
    bool held = false;
    for (std::size_t i = 0; i < layout_.actors.size(); ++i) {
      const auto actor = std::ranges::find(layout_.actors[i], layout_.lanes[lane].actor, &ActorStatus::actor);
      const bool holds = condition(actor == layout_.actors[i].end() ? ActorStatus{} : *actor);
      if (holds && !held) top = i == 0 ? 0 : layout_.rows[i].y;
      if (!holds && held) action(top, layout_.rows[i].y);
      held = holds;
    }
    if (held) action(top, layout_.height);
  }

  /// Solid while it can move, dotted while it is blocked or down, and gone once it is done.
  void paint_lane(std::size_t lane) {
    const int x = layout_.lanes[lane].x;
    const auto paint_status = [&](ActorStatus::Status status, Colour colour, const char* role, double width,
                                  const char* dashes) {
      for_each_stretch(
          lane, [&](const ActorStatus& each) { return each.status == status; },
          [&](int top, int bottom) {
            pugi::xml_node g = group(parent_, colour, role);
            g.append_attribute("opacity") = status == ActorStatus::Status::Running ? "0.35" : "0.7";
            stroke(g, fmt::format("M{} {}V{}", x, top, bottom), width, dashes);
          });
    };
    paint_status(ActorStatus::Status::Running, hue(lane), "lifeline", 2, "none");
    paint_status(ActorStatus::Status::Blocked, hue(lane), "waiting", 2, "2 4");
    paint_status(ActorStatus::Status::Crashed, Colour::Bad, "crashed", 2, "2 4");
    int left = x - 8;
    for (std::size_t lock = 0; lock < layout_.locks.size(); ++lock) {
      bool ever = false;
      for_each_stretch(
          lane, [&](const ActorStatus& each) { return std::ranges::count(each.locks, layout_.locks[lock]) > 0; },
          [&](int top, int bottom) {
            left -= std::exchange(ever, true) ? 0 : 6;
            const pugi::xml_node bar =
                add(group(parent_, lock_hue(lock), "lock"), "rect",
                    {{"x", left}, {"y", top - 3}, {"width", 5}, {"height", bottom - top + 6}, {"rx", 2}});
            add(bar, "title", {}, layout_.lanes[lane].actor + " holds " + layout_.locks[lock]);
          });
    }
  }

  /// A bar around the lane, from the invocation to the response or, if there is none, to the end of the chart.
  void paint_operation(const OperationSpan& operation) {
    const std::size_t lane = layout_.lane_of(operation.actor);
    if (lane == layout_.lanes.size()) return;
    const int top = layout_.rows[operation.invoked.step].y - 9;
    const int bottom = operation.responded ? layout_.rows[operation.responded->step].y + 9 : layout_.height + 7;
    const pugi::xml_node bar = add(group(parent_, hue(lane), "operation"), "rect",
                                   {{"x", layout_.lanes[lane].x - 7},
                                    {"y", top},
                                    {"width", 14},
                                    {"height", bottom - top},
                                    {"rx", 7},
                                    {"fill-opacity", 0.16},
                                    {"stroke", current_colour}});
    add(bar, "title", {}, operation.actor + ": " + operation.text());
  }

  /// The control point of an arrow. It bows as little as keeps it clear of the marks that it passes, and swings out to
  /// the left if it comes back to its own lane.
  Point bend_of(Point from, std::size_t first_row, const Row& end) const {
    const Point way = mark_of(end) - from;
    const Point middle = from + (way / 2.0);
    if (way.real() == 0) return middle - 56.0;
    for (const double bow : {0, 20, -20, 36, -36, 56, -56}) {
      const auto is_grazed = [&](const Row& row) {
        const double t = (row.x - from.real()) / way.real();
        const double y = from.imag() + (t * way.imag()) + (2 * t * (1 - t) * bow);
        return t > 0 && t < 1 && std::abs((row.y - y) * way.real()) < 11 * std::abs(way);
      };
      if (std::none_of(&layout_.rows[first_row], &end, is_grazed)) return middle + Point(0, bow);
    }
    return middle;
  }

  void paint_message(const MessageInFlight& message, const Row& end, bool from_its_start) {
    constexpr std::array<const char*, 3> classes{"undelivered", "received", "lost"};
    pugi::xml_node g =
        group(parent_, hue(end.sender), fmt::format("flight {}", classes[static_cast<std::size_t>(message.delivery)]));
    g.append_attribute("data-sent") = message.sent;
    if (message.delivery != MessageInFlight::Delivery::Undelivered) g.append_attribute("data-ended") = message.ended;
    if (message.delivery == MessageInFlight::Delivery::Undelivered) g.append_attribute("opacity") = "0.5";
    add(g, "title", {}, fmt::format("{} from {} to {}", message.text, message.from, message.to));

    Point from = mark_of(layout_.rows[message.sent]);
    const char* const dashes = message.delivery == MessageInFlight::Delivery::Undelivered ? "4 4" : "none";
    if (!from_its_start) {
      from.imag(end.y - (end.sender == end.lane ? 12 : 0));
    } else if (message.copied != 0) {
      const Point fork = mark_of(layout_.rows[message.copied]);
      stroke(g, fmt::format("M{}L{}", at(std::exchange(from, fork)), at(fork)), 1.5, dashes);
    }
    const Point bend = bend_of(from, message.sent, end);
    const Point heading = (mark_of(end) - bend) / std::abs(mark_of(end) - bend);
    const Point tip = mark_of(end) - (heading * 6.0);
    stroke(g, fmt::format("M{}Q{} {}", at(from), at(bend), at(tip - (heading * 4.0))), 1.5, dashes);
    if (message.delivery == MessageInFlight::Delivery::Lost) return;
    add(g, "path",
        {{"d", fmt::format("M{}L{}L{}z", at(tip), at(tip + (heading * Point(-9, 3.6))),
                           at(tip + (heading * Point(-9, -3.6))))}});
  }

  void paint_mark(pugi::xml_node g, const Row& row) const {
    const auto cross = [&] {
      stroke(group(g, Colour::Bad), fmt::format("M{} {}l10 10m0 -10l-10 10", row.x - 5, row.y - 5), 2.5);
    };
    if (row.fails || row.kind == Row::Kind::Loss) {
      cross();
    } else if (row.kind == Row::Kind::Repetition) {
      add(group(g, hue(row.sender)), "path", {{"d", fmt::format("M{} {}l5 5l-5 5l-5 -5z", row.x, row.y - 5)}});
    } else if (row.kind == Row::Kind::Global) {
      add(group(g, Colour::Faint), "path",
          {{"d", fmt::format("M{} {}H{}", row.x - 12, row.y, layout_.lanes.back().x + 12)},
           {"stroke", current_colour},
           {"opacity", 0.45}});
    } else if (row.kind == Row::Kind::Blocked) {
      add(group(g, Colour::Bad), "rect", {{"x", row.x - 4}, {"y", row.y - 4}, {"width", 8}, {"height", 8}});
    } else if (row.kind == Row::Kind::Step || row.kind == Row::Kind::Receipt) {
      add(group(g, hue(row.lane)), "circle", {{"cx", row.x}, {"cy", row.y}, {"r", 4.5}});
    } else {
      add(group(g, hue(row.lane)), "circle",
          {{"class", "hollow"},
           {"cx", row.x},
           {"cy", row.y},
           {"r", 3.5},
           {"fill", background},
           {"stroke", current_colour},
           {"stroke-width", 1.5}});
    }
  }

  static Colour colour_of(const Row& row) {
    if (row.fails || row.kind == Row::Kind::Loss || row.kind == Row::Kind::Blocked) return Colour::Bad;
    if (row.kind == Row::Kind::Receipt || row.kind == Row::Kind::Repetition) return hue(row.sender);
    return row.kind == Row::Kind::Step || row.kind == Row::Kind::Global ? Colour::Plain : Colour::Faint;
  }

  void paint_row(std::size_t index) {
    const Row& row = layout_.rows[index];
    const bool is_step = index < trace_.size();
    const pugi::xml_node g = group(parent_, Colour::Faint, is_step ? "step" : "pending");
    if (is_step)
      add(g, "text", {{"x", 38}, {"y", row.y + 4}, {"text-anchor", "end"}, {"font-size", 11}}, std::to_string(index));
    paint_mark(g, row);

    // The label is above the arrows that leave, on a patch of background that hides those that pass.
    const int baseline = row.y + (is_step && !layout_.messages.empty() && row.kind != Row::Kind::Global ? -2 : 4);
    const int prefix = row.line.empty() ? 0 : width_of(row.line + " ");
    const int width = prefix + width_of(row.label);
    const int x = row.label_on_left ? row.x - 11 - width : row.x + 11;
    add(group(g, Colour::Background), "rect",
        {{"x", x - 3}, {"y", baseline - 11}, {"width", width + 6}, {"height", 15}, {"rx", 3}, {"opacity", 0.88}});
    if (prefix > 0) add(g, "text", {{"x", x}, {"y", baseline}}, row.line);
    add(group(g, colour_of(row), "label"), "text",
        {{"x", x + prefix},
         {"y", baseline},
         {"font-weight", row.kind == Row::Kind::Step && prefix == 0 ? "bold" : "normal"}},
        row.label);

    int y = row.y + 4 - (ChartLayout::line_height * (static_cast<int>(row.effects.size()) + 1) / 2);
    for (const std::string& line : row.effects)
      add(g, "text", {{"class", "effect"}, {"x", layout_.effects_x}, {"y", y += ChartLayout::line_height}}, line);
  }

  pugi::xml_node parent_;
  const ChartLayout& layout_;
  const properties::Trace& trace_;
};

}  // namespace

pugi::xml_node group(pugi::xml_node parent, Colour colour, std::string_view role) {
  constexpr std::array<const char*, 5> names{"paper", "plain", "faint", "bad", "warning"};
  constexpr std::array<const char*, names.size() + hues> colours{background, "#1b2230", "#5f6b7e", "#c62a35", "#986000",
                                                                 "#2563d4",  "#b85a00", "#0b7f6e", "#8445cf", "#bb2f7d",
                                                                 "#587a0c",  "#08789e", "#85623c"};
  const auto index = static_cast<std::size_t>(colour);
  const std::string name = index < names.size() ? names[index] : fmt::format("hue-{}", index - names.size());
  return add(parent, "g",
             {{"class", role.empty() ? name : fmt::format("{} {}", role, name)},
              {"color", colours[index]},
              {"fill", current_colour}});
}

int head_height(const ChartLayout& layout) { return layout.lanes.front().actor.empty() ? 0 : 34; }

void paint_head(pugi::xml_node parent, const ChartLayout& layout) {
  for (std::size_t i = 0; i < layout.lanes.size() && head_height(layout) > 0; ++i) {
    const auto& [actor, x] = layout.lanes[i];
    const pugi::xml_node g = group(parent, hue(i), "lane");
    const int width = width_of(actor) + 16;
    add(g, "rect",
        {{"x", x - (width / 2)},
         {"y", 8},
         {"width", width},
         {"height", 25},
         {"rx", 6},
         {"fill-opacity", 0.12},
         {"stroke", current_colour}});
    add(g, "text", {{"x", x}, {"y", 25}, {"text-anchor", "middle"}, {"font-weight", "bold"}}, actor);
  }
  int x = layout.effects_x;
  for (std::size_t i = 0; i < layout.locks.size(); ++i) {
    const pugi::xml_node g = group(parent, lock_hue(i), "legend");
    add(g, "rect", {{"x", x}, {"y", 13}, {"width", 5}, {"height", 16}, {"rx", 2}});
    add(g, "text", {{"x", x + 10}, {"y", 25}}, layout.locks[i]);
    x += width_of(layout.locks[i]) + 26;
  }
}

void paint_body(pugi::xml_node parent, const ChartLayout& layout, const properties::Trace& trace) {
  Painter(parent, layout, trace).paint();
}

}  // namespace weft::reports

#include "reports/trace/chart_layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/source.h"
#include "reports/format/terminal.h"

namespace weft::reports {
namespace {

using lts::ActorStatus;
using lts::Transfer;
using Row = ChartLayout::Row;

constexpr std::size_t longest_label = 40;
constexpr std::size_t most_effect_lines = 4;
constexpr int margin = 44;  ///< for the numbers of the steps

Row step_row(const ChartLayout& layout, const properties::Trace& trace, std::size_t index) {
  const lts::StepDescription step = trace.step(index);
  Row row{.lane = layout.lane_of(step.actor), .label = to_string(step), .fails = trace.fails(index)};
  if (!step.code.empty()) {
    row.line = std::to_string(step.origin.line);
    row.label = step.code;
  }
  if (row.lane == layout.lanes.size()) row.kind = Row::Kind::Global;
  if (!step.transfers.empty() && step.transfers.front().kind != Transfer::Kind::Send) {
    const Transfer& transfer = step.transfers.front();
    row.kind = Row::Kind::Receipt;
    row.lane = layout.lane_of(transfer.to);
    row.sender = layout.lane_of(transfer.from);
    row.label = clipped(transfer.message, longest_label - 9);
    if (transfer.kind == Transfer::Kind::Lose) row = {Row::Kind::Loss, row.lane, row.sender, "", row.label + " lost"};
    if (transfer.kind == Transfer::Kind::Repeat)
      row = {Row::Kind::Repetition, row.lane, row.sender, "", row.label + " repeated"};
  }
  const std::size_t columns = layout.lanes.front().actor.empty() ? 76 : 36;
  row.effects = fill(undrawn_effects(trace, index), columns);
  if (row.effects.size() > most_effect_lines) {
    row.effects.resize(most_effect_lines);
    row.effects.back() += ", …";
  }
  for (std::string& line : row.effects) line = clipped(printable(line), columns + 3);
  return row;
}

void add_rows(ChartLayout& layout, const properties::Trace& trace) {
  for (std::size_t i = 0; i < trace.size(); ++i) layout.rows.push_back(step_row(layout, trace, i));
  for (const MessageInFlight& message : layout.messages) {
    if (message.delivery != MessageInFlight::Delivery::Undelivered) continue;
    layout.rows.push_back({Row::Kind::Undelivered,
                           layout.lane_of(message.to),
                           layout.lane_of(message.from),
                           "",
                           message.text,
                           {fmt::format("sent in step {}, not delivered", message.sent)}});
  }
  for (const ActorStatus& each : trace.actors(trace.size() - 1)) {
    const bool blocked = each.status == ActorStatus::Status::Blocked;
    if (each.next.line == 0 || (layout.loop && !blocked) || layout.lane_of(each.actor) == layout.lanes.size()) continue;
    layout.rows.push_back({blocked ? Row::Kind::Blocked : Row::Kind::Next,
                           layout.lane_of(each.actor),
                           0,
                           std::to_string(each.next.line),
                           each.code,
                           {blocked ? "blocked here" : "is here"}});
  }
  for (Row& row : layout.rows) row.label = clipped(printable(row.label), longest_label);
}

int label_width(const Row& row) { return width_of(row.label) + (row.line.empty() ? 0 : width_of(row.line + " ")) + 14; }

/// A row has one label, so labels never meet, and may reach across other lanes where room is short.
int lane_spacing(const ChartLayout& layout, int names, int bars) {
  int labels = 130;
  for (const Row& row : layout.rows) {
    if (row.kind != Row::Kind::Global) labels = std::max(labels, label_width(row) + bars + 18);
  }
  const int room = layout.messages.empty() ? 820 : 540;
  return std::max(names, std::min(labels, room / static_cast<int>(layout.lanes.size())));
}

void place_mark(Row& row, int spacing, bool has_arrows) {
  const bool in_transit = row.kind == Row::Kind::Loss || row.kind == Row::Kind::Repetition;
  const bool has_sender = in_transit || row.kind == Row::Kind::Receipt || row.kind == Row::Kind::Undelivered;
  row.x = row.kind == Row::Kind::Global ? 0 : spacing * static_cast<int>(row.lane);
  if (in_transit) row.x += (row.sender <= row.lane ? -1 : 1) * spacing / (row.kind == Row::Kind::Loss ? 3 : 2);
  // A message arrives on the other side than its label, and the arrows of the first lane are on its right.
  const bool fits_margin = row.lane == 0 && row.kind == Row::Kind::Step && row.line.empty() && label_width(row) < 130;
  row.label_on_left = has_sender ? row.sender > row.lane : has_arrows && fits_margin;
}

void place_across(ChartLayout& layout) {
  int names = 0;
  for (const ChartLayout::Lane& lane : layout.lanes) names = std::max(names, width_of(lane.actor) + 22);
  const int bars = 6 * static_cast<int>(layout.locks.size());
  const int spacing = lane_spacing(layout, names, bars);
  int left = -std::max(names / 2, 40) - bars;
  int right = (spacing * (static_cast<int>(layout.lanes.size()) - 1)) + (names / 2);
  for (Row& row : layout.rows) {
    place_mark(row, spacing, !layout.messages.empty());
    left = std::min(left, row.x - (row.label_on_left ? label_width(row) : 10));
    right = std::max(right, row.x + (row.label_on_left ? 0 : label_width(row)));
  }
  for (std::size_t i = 0; i < layout.lanes.size(); ++i)
    layout.lanes[i].x = margin - left + (spacing * static_cast<int>(i));
  for (Row& row : layout.rows) row.x += margin - left;

  layout.effects_x = margin - left + right + 22;
  int effects = 0;
  for (const std::string& lock : layout.locks) effects += width_of(lock) + 26;
  for (const Row& row : layout.rows) {
    for (const std::string& line : row.effects) effects = std::max(effects, width_of(line));
  }
  layout.width = layout.effects_x + effects + 14;
}

void place_down(ChartLayout& layout, std::size_t steps) {
  const int padding = layout.messages.empty() ? 9 : 16;
  for (std::size_t i = 0; i < layout.rows.size(); ++i) {
    Row& row = layout.rows[i];
    row.top = layout.height + (i == steps ? 10 : 0) + (i == layout.loop ? ChartLayout::loop_heading : 0);
    row.height =
        (i < steps ? padding : 6) + (ChartLayout::line_height * std::max(static_cast<int>(row.effects.size()), 1));
    row.y = row.top + (row.height / 2);
    layout.height = row.top + row.height;
  }
  layout.height += 8;
}

}  // namespace

ChartLayout::ChartLayout(const properties::Trace& trace, std::optional<std::size_t> last_of_stem)
    : messages(messages_of(trace)), operations(history_of(trace)) {
  if (last_of_stem && *last_of_stem + 1 < trace.size()) loop = *last_of_stem + 1;
  for (const std::string& actor : participants_of(trace)) lanes.push_back({actor});
  if (lanes.empty()) lanes.emplace_back();
  for (std::size_t i = 0; i < trace.size() && !trace.fails(i); ++i) {
    for (const ActorStatus& each : actors.emplace_back(trace.actors(i))) {
      std::ranges::copy_if(each.locks, std::back_inserter(locks),
                           [&](const std::string& lock) { return std::ranges::count(locks, lock) == 0; });
    }
  }
  add_rows(*this, trace);
  place_across(*this);
  place_down(*this, trace.size());
}

std::size_t ChartLayout::lane_of(const std::string& actor) const {
  return std::ranges::find(lanes, actor, &Lane::actor) - lanes.begin();
}

int width_of(std::string_view text) { return static_cast<int>(((count_characters(text) * 29) + 3) / 4); }

}  // namespace weft::reports

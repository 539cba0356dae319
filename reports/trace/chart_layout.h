#pragma once

// Where everything stands in the chart of a trace: a lane for each actor, a row for each step. Lengths are in pixels.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/trace/history.h"
#include "reports/trace/messages.h"

namespace weft::reports {

struct ChartLayout {
  static constexpr int line_height = 16;
  static constexpr int loop_heading = 18;

  struct Lane {
    std::string actor;
    int x = 0;
  };

  /// A step or, below the steps, something that is still to come.
  struct Row {
    enum class Kind : std::uint8_t {
      Step,
      Receipt,
      Loss,
      Repetition,
      Global,  ///< a step that is no actor's
      Undelivered,
      Next,  ///< a thread's statement
      Blocked,
    };
    Kind kind{};
    std::size_t lane = 0;
    std::size_t sender = 0;  ///< the lane of a message's sender
    std::string line;        ///< the line number of a statement
    std::string label;
    std::vector<std::string> effects;  ///< lines, beside the lanes
    bool fails = false;
    bool label_on_left = false;
    int x = 0;  ///< the position of its mark
    int y = 0;
    int top = 0;
    int height = 0;
  };

  /// The steps after `last_of_stem` repeat.
  ChartLayout(const properties::Trace& trace, std::optional<std::size_t> last_of_stem);

  std::size_t lane_of(const std::string& actor) const;

  std::vector<Lane> lanes;  ///< the lanes; one with no name, if there are no actors
  std::vector<Row> rows;    ///< the steps' rows, then one for each undelivered message in their order
  std::vector<MessageInFlight> messages;
  std::vector<OperationSpan> operations;
  std::vector<std::vector<lts::ActorStatus>> actors;  ///< the actors after each step that does not fail
  std::vector<std::string> locks;                     ///< the locks that are ever held
  std::optional<std::size_t> loop;                    ///< the first row of a lasso's loop
  int effects_x = 0;
  int width = 0;
  int height = 0;
};

/// Returns the width of the text in the chart's monospaced font.
int width_of(std::string_view text);

}  // namespace weft::reports

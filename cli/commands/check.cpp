#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <csignal>
#include <limits>
#include <memory>
#include <optional>

#include "base/numbers.h"
#include "cli/common/ranks.h"
#include "cli/model/answer.h"
#include "cli/model/loaded_model.h"
#include "reports/check/json.h"
#include "reports/suite/tables.h"

namespace weft::cli {
namespace {

/// A definition whose value is a range, as in `-D N=2..5`.
struct Sweep {
  std::size_t definition = 0;
  std::int64_t first = 0;
  std::int64_t last = 0;
};

std::optional<Sweep> find_sweep(const std::vector<text::Definition>& definitions) {
  std::optional<Sweep> found;
  for (std::size_t i = 0; i < definitions.size(); ++i) {
    const std::string_view value = definitions[i].value;
    if (found && definitions[found->definition].name == definitions[i].name)
      throw InputError({.message = fmt::format("-D gives {} a range, and then another value", definitions[i].name)});
    const std::size_t dots = value.find("..");
    if (dots == std::string_view::npos) continue;
    if (found) throw InputError({.message = "only one -D can be a range"});
    const auto first = parse_integer<std::int64_t>(value.substr(0, dots));
    const auto last = parse_integer<std::int64_t>(value.substr(dots + 2));
    if (!first || !last || *first > *last) {
      throw InputError({.message = fmt::format("-D {}={}: a range goes from one number up to another, as in 2..5",
                                               definitions[i].name, value)});
    }
    found = Sweep{i, *first, *last};
  }
  return found;
}

void add_scale_options(CLI::App& command, properties::Scale& scale) {
  using explorer::Compression;
  // An unset shell variable must not switch off what was asked for.
  const auto is_named = [](const std::string& folder) { return folder.empty() ? "the folder's name is empty" : ""; };
  const auto compress = [&scale](const std::string& choice) {
    if (choice != "auto") scale.compression = choice == "on" ? Compression::On : Compression::Off;
  };
  const auto save_every = [&scale](const std::string& time) {
    scale.checkpoint_interval = parse_duration("--checkpoint-every", time);
  };
  command
      .add_option_function<std::string>("--compress", compress,
                                        "Of the states in memory; default: where it pays or memory is short")
      ->check(CLI::IsMember({"auto", "on", "off"}))
      ->option_text("auto|on|off");
  command.add_option("--spill", scale.spill, "Go on in this folder when memory is full")
      ->check(is_named)
      ->option_text("DIR");
  CLI::Option* const checkpoint =
      command.add_option("--checkpoint", scale.checkpoint, "Save the search in this folder, and resume it from there")
          ->check(is_named)
          ->option_text("DIR");
  command.add_option_function<std::string>("--checkpoint-every", save_every, "Default: from 10s at first to 10m")
      ->needs(checkpoint)
      ->option_text("TIME");
}

class Check {
 public:
  Check(CLI::App& command, const bool& json) : session_(command), answer_(command, session_, json), json_(json) {
    add_scale_options(command, request_.options.scale);
    add_model_options(command, model_, request_);
    answer_.add_style_option(command);
    command.add_flag("--all", request_.options.all, "Go on after a violation, to give each property its verdict");
    command.add_flag("--stats", stats_, "Show which variables and rules make the state space large");
    command.add_option("--max-depth", request_.options.max_depth, "Follow runs of at most this many steps")
        ->check(CLI::Range(std::int64_t{0}, std::numeric_limits<std::int64_t>::max()))
        ->option_text("N");
    command.footer(
        "Examples:\n  weft check paxos --variant own_value --report paxos.html\n  weft check examples/murphi/lock.m -D "
        "CLIENTS=2..5");
  }

  ExitCode run() {
    request_.definitions = session_.definitions();
    const std::optional<Sweep> sweep = find_sweep(request_.definitions);
    const ModelFile file(model_, request_.search);
    // A limit on the size of files is then an error like a full disk, and not the end of the process.
    std::signal(SIGXFSZ, SIG_IGN);
    if (sweep && !request_.options.scale.checkpoint.empty())
      throw InputError({.message = "--checkpoint keeps one search, so no -D can be a range"});
    answer_.prepare(file.paths(), request_);
    if (stats_) request_.options.statistics = properties::Detail::All;
    if (stats_) session_.require_all_successors();
    const auto answer_now = [&](const reports::CheckReport& report) { return answer(report, sweep.has_value()); };
    for (std::int64_t value = sweep ? sweep->first : 0;; ++value) {
      if (sweep) request_.definitions[sweep->definition].value = std::to_string(value);
      const reports::CheckReport report = check_model(session_, file, request_, answer_now);
      if (!sweep || value == sweep->last || report.verdict.outcome != properties::Outcome::Verified)
        return answer_now(report);
      if (!json_ && is_first_rank()) print(stdout, reports::sweep_line(report, terminal_of(stdout)));
      earlier_.push_back(report);
    }
  }

 private:
  ExitCode answer(const reports::CheckReport& report, bool sweeps) const {
    if (!sweeps) return answer_.give(report);
    return answer_.give(report, [&](const reports::CheckReport& last) {
      std::vector<reports::CheckReport> all = earlier_;
      all.push_back(last);
      return reports::sweep_json(all);
    });
  }

  Session session_;
  Answer answer_;
  const bool& json_;
  std::string model_;
  Request request_;
  bool stats_ = false;
  std::vector<reports::CheckReport> earlier_;
};

}  // namespace

Command add_check(CLI::App& command, const bool& json) {
  return [check = std::make_shared<Check>(command, json)] { return check->run(); };
}

}  // namespace weft::cli

#include <CLI/CLI.hpp>

#include <limits>
#include <memory>
#include <random>

#include "cli/commands/stepping.h"
#include "cli/model/answer.h"
#include "cli/model/loaded_model.h"
#include "explorer/threads.h"
#include "properties/explore/simulation.h"

namespace weft::cli {
namespace {

class Simulate {
 public:
  Simulate(CLI::App& command, const bool& json)
      : command_(command), session_(command), answer_(command, session_, json), json_(json) {
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    constexpr std::int64_t deepest = 1'000'000;
    add_model_options(command, model_, request_);
    session_.forbid_reductions(command);
    command.add_option("--seed", options_.seed, "Default: a new one, which is printed")
        ->check(CLI::Range(std::int64_t{0}, most))
        ->option_text("N");
    command.add_option("--runs", options_.runs, "Default: 10,000, or with a time limit as many as fit")
        ->check(CLI::Range(std::int64_t{1}, most))
        ->option_text("N");
    command.add_option("--depth", options_.depth, "The most steps of a run; default: 1,000")
        ->check(CLI::Range(std::int64_t{0}, deepest))
        ->option_text("N");
    command.add_flag("-i,--interactive", interactive_, "Choose each step by hand, and undo")
        ->excludes("--runs", "--depth", "--time-limit");
    command.footer("Examples:\n  weft simulate paxos -D ACCEPTORS=5 --runs 500\n  weft simulate peterson -i");
  }

  ExitCode run() {
    request_.definitions = session_.definitions();
    const ModelFile file(model_, request_.search);
    answer_.prepare(file.paths(), request_);
    if (command_.count("--runs") == 0 && command_.count("--time-limit") > 0)
      options_.runs = std::numeric_limits<std::uint64_t>::max();
    options_.sample = answer_.writes_files();
    const auto give_up = [&](reports::CheckReport report) {
      const auto& violation = report.verdict.violation;
      report.simulation = {options_.seed, 0, options_.depth, violation ? violation->steps() : 0};
      return answer_.give(report);
    };
    LoadedModel model(session_, file, request_, give_up);
    const ExitCode code = answer_.give(model.finish(interactive_ ? by_hand(model) : at_random(model)));
    return interactive_ && code == ExitCode::Incomplete ? ExitCode::Success : code;
  }

 private:
  properties::Verdict at_random(LoadedModel& model) const {
    auto result = model.supervised([&](const auto& context) { return properties::simulate(context, options_); });
    model.report().simulation = {options_.seed, result.runs, options_.depth, result.steps_at_first};
    model.report().run = std::move(result.sample);
    return result.verdict;
  }

  properties::Verdict by_hand(LoadedModel& model) const {
    properties::Verdict verdict;
    explorer::on_threads(model.context().options.threads, [&](std::size_t /*threads*/) {
      properties::Walk walk(model.context());
      steer(walk, options_.seed, json_ ? stderr : stdout);
      model.report().run = walk.trace();
      verdict = walk.verdict();
    });
    model.report().by_hand = true;
    return verdict;
  }

  const CLI::App& command_;
  Session session_;
  Answer answer_;
  const bool& json_;
  std::string model_;
  Request request_;
  bool interactive_ = false;
  properties::SimulationOptions options_{.seed = std::random_device()(), .runs = 10'000, .depth = 1'000};
};

}  // namespace

Command add_simulate(CLI::App& command, const bool& json) {
  return [simulate = std::make_shared<Simulate>(command, json)] { return simulate->run(); };
}

}  // namespace weft::cli

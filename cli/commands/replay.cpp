#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/model/answer.h"
#include "cli/model/loaded_model.h"
#include "reports/trace/itf_reader.h"

namespace weft::cli {
namespace {

using Ending = properties::Replay::Ending;

class ReplayCommand {
 public:
  ReplayCommand(CLI::App& command, const bool& json) : session_(command), answer_(command, session_, json) {
    add_model_options(command, model_, request_);
    session_.forbid_reductions(command);
    command.add_option("TRACE", trace_, "A file saved by '--trace FILE.itf.json'")->required()->type_name("");
    command.add_flag("--no-settings", no_settings_, "Ignore the variant and the -D that the trace was saved with");
    command.footer(
        "Example:\n  weft check paxos --variant own_value --trace bug.itf.json\n"
        "  weft replay paxos bug.itf.json --variant default");
  }

  ExitCode run() {
    request_.definitions = session_.definitions();
    const ModelFile file(model_);
    saved_ = reports::read_itf(*Source::read(trace_));
    std::vector<std::string> inputs = file.paths();
    inputs.push_back(trace_);
    answer_.prepare(inputs, request_);
    const bool inherits = !no_settings_ && take_over_settings();
    const auto give_up = [&](reports::CheckReport report) {
      report.replay = facts();
      return answer_.give(report);
    };
    try {
      LoadedModel model(session_, file, request_, give_up);
      const ExitCode code = answer_.give(model.finish(follow(model)));
      return code == ExitCode::Incomplete && ending_ != Ending::Undecided ? ExitCode::Success : code;
    } catch (const InputError& error) {
      std::vector<Diagnostic> errors = error.errors();
      if (inherits && errors.front().line == 0)
        errors.push_back({.file = trace_, .message = "its settings were taken over; '--no-settings' leaves them out"});
      throw InputError(errors);
    }
  }

 private:
  /// Adopts the saved settings that the command line does not give. Returns whether there were any.
  bool take_over_settings() {
    const std::size_t given = request_.definitions.size();
    for (const std::string& text : saved_.definitions) {
      const text::Definition saved{text.substr(0, text.find('=')), text.substr(text.find('=') + 1), "-D"};
      const auto is_same = [&](const text::Definition& each) { return each.name == saved.name; };
      if (std::ranges::none_of(std::span(request_.definitions).first(given), is_same))
        request_.definitions.push_back(saved);
    }
    const bool takes_variant = request_.variant.empty() && !saved_.variant.empty();
    if (takes_variant) request_.variant = saved_.variant;
    return takes_variant || request_.definitions.size() > given;
  }

  reports::ReplayFacts facts() const {
    const properties::SavedRun& run = saved_.run;
    return {trace_, run.property.empty() ? run.kind : run.property, run.steps.size() - 1};
  }

  properties::Verdict follow(LoadedModel& model) {
    auto result = model.supervised([&](const auto& context) { return properties::replay(context, saved_.run); });
    reports::CheckReport& report = model.report();
    reports::ReplayFacts& found = report.replay.emplace(facts());
    found.ending = ending_ = result.ending;
    found.adapted = result.adapted;
    found.followed = result.followed;
    found.instead = result.instead;
    if (result.ending == Ending::Stuck) {
      const auto& [actor, rule, title] = saved_.run.steps[result.followed];
      found.stuck_at = actor.empty() ? title : fmt::format("{} {}", actor, title);
    }
    report.run = std::move(result.trace);
    return result.verdict;
  }

  Session session_;
  Answer answer_;
  std::string model_;
  std::string trace_;
  bool no_settings_ = false;
  Request request_;
  reports::SavedTrace saved_;
  Ending ending_ = Ending::Undecided;
};

}  // namespace

Command add_replay(CLI::App& command, const bool& json) {
  return [replay = std::make_shared<ReplayCommand>(command, json)] { return replay->run(); };
}

}  // namespace weft::cli

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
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
    command.add_flag("--no-settings", no_settings_, "Ignore the variant, -D, --config and -I saved in the trace");
    command.footer(
        "Example:\n  weft check paxos --variant own_value --trace bug.itf.json\n"
        "  weft replay paxos bug.itf.json --variant default");
  }

  ExitCode run() {
    request_.definitions = session_.definitions();
    const std::shared_ptr<const Source> source = Source::read(find_model(model_));
    saved_ = reports::read_itf(*Source::read(trace_));
    if (saved_.run.loop) session_.merge_states();
    const bool inherits_paths = !no_settings_ && take_over_paths(source->path());
    const ModelFile file = with_hint(inherits_paths, [&] { return ModelFile(source, request_.search); });
    std::vector<std::string> inputs = file.paths();
    inputs.push_back(trace_);
    answer_.prepare(inputs, request_);
    const bool inherits = (!no_settings_ && take_over_settings()) || inherits_paths;
    const auto give_up = [&](reports::CheckReport report) {
      report.replay = facts();
      return answer_.give(report);
    };
    return with_hint(inherits, [&] {
      LoadedModel model(session_, file, request_, give_up);
      const ExitCode code = answer_.give(model.finish(follow(model)));
      return code == ExitCode::Incomplete && ending_ != Ending::Undecided ? ExitCode::Success : code;
    });
  }

 private:
  /// Returns what `work` does. If the saved settings may be to blame for its error, it says so.
  template <class Work>
  std::invoke_result_t<Work> with_hint(bool inherits, const Work& work) const {
    try {
      return work();
    } catch (const InputError& error) {
      std::vector<Diagnostic> errors = error.errors();
      if (inherits && errors.front().line == 0)
        errors.push_back({.file = trace_, .message = "its settings were taken over; '--no-settings' leaves them out"});
      throw InputError(errors);
    }
  }

  /// Adopts the saved configuration and folders, unless the command line gives its own. Returns whether there were any.
  bool take_over_paths(const std::filesystem::path& model) {
    const std::string_view suffix = lang::frontend_for(model).configuration;
    if (suffix.empty()) return false;
    lang::SearchPaths& search = request_.search;
    const bool takes_config = search.config.empty() && model.extension() != suffix && !saved_.paths.config.empty();
    const bool takes_folders = search.folders.empty() && !saved_.paths.folders.empty();
    if (takes_config) search.config = model.parent_path() / saved_.paths.config;
    if (takes_folders) {
      for (const std::string& folder : saved_.paths.folders) search.folders.push_back(model.parent_path() / folder);
    }
    return takes_config || takes_folders;
  }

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

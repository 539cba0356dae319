#include "cli/model/loaded_model.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "cli/common/ranks.h"
#include "properties/check.h"

namespace weft::cli {
namespace {

/// Raise it when a mended engine or reduction makes something else of the same lowered model. Older checkpoints are
/// then searched afresh.
constexpr int engine_semantics = 1;

/// A model with an objection gets a short search, in case it fails as it is.
constexpr std::size_t memory_despite_objection = std::size_t{128} << 20U;

bool must_stop_cleanly(const Request& request) {
  return !request.options.scale.checkpoint.empty() || ranks().size() > 1;
}

void check_names(const properties::PropertyTable& table, const Request& request, const std::string& path) {
  const std::vector<std::string> names = table.checkable_names();
  std::vector<std::string> asked = request.options.only;
  for (const Span& each : request.written) asked.emplace_back(each.text());
  for (const std::string& name : asked) {
    if (std::ranges::count(names, name) > 0) continue;
    const std::string message = fmt::format("the model has no property '{}'{}", name, did_you_mean(name, names));
    const auto written = std::ranges::find(request.written, name, &Span::text);
    throw InputError(written == request.written.end() ? Diagnostic{.file = path, .message = message}
                                                      : Diagnostic::at(*written, message));
  }
}

void warn_on_first_rank(const std::string& message) {
  if (is_first_rank()) print_warning({.message = message});
}

/// A saved trace then finds them again from any working directory.
reports::ModelPaths paths_from_model(const ModelFile& file) {
  const auto from_model = [&](const std::string& path) {
    std::error_code unknown;
    const std::filesystem::path folder = std::filesystem::absolute(file.source->path(), unknown).parent_path();
    const std::string relative = std::filesystem::proximate(std::filesystem::absolute(path, unknown), folder, unknown);
    return relative.empty() ? path : relative;
  };
  reports::ModelPaths paths{file.search.config.empty() ? "" : from_model(file.search.config)};
  std::ranges::transform(file.search.folders, std::back_inserter(paths.folders), from_model);
  return paths;
}

}  // namespace

void add_model_options(CLI::App& command, std::string& model, Request& request) {
  command.add_option("MODEL", model, "A .weft, Murphi or TLA+ file, or a model of the library")
      ->required()
      ->type_name("");
  command.add_option("--variant", request.variant, "Take this variant of it")->option_text("NAME");
  command.add_option("--property", request.options.only, "Check only the properties named")
      ->option_text("NAME")
      ->allow_extra_args(false);
  command.add_option("--config", request.search.config, "For TLA+; default: the .cfg beside the spec")
      ->check([](const std::string& file) { return file.empty() ? "the file's name is empty" : ""; })
      ->option_text("FILE");
  command.add_option("-I", request.search.folders, "Look for TLA+ modules here, and then in TLA_LIBRARY")
      ->option_text("DIR")
      ->allow_extra_args(false);
}

LoadedModel::LoadedModel(const Session& session, const ModelFile& file, const Request& request, GiveUp give_up,
                         bool may_be_incomplete)
    : session_(session),
      must_stop_cleanly_(must_stop_cleanly(request)),
      report_{.model = file.source->path(), .variant = request.variant, .all = request.options.all} {
  properties::CheckOptions options = session.check_options(file, request.options);
  for (const text::Definition& each : request.definitions) report_.definitions.push_back(each.name + "=" + each.value);
  report_.paths = paths_from_model(file);
  abandon_ = [this, give_up = std::move(give_up)] {
    report_.verdict.limit = control_.limit();
    if (context_) context_->known.add_to(report_.verdict, report_.all);
    report_.verdict.counts = control_.counts();
    report_.time = Supervisor::Clock::now() - began_;
    std::_Exit(static_cast<int>(give_up(report_)));
  };
  const auto load = [&] {
    const text::ReadOptions reading{request.definitions, session.loop_limit(), may_be_incomplete, "--loop-limit"};
    loaded_ = file.load(request.variant, reading, session.system_options());
  };
  // Reading runs the model's constants, which may take long.
  if (session.has_time_limit() && ranks().size() == 1) {
    const Supervisor supervisor = session.supervise(control_, abandon_);
    load();
  } else {
    load();
  }

  lang::LoadedSystem& model = *loaded_;
  report_.settings = model.settings;
  report_.warnings = model.warnings;
  if (is_first_rank()) print(stderr, reports::paragraph(model.output, ""));
  report_.sources = model.sources;
  if (model.objection) {
    report_.warnings.push_back(*model.objection);
    options.max_memory =
        std::min(options.max_memory == 0 ? memory_despite_objection : options.max_memory, memory_despite_objection);
  }
  if (must_stop_cleanly_) {
    options.scale.identity = session.identity_of(report_);
    options.scale.meaning = fmt::format("{}\n{}", engine_semantics, model.meaning());
  }
  const properties::Environment environment{
      &ranks(),
      warn_on_first_rank,
      {{loaded_, &model.system()}, [&session] { session.poll_trace_limits(); }},
      {"--property", "--no-deadlock", "--por", "--stats", "--max-depth", "--spill", "--checkpoint"}};
  context_ = std::make_unique<properties::CheckContext>(model.system(), options, control_, environment);
  check_names(context_->table, request, report_.model);
  report_.verdict = context_->open_verdict();
}

reports::CheckReport LoadedModel::finish(properties::Verdict verdict) {
  // Only a verdict that claims no more than a run would stand if the model had more runs.
  const bool claims_only_a_run = verdict.violation && verdict.violation->flaw.kind != lts::Flaw::Liveness &&
                                 verdict.violation->flaw.kind != lts::Flaw::Cover;
  if (const std::optional<Diagnostic>& objection = loaded_->objection; objection && !claims_only_a_run)
    throw InputError(*objection);
  report_.verdict = std::move(verdict);
  report_.engine = loaded_->engine();
  report_.time = Supervisor::Clock::now() - began_;
  return report_;
}

reports::CheckReport check_model(const Session& session, const ModelFile& file, const Request& request,
                                 GiveUp give_up) {
  const bool ends_at_a_violation =
      !request.options.all && !must_stop_cleanly(request) && request.options.scale.spill.empty();
  LoadedModel model(session, file, request, std::move(give_up), ends_at_a_violation);
  return model.finish(model.supervised([](const auto& context) { return properties::check(context); }));
}

}  // namespace weft::cli

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "cli/library.h"
#include "cli/model_folder.h"
#include "cli/output.h"
#include "cli/session.h"
#include "reports/json.h"
#include "reports/junit.h"
#include "reports/tables.h"
#include "reports/words.h"

namespace weft::cli {
namespace {

using properties::Outcome;
using properties::PropertyVerdict;

/// By its own name, or that of its kind.
bool is_called(const PropertyVerdict& property, const std::string& name) {
  return property.name == name || (property.violation && property.violation->flaw.name == name) ||
         properties::name_of_check(property.violation ? property.violation->flaw.kind : property.kind) == name;
}

void judge(const properties::Verdict& verdict, const language::Expectation& expected, reports::TestResult& result) {
  const auto failed = [&](const std::string& name) {
    return std::ranges::any_of(verdict.properties,
                               [&](const PropertyVerdict& each) { return each.violation && is_called(each, name); });
  };
  const bool stopped = verdict.limit != explorer::Limit::None;
  result.verdict = reports::name_of(verdict.outcome);
  if (const auto& violation = verdict.violation) {
    result.property =
        violation->flaw.name.empty() ? properties::name_of_check(violation->flaw.kind) : violation->flaw.name;
  }
  std::ranges::copy_if(expected.violated, std::back_inserter(result.failed), failed);
  if (!result.failed.empty()) result.property = result.failed.front();
  if (result.is_partial && verdict.outcome == Outcome::Verified) result.verdict = "holds";
  if (expected.verified && verdict.outcome != Outcome::Verified)
    result.mismatches.emplace_back("expected it to verify");
  for (const std::string& name : expected.violated) {
    if (!failed(name))
      result.mismatches.push_back(
          fmt::format("expected {} to fail, but {}", name, stopped ? "the search was stopped first" : "it holds"));
  }
  for (const std::string& name : expected.holds) {
    if (failed(name) || stopped)
      result.mismatches.push_back(
          fmt::format("expected {} to hold, but {}", name, failed(name) ? "it fails" : "the search was stopped"));
  }
}

std::vector<std::string> with_imports(const std::vector<FoundModel>& models) {
  std::vector<std::string> all;
  for (const FoundModel& model : models) std::ranges::copy(model.files(), std::back_inserter(all));
  return all;
}

class Test {
 public:
  Test(CLI::App& command, const bool& json) : session_(command), json_(json) {
    command.add_option("PATH", paths_, "Files, folders, or models of the library")->required()->type_name("");
    command.add_option("--junit", junit_, "Write the results for a CI system")->option_text("FILE.xml");
    command.footer("Examples:\n  weft test peterson\n  weft test models/snapshots --junit results.xml");
  }

  ExitCode run() {
    std::vector<FoundModel> models;
    for (const std::string& path : paths_) {
      std::error_code unknown;
      const std::vector<FoundModel> found =
          std::filesystem::is_directory(path, unknown) ? models_under(path) : std::vector{FoundModel(find_model(path))};
      if (found.empty()) throw InputError({.file = path, .message = "there is no .weft file under this folder"});
      std::ranges::copy(found, std::back_inserter(models));
    }
    if (!junit_.empty()) check_markup_output(junit_, with_imports(models));
    for (const FoundModel& model : models) {
      if (!interrupted_) test_file(model);
    }
    return answer();
  }

 private:
  void test_file(const FoundModel& model) {
    const std::filesystem::path& path = model.path();
    const std::string default_variant(language::Program::default_variant);
    const ModelFile* file = nullptr;
    current_ = path;
    reporting({path.stem(), default_variant}, [&] { file = &model.file(); });
    if (file == nullptr) return;
    for (const std::string& variant : file->program ? file->program->variants() : std::vector{default_variant}) {
      if (!interrupted_) reporting({path.stem(), variant}, [&] { test_variant(*file, {path.stem(), variant}); });
    }
  }

  void test_variant(const ModelFile& file, reports::TestResult result) {
    const language::Expectation expected =
        file.program ? file.program->expectation(result.variant) : language::Expectation{};
    Job job{file.program ? result.variant : "", session_.definitions(), {.all = !expected.verified}, expected.written};
    std::vector<std::string>& only = job.options.only;
    if (!expected.verified) {
      only = expected.violated;
      only.insert(only.end(), expected.holds.begin(), expected.holds.end());
    }
    const auto conclude = [&](const reports::CheckReport& report) {
      judge(report.verdict, expected, result);
      interrupted_ = report.verdict.limit == explorer::Limit::Interrupt;
      stopped_ = stopped_ || (report.verdict.limit != explorer::Limit::None && !result.ok());
      mismatched_ = mismatched_ || (report.verdict.limit == explorer::Limit::None && !result.ok());
      result.time = report.time;
      if (!result.ok()) result.check = report;
      add(result);
    };
    const auto give_up = [&](const reports::CheckReport& report) {
      conclude(report);
      return answer();
    };
    result.is_partial = !only.empty();
    reports::CheckReport report = session_.check(file, job, give_up);
    reports::TestResult trial = result;
    judge(report.verdict, expected, trial);
    // What was expected to fail may do so only inside a property that was left out.
    if (!trial.ok() && result.is_partial && report.verdict.limit == explorer::Limit::None) {
      only.clear();
      result.is_partial = false;
      report = session_.check(file, job, give_up);
    }
    conclude(report);
  }

  /// A model that is rejected is one mismatch, and the others are still tested.
  void reporting(reports::TestResult result, const std::function<void()>& action) {
    try {
      action();
    } catch (const InputError& error) {
      if (error.errors().front().file.empty()) throw;
      result.verdict = "rejected";
      result.mismatches = {"the model is rejected"};
      result.errors = error.errors();
      rejected_ = true;
      add(result);
    }
  }

  void add(const reports::TestResult& result) {
    results_.emplace_back(result).file = current_;
    if (!json_) print(stdout, reports::to_text(result, terminal_of(stdout)));
  }

  ExitCode answer() const {
    const bool written = junit_.empty() || try_write_output(junit_, reports::to_junit(results_));
    print(stdout, json_ ? reports::to_json(results_) : reports::tally(results_));
    if (!written) return ExitCode::InternalError;
    if (rejected_) return ExitCode::BadInput;
    if (mismatched_) return ExitCode::Violated;
    return stopped_ || interrupted_ ? ExitCode::Incomplete : ExitCode::Success;
  }

  Session session_;
  const bool& json_;
  std::vector<std::string> paths_;
  std::string junit_;
  std::filesystem::path current_;
  std::vector<reports::TestResult> results_;
  bool rejected_ = false;
  bool mismatched_ = false;
  bool stopped_ = false;
  bool interrupted_ = false;
};

}  // namespace

Command add_test(CLI::App& command, const bool& json) {
  return [test = std::make_shared<Test>(command, json)] { return test->run(); };
}

}  // namespace weft::cli

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <mutex>

#include "cli/common/library.h"
#include "cli/common/output.h"
#include "cli/common/signal_watcher.h"
#include "cli/model/loaded_model.h"
#include "cli/model/model_folder.h"
#include "reports/check/json.h"
#include "reports/suite/junit.h"
#include "reports/suite/tables.h"
#include "reports/words.h"

namespace weft::cli {
namespace {

using properties::Outcome;
using properties::PropertyVerdict;

/// Does the property have this name, or does its kind?
bool is_called(const PropertyVerdict& property, const std::string& name) {
  return property.name == name || (property.violation && property.violation->flaw.name == name) ||
         properties::name_of_check(property.violation ? property.violation->flaw.kind : property.kind) == name;
}

/// Returns why a property of that name is vacuous, or else an empty string.
std::string vacuity(const properties::Verdict& verdict, const std::string& name) {
  for (const PropertyVerdict& each : verdict.properties) {
    if (!each.vacuous.empty() && is_called(each, name)) return "it could not have failed: " + each.vacuous;
  }
  return "";
}

void compare_with_expectation(const properties::Verdict& verdict, const lang::Expectation& expected,
                              reports::TestResult& result) {
  const auto failed = [&](const std::string& name) {
    return std::ranges::any_of(verdict.properties,
                               [&](const PropertyVerdict& each) { return each.violation && is_called(each, name); });
  };
  const bool stopped = verdict.was_stopped();
  result.verdict = reports::name_of(verdict.outcome);
  if (const auto& violation = verdict.violation) {
    result.property =
        violation->flaw.name.empty() ? properties::name_of_check(violation->flaw.kind) : violation->flaw.name;
  }
  std::ranges::copy_if(expected.violated, std::back_inserter(result.failed), failed);
  if (!result.failed.empty()) result.property = result.failed.front();
  if (result.is_partial && verdict.outcome == Outcome::Verified) result.verdict = "holds";
  if (expected.verified && verdict.outcome != Outcome::Verified) {
    result.mismatches.emplace_back("expected it to verify");
    std::ranges::copy(reports::vacuities(verdict), std::back_inserter(result.mismatches));
  }
  const auto mismatch = [&](const std::string& name, std::string_view wanted, std::string_view found) {
    const std::string why = vacuity(verdict, name);
    result.mismatches.push_back(fmt::format("expected {} to {}, but {}", name, wanted, why.empty() ? found : why));
  };
  for (const std::string& name : expected.violated) {
    if (!failed(name)) mismatch(name, "fail", stopped ? "the search was stopped first" : "it holds");
  }
  for (const std::string& name : expected.holds) {
    if (failed(name) || stopped || !vacuity(verdict, name).empty())
      mismatch(name, "hold", failed(name) ? "it fails" : "the search was stopped");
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
    check_output(junit_, paths_, OutputKind::Junit);
    const SignalWatcher watcher([&](bool is_handled) {
      signalled_ = true;
      if (!is_handled) abandon();
    });
    std::vector<FoundModel> models;
    for (const std::string& path : paths_) {
      std::error_code unknown;
      const std::vector<FoundModel> found =
          std::filesystem::is_directory(path, unknown) ? models_under(path) : std::vector{FoundModel(find_model(path))};
      if (found.empty())
        throw InputError(
            {.file = path, .message = "there is no .weft file under this folder, and no .tla with a .cfg"});
      std::ranges::copy(found, std::back_inserter(models));
    }
    check_output(junit_, with_imports(models), OutputKind::Junit);
    for (const FoundModel& model : models) {
      if (!interrupted_) test_file(model);
    }
    return answer();
  }

 private:
  void test_file(const FoundModel& model) {
    const std::filesystem::path& path = model.path();
    const std::string default_variant(lang::default_variant);
    const ModelFile* file = nullptr;
    reporting(path, default_variant, [&] { file = &model.file(); });
    if (file == nullptr) return;
    for (const std::string& variant : file->variants()) {
      if (!interrupted_) reporting(path, variant, [&] { test_variant(*file, {path.stem(), variant}); });
    }
  }

  void test_variant(const ModelFile& file, reports::TestResult result) {
    const lang::Expectation expected = file.expectation(result.variant);
    Request request{file.has_variants() ? result.variant : "",
                    session_.definitions(),
                    {.all = !expected.verified},
                    expected.written};
    std::vector<std::string>& only = request.options.only;
    if (!expected.verified) {
      only = expected.violated;
      only.insert(only.end(), expected.holds.begin(), expected.holds.end());
    }
    const auto conclude = [&](const reports::CheckReport& report) {
      compare_with_expectation(report.verdict, expected, result);
      if (report.verdict.limit == explorer::Limit::Interrupt && !result.ok()) interrupted_ = true;
      stopped_ = stopped_ || (report.verdict.was_stopped() && !result.ok());
      mismatched_ = mismatched_ || (!report.verdict.was_stopped() && !result.ok());
      result.time = report.time;
      if (!result.ok()) result.check = report;
      add(result);
    };
    const auto give_up = [&](const reports::CheckReport& report) {
      conclude(report);
      return answer();
    };
    result.is_partial = !only.empty();
    reports::CheckReport report = check_model(session_, file, request, give_up);
    reports::TestResult trial = result;
    compare_with_expectation(report.verdict, expected, trial);
    // What was expected to fail may do so only inside a property that was left out.
    if (!trial.ok() && result.is_partial && !report.verdict.was_stopped()) {
      if (signalled_) abandon();
      only.clear();
      result.is_partial = false;
      report = check_model(session_, file, request, give_up);
    }
    conclude(report);
  }

  /// A model that is rejected is one mismatch, and the others are still tested.
  void reporting(const std::filesystem::path& path, const std::string& variant, const std::function<void()>& action) {
    reports::TestResult result{.model = path.stem(), .variant = variant, .file = path};
    {
      const std::scoped_lock lock(mutex_);
      current_ = result;
    }
    if (signalled_) abandon();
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

  /// Ends the process on a signal that no search has taken. The case under way fails, so that a part of the results
  /// does not pass for the whole.
  void abandon() {
    // If the answer is stuck in a pipe, the signal must still end the process.
    const std::unique_lock lock(mutex_, std::chrono::seconds(2));
    if (lock && is_answered_) return;
    if (!lock) std::_Exit(static_cast<int>(ExitCode::Incomplete));
    interrupted_ = true;
    reports::TestResult result = current_;
    result.verdict = reports::name_of(Outcome::Incomplete);
    result.mismatches = {"the test was interrupted"};
    add(result);
    std::_Exit(static_cast<int>(answer()));
  }

  void add(const reports::TestResult& result) {
    const std::scoped_lock lock(mutex_);
    results_.emplace_back(result).file = current_.file;
    if (!json_) print(stdout, reports::to_text(result, terminal_of(stdout)));
  }

  ExitCode answer() {
    const std::scoped_lock lock(mutex_);
    is_answered_ = true;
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
  std::recursive_timed_mutex mutex_;  ///< for the next three, since a signal is answered on another thread
  reports::TestResult current_{.model = "weft", .variant = "test"};
  std::vector<reports::TestResult> results_;
  bool is_answered_ = false;
  std::atomic<bool> rejected_ = false;
  std::atomic<bool> mismatched_ = false;
  std::atomic<bool> stopped_ = false;
  std::atomic<bool> interrupted_ = false;
  std::atomic<bool> signalled_ = false;
};

}  // namespace

Command add_test(CLI::App& command, const bool& json) {
  return [test = std::make_shared<Test>(command, json)] { return test->run(); };
}

}  // namespace weft::cli

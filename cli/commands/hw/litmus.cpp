#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "base/spelling.h"
#include "cli/common/commands.h"
#include "cli/common/output.h"
#include "cli/common/resource_options.h"
#include "cli/common/supervisor.h"
#include "explorer/memory.h"
#include "hw/memory/test.h"
#include "reports/check/text.h"
#include "reports/hw/litmus/report.h"

namespace weft::cli {
namespace {

namespace memory = hw::memory;
using Clock = Supervisor::Clock;

std::vector<std::string> tests_under(const std::string& folder) {
  std::vector<std::string> files;
  try {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (lower_case(entry.path().extension().string()) == ".litmus" && !entry.is_directory())
        files.push_back(entry.path());
    }
  } catch (const std::filesystem::filesystem_error& error) {
    throw InputError({.file = folder, .message = "cannot read all of the folder: " + error.code().message()});
  }
  if (files.empty()) throw InputError({.file = folder, .message = "there is no .litmus file under this folder"});
  std::ranges::sort(files);
  return files;
}

class Litmus {
 public:
  Litmus(CLI::App& command, const bool& json) : json_(json) {
    command.add_option("PATH", paths_, "Tests in herd7's format, or folders of them")->required()->type_name("");
    command.add_option("--model", model_, "Default: tso for x86, armv8 for AArch64, rc11 for C")
        ->check(CLI::IsMember(std::vector<std::string>(memory::model_names.begin(), memory::model_names.end())))
        ->option_text("sc|tso|pso|armv8|rc11");
    CLI::Option* const witness = command.add_flag("--witness", witness_, "Show each test in full, as a single one is");
    CLI::Option* const fences =
        command.add_flag("--fences", fences_, "Find the fewest, cheapest changes that forbid the outcome");
    command.add_flag("--herd", herd_, "Print what herd7 would")->excludes(witness, fences);
    command.add_option("--report", page_, "Also write a page that draws the witnesses")->option_text("FILE.html");
    add_threads(command, threads_, "For a large test; default: one for each core");
    add_memory_limit(command, max_memory_, "Such as 8G; default: what the machine has free");
    add_time_limit(command, time_limit_, "For all the tests together, such as 60s");
    command.footer(
        "Examples:\n  weft litmus examples/litmus/SB.litmus --fences\n  weft litmus examples/litmus --model sc");
  }

  ExitCode run() const {
    if (herd_ && json_) throw InputError({.message = "--herd and --json are two formats; choose one"});
    const std::vector<std::string> files = find_files();
    check_markup_output(page_, files);
    const bool in_full = witness_ || (files.size() == 1 && !herd_);
    const reports::LitmusReport report = analyse(files, in_full || !page_.empty());
    if (report.results.empty() && report.unfinished.empty()) throw InputError(report.errors);
    if (!page_.empty()) write_output(page_, reports::to_page(report));
    return answer(report, in_full);
  }

 private:
  std::vector<std::string> find_files() const {
    std::vector<std::string> files;
    for (const std::string& path : paths_) {
      std::error_code unknown;
      const std::vector<std::string> found =
          std::filesystem::is_directory(path, unknown) ? tests_under(path) : std::vector{path};
      files.insert(files.end(), found.begin(), found.end());
    }
    return files;
  }

  reports::LitmusReport analyse(const std::vector<std::string>& files, bool explains) const {
    explorer::Control control;
    const std::size_t free = explorer::available_memory();
    const memory::Resources resources{control, std::min(free, max_memory_), threads_};
    const Supervisor supervisor(control, Clock::now(), time_limit_, [&] {
      std::_Exit(static_cast<int>(answer({.limit = control.limit(), .unfinished = files}, false)));
    });
    reports::LitmusReport report;
    for (const std::string& file : files) {
      try {
        if (control.stopped() || !add_result(file, explains, resources, report)) report.unfinished.push_back(file);
      } catch (const InputError& error) {
        report.errors.insert(report.errors.end(), error.errors().begin(), error.errors().end());
      }
    }
    report.limit = control.limit();
    return report;
  }

  /// False if a limit came first.
  bool add_result(const std::string& file, bool explains, const memory::Resources& resources,
                  reports::LitmusReport& report) const {
    const Clock::time_point began = Clock::now();
    memory::Test test = memory::read_test(Source::read(file));
    const auto model =
        model_.empty()
            ? memory::default_model(test.architecture)
            : static_cast<memory::Model>(std::ranges::find(memory::model_names, model_) - memory::model_names.begin());
    std::optional<memory::Outcomes> outcomes = memory::find_outcomes(test, model, explains, resources);
    if (!outcomes) return false;
    std::optional<memory::Repair> repair =
        fences_ ? memory::find_repair(test, model, resources, "--fences") : std::nullopt;
    const bool is_whole = !fences_ || repair;
    report.results.push_back({std::move(test), model, std::move(*outcomes), std::move(repair), Clock::now() - began});
    return is_whole;
  }

  ExitCode answer(const reports::LitmusReport& report, bool in_full) const {
    if (json_) {
      print(stdout, reports::to_json(report));
    } else {
      for (const reports::LitmusResult& each : report.results) std::ranges::for_each(each.test.warnings, print_warning);
      print(stdout, herd_ ? reports::herd_text(report) : reports::to_text(report, in_full, terminal_of(stdout)));
      if (herd_) print(stderr, reports::unfinished_text(report, terminal_of(stderr)));
      std::ranges::for_each(report.errors, print_error);
    }
    if (!report.errors.empty()) return ExitCode::BadInput;
    return report.unfinished.empty() ? ExitCode::Success : ExitCode::Incomplete;
  }

  const bool& json_;
  std::vector<std::string> paths_;
  std::string model_;
  bool witness_ = false;
  bool fences_ = false;
  bool herd_ = false;
  std::string page_;
  std::size_t threads_ = 0;
  std::size_t max_memory_ = std::numeric_limits<std::size_t>::max();
  Seconds time_limit_ = no_time_limit;
};

}  // namespace

Command add_litmus(CLI::App& command, const bool& json) {
  return [litmus = std::make_shared<Litmus>(command, json)] { return litmus->run(); };
}

}  // namespace weft::cli

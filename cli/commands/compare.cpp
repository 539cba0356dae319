#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/common/output.h"
#include "cli/model/loaded_model.h"
#include "reports/check/check_page.h"
#include "reports/check/json.h"
#include "reports/suite/tables.h"

namespace weft::cli {
namespace {

class Compare {
 public:
  Compare(CLI::App& command, const bool& json) : session_(command), json_(json) {
    command.add_option("MODEL", model_, "A .weft file, or a model of the library")->required()->type_name("");
    command.add_option("--report", report_, "Write the table as a page, with the trace of each failure")
        ->option_text("FILE.html");
    command.footer("Example:\n  weft compare peterson");
  }

  ExitCode run() {
    const ModelFile file(model_);
    if (!file.has_variants())
      throw InputError({.file = file.source->path(),
                        .message = fmt::format("a {} model has no variants to compare; try 'weft check --all'",
                                               file.language->name)});
    check_markup_output(report_, file.paths());
    const auto statistics = report_.empty() ? properties::Detail::None : properties::Detail::Rules;
    const auto give_up = [&](const reports::CheckReport& report) {
      rows_.push_back(report);
      return answer();
    };
    for (const std::string& variant : file.variants()) {
      const Request request{variant, session_.definitions(), {.all = true, .statistics = statistics}};
      rows_.push_back(check_model(session_, file, request, give_up));
      if (rows_.back().verdict.limit == explorer::Limit::Interrupt) break;
    }
    return answer();
  }

 private:
  std::string page() const {
    std::string text;
    session_.write_traces(rows_.back().verdict.limit, [&] {
      const explorer::Limit limit = explorer::until_limit([&] { text = reports::comparison_page(rows_); });
      if (limit == explorer::Limit::None) return;
      std::vector<reports::CheckReport> rows = rows_;
      for (reports::CheckReport& row : rows) row = row.without_traces(limit);
      text = reports::comparison_page(rows);
    });
    return text;
  }

  ExitCode answer() const {
    const bool written = report_.empty() || try_write_output(report_, page());
    print(stdout, json_ ? reports::comparison_json(rows_) : reports::comparison_text(rows_, terminal_of(stdout)));
    if (!written) return ExitCode::InternalError;
    const auto is_open = [](const reports::CheckReport& row) { return row.verdict.limit != explorer::Limit::None; };
    return std::ranges::any_of(rows_, is_open) ? ExitCode::Incomplete : ExitCode::Success;
  }

  Session session_;
  const bool& json_;
  std::string model_;
  std::string report_;
  std::vector<reports::CheckReport> rows_;
};

}  // namespace

Command add_compare(CLI::App& command, const bool& json) {
  return [compare = std::make_shared<Compare>(command, json)] { return compare->run(); };
}

}  // namespace weft::cli

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>

#include "base/numbers.h"
#include "cli/common/commands.h"
#include "cli/common/output.h"
#include "cli/common/resource_options.h"
#include "cli/common/supervisor.h"
#include "reports/check/text.h"
#include "reports/hw/cache/report.h"

namespace weft::cli {
namespace {

using namespace hw::cache;

std::map<std::string, Replacement> replacements() {
  using enum Replacement;
  return {{"lru", Lru}, {"fifo", Fifo}, {"lfu", Lfu}, {"random", Random}};
}

std::map<std::string, Instructions> instruction_modes() {
  return {{"skip", Instructions::Skip}, {"unified", Instructions::Unified}, {"split", Instructions::Split}};
}

/// Here a bare number is of bytes, as it is for cachegrind and Dinero.
std::uint64_t bytes_of(std::string_view option, const std::string& text) {
  const bool bare = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
  const bool zero = text.find_first_not_of('0') == std::string::npos;
  return parse_bytes(option, bare && !zero ? text + "B" : text);
}

std::uint32_t line_of(std::string_view option, const std::string& text) {
  const std::uint64_t bytes = bytes_of(option, text);
  if (bytes <= Geometry::max_line) return static_cast<std::uint32_t>(bytes);
  throw InputError(
      {.message = fmt::format("{}: a line has at most {} bytes, not {}", option, Geometry::max_line, text)});
}

std::uint32_t ways_of(std::string_view option, std::string_view text) {
  if (text == "full") return Geometry::fully_associative;
  if (const std::uint32_t ways = parse_integer<std::uint32_t>(text).value_or(0); ways > 0) return ways;
  throw InputError({.message = fmt::format("{} takes a number of ways or 'full', not '{}'", option, text)});
}

class CacheCommand {
 public:
  CacheCommand(CLI::App& command, const bool& json) : json_(json) {
    command.add_option("TRACE", options_.trace, "A din, lackey or multi-core trace; - for standard input")
        ->required()
        ->type_name("");
    add_cache_options(command);
    add_bank_options(command);
    command
        .add_option("--cores", options_.directory_cores, "Price the directories for this many; default: the trace's")
        ->check(CLI::Range(2, 1 << 20))
        ->option_text("N");
    command.add_option("--pointers", options_.directory_pointers, "Of a limited directory; default: 4")
        ->check(CLI::Range(1, 1024))
        ->option_text("K");
    command.add_option("--top", options_.false_shared_lines, "How many false-shared lines to show; default: 5")
        ->check(CLI::Range(0, 1 << 20))
        ->option_text("N");
    command.add_flag("--curve", options_.curve, "Also simulate the first level at 1/64 to 64 times its size");
    command.add_flag("--decimal", options_.decimal, "Addresses without 0x are decimal, not hexadecimal");
    add_time_limit(command, time_limit_, "Answer for the trace so far after this long");
    command.add_option("--report", report_, "Write a page, with the miss-ratio curve")->option_text("FILE.html");
    command.footer(
        "Examples:\n  weft cache examples/cache/conflict.din --size 32K --ways 8 --line 64 --level 1M,16 --times "
        "1,10,100\n"
        "  valgrind --tool=lackey --trace-mem=yes --log-fd=3 ls 3>&1 >/dev/null | weft cache -");
  }

  ExitCode run() {
    resolve_caches();
    resolve_banks();
    check_markup_output(report_, std::array{options_.trace == "-" ? std::string("/dev/stdin") : options_.trace});
    options_.curve |= !report_.empty();
    const Analysis analysis = simulate();
    if (!report_.empty()) write_output(report_, reports::to_page(analysis));
    for (const std::string& warning : analysis.warnings) {
      if (!json_) print_warning({.message = warning});
    }
    print(stdout, json_ ? reports::to_json(analysis) : reports::to_text(analysis, terminal_of(stdout)));
    return analysis.limit == explorer::Limit::None ? ExitCode::Success : ExitCode::Incomplete;
  }

 private:
  void add_cache_options(CLI::App& command) {
    std::vector<std::string> names;
    for (const Protocol& protocol : protocols()) names.emplace_back(protocol.name);
    command.add_option("--size", size_, "Of each core's first level; default: 32K")->option_text("BYTES");
    command.add_option("--ways", ways_, "1 is direct-mapped; default: 8")->option_text("N|full");
    command.add_option("--line", line_, "Default: 64")->option_text("BYTES");
    command.add_option("--replacement", replacement_, "Default: lru")
        ->transform(CLI::IsMember(replacements(), CLI::ignore_case))
        ->option_text("lru|fifo|lfu|random");
    command.add_option("--seed", options_.config.seed, "For random replacement; default: 1")->option_text("S");
    command.add_option("--protocol", protocol_, fmt::format("{}; default: mesi", fmt::join(names, ", ")))
        ->transform(CLI::IsMember(names, CLI::ignore_case))
        ->option_text("NAME");
    command.add_option("--write", write_, "Default: back")
        ->check(CLI::IsMember({"back", "through"}))
        ->option_text("back|through");
    command.add_flag("--no-write-allocate", no_write_allocate_, "A write miss goes around the first level");
    command
        .add_option("--instructions", instructions_,
                    "Fetches are left out, or share the first level, or have their own")
        ->check(CLI::IsMember(instruction_modes()))
        ->option_text("skip|unified|split");
    command.add_option("--level", levels_, "Add a shared level below; may be repeated")
        ->allow_extra_args(false)
        ->option_text("SIZE,WAYS[,LINE]");
    command.add_option("--times", options_.times, "The round trip to each level and to memory, for the access time")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text("T1,...");
  }

  void add_bank_options(CLI::App& command) {
    CLI::Option* const banks = command.add_option("--banks", banks_, "Count the conflicts among this many banks")
                                   ->check(CLI::Range(1, 1 << 16))
                                   ->option_text("N");
    command.add_option("--interleave", interleave_, "Which bits of an address pick its bank; default: low")
        ->check(CLI::IsMember({"low", "high"}))
        ->needs(banks)
        ->option_text("low|high");
    command.add_option("--bank-size", bank_size_, "For high-order interleaving")->needs(banks)->option_text("BYTES");
    command.add_option("--bank-width", interleaving_.word_size, "Default: 4")
        ->check(CLI::Range(1, 4096))
        ->needs(banks)
        ->option_text("BYTES");
    command.add_option("--bank-busy", bank_busy_, "Cycles that a word takes; default: the number of banks")
        ->check(CLI::Range(1, 1 << 16))
        ->needs(banks)
        ->option_text("N");
  }

  void resolve_caches() {
    Config& config = options_.config;
    config.levels = {{bytes_of("--size", size_), ways_of("--ways", ways_), line_of("--line", line_)}};
    for (const std::string& level : levels_) {
      const std::vector<std::string> parts = CLI::detail::split(level, ',');
      if (parts.size() != 2 && parts.size() != 3)
        throw InputError({.message = fmt::format("--level takes SIZE,WAYS[,LINE], as in 1M,16, not '{}'", level)});
      config.levels.push_back({bytes_of("--level", parts[0]), ways_of("--level", parts[1]),
                               parts.size() == 3 ? line_of("--level", parts[2]) : config.levels.back().line});
    }
    config.replacement = replacements().at(replacement_);
    config.instructions = instruction_modes().at(instructions_);
    if (protocol_.empty()) protocol_ = write_ == "through" ? "write-through" : "mesi";
    if (!write_.empty() && (write_ == "through") != (protocol_ == "write-through"))
      throw InputError({.message = fmt::format("--write {} contradicts --protocol {}", write_, protocol_)});
    if (no_write_allocate_ && protocol_ == "write-update")
      throw InputError({.message = "write-update always allocates; leave out --no-write-allocate"});
    config.protocol = protocol_named(protocol_);
    if (no_write_allocate_) config.protocol = without_write_allocation(config.protocol);
    if (!std::ranges::all_of(options_.times, [](double time) { return time >= 0 && std::isfinite(time); }))
      throw InputError({.message = "--times takes numbers that are not negative, as in 1,10,100"});
  }

  void resolve_banks() {
    if (banks_ == 0) return;
    interleaving_.banks = banks_;
    interleaving_.busy = bank_busy_ > 0 ? bank_busy_ : banks_;
    if ((interleave_ == "high") == bank_size_.empty())
      throw InputError({.message = "--interleave high and --bank-size go together"});
    if (interleave_ == "high") {
      const std::uint64_t size = bytes_of("--bank-size", bank_size_);
      if (size % interleaving_.word_size != 0)
        throw InputError({.message = "--bank-size must be a multiple of --bank-width"});
      interleaving_.order = Interleaving::Order::High;
      interleaving_.words_per_bank = size / interleaving_.word_size;
    }
    options_.interleaving = interleaving_;
  }

  Analysis simulate() const {
    explorer::Control control;
    const Supervisor supervisor(control, Supervisor::Clock::now(), time_limit_, nullptr,
                                [&] { return reports::counted(control.counts().transitions, "record"); });
    return analyse(options_, control);
  }

  const bool& json_;
  Options options_{.decimal_option = "--decimal"};
  std::string size_ = "32K";
  std::string ways_ = "8";
  std::string line_ = "64";
  std::string replacement_ = "lru";
  std::string protocol_;
  std::string write_;
  bool no_write_allocate_ = false;
  std::string instructions_ = "skip";
  std::vector<std::string> levels_;
  Interleaving interleaving_;
  std::uint32_t banks_ = 0;
  std::uint32_t bank_busy_ = 0;
  std::string interleave_ = "low";
  std::string bank_size_;
  Seconds time_limit_ = no_time_limit;
  std::string report_;
};

}  // namespace

Command add_cache(CLI::App& command, const bool& json) {
  return [cache = std::make_shared<CacheCommand>(command, json)] { return cache->run(); };
}

}  // namespace weft::cli

#include "hw/cache/analysis.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <bitset>
#include <memory>

namespace weft::hw::cache {
namespace {

/// Simulators of the first level at half, twice, a quarter of its size and so on, all fed from the one reading.
class Curve {
 public:
  explicit Curve(Config config) {
    constexpr int halvings = 6;
    constexpr int doublings = 6;
    config.levels.resize(1);
    if (config.instructions == Instructions::Split) config.instructions = Instructions::Skip;
    const std::uint64_t size = config.levels.front().size;
    for (int step = -halvings; step <= doublings; ++step) {
      if (step == 0 || (step < 0 && size % (1U << -step) != 0)) continue;
      config.levels.front().size = step < 0 ? size >> -step : size << step;
      if (config.levels.front().is_whole() && config.lines(1) <= max_lines)
        simulators_.push_back(std::make_unique<Simulator>(config));
    }
  }

  void run(std::span<const Access> accesses) {
    for (const Access& access : accesses) cores_.set(access.core);
    std::erase_if(simulators_, [&](const auto& each) { return each->config().lines(cores_.count()) > max_lines; });
    tbb::parallel_for(std::size_t{0}, simulators_.size(), [&](std::size_t i) { simulators_[i]->run(accesses); });
  }

  std::vector<CurvePoint> points(CurvePoint own) const {
    std::vector points{own};
    for (const auto& each : simulators_)
      points.push_back({each->config().levels.front().size, each->statistics(0).total()});
    std::ranges::sort(points, {}, &CurvePoint::size);
    return points;
  }

 private:
  /// A size is left out if the caches of all cores would have more.
  static constexpr std::uint64_t max_lines = Config::max_lines / 8;

  std::vector<std::unique_ptr<Simulator>> simulators_;
  std::bitset<max_cores> cores_;
};

AccessTime time_of(const Statistics& statistics, std::span<const double> times) {
  std::vector miss_ratios{(statistics.total() += statistics.fetches).miss_ratio()};
  // A level that nothing reached has served nothing.
  for (const Counts& level : statistics.lower_levels)
    miss_ratios.push_back(level.accesses() == 0 ? 1 : level.miss_ratio());
  return access_time(miss_ratios, times);
}

void add_directories(Analysis& analysis) {
  const Options& options = analysis.options;
  const std::vector<CoreCounts>& cores = analysis.statistics.cores;
  analysis.directory_cores =
      options.directory_cores > 0 ? options.directory_cores : static_cast<std::uint32_t>(cores.size());
  if (analysis.directory_cores < 2) return;
  const auto costs =
      directory_costs(analysis.directory_cores, options.directory_pointers, options.config.levels.front().line);
  analysis.directories.assign(costs.begin(), costs.end());
}

}  // namespace

AccessTime access_time(std::span<const double> miss_ratios, std::span<const double> times) {
  AccessTime result{.times = {times.begin(), times.end()}};
  double arriving = 1;
  for (std::size_t level = 0; level < times.size(); ++level) {
    const double passing = level < miss_ratios.size() ? arriving * miss_ratios[level] : 0;
    result.shares.push_back(arriving - passing);
    result.effective += (arriving - passing) * times[level];
    result.additive += arriving * times[level];
    arriving = passing;
  }
  return result;
}

std::array<DirectoryCost, 3> directory_costs(std::uint32_t cores, std::uint32_t pointers, std::uint32_t line_size) {
  const std::uint32_t pointer = std::bit_width(cores - 1);
  std::array<DirectoryCost, 3> costs{
      {{"full-map", cores}, {"limited", pointers * pointer}, {"chained", pointer, pointer}}};
  for (DirectoryCost& cost : costs) cost.overhead = cost.bits / (8.0 * line_size);
  return costs;
}

Analysis analyse(const Options& options, explorer::Control& control) {
  const Config& config = options.config;
  config.validate();
  if (!options.times.empty() && options.times.size() != config.levels.size() + 1) {
    throw InputError({.message = fmt::format("{} access times are needed, one for each level and then memory's, not {}",
                                             config.levels.size() + 1, options.times.size())});
  }
  Analysis analysis{.options = options};
  TraceReader reader(options.trace, options.decimal, control);
  Simulator simulator(config);
  std::optional<Curve> curve;
  if (options.curve) curve.emplace(config);
  if (options.interleaving) analysis.banks.emplace(*options.interleaving, config.instructions != Instructions::Skip);

  for (std::span<const Access> batch = reader.next(); !batch.empty(); batch = reader.next()) {
    simulator.run(batch);
    if (curve) curve->run(batch);
    if (analysis.banks) analysis.banks->run(batch);
    control.count(0, batch.size());
    if (control.stopped()) break;
  }

  analysis.limit = control.limit();
  analysis.format = reader.format();
  if (reader.radix_in_doubt())
    analysis.warnings.emplace_back("the addresses were read as hexadecimal; if they are decimal, say " +
                                   options.decimal_option);
  analysis.statistics = simulator.statistics(options.false_shared_lines);
  if (!options.times.empty()) analysis.access_time = time_of(analysis.statistics, options.times);
  if (curve) analysis.curve = curve->points({config.levels.front().size, analysis.statistics.total()});
  add_directories(analysis);
  return analysis;
}

}  // namespace weft::hw::cache


#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "lang/tla/reader.h"
#include "lang/tla/resolve/print.h"
#include "lang/tla/resolve/read_spec.h"
#include "lang/tla/spec/analysis.h"
#include "lang/tla/syntax/outline.h"
#include "lang/tla/system/spec_system.h"

namespace weft::tla {
namespace {

std::unique_ptr<Spec> analysed(std::unique_ptr<Spec> spec) {
  analyse(*spec);
  return spec;
}

class LoadedSpec final : public lang::LoadedSystem {
 public:
  LoadedSpec(std::unique_ptr<Spec> spec, const lang::SystemOptions& options)
      : spec_(analysed(std::move(spec))), system_(*spec_, options) {
    sources = spec_->sources;
    settings = spec_->settings;
    warnings = spec_->warnings;
    warnings.insert(warnings.end(), system_.warnings().begin(), system_.warnings().end());
    output = system_.output();
  }

  explorer::System& system() override { return system_; }
  std::string meaning() const override { return print(*spec_); }
  std::string_view engine() const override { return system_.has_cache() ? "cached" : "interpret"; }

 private:
  std::unique_ptr<const Spec> spec_;
  SpecSystem system_;
};

lang::ParsedModel parse(const std::shared_ptr<const Source>& source, const text::FileReader& read,
                        const lang::SearchPaths& paths) {
  const std::shared_ptr<const ParsedSpec> parsed = parse_spec({source, paths.config, paths.folders, read});
  const auto load = [parsed](const text::ReadOptions& reading, const lang::SystemOptions& options) {
    return std::make_unique<LoadedSpec>(resolve(*parsed, reading.definitions), options);
  };
  const auto diagnose = [parsed](text::References* references) {
    if (parsed->has_configuration()) return resolve(*parsed, {}, references)->warnings;
    check_names(*parsed, references);
    return parsed->warnings;
  };
  return {.paths = parsed->paths, .load = load, .diagnose = diagnose};
}

}  // namespace

lang::Frontend frontend() {
  const auto outline = [](const Source& source) {
    return source.path().ends_with(".cfg") ? text::Outline() : outline_of(source);
  };
  return {.name = "TLA+",
          .identifier = "tlaplus",
          .suffixes = {".tla", ".cfg"},
          .comment = "\\*",
          .configuration = ".cfg",
          .deadlock_is_stuck = true,
          .parse = parse,
          .editor = {.initializer = "== ", .outline = outline}};
}

}  // namespace weft::tla

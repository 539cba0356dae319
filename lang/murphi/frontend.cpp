#include <utility>

#include "lang/murphi/lowering.h"
#include "lang/murphi/parser.h"
#include "lang/murphi/reader.h"

namespace weft::murphi {

std::unique_ptr<const ir::Model> read(std::shared_ptr<const Source> source, const text::ReadOptions& options) {
  const std::vector<syntax::Item> items = Parser(*source).model();
  if (items.empty()) throw InputError({.file = source->path(), .message = "the file holds no model"});
  auto model = std::make_unique<ir::Model>(std::move(source), /*undefinable=*/true);
  model->loop_limit = options.loop_limit;
  model->loop_limit_option = options.loop_limit_option;
  for (const text::Definition& each : options.definitions) model->settings.push_back(each.name + " = " + each.value);
  Lowering(*model, options.definitions).lower(items);
  model->finish();
  return model;
}

lang::Frontend frontend() {
  // A file imports nothing and has no variants, so it is not parsed until it is lowered.
  const auto parse = [](const std::shared_ptr<const Source>& source, const text::FileReader&,
                        const lang::SearchPaths&) {
    const auto lower = [source](std::string_view, const text::ReadOptions& options) { return read(source, options); };
    return lang::ParsedModel{.paths = {source->path()}, .lower = lower};
  };
  const auto resolve_names = [](const auto& source, const text::FileReader&, const text::ReferenceSink& report) {
    ir::Model model(source, /*undefinable=*/true);
    report(Lowering(model, {}).resolve_names(Parser(*source).parse_with_recovery()));
  };
  return {.name = "Murphi",
          .suffixes = {".m"},
          .comment = "--",
          .parse = parse,
          .editor = {": ", outline_of, resolve_names}};
}

}  // namespace weft::murphi

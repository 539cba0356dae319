#include "lang/murphi/reader.h"

#include <utility>

#include "lang/murphi/lowering.h"
#include "lang/murphi/parser.h"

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

text::References resolve_names(std::shared_ptr<const Source> source) {
  const std::vector<syntax::Item> items = Parser(*source).salvage();
  ir::Model model(std::move(source), /*undefinable=*/true);
  return Lowering(model, {}).resolve_names(items);
}

}  // namespace weft::murphi

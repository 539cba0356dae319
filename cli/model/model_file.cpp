#include "cli/model/model_file.h"

#include "base/spelling.h"
#include "cli/common/library.h"
#include "lang/murphi/reader.h"
#include "lang/weft/reader.h"

namespace weft::cli {

ModelFile::ModelFile(const std::string& name) : source(Source::read(find_model(name))) {
  if (lower_case(source->path()).ends_with(".weft")) program.emplace(source);
}

std::vector<std::string> ModelFile::paths() const {
  if (!program) return {source->path()};
  std::vector<std::string> all;
  for (const auto& each : program->design(lang::default_variant).sources) all.push_back(each->path());
  return all;
}

std::unique_ptr<const ir::Model> ModelFile::lower(const std::string& variant, const text::ReadOptions& options) const {
  if (program) return weftlang::read(*program, variant.empty() ? lang::default_variant : variant, options);
  if (!variant.empty()) throw InputError({.file = source->path(), .message = "a Murphi model has no variants"});
  return murphi::read(source, options);
}

}  // namespace weft::cli

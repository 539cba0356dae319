// Finds the files of a spec.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "lang/tla/modules/standard_modules.h"
#include "lang/tla/pluscal/translation.h"
#include "lang/tla/resolve/read_spec.h"
#include "lang/tla/syntax/lexer.h"

namespace weft::tla {
namespace {

namespace fs = std::filesystem;

/// Passes over the modules recurse, so their number has a limit.
constexpr std::size_t max_modules = 500;

class Loader {
 public:
  Loader(const SpecFiles& files, ParsedSpec& parsed) : files_(files), parsed_(parsed) {}

  void load() {
    const fs::path given = files_.file->path();
    const bool is_configuration = given.extension() == ".cfg";
    const std::shared_ptr<const Source> root = is_configuration ? spec_beside(given) : files_.file;
    keep(root);
    std::shared_ptr<const Source> configuration = files_.file;
    if (!files_.config.empty())
      configuration = read_configuration();
    else if (!is_configuration)
      configuration = read_if_there(fs::path(given).replace_extension(".cfg"));
    if (configuration) keep(configuration);
    add(*root, 0);
    if (configuration) parsed_.configuration = syntax::parse_configuration(*configuration);
    while (const Span* name = next_needed()) load_module(*name);
    std::vector<const syntax::File*> users;
    put_in_order(*parsed_.files.front(), users);
  }

 private:
  using Mentions = std::vector<Span> syntax::Module::*;

  std::shared_ptr<const Source> read(const std::string& path) const {
    return files_.read ? files_.read(path) : Source::read(path);
  }

  std::shared_ptr<const Source> read_if_there(const fs::path& path) const {
    std::error_code ignored;
    const bool is_on_disk = fs::exists(path, ignored);
    if (is_on_disk) return read(path);
    if (!files_.read) return nullptr;
    try {
      return files_.read(path);
    } catch (const InputError&) {
      return nullptr;
    }
  }

  std::shared_ptr<const Source> spec_beside(fs::path path) const {
    if (auto spec = read_if_there(path.replace_extension(".tla"))) return spec;
    throw InputError(
        Diagnostic{.file = files_.file->path(),
                   .message = fmt::format("there is no {} beside this configuration; give the module as the "
                                          "file to check, and this one as its configuration",
                                          path.filename().string())});
  }

  /// As TLC does, it also looks beside the spec, and supplies the extension.
  std::shared_ptr<const Source> read_configuration() const {
    fs::path path = files_.config;
    if (auto source = read_if_there(path)) return source;
    if (!path.has_extension()) path += ".cfg";
    for (const fs::path& place : {path, folder() / path})
      if (auto source = read_if_there(place)) return source;
    return read(files_.config);
  }

  fs::path folder() const { return fs::path(files_.file->path()).parent_path(); }

  const Source& keep(std::shared_ptr<const Source> source) {
    parsed_.paths.push_back(source->path());
    return *parsed_.sources.emplace_back(std::move(source));
  }

  const syntax::File& add(const Source& source, std::size_t offset) {
    const syntax::File& file = *parsed_.files.emplace_back(syntax::parse_file(source, offset));
    loaded_.emplace(file.module().name.text(), &file);
    if (offset == 0)
      if (std::optional<Diagnostic> warning = syntax::check_translation(file.module(), parsed_.files.size() == 1))
        parsed_.warnings.push_back(std::move(*warning));
    module_count_ += file.modules.size();
    if (module_count_ > max_modules)
      throw InputError(file.modules.back().name, fmt::format("a spec can have at most {} modules", max_modules));
    return file;
  }

  static bool nests(const syntax::File& file, std::string_view name) {
    return std::ranges::any_of(file.modules,
                               [&](const syntax::Module& m) { return m.is_nested && m.name.text() == name; });
  }

  /// Returns the names of the modules of other files that `file` extends, or else instantiates.
  static std::vector<const Span*> needs(const syntax::File& file, Mentions mentions) {
    std::vector<const Span*> names;
    for (const syntax::Module& module : file.modules)
      for (const Span& name : module.*mentions)
        if (!nests(file, name.text())) names.push_back(&name);
    return names;
  }

  /// Returns the modules that `file` needs and that have been read, each with the place where it is named.
  std::vector<std::pair<Span, const syntax::File*>> loaded_needs(const syntax::File& file) const {
    std::vector<std::pair<Span, const syntax::File*>> all;
    for (const Mentions mentions : {&syntax::Module::extended, &syntax::Module::instantiated}) {
      for (const Span* name : needs(file, mentions)) {
        const auto found = loaded_.find(name->text());
        if (found != loaded_.end() && found->second != nullptr) all.emplace_back(*name, found->second);
      }
    }
    return all;
  }

  /// SANY reads all that is extended before anything that is instantiated. The order of strings depends on that.
  const Span* next_needed() const {
    for (const Mentions mentions : {&syntax::Module::extended, &syntax::Module::instantiated}) {
      std::set<const syntax::File*> visited;
      if (const Span* name = first_needed(*parsed_.files.front(), mentions, visited)) return name;
    }
    return nullptr;
  }

  const Span* first_needed(const syntax::File& file, Mentions mentions, std::set<const syntax::File*>& visited) const {
    if (!visited.insert(&file).second) return nullptr;
    for (const Span* name : needs(file, mentions))
      if (!loaded_.contains(name->text())) return name;
    for (const auto& [place, needed] : loaded_needs(file))
      if (const Span* name = first_needed(*needed, mentions, visited)) return name;
    return nullptr;
  }

  void load_module(Span name) {
    if (load_from_folders(name) || load_from_root_file(name.text())) return;
    if (const StandardModule* standard = find_standard_module(name.text())) {
      add(*parsed_.sources.emplace_back(standard->source()), 0);
    } else if (std::ranges::any_of(parsed_.files, [&](const auto& file) { return nests(*file, name.text()); })) {
      loaded_.emplace(name.text(), nullptr);
    } else {
      std::vector<std::string> known;
      for (const StandardModule& module : standard_modules()) known.emplace_back(module.name);
      throw InputError(name, fmt::format("there is no {0}.tla beside the spec or on the search path, and no standard "
                                         "module has that name{1}",
                                         name.text(), did_you_mean(name.text(), known)));
    }
  }

  bool load_from_folders(Span name) {
    std::vector<fs::path> folders{folder()};
    folders.insert(folders.end(), files_.search_path.begin(), files_.search_path.end());
    for (const fs::path& place : folders) {
      std::shared_ptr<const Source> source = read_if_there(place / fmt::format("{}.tla", name.text()));
      if (!source) continue;
      const Span found = add(keep(std::move(source)), 0).module().name;
      if (found.text() != name.text())
        throw InputError(found, fmt::format("the module in {0}.tla must be named '{0}'", name.text()));
      return true;
    }
    return false;
  }

  /// TLC lets further modules follow the root module in its file.
  bool load_from_root_file(std::string_view name) {
    const Source& source = *parsed_.sources.front();
    std::optional<syntax::ModuleHeader> header = syntax::find_header(source, parsed_.root().whole.end);
    while (header && header->name != name)
      header = syntax::find_header(source, static_cast<std::size_t>(header->name.data() - source.text().data()));
    if (header) add(source, header->offset);
    return header.has_value();
  }

  void put_in_order(const syntax::File& file, std::vector<const syntax::File*>& users) {
    if (std::ranges::count(parsed_.modules, &file.module()) > 0) return;
    users.push_back(&file);
    for (const auto& [name, needed] : loaded_needs(file)) {
      if (const auto first = std::ranges::find(users, needed); first != users.end()) {
        std::string cycle;
        for (const syntax::File* user : std::span(first, users.end()))
          cycle += fmt::format("{} -> ", user->module().name.text());
        throw InputError(name, fmt::format("a module cannot need itself: {}{}", cycle, name.text()));
      }
      put_in_order(*needed, users);
    }
    users.pop_back();
    parsed_.modules.push_back(&file.module());
  }

  const SpecFiles& files_;
  ParsedSpec& parsed_;
  std::map<std::string_view, const syntax::File*> loaded_;  ///< null for a module that is nested in another file
  std::size_t module_count_ = 0;
};

}  // namespace

std::shared_ptr<const ParsedSpec> parse_spec(const SpecFiles& files) {
  auto parsed = std::make_shared<ParsedSpec>();
  Loader(files, *parsed).load();
  return parsed;
}

}  // namespace weft::tla

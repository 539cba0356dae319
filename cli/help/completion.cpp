#include "cli/help/completion.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <filesystem>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "cli/common/library.h"
#include "cli/model/model_file.h"

namespace weft::cli {
namespace {

/// Returns the values that CLI::IsMember allows, which it lists in braces.
std::vector<std::string> choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::size_t brace = type.find('{');
  if (brace == std::string::npos) return {};
  return CLI::detail::split(type.substr(brace + 1, type.find('}') - brace - 1), ',');
}

std::vector<std::string> variants_of(const std::string& model) {
  std::error_code unknown;
  const std::filesystem::path path =
      std::filesystem::exists(model, unknown) ? model : library_model(model).value_or("").string();
  if (!may_have_variants(path) || !std::filesystem::is_regular_file(path, unknown)) return {};
  try {
    return ModelFile(path).variants();
  } catch (const InputError&) {
    return {};
  }
}

class Completer {
 public:
  explicit Completer(std::string word) : word_(std::move(word)) {}

  std::string complete(const CLI::App& program, std::span<const std::string> before) {
    for (const CLI::App* command : program.get_subcommands({})) {
      if (before.empty()) offer(command->get_name(), command->get_description());
      if (!before.empty() && before.front() == command->get_name()) complete_within(*command, before.subspan(1));
    }
    if (before.empty() && word_.starts_with('-')) offer_options(program);
    return lines_;
  }

 private:
  void complete_within(const CLI::App& command, std::span<const std::string> before) {
    const auto taking_value = [&](const std::string& name) {
      const CLI::Option* const option = name.starts_with('-') ? command.get_option_no_throw(name) : nullptr;
      return option != nullptr && option->get_items_expected_max() > 0 ? option : nullptr;
    };
    const CLI::Option* waiting = nullptr;
    for (const std::string& word : before) {
      if (std::exchange(waiting, nullptr) != nullptr) continue;
      waiting = taking_value(word);
      if (!word.starts_with('-')) operands_.push_back(word);
    }
    if (const std::size_t equals = word_.find('='); waiting == nullptr && equals != std::string::npos) {
      waiting = taking_value(word_.substr(0, equals));
      if (waiting != nullptr) lead_ = word_.substr(0, equals + 1);
    }
    const auto operands = command.get_options([](const CLI::Option* option) { return option->get_positional(); });
    if (waiting != nullptr) {
      offer_values(command, *waiting);
    } else if (!word_.starts_with('-') && operands_.size() < operands.size()) {
      offer_values(command, *operands[operands_.size()]);
    } else if (!word_.starts_with('-') && !operands.empty() && operands.back()->get_expected_max() > 1) {
      offer_values(command, *operands.back());
    } else {
      offer_options(command);
    }
  }

  void offer_options(const CLI::App& command) {
    for (const CLI::Option* option : command.get_options()) {
      if (option->get_group().empty()) continue;
      for (const std::string& name : option->get_lnames()) offer("--" + name, option->get_description());
      for (const std::string& name : option->get_snames()) offer("-" + name, option->get_description());
    }
  }

  /// The placeholder in `--help` says what kind of value it is.
  void offer_values(const CLI::App& command, const CLI::Option& option) {
    const std::string placeholder = option.get_positional() ? option.get_name(true) : option.get_option_text();
    const auto mentions = [&](const char* kind) { return placeholder.find(kind) != std::string::npos; };
    std::vector<std::string> values = choices_of(option);
    if (mentions("MODEL") || (option.get_positional() && (command.check_name("test") || command.check_name("new"))))
      values = library_names();
    if (option.check_lname("variant") && !operands_.empty()) values = variants_of(operands_.front());
    for (const std::string& value : values) offer(lead_ + value, "");
    if (option.get_positional() || mentions("FILE") || mentions("DIR")) lines_ += ":files\n";
  }

  void offer(const std::string& candidate, const std::string& meaning) {
    if (candidate.starts_with(word_)) lines_ += candidate + (meaning.empty() ? "" : "\t") + meaning + "\n";
  }

  std::string word_;
  std::string lead_;  ///< the `--engine=` of `--engine=native`
  std::vector<std::string> operands_;
  std::string lines_;
};

}  // namespace

std::string completions(const CLI::App& program, std::span<const std::string> words) {
  return words.empty() ? "" : Completer(words.back()).complete(program, words.first(words.size() - 1));
}

}  // namespace weft::cli

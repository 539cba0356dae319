// A language that is in no list, and gives nothing that is optional.

#include "lang/frontend.h"

#include <gmock/gmock.h>

#include "lsp/analysis.h"
#include "support/process.h"

namespace weft::lsp {
namespace {

/// `!` is an error and `?` a warning. `<` is an error in an imported file. No model has an initial state.
lang::ParsedModel parse_toy(const std::shared_ptr<const Source>& source, const text::FileReader& /*unused*/,
                            const lang::SearchPaths& /*unused*/) {
  const auto lower = [source](std::string_view, const text::ReadOptions&) {
    auto model = std::make_unique<ir::Model>(source, /*undefinable=*/false);
    for (std::uint32_t at = 0; at < source->text().size(); ++at) {
      const Span span{source.get(), at, at + 1};
      if (span.text() == "!") throw InputError(span, "too loud");
      if (span.text() == "<") throw InputError({.file = "/toys/other.toy", .line = 3, .message = "too far"});
      if (span.text() == "?") model->warnings.push_back(Diagnostic::at(span, "too vague"));
    }
    model->finish();
    return model;
  };
  return {.paths = {source->path()}, .lower = lower};
}

/// The same, in a language that gives no IR.
lang::ParsedModel parse_without_ir(const std::shared_ptr<const Source>& source, const text::FileReader& reader,
                                   const lang::SearchPaths& paths) {
  const auto diagnose = [=](text::References*) { return parse_toy(source, reader, paths).lower("", {})->warnings; };
  return {.paths = {source->path()}, .diagnose = diagnose};
}

std::vector<Problem> problems_in(std::string_view text, decltype(&parse_toy) parse = parse_toy) {
  const lang::Frontend toy{.name = "Toy", .suffixes = {".toy"}, .comment = "#", .parse = parse};
  const Buffer document{"file:///toys/a.toy", &toy, verbatim("/toys/a.toy", text)};
  std::vector<Problem> all;
  analyse(document, {{identity_of("/toys/a.toy"), document}},
          [&](const AnalysisResult& more) { std::ranges::copy(more.problems, std::back_inserter(all)); });
  return all;
}

auto is_problem(Problem::Severity severity, Position start, const std::string& message) {
  return testing::FieldsAre(severity, testing::Field(&Range::start, start), message, testing::_);
}

TEST(ToyLanguage, GetsItsErrorsAndWarningsInAnEditor) {
  using enum Problem::Severity;
  using testing::ElementsAre;
  EXPECT_THAT(problems_in("fine"), ElementsAre());
  EXPECT_THAT(problems_in("a\nb?"), ElementsAre(is_problem(Warning, {1, 1}, "too vague")));
  EXPECT_THAT(problems_in("ab!"), ElementsAre(is_problem(Error, {0, 2}, "too loud")));
  EXPECT_THAT(problems_in("ab<"), ElementsAre(is_problem(Error, {0, 0}, "other.toy:3: too far")));
  EXPECT_THAT(problems_in("a?", parse_without_ir), ElementsAre(is_problem(Warning, {0, 1}, "too vague")));
  EXPECT_THAT(problems_in("a!", parse_without_ir), ElementsAre(is_problem(Error, {0, 1}, "too loud")));
}

TEST(ToyLanguage, HasAModelOnlyWhereAConfigurationIsBesideIt) {
  const lang::Frontend toy{.name = "Toy", .suffixes = {".toy", ".cfg"}, .configuration = ".cfg"};
  const test::Scratch scratch;
  EXPECT_FALSE(toy.is_model_in_folder(scratch.write("a.toy", "")));
  EXPECT_FALSE(toy.is_model_in_folder(scratch.write("a.cfg", "")));
  EXPECT_TRUE(toy.is_model_in_folder(scratch.path("a.toy")));
}

TEST(Frontends, AreFoundBySuffixOrIdentifier) {
  EXPECT_EQ(lang::frontend_for("a.weft").name, "weft");
  EXPECT_EQ(lang::frontend_for("A.WEFT").name, "weft");
  EXPECT_EQ(lang::frontend_for("untitled:1", "weft").name, "weft");
  EXPECT_EQ(lang::frontend_for("untitled:1", "tlaplus").name, "TLA+");
  EXPECT_EQ(lang::frontend_for("a.m").name, "Murphi");
  EXPECT_EQ(lang::frontend_for("a.unknown").name, "Murphi");
}

}  // namespace
}  // namespace weft::lsp

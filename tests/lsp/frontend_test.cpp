// A language that is in no list, and gives nothing that is optional.

#include "lang/frontend.h"

#include <gmock/gmock.h>

#include "lsp/analysis.h"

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

std::vector<Problem> problems_in(std::string_view text) {
  const lang::Frontend toy{.name = "Toy", .suffixes = {".toy"}, .comment = "#", .parse = parse_toy};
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
}

TEST(Frontends, AreFoundBySuffixOrIdentifier) {
  EXPECT_EQ(lang::frontend_for("a.weft").name, "weft");
  EXPECT_EQ(lang::frontend_for("A.WEFT").name, "weft");
  EXPECT_EQ(lang::frontend_for("untitled:1", "weft").name, "weft");
  EXPECT_EQ(lang::frontend_for("a.m").name, "Murphi");
  EXPECT_EQ(lang::frontend_for("a.unknown").name, "Murphi");
}

}  // namespace
}  // namespace weft::lsp

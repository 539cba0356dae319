#include "cli/common/output_kind.h"

#include <algorithm>
#include <array>
#include <fstream>

#include "base/diagnostic.h"
#include "hw/pipeline/assembly/program.h"

namespace weft::cli {
namespace {

/// How an output begins, and something in it that others' files of that format lack. Users keep the files of earlier
/// releases, so a writer that changes gets a further row.
struct Signature {
  OutputKind kind;
  std::string_view start;
  std::string_view mark;
};

constexpr std::array<Signature, 8> signatures{{
    {OutputKind::Trace, R"({"#meta":{"format":"ITF")", R"("weft":{"version":)"},
    {OutputKind::Trace, "<?xml", R"(font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="12">)"},
    {OutputKind::Trace, "sequenceDiagram\n  participant p0 as ", ""},
    {OutputKind::Trace, "```mermaid\nsequenceDiagram\n  participant p0 as ", ""},
    {OutputKind::Trace, R"((?<host>\S+) (?<clock>\{[^}]*\}) (?<event>.*))", ""},
    {OutputKind::Page, "<!doctype html>", "<title>weft</title>"},
    {OutputKind::Junit, "<?xml", R"(<testsuites name="weft")"},
    {OutputKind::Dependencies, "digraph dependencies {\n  0 [label=\"", ""},
}};

bool holds_assembly(const std::string& path) {
  using hw::pipeline::Isa;
  return std::ranges::any_of(std::array{Isa::Mips, Isa::RiscV}, [&](Isa isa) {
    try {
      hw::pipeline::read_program(Source::read(path), {.isa = isa});
      return true;
    } catch (const InputError&) {
      return false;
    }
  });
}

/// Returns the file's text up to the size of the largest input, without the carriage returns that a checkout may add.
std::string beginning_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (char c = 0; text.size() < Source::max_bytes && file.get(c);) {
    if (c != '\r') text += c;
  }
  return text;
}

}  // namespace

std::string_view name_of(OutputKind kind) {
  switch (kind) {
    case OutputKind::Trace: return "a trace of weft's";
    case OutputKind::Page: return "a report of weft's";
    case OutputKind::Junit: return "a JUnit file of weft's";
    case OutputKind::Dependencies: return "a dependency graph of weft's";
    case OutputKind::Assembly: break;
  }
  return "MIPS or RISC-V assembly";
}

bool holds_output(const std::string& path, OutputKind kind) {
  if (kind == OutputKind::Assembly) return holds_assembly(path);
  const std::string text = beginning_of(path);
  // What follows a diagram in Markdown is somebody's own writing.
  if (const std::size_t fence = text.find("\n```"); text.starts_with("```") && fence != std::string::npos &&
                                                    text.find_first_not_of("`\n", fence) != std::string::npos)
    return false;
  return std::ranges::any_of(signatures, [&](const Signature& each) {
    return each.kind == kind && text.starts_with(each.start) && text.find(each.mark) != std::string::npos;
  });
}

}  // namespace weft::cli

// libFuzzer's way into the reader that WEFT_READER names. See tests/fuzz/run.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "base/diagnostic.h"
#include "explorer/threads.h"
#include "fuzz/readers.h"
#include "reports/check/json.h"
#include "reports/format/diagnostic_text.h"
#include "support/process.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weft;
  static const char* const name = std::getenv("WEFT_READER");
  static const test::Reader& reader = test::reader_named(name == nullptr ? "" : name);
  static const test::Scratch folder;
  explorer::enlarge_main_stack();
  try {
    reader.read(folder.write("input", std::string(data, data + size)));
  } catch (const InputError& refusal) {
    // A refusal quotes the input, which is one more way to go wrong.
    reports::rejection_json(refusal.errors());
    for (const Diagnostic& error : refusal.errors()) reports::to_text(error, reports::Severity::Error, {});
  }
  return 0;
}

#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lsp/analysis.h"
#include "lsp/worker.h"

namespace weft::lsp {

struct Document {
  Buffer buffer;
  std::int64_t version = 0;
  bool is_stale = true;  ///< an analysis has yet to start
  std::unique_ptr<Worker> worker;
  std::chrono::steady_clock::time_point started;
  bool has_outline = false;
  bool is_clean = false;  ///< its analysis has come to the end, and found no error
  AnalysisResult result;
  /// The names from the last analysis without errors, moved along with the edits since.
  std::vector<Declaration> last_clean;
};

/// The open documents, and the analyses that keep up with them.
class Documents {
 public:
  /// This is called whenever an analysis ends, with how it ended.
  using Publish = std::function<void(const Document&, Worker::State)>;

  Documents(Worker::Limits limits, Publish publish) : limits_(limits), publish_(std::move(publish)) {}

  void open(const std::string& uri, const lang::Frontend& language, std::int64_t version, std::string_view text);
  void change(Document& document, std::int64_t version, std::string_view text);
  void close(const std::string& uri);
  /// Whatever has read that file is analysed again.
  void invalidate(const std::string& uri);
  /// Analyses that are nearly through still publish.
  void close_all();
  Document* find(const std::string& uri);

  /// Runs the analyses until `descriptor` can be read.
  void work_until_readable(int descriptor);
  const std::vector<Symbol>& outline(Document& document);
  /// Waits only briefly for the analysis. While that is unfinished or has errors, what is remembered fills its gaps.
  std::optional<Occurrence> occurrence(Document& document, Position position);

 private:
  void start(Document& document);
  void receive(Document& document);
  /// Returns false if the analysis is over, or has been waited for long enough.
  bool receive_soon(Document& document);

  Worker::Limits limits_;
  Publish publish_;
  std::map<std::string, Document> documents_;  ///< documents by URI
};

}  // namespace weft::lsp

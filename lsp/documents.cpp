#include "lsp/documents.h"

#include <poll.h>

#include <algorithm>
#include <iterator>

#include "base/spelling.h"
#include "lsp/protocol.h"

namespace weft::lsp {
namespace {

using Clock = std::chrono::steady_clock;

/// How long after the start of an analysis a request still waits for it.
constexpr std::chrono::milliseconds request_timeout{1000};

bool becomes_readable(int descriptor, Clock::time_point deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
  pollfd watched{descriptor, POLLIN};
  return poll(&watched, 1, static_cast<int>(std::max<std::int64_t>(left, 0))) > 0;
}

/// Returns how far two texts agree, without a word that goes on in either.
template <class Iterator>
std::size_t common_run(const Iterator& a, const Iterator& a_end, const Iterator& b, const Iterator& b_end) {
  auto [left, right] = std::mismatch(a, a_end, b, b_end);
  const bool goes_on = (left != a_end && in_word(*left)) || (right != b_end && in_word(*right));
  while (goes_on && left != a && in_word(*std::prev(left))) --left;
  return left - a;
}

/// Returns the first that has a use there. A cursor at the end of a name is at that name.
std::optional<Occurrence> occurrence_at(const std::vector<Declaration>& declarations, Position position) {
  for (const Declaration& declaration : declarations) {
    for (const Range use : declaration.uses) {
      if (use.start <= position && position <= use.end) return Occurrence{&declaration, use};
    }
  }
  return std::nullopt;
}

/// Moves what is known about the document `uri` along with an edit, and drops the names that it changes.
void follow_edit(std::vector<Declaration>& declarations, const std::string& uri, const Source& before,
                 const Source& after) {
  const std::string_view was = before.text();
  const std::string_view is = after.text();
  if (was == is) return;
  const std::size_t head = common_run(was.begin(), was.end(), is.begin(), is.end());
  const std::size_t most = std::min(was.size(), is.size()) - head;
  const std::size_t tail = std::min(most, common_run(was.rbegin(), was.rend(), is.rbegin(), is.rend()));
  const Range replaced{position_of(before, head), position_of(before, was.size() - tail)};
  const Position new_end = position_of(after, is.size() - tail);
  const auto is_touched = [&](Range range) { return range.start < replaced.end && replaced.start < range.end; };
  const auto shift = [&](Range& range) {
    if (range.start < replaced.start) return;
    for (Position* const each : {&range.start, &range.end}) {
      if (each->line == replaced.end.line) each->character += new_end.character - replaced.end.character;
      each->line += new_end.line - replaced.end.line;
    }
  };
  std::erase_if(declarations,
                [&](const Declaration& each) { return each.location.uri == uri && is_touched(each.location.range); });
  for (Declaration& declaration : declarations) {
    if (declaration.location.uri == uri) shift(declaration.location.range);
    std::erase_if(declaration.uses, is_touched);
    std::ranges::for_each(declaration.uses, shift);
  }
}

void append(AnalysisResult& all, AnalysisResult more) {
  std::ranges::move(more.outline, std::back_inserter(all.outline));
  std::ranges::move(more.declarations, std::back_inserter(all.declarations));
  std::ranges::move(more.problems, std::back_inserter(all.problems));
  std::ranges::move(more.files, std::back_inserter(all.files));
}

}  // namespace

void Documents::open(const std::string& uri, const lang::Frontend& language, std::int64_t version,
                     std::string_view text) {
  documents_[uri] = {{uri, &language, verbatim(path_of(uri), text)}, version};
  invalidate(uri);
}

void Documents::change(Document& document, std::int64_t version, std::string_view text) {
  Buffer& buffer = document.buffer;
  const std::shared_ptr<const Source> before = std::exchange(buffer.source, verbatim(buffer.source->path(), text));
  follow_edit(document.last_clean, buffer.uri, *before, *buffer.source);
  document.version = version;
  invalidate(buffer.uri);
}

void Documents::close(const std::string& uri) {
  documents_.erase(uri);
  invalidate(uri);
}

void Documents::close_all() {
  for (auto& [uri, document] : documents_) start(document);
  for (auto& [uri, document] : documents_) {
    while (receive_soon(document)) continue;
  }
  documents_.clear();
}

void Documents::invalidate(const std::string& uri) {
  const std::string file = identity_of(path_of(uri));
  const auto is_it = [&](const std::string& other) { return identity_of(path_of(other)) == file; };
  for (auto& [name, document] : documents_) {
    // One that is under way may not have said yet what it reads.
    const bool may_read = document.worker && document.result.files.empty();
    if (name != uri && !may_read && std::ranges::none_of(document.result.files, is_it)) continue;
    document.worker.reset();
    document.is_stale = true;
  }
}

Document* Documents::find(const std::string& uri) {
  const auto found = documents_.find(uri);
  return found == documents_.end() ? nullptr : &found->second;
}

void Documents::work_until_readable(int descriptor) {
  // Edits that have piled up are all taken in before anything is analysed.
  while (!becomes_readable(descriptor, Clock::now())) {
    std::vector<pollfd> watched;
    for (auto& [uri, document] : documents_) {
      start(document);
      watched.push_back({document.worker ? document.worker->descriptor() : -1, POLLIN});
    }
    watched.push_back({descriptor, POLLIN});
    poll(watched.data(), watched.size(), -1);
    auto ready = watched.begin();
    for (auto& [uri, document] : documents_) {
      if ((ready++)->revents != 0) receive(document);
    }
  }
}

const std::vector<Symbol>& Documents::outline(Document& document) {
  start(document);
  while (document.worker && !document.has_outline) receive(document);
  return document.result.outline;
}

std::optional<Occurrence> Documents::occurrence(Document& document, Position position) {
  start(document);
  while (!occurrence_at(document.result.declarations, position) && receive_soon(document)) continue;
  const std::optional<Occurrence> found = occurrence_at(document.result.declarations, position);
  return found || document.is_clean ? found : occurrence_at(document.last_clean, position);
}

void Documents::start(Document& document) {
  if (!std::exchange(document.is_stale, false)) return;
  document.result = {};
  document.has_outline = false;
  document.is_clean = false;
  document.started = Clock::now();
  document.worker = std::make_unique<Worker>(limits_, [&](const Worker::Send& send) {
    Workspace workspace;
    for (const auto& [uri, each] : documents_) workspace[identity_of(each.buffer.source->path())] = each.buffer;
    // One file may be open under two names.
    workspace[identity_of(document.buffer.source->path())] = document.buffer;
    analyse(document.buffer, workspace, [&](const AnalysisResult& result) { send(encode(result)); });
  });
}

bool Documents::receive_soon(Document& document) {
  if (!document.worker || !becomes_readable(document.worker->descriptor(), document.started + request_timeout))
    return false;
  receive(document);
  return true;
}

void Documents::receive(Document& document) {
  for (const std::string& line : document.worker->receive()) {
    append(document.result, decode(line));
    document.has_outline = true;
  }
  const Worker::State state = document.worker->state();
  if (state == Worker::State::Running) return;
  document.worker.reset();
  document.is_clean = state == Worker::State::Done &&
                      std::ranges::count(document.result.problems, Problem::Severity::Error, &Problem::severity) == 0;
  if (document.is_clean) document.last_clean = document.result.declarations;
  publish_(document, state);
}

}  // namespace weft::lsp

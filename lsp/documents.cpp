#include "lsp/documents.h"

#include <poll.h>

#include <algorithm>

#include "lsp/protocol.h"

namespace weft::lsp {
namespace {

using Clock = std::chrono::steady_clock;

/// How long after the start of an analysis a request still waits for it.
constexpr std::chrono::milliseconds patience{1000};

bool becomes_readable(int descriptor, Clock::time_point deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
  pollfd watched{descriptor, POLLIN};
  return poll(&watched, 1, static_cast<int>(std::max<std::int64_t>(left, 0))) > 0;
}

}  // namespace

void Documents::open(const std::string& uri, const lang::Frontend& language, std::int64_t version,
                     std::string_view text) {
  documents_[uri] = {{uri, &language, verbatim(path_of(uri), text)}, version};
  touch(uri);
}

void Documents::change(Document& document, std::int64_t version, std::string_view text) {
  Buffer& buffer = document.buffer;
  const std::shared_ptr<const Source> before = std::exchange(buffer.source, verbatim(buffer.source->path(), text));
  follow_edit(document.remembered, buffer.uri, *before, *buffer.source);
  document.version = version;
  touch(buffer.uri);
}

void Documents::close(const std::string& uri) {
  documents_.erase(uri);
  touch(uri);
}

void Documents::close_all() {
  for (auto& [uri, document] : documents_) start(document);
  for (auto& [uri, document] : documents_) {
    while (receive_soon(document)) continue;
  }
  documents_.clear();
}

void Documents::touch(const std::string& uri) {
  const std::string file = identity_of(path_of(uri));
  const auto is_it = [&](const std::string& other) { return identity_of(path_of(other)) == file; };
  for (auto& [name, document] : documents_) {
    // One that is under way may not have said yet what it reads.
    const bool may_read = document.worker && document.findings.files.empty();
    if (name != uri && !may_read && std::ranges::none_of(document.findings.files, is_it)) continue;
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
  return document.findings.outline;
}

std::optional<Mention> Documents::mention(Document& document, Position position) {
  start(document);
  while (!mention_at(document.findings.meanings, position) && receive_soon(document)) continue;
  const std::optional<Mention> found = mention_at(document.findings.meanings, position);
  return found || document.is_sound ? found : mention_at(document.remembered, position);
}

void Documents::start(Document& document) {
  if (!std::exchange(document.is_stale, false)) return;
  document.findings = {};
  document.has_outline = false;
  document.is_sound = false;
  document.started = Clock::now();
  document.worker = std::make_unique<Worker>(limits_, [&](const Worker::Send& send) {
    Workspace workspace;
    for (const auto& [uri, each] : documents_) workspace[identity_of(each.buffer.source->path())] = each.buffer;
    // One file may be open under two names.
    workspace[identity_of(document.buffer.source->path())] = document.buffer;
    analyse(document.buffer, workspace, [&](const Findings& findings) { send(encode(findings)); });
  });
}

bool Documents::receive_soon(Document& document) {
  if (!document.worker || !becomes_readable(document.worker->descriptor(), document.started + patience)) return false;
  receive(document);
  return true;
}

void Documents::receive(Document& document) {
  for (const std::string& line : document.worker->receive()) {
    document.findings.add(decode(line));
    document.has_outline = true;
  }
  const Worker::State state = document.worker->state();
  if (state == Worker::State::Running) return;
  document.worker.reset();
  document.is_sound = state == Worker::State::Done && !document.findings.has_errors();
  if (document.is_sound) document.remembered = document.findings.meanings;
  publish_(document, state);
}

}  // namespace weft::lsp

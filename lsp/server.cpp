#include "lsp/server.h"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <utility>

#include "base/spelling.h"
#include "lsp/documents.h"
#include "lsp/protocol.h"
#include "lsp/transport.h"

namespace weft::lsp {
namespace {

enum class ErrorCode : std::int16_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerNotInitialized = -32002,
};

struct ResponseError : std::runtime_error {
  ResponseError(ErrorCode why, const std::string& message) : std::runtime_error(message), code(why) {}
  ErrorCode code;
};

void send(Json message) {
  message["jsonrpc"] = "2.0";
  write_all(STDOUT_FILENO, framed(to_text(message)));
}

/// A notification gets no answer, so what is wrong with one goes to the client's log.
void send_error(const Json* id, ErrorCode code, const std::string& message) {
  if (id == nullptr) {
    send({{"method", "window/logMessage"}, {"params", {{"type", 1}, {"message", message}}}});
  } else {
    send({{"id", *id}, {"error", {{"code", code}, {"message", message}}}});
  }
}

std::string uri_in(const Json& params) { return params.at("textDocument").at("uri"); }

Position position_in(const Json& params) {
  const Json& line = params.at("position").at("line");
  const Json& character = params.at("position").at("character");
  if (!line.is_number_unsigned() || !character.is_number_unsigned())
    throw ResponseError(ErrorCode::InvalidParams, "a position is two whole numbers, counted from 0");
  return {line, character};
}

class Server {
 public:
  explicit Server(const ServerOptions& options)
      : options_(options), documents_(options.limits, std::bind_front(&Server::publish, this)) {}

  bool run() {
    Frames frames;
    while (!exits_) {
      if (const std::optional<std::string> content = frames.next()) {
        handle(Json::parse(*content, nullptr, /*allow_exceptions=*/false));
        continue;
      }
      documents_.work_until_readable(STDIN_FILENO);
      const std::string arrived = read_some(STDIN_FILENO);
      frames.add(arrived);
      exits_ = arrived.empty();
    }
    return phase_ == Phase::ShutDown;
  }

 private:
  enum class Phase : std::uint8_t { New, Serving, ShutDown };

  void handle(const Json& message) {
    const Json null;
    const auto member = [&](const char* key) { return message.contains(key) ? &message[key] : nullptr; };
    const Json* id = member("id");
    const Json* const method = member("method");
    if (method == nullptr && (message.contains("result") || message.contains("error"))) return;
    const bool has_bad_id = id != nullptr && !id->is_string() && !id->is_number();
    if (has_bad_id || method == nullptr || !method->is_string()) {
      if (id == nullptr || has_bad_id) id = &null;
      if (message.is_discarded()) {
        send_error(id, ErrorCode::ParseError, "expected a 'Content-Length' header, and that many bytes of JSON");
      } else {
        send_error(id, ErrorCode::InvalidRequest,
                   "expected an object with a 'method', and a number or a string as its 'id'");
      }
      return;
    }
    const Json& params = message.contains("params") ? message["params"] : null;
    try {
      if (id == nullptr) {
        handle_notification(*method, params);
      } else {
        const Json result = handle_request(*method, params);
        send({{"id", *id}, {"result", result}});
      }
    } catch (const ResponseError& error) {
      send_error(id, error.code, error.what());
    } catch (const Json::exception& error) {
      send_error(id, ErrorCode::InvalidParams, method->get<std::string>() + ": " + error.what());
    }
  }

  Json handle_request(const std::string& method, const Json& params) {
    if (phase_ == Phase::ShutDown) throw ResponseError(ErrorCode::InvalidRequest, "the server has been shut down");
    if (method == "initialize") return initialize(params);
    if (phase_ == Phase::New) throw ResponseError(ErrorCode::ServerNotInitialized, "'initialize' must come first");
    if (method == "shutdown") {
      phase_ = Phase::ShutDown;
      documents_.close_all();
      return nullptr;
    }
    if (method == "textDocument/documentSymbol")
      return symbols(documents_.outline(document_in(params)), uri_in(params), client_);
    if (method != "textDocument/definition" && method != "textDocument/hover")
      throw ResponseError(ErrorCode::MethodNotFound, "there is no method '" + method + "'");
    Document& document = document_in(params);
    const std::optional<Occurrence> occurrence = documents_.occurrence(document, position_in(params));
    if (!occurrence) return nullptr;
    if (method == "textDocument/definition") return definition(*occurrence);
    const lang::Frontend& language = *document.buffer.language;
    return hover(*occurrence, lower_case(language.identifier.empty() ? language.name : language.identifier), client_);
  }

  Json initialize(const Json& params) {
    if (phase_ != Phase::New) throw ResponseError(ErrorCode::InvalidRequest, "'initialize' comes only once");
    client_ = capabilities_in(params.at("capabilities"));
    phase_ = Phase::Serving;
    constexpr int whole_text = 1;
    return {{"capabilities",
             {{"textDocumentSync", {{"openClose", true}, {"change", whole_text}, {"save", true}}},
              {"definitionProvider", true},
              {"hoverProvider", true},
              {"documentSymbolProvider", true}}},
            {"serverInfo", {{"name", "weft"}, {"version", options_.version}}}};
  }

  /// The protocol has a server drop the notifications that it does not know, and those that come out of turn.
  void handle_notification(const std::string& method, const Json& params) {
    exits_ = method == "exit";
    if (phase_ != Phase::Serving) return;
    if (method == "textDocument/didOpen") {
      const Json& item = params.at("textDocument");
      const Json& language = item.at("languageId");
      documents_.open(uri_in(params),
                      lang::frontend_for(uri_in(params), language.is_string() ? language.get<std::string>() : ""),
                      item.at("version"), item.at("text").get<std::string>());
    } else if (method == "textDocument/didChange") {
      for (const Json& change : params.at("contentChanges")) {
        if (change.contains("range"))
          throw ResponseError(ErrorCode::InvalidParams, "a change must give the whole text");
        documents_.change(document_in(params), params.at("textDocument").at("version"),
                          change.at("text").get<std::string>());
      }
    } else if (method == "textDocument/didClose") {
      documents_.close(uri_in(params));
      send_diagnostics({{"uri", uri_in(params)}}, {});
    } else if (method == "textDocument/didSave") {
      documents_.invalidate(uri_in(params));
    } else if (method == "workspace/didChangeWatchedFiles") {
      for (const Json& change : params.at("changes")) documents_.invalidate(change.at("uri"));
    }
  }

  Document& document_in(const Json& params) {
    Document* const document = documents_.find(uri_in(params));
    if (document == nullptr) throw ResponseError(ErrorCode::InvalidParams, uri_in(params) + " is not open");
    return *document;
  }

  std::string reason_for(Worker::State end) const {
    if (end == Worker::State::OutOfTime)
      return "reading it takes longer than " + options_.time_limit_option + " allows";
    if (end == Worker::State::OutOfMemory)
      return "reading it takes more memory than " + options_.memory_limit_option + " allows";
    return "weft failed while reading it";
  }

  void publish(const Document& document, Worker::State end) const {
    std::vector<Problem> problems = document.result.problems;
    if (end != Worker::State::Done)
      problems.push_back({Problem::Severity::Warning, {}, "not all of this model was checked: " + reason_for(end)});
    send_diagnostics({{"uri", document.buffer.uri}, {"version", document.version}}, problems);
  }

  void send_diagnostics(Json params, const std::vector<Problem>& problems) const {
    params["diagnostics"] = diagnostics(problems, client_);
    send({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(params)}});
  }

  const ServerOptions& options_;
  Documents documents_;
  ClientCapabilities client_;
  Phase phase_ = Phase::New;
  bool exits_ = false;
};

}  // namespace

bool serve(const ServerOptions& options) { return Server(options).run(); }

}  // namespace weft::lsp

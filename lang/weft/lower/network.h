#pragma once

#include <cstddef>
#include <map>
#include <utility>

#include "lang/weft/lower/part.h"
#include "lang/weft/semantics/channels.h"
#include "lang/weft/semantics/references.h"

namespace weft::weftlang {

/// Lowers the `network` declaration, `send`, `broadcast`, handlers and `in_flight`.
class NetworkLowering : LoweringPart {
 public:
  /// Adds to `sent` each message that the code sends.
  NetworkLowering(Lowering& lowering, Inferred::Routes& sent, FairnessGroups& groups, const ReferenceLog& log)
      : LoweringPart(lowering), sent_(sent), fairness_groups_(groups), log_(log) {}

  const Network& network(Span use);
  void send_statement(const Expr& statement);
  void lower_handler(const Decl& decl, Actor& node);
  /// Adds the rules that lose and repeat messages.
  void lower_faults();
  Operand in_flight(const Expr& call);

  /// Is it `in_flight()`, the messages of all channels? They are looked at where they are, and never gathered.
  bool is_all_in_flight(const Expr& expr) const;
  const Type& any_message();
  Domain messages_in_flight(const Expr& call);
  ExprPtr count_in_flight(const Expr& call);
  ExprPtr is_in_flight(const Expr& message, const Expr& call);

 private:
  Network network_from(const Expr& written);
  const Route& route(Actor& from, Actor& to);
  const Route& route(const Inferred::Ends& ends);
  void lower_delivery(const Decl& decl, const Route& route, std::size_t exercised);
  void count_repetition();
  void lower_repeated_delivery(const Decl& decl, const Route& route, std::size_t exercised);
  void add_delivery(const Decl& decl, RuleHeader header, const Route& route, const ExprPtr& sender,
                    const Operand& message, ir::Block removal, std::size_t exercised);
  Domain all_channels(const Expr& call);

  Inferred::Routes& sent_;
  FairnessGroups& fairness_groups_;
  const ReferenceLog& log_;
  std::map<const Decl*, Network> networks_;
  std::map<std::pair<const Actor*, const Actor*>, Route> routes_;
  const ir::Variable* odd_repetition_ = nullptr;
  const Type* any_message_ = nullptr;
};

}  // namespace weft::weftlang

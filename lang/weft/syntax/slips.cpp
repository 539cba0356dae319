#include "lang/weft/syntax/slips.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "lang/weft/syntax/walk.h"

namespace weft::weftlang {
namespace {

/// Is there a `break` of the loop that `code` stands in?
bool has_break(const syntax::Expr& code) {
  using enum syntax::Expr::Kind;
  const bool is_loop = code.kind == For || code.kind == While || code.kind == Loop;
  return code.kind == Break || any_part(code, [&](const syntax::Expr& part) {
           return (!is_loop || &part != code.operands.back().get()) && has_break(part);
         });
}

/// Whatever the parameters are.
bool never_completes(const syntax::Expr& code) {
  using enum syntax::Expr::Kind;
  switch (code.kind) {
    case Return:
    case Break:
    case Continue: return true;
    case Block:
    case Lock:
    case Atomic:
    case Labelled: return !code.operands.empty() && never_completes(*code.operands.back());
    case If: return code.operands.size() == 3 && never_completes(code[1]) && never_completes(code[2]);
    case Match:
      return std::ranges::all_of(code.arms, [](const syntax::Arm& arm) { return never_completes(*arm.body); });
    case While: return code[0].kind == Boolean && code[0].number != 0 && !has_break(code[1]);
    case Loop: return !has_break(code[0]);
    default: return false;
  }
}

std::string_view indentation_at(Span span) {
  const std::string_view line = span.source->line(span.line());
  return line.substr(0, line.find_first_not_of(" \t\u00a0"));
}

bool has_function(const syntax::Decl& node, std::string_view name) {
  return std::ranges::any_of(node.members, [&](const syntax::DeclPtr& each) {
    return each->kind == syntax::Decl::Kind::Function && each->name.text() == name;
  });
}

bool names_instance(const syntax::Expr& expr, std::string_view node) {
  return (expr.kind == syntax::Expr::Kind::Index ? expr[0] : expr).span.text() == node;
}

std::string without_blanks(Span span) {
  std::string text(span.text());
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t'; });
  return text;
}

/// By something other than itself. In a node, the node's own function hides one of the top level.
bool is_called(const syntax::Decl& function, const Module& design) {
  const std::string_view name = function.name.text();
  const auto calls_from = [&](const syntax::Decl* node) -> ExprTest {
    const bool means_member = node != nullptr && has_function(*node, name);
    const bool means_it = function.owner ? means_member && node->name.text() == function.owner->text() : !means_member;
    return [&function, name, means_it](const syntax::Expr& code) {
      return occurs_in(code, [&](const syntax::Expr& part) {
        return part.kind == syntax::Expr::Kind::Call && part.word() == name &&
               (part.operands.empty() ? means_it : function.owner && names_instance(part[0], function.owner->text()));
      });
    };
  };
  const auto calls = [&](const syntax::DeclPtr& decl, const syntax::Decl* node) {
    return decl.get() != &function && any_part(*decl, calls_from(node));
  };
  const auto has_call = [&](const syntax::DeclPtr& decl) {
    return calls(decl, nullptr) ||
           std::ranges::any_of(decl->members, [&](const syntax::DeclPtr& each) { return calls(each, decl.get()); });
  };
  return std::ranges::any_of(design.declarations, has_call) ||
         std::ranges::any_of(design.settings, [&](const auto& each) { return calls_from(nullptr)(*each.second); });
}

}  // namespace

void check_successor(const syntax::Expr& before, const syntax::Expr& statement) {
  const Span span = statement.span;
  const bool starts_line = indentation_at(span).end() == span.text().begin();
  const bool has_minus = starts_line && span.text().starts_with('-');
  const char* const advice =
      "a line that starts with '-' is a statement of its own; put the '-' at the end of the line before";
  if (has_minus && !indentation_at(before.span).starts_with(indentation_at(span))) throw InputError(span, advice);
  if (never_completes(before))
    throw InputError(span, has_minus ? advice : "this is never reached, since the statement before it does not end");
}

bool is_empty_statement(const syntax::Expr& statement) {
  using enum syntax::Expr::Kind;
  const auto is_empty = [](const syntax::ExprPtr& body) {
    return (body->kind == Block && body->operands.empty()) || is_empty_statement(*body);
  };
  return (statement.kind == For && is_empty(statement.operands.back())) ||
         (statement.kind == If && std::ranges::all_of(std::span(statement.operands).subspan(1), is_empty));
}

bool is_self_assignment(const syntax::Expr& statement) {
  using enum syntax::Expr::Kind;
  return statement.kind == Assign && statement.op == "=" &&
         without_blanks(statement[0].span) == without_blanks(statement[1].span) &&
         !occurs_in(statement[0], [](const syntax::Expr& part) { return part.kind == Call || part.is_statement(); });
}

bool is_stuttering_rule(const syntax::Expr& statement, const Module& design) {
  const auto is_its_body = [&](const syntax::DeclPtr& decl) {
    return decl->kind == syntax::Decl::Kind::Rule && decl->parameters.empty() && decl->body->operands.size() == 1 &&
           decl->body->operands.front().get() == &statement;
  };
  return std::ranges::any_of(design.declarations, [&](const syntax::DeclPtr& decl) {
    return is_its_body(decl) || std::ranges::any_of(decl->members, is_its_body);
  });
}

void check_added_functions(const syntax::Decl& variant, const Module& design) {
  for (const syntax::DeclPtr& change : variant.members) {
    // One that replaces another stands in the design as a copy, which knows that other.
    const auto is_or_has_it = [&](const syntax::DeclPtr& decl) {
      return decl == change || std::ranges::count(decl->members, change) > 0;
    };
    if (change->kind != syntax::Decl::Kind::Function || std::ranges::none_of(design.declarations, is_or_has_it) ||
        is_called(*change, design))
      continue;
    const std::string_view name = change->name.text();
    std::vector<std::string> others;
    std::string hint;
    for (const syntax::DeclPtr& decl : design.declarations) {
      if (decl->kind == syntax::Decl::Kind::Function && decl != change) others.emplace_back(decl->name.text());
      for (const syntax::DeclPtr& each : decl->members) {
        if (each->kind != syntax::Decl::Kind::Function || each == change) continue;
        others.push_back(fmt::format("{}.{}", decl->name.text(), each->name.text()));
        if (each->name.text() == name) hint = fmt::format("; did you mean '{}'?", others.back());
      }
    }
    throw InputError(change->name, fmt::format("'{}' replaces no function, and nothing calls it{}", name,
                                               hint.empty() ? did_you_mean(name, others) : hint));
  }
}

}  // namespace weft::weftlang

#include "support/checking.h"

#include <fmt/format.h>

#include <deque>

#include "lang/weft/reader.h"
#include "reports/check/json.h"
#include "reports/words.h"

namespace weft::test {

std::unique_ptr<const ir::Model> read_murphi(const std::string& text) {
  return murphi::read(std::make_shared<const Source>("model.m", text), {.loop_limit = 1000});
}

std::unique_ptr<const ir::Model> read_weft(const std::string& text) {
  const weftlang::Program program(std::make_shared<const Source>("model.weft", text));
  return weftlang::read(program, std::string(lang::default_variant), {.loop_limit = 1000});
}

properties::Verdict check(const ir::Model& model, Settings settings) {
  lang::ModelSystem system(model, {settings.engine, settings.symmetry});
  explorer::Control control;
  return properties::check(system, {.threads = settings.threads, .deadlock = settings.deadlock, .por = settings.por},
                           control);
}

std::string summary(const properties::Verdict& verdict) {
  if (verdict.violation) return fmt::format("{} {}", name_of(verdict.violation->flaw.kind), verdict.violation->steps());
  return fmt::format("{} {} {}", reports::name_of(verdict.outcome), verdict.counts.states, verdict.counts.transitions);
}

std::string full_answer(const properties::Verdict& verdict) { return reports::to_json({.verdict = verdict}); }

std::set<lts::State> reachable_states(const ir::Model& model, std::size_t most) {
  lang::ModelSystem system(model, {lang::EngineChoice::Interpret, false});
  const auto stepper = system.stepper();
  std::set<lts::State> seen;
  std::deque<lts::State> queue;
  const auto add = [&](const explorer::Expansion& expansion) {
    for (std::size_t i = 0; i < expansion.successors.size() && seen.size() < most; ++i) {
      const lts::State state = lts::copy_of(expansion.successors[i]);
      if (seen.insert(state).second) queue.push_back(state);
    }
  };
  for (add(stepper->start()); !queue.empty() && seen.size() < most; queue.pop_front()) {
    add(stepper->expand(lts::States(queue.front())));
  }
  return seen;
}

}  // namespace weft::test

#include "smt/solver.h"

#include <z3++.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stdexcept>
#include <thread>

namespace weft::smt {

struct Solver::Z3 {
  explicit Z3(Logic logic)
      : solver(logic == Logic::Boolean ? z3::solver(context, "QF_FD") : z3::solver(context, z3::solver::simple())) {
    solver.set("ctrl_c", false);  // or Z3 takes over SIGINT while it solves
    add(context.bool_val(false));
  }

  Bool add(const z3::expr& formula) {
    formulas.push_back(formula);
    formulas.push_back(!formula);
    return {static_cast<std::uint32_t>(formulas.size() - 2)};
  }
  z3::symbol fresh_name() { return context.int_symbol(names++); }
  const z3::expr& operator[](Bool formula) const { return formulas[formula.code]; }
  const z3::expr& operator[](Int number) const { return integers[static_cast<std::size_t>(number)]; }

  z3::context context;
  z3::solver solver;
  z3::model model{context};
  std::vector<z3::expr> formulas;  ///< by Bool::code
  std::vector<z3::expr> integers;
  int names = 0;
  bool interrupted = false;
};

Solver::Solver(Logic logic) : z3_(std::make_unique<Z3>(logic)) {}
Solver::~Solver() = default;

Solver::Bool Solver::boolean() { return z3_->add(z3_->context.constant(z3_->fresh_name(), z3_->context.bool_sort())); }

Solver::Int Solver::integer(std::int64_t least, std::int64_t most) {
  const auto number = static_cast<Int>(z3_->integers.size());
  z3_->integers.push_back(z3_->context.constant(z3_->fresh_name(), z3_->context.int_sort()));
  require(!at_most(number, least - 1));
  require(at_most(number, most));
  return number;
}

Solver::Bool Solver::precedes(Int first, std::int64_t gap, Int second) {
  return z3_->add((*z3_)[first] - (*z3_)[second] <= z3_->context.int_val(-gap));
}

Solver::Bool Solver::at_most(Int number, std::int64_t bound) {
  return z3_->add((*z3_)[number] <= z3_->context.int_val(bound));
}

Solver::Bool Solver::all_of(const std::vector<Bool>& parts) {
  z3::expr_vector open(z3_->context);
  Bool last = always;
  for (const Bool part : parts) {
    if (part == never) return never;
    if (part != always) open.push_back((*z3_)[last = part]);
  }
  return open.size() <= 1 ? last : z3_->add(z3::mk_and(open));
}

void Solver::require_any(const std::vector<Bool>& clause) {
  z3::expr_vector open(z3_->context);
  for (const Bool literal : clause) {
    if (literal == always) return;
    if (literal != never) open.push_back((*z3_)[literal]);
  }
  z3_->solver.add(open.empty() ? (*z3_)[never] : z3::mk_or(open));
}

void Solver::require_at_most(std::span<const Term> sum, std::int64_t bound) {
  z3::expr_vector conditions(z3_->context);
  std::vector<int> weights;
  std::int64_t total = 0;
  for (const Term& term : sum) {
    if (term.condition == always) bound -= term.weight;
    if (term.condition == always || term.condition == never || term.weight == 0) continue;
    if (term.weight > max_sum - total) throw std::overflow_error("a sum is too large for Z3");
    total += term.weight;
    conditions.push_back((*z3_)[term.condition]);
    weights.push_back(static_cast<int>(term.weight));
  }
  if (bound < 0) {
    require(never);
  } else if (bound < total) {
    z3_->solver.add(z3::pble(conditions, weights.data(), static_cast<int>(bound)));
  }
}

void Solver::require_at_least(std::span<const Term> sum, std::int64_t bound) {
  std::vector<Term> missing;
  std::int64_t total = 0;
  for (const Term& term : sum) {
    missing.push_back({!term.condition, term.weight});
    total += term.weight;
  }
  require_at_most(missing, total - bound);
}

Solver::Answer Solver::solve(const std::function<bool()>& stopped, unsigned conflicts) {
  // An interrupt may catch Z3 halfway through rewriting its constraints, so nothing that it says later is trusted.
  if (z3_->interrupted || stopped()) return Answer::Unknown;
  z3_->solver.set("max_conflicts", conflicts);
  std::jthread watcher([&](const std::stop_token& done) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleep;
    while (!sleep.wait_for(lock, done, std::chrono::milliseconds(5), [&] { return done.stop_requested(); })) {
      if (!stopped()) continue;
      z3_->interrupted = true;
      Z3_solver_interrupt(z3_->context, z3_->solver);
    }
  });
  const Z3_lbool answer = Z3_solver_check(z3_->context, z3_->solver);
  watcher = {};
  if (z3_->interrupted) return Answer::Unknown;
  z3_->context.check_error();
  if (answer == Z3_L_UNDEF) return Answer::Unknown;
  if (answer == Z3_L_FALSE) return Answer::Unsatisfiable;
  z3_->model = z3_->solver.get_model();
  return Answer::Satisfiable;
}

bool Solver::value(Bool formula) const { return z3_->model.eval((*z3_)[formula], true).is_true(); }

std::int64_t Solver::value(Int number) const { return z3_->model.eval((*z3_)[number], true).get_numeral_int64(); }

}  // namespace weft::smt

#include "properties/trace.h"

#include <array>
#include <utility>

namespace weft::properties {

struct Trace::Content {
  struct Recent {
    std::size_t index = 0;
    std::shared_ptr<const lts::Datum> state;
  };

  bool is_packed() const { return source.system != nullptr; }

  lts::StateView packed(std::size_t index) const {
    const std::size_t width = source.system->width();
    return std::span(run.states).subspan(index * width, width);
  }

  /// It is made late, since the System may yet give up a reduction, and no Stepper may be alive then.
  explorer::Replayer& replayer() {
    source.poll();
    if (!model) model = source.system->replayer();
    return *model;
  }

  std::vector<TraceStep> worded;
  PackedRun run;
  TraceSource source;
  std::unique_ptr<explorer::Replayer> model;
  std::array<Recent, 2> recent;  ///< a report compares each state with the one before
};

Trace::Trace() = default;

Trace::Trace(std::vector<TraceStep> steps) : content_(std::make_shared<Content>()), size_(steps.size()) {
  content_->worded = std::move(steps);
}

Trace::Trace(PackedRun run, TraceSource source)
    : content_(std::make_shared<Content>()), size_(run.steps.size() + (run.failed ? 1 : 0)) {
  content_->run = std::move(run);
  content_->source = std::move(source);
}

bool Trace::fails(std::size_t index) const {
  return content_->is_packed() ? index == content_->run.steps.size() : !content_->worded[index].state;
}

lts::StepDescription Trace::step(std::size_t index) const {
  Content& all = *content_;
  if (!all.is_packed()) return all.worded[index].step;
  if (fails(index)) return all.run.failed.value_or(lts::StepDescription{});
  const lts::StateView from = index == 0 ? lts::StateView() : all.packed(index - 1);
  return all.replayer().describe_step(from, all.run.steps[index], all.packed(index));
}

std::shared_ptr<const lts::Datum> Trace::state(std::size_t index) const {
  Content& all = *content_;
  if (!all.is_packed()) {
    const std::optional<lts::Datum>& state = all.worded[index].state;
    return state ? std::shared_ptr<const lts::Datum>(content_, &*state) : nullptr;
  }
  if (fails(index)) return nullptr;
  Content::Recent& recent = all.recent[index % all.recent.size()];
  if (!recent.state || recent.index != index) {
    recent = {};
    recent = {index, std::make_shared<const lts::Datum>(all.replayer().describe_state(all.packed(index)))};
  }
  return recent.state;
}

std::vector<lts::ActorStatus> Trace::actors(std::size_t index) const {
  Content& all = *content_;
  if (!all.is_packed()) return all.worded[index].actors;
  return fails(index) ? std::vector<lts::ActorStatus>() : all.replayer().describe_actors(all.packed(index));
}

const std::vector<TraceStep>& Trace::steps() const {
  static const std::vector<TraceStep> none;
  if (!content_) return none;
  for (std::size_t i = content_->worded.size(); i < size_; ++i) {
    const std::shared_ptr<const lts::Datum> after = state(i);
    content_->worded.push_back({step(i), after ? std::optional(*after) : std::nullopt, actors(i)});
  }
  return content_->worded;
}

}  // namespace weft::properties

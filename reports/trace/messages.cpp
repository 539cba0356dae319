#include "reports/trace/messages.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <tuple>

#include "reports/trace/changes.h"

namespace weft::reports {
namespace {

using lts::Transfer;
using Delivery = MessageInFlight::Delivery;

/// Follows the channels through a trace.
class Network {
 public:
  void apply(const Transfer& transfer, std::size_t step) {
    std::vector<std::size_t>& channel = channels_[{transfer.from, transfer.to}];
    if (transfer.kind == Transfer::Kind::Send) {
      channel.push_back(messages_.size());
      messages_.push_back({transfer.from, transfer.to, transfer.message, step});
      return;
    }
    const auto place = find(channel, transfer);
    if (transfer.kind == Transfer::Kind::Repeat) {
      const MessageInFlight original = messages_[*place];
      channel.insert(std::next(place), messages_.size());
      messages_.push_back({original.from, original.to, original.text, original.sent, step});
      return;
    }
    // A persistent message may be read again.
    MessageInFlight& message = messages_[*place].delivery == Delivery::Undelivered
                                   ? messages_[*place]
                                   : messages_.emplace_back(messages_[*place]);
    message.delivery = transfer.kind == Transfer::Kind::Lose ? Delivery::Lost : Delivery::Received;
    message.ended = step;
    if (transfer.kind != Transfer::Kind::Read) channel.erase(place);
  }

  std::vector<MessageInFlight> take() { return std::move(messages_); }

 private:
  std::vector<std::size_t>::iterator find(std::vector<std::size_t>& channel, const Transfer& transfer) const {
    if (transfer.position && *transfer.position < channel.size())
      return channel.begin() + static_cast<std::ptrdiff_t>(*transfer.position);
    // The bags within a message are sorted once it is in the channel, so it may be spelt in another order.
    const auto distance = [&](std::size_t i) {
      const MessageInFlight& message = messages_[i];
      return std::tuple(!std::ranges::is_permutation(message.text, transfer.message), message.text != transfer.message,
                        message.delivery != Delivery::Undelivered);
    };
    const auto place = std::ranges::min_element(channel, {}, distance);
    if (place == channel.end() || std::get<0>(distance(*place)))
      throw std::logic_error("a trace takes a message that was never sent");
    return place;
  }

  std::vector<MessageInFlight> messages_;
  std::map<std::pair<std::string, std::string>, std::vector<std::size_t>> channels_;
};

}  // namespace

std::vector<MessageInFlight> messages_of(const properties::Trace& trace) {
  Network network;
  for (std::size_t step = 0; step < trace.size(); ++step) {
    for (const Transfer& transfer : trace.step(step).transfers) network.apply(transfer, step);
  }
  return network.take();
}

std::vector<std::string> participants_of(const properties::Trace& trace) {
  constexpr std::size_t most_with_bystanders = 12;
  if (trace.empty()) return {};
  std::set<std::string> active;
  for (std::size_t i = 0; i < trace.size(); ++i) {
    const lts::StepDescription step = trace.step(i);
    active.insert(step.actor);
    for (const Transfer& transfer : step.transfers) active.insert(transfer.to);
  }
  std::vector<std::string> participants;
  const std::vector<lts::ActorStatus> actors = trace.actors(0);
  for (const lts::ActorStatus& each : actors) {
    if (actors.size() <= most_with_bystanders || active.contains(each.actor)) participants.push_back(each.actor);
  }
  return participants;
}

std::vector<std::string> undrawn_effects(const properties::Trace& trace, std::size_t index) {
  const lts::StepDescription step = trace.step(index);
  std::vector<std::string> items = step.remarks;
  for (const Transfer& each : step.transfers) std::erase(items, fmt::format("sends {} to {}", each.message, each.to));
  std::ranges::copy(changes(trace, index), std::back_inserter(items));
  return items;
}

}  // namespace weft::reports

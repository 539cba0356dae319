#include "hw/schedule/optimum/walk.h"

#include <algorithm>
#include <span>

namespace weft::hw::schedule {

DepthFirstSearch::Status DepthFirstSearch::advance(std::size_t nodes) {
  for (; nodes > 0; --nodes) {
    if (frames_.size() == depth_) frames_.emplace_back();
    Frame& frame = frames_[depth_];
    frame.untried.clear();
    const Space::Node node = space_->branch(frame.untried);
    if (node == Space::Node::Complete) return Status::Found;
    if (node == Space::Node::Dead) frame.untried.clear();
    frame.whole = node == Space::Node::Open;
    std::ranges::reverse(frame.untried);
    if (!backtrack()) return Status::Exhausted;
  }
  return Status::Paused;
}

bool DepthFirstSearch::backtrack() {
  for (; frames_[depth_].untried.empty(); --depth_) {
    if (frames_[depth_].whole) space_->exhausted();
    if (depth_ == 0) return false;
    space_->undo();
  }
  Frame& frame = frames_[depth_++];
  frame.taken = frame.untried.back();
  frame.untried.pop_back();
  space_->apply(frame.taken);
  return true;
}

bool DepthFirstSearch::can_split() const {
  return std::ranges::any_of(std::span(frames_).first(depth_),
                             [](const Frame& frame) { return !frame.untried.empty(); });
}

DepthFirstSearch DepthFirstSearch::split(std::unique_ptr<Space> space) {
  DepthFirstSearch other(std::move(space));
  for (Frame& frame : frames_) {
    frame.whole = false;
    Frame& copy = other.frames_.emplace_back(Frame{.taken = frame.taken, .whole = false});
    if (!frame.untried.empty()) {
      const auto middle = frame.untried.begin() + (std::ssize(frame.untried) / 2);
      copy.untried.assign(middle, frame.untried.end());
      frame.untried.erase(middle, frame.untried.end());
      break;
    }
    other.space_->apply(frame.taken);
    ++other.depth_;
  }
  other.backtrack();
  return other;
}

}  // namespace weft::hw::schedule

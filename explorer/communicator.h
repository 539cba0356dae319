#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "explorer/control.h"
#include "explorer/vocabulary.h"

namespace weft::explorer {

/// The processes that share a search. All of them must post and collect in turns, the same number of times.
class Communicator {
 public:
  /// One for each rank, this one included.
  using Buffers = std::vector<std::vector<Word>>;

  /// Thrown by post() if another rank has left.
  struct Abandoned : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  virtual ~Communicator() = default;

  virtual std::size_t rank() const { return 0; }
  virtual std::size_t size() const { return 1; }
  /// The ranks on this machine.
  virtual std::size_t neighbours() const { return 1; }

  /// Waits for all to post, but not for the parcels to arrive. It leaves other vectors in their place, to use again.
  virtual void post(Buffers& buffers) = 0;
  /// What each rank has posted to this one.
  virtual void collect(Buffers& buffers) = 0;
  /// Ends this rank's part. True unless rank 0 meant to go on.
  virtual bool leave() { return true; }

  /// What each rank has to say, in the order of the ranks.
  std::vector<std::string> gather(std::string_view text);
  /// Does it hold on any rank?
  bool any(bool fact);
  /// Has any rank's search been stopped? Then all are, and all get the same reason.
  Limit agree(Control& control);
};

/// A process by itself.
class SingleProcess final : public Communicator {
 public:
  void post(Buffers& buffers) override { held_.swap(buffers); }
  void collect(Buffers& buffers) override { held_.swap(buffers); }

 private:
  Buffers held_;
};

}  // namespace weft::explorer

#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "explorer/control.h"
#include "explorer/vocabulary.h"

namespace weft::explorer {

/// The processes that share a search, as in MPI. All of them must post and collect in turns, the same number of times.
/// This base is a process by itself.
class Communicator {
 public:
  /// There is a buffer for each rank, this one included.
  using Buffers = std::vector<std::vector<Word>>;

  /// post() throws this if another rank has left.
  struct Abandoned : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  virtual ~Communicator() = default;

  virtual std::size_t rank() const { return 0; }
  virtual std::size_t size() const { return 1; }
  /// Returns the number of ranks on this machine.
  virtual std::size_t neighbours() const { return 1; }

  /// Begins an all-to-all exchange, and waits only for all to begin it. It leaves other vectors in place, to use again.
  virtual void post(Buffers& /*buffers*/) {}
  /// Ends the exchange, with what each rank has posted to this one. A process by itself leaves the buffers as they are.
  virtual void collect(Buffers& /*buffers*/) {}
  /// Ends this rank's part. Returns true unless rank 0 meant to go on.
  virtual bool leave() { return true; }

  /// These return what each rank has given, in the order of the ranks.
  Buffers all_gather(const std::vector<Word>& words);
  std::vector<std::string> gather(std::string_view text);
  /// Adds up the ranks' numbers, place by place.
  std::vector<Word> sum(const std::vector<Word>& numbers);
  /// Does it hold on any rank?
  bool any(bool fact) { return sum({fact ? 1U : 0U}).front() > 0; }
  /// Has any rank's search been stopped? Then all are, and all get the same reason.
  Limit agree(Control& control);
};

inline Communicator single_process;

}  // namespace weft::explorer

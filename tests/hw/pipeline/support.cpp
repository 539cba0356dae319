#include "hw/pipeline/support.h"

#include "support/process.h"
#include "support/random.h"

namespace weft::test {

using hw::pipeline::Machine;

Machine machine_named(const std::string& name, const std::string& from, const std::string& to) {
  std::string text = read_file(WEFT_ROOT "/machines/" + name + ".machine");
  text.replace(text.find(from), from.size(), to);
  return hw::pipeline::read_machine(Source(name, text));
}

Machine random_machine() {
  const Source deep("deep",
                    "stages IF ID RF EX M1 M2 WB\nread ID\nexecute EX\nmemory M2\nbranch EX\nwidth 2\nwrite_ports 2\n"
                    "unit slow 2\nclass load 3 1\nclass fp_load 3 1\nclass multiply 4 3 slow\nclass fp_add 3 2 slow\n"
                    "class other 1 1");
  const auto name = one_of<std::string>({"classic", "r10000", "classic_fp", "deep"});
  Machine machine = name == "deep" ? hw::pipeline::read_machine(deep) : machine_named(name);
  machine.overwrite_wait = one_in(6) ? 1 : 0;
  if (name == "r10000") return machine;
  machine.forwarding = !one_in(3);
  machine.split_register_file = !one_in(3);
  machine.predict_not_taken = one_in(3);
  machine.branch = between(1, 3);
  return machine;
}

}  // namespace weft::test

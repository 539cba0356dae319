#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "hw/schedule/task_graph.h"

namespace weft::hw::schedule {

struct TaskFile {
  std::string path;
  TaskGraph graph;
  std::vector<std::string> names;  ///< the tasks' names
  std::vector<Diagnostic> warnings;
};

/// Reads the Standard Task Graph format if the file's name ends in `.stg`, DOT if in `.dot` or `.gv`, or else whichever
/// the text begins like. Throws InputError.
TaskFile read_task_file(const Source& source);

/// Returns the tasks named, then the rest as declared. Throws InputError, which calls the list `option`.
std::vector<Task> list_of(const TaskFile& file, const std::vector<std::string>& names, std::string_view option);

}  // namespace weft::hw::schedule

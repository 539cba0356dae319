#pragma once

// What the commands have to say.

#include <chrono>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "properties/verdict.h"

namespace weft::reports {

struct CheckReport {
  std::string model;
  std::string variant;
  std::vector<std::string> settings;  ///< `NODES = 3`
  bool all = false;                   ///< the search went on after a violation
  properties::Verdict verdict;
  std::vector<Diagnostic> warnings;
  std::chrono::duration<double> time{};
  bool native = false;  ///< the search ended on native code
};

/// One variant against what it expects.
struct TestResult {
  std::string model;
  std::string variant;
  std::string verdict;
  std::string property;  ///< that failed
  std::vector<std::string> mismatches;
  std::vector<Diagnostic> errors;
  std::vector<std::string> failed;  ///< of those expected to
  bool is_partial = false;          ///< only the properties in the expectation were checked

  bool ok() const { return mismatches.empty(); }
};

struct LibraryEntry {
  std::string name;
  std::string subject;
  std::string path;
  std::string summary;
  std::vector<std::string> variants;
};

}  // namespace weft::reports

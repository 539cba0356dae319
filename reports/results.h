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
  struct Variant {
    std::string name;
    std::string summary;
    std::vector<std::string> violated;
    std::vector<std::string> holds;
  };
  std::string name;
  std::string subject;
  std::string path;
  std::string summary;
  std::vector<std::string> properties;
  std::vector<Variant> variants;  ///< the default first

  std::vector<std::string> other_variants() const {
    std::vector<std::string> names;
    for (std::size_t i = 1; i < variants.size(); ++i) names.push_back(variants[i].name);
    return names;
  }
};

}  // namespace weft::reports

#pragma once

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <string>
#include <vector>

#include "support/process.h"

namespace weft::test {

/// A file of tests/traces/.
inline std::string sample(const std::string& name) { return WEFT_ROOT "/tests/traces/" + name; }

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

/// Runs the binary in a folder of its own.
class Commands : public testing::Test {
 protected:
  Weft::Result run(int exit_code, const std::vector<std::string>& arguments, const std::string& input = "") const {
    Weft::Result result = Weft(arguments, folder_.path(""), input).finish();
    EXPECT_EQ(result.exit_code, exit_code) << result.out << result.err;
    return result;
  }

  nlohmann::json answer(int exit_code, std::vector<std::string> arguments, const std::string& input = "") const {
    arguments.emplace_back("--json");
    return nlohmann::json::parse(run(exit_code, arguments, input).out);
  }

  std::string refusal(const std::vector<std::string>& arguments) const {
    return answer(2, arguments)["errors"][0]["message"];
  }

  std::string write(const std::string& name, const std::string& content) const { return folder_.write(name, content); }
  std::string read(const std::string& name) const { return read_file(folder_.path(name)); }

 private:
  Scratch folder_;
};

}  // namespace weft::test

#pragma once

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "support/process.h"

namespace weft::test {

/// German's protocol with four nodes, which takes a moment. Rumur counts the same.
inline std::vector<std::string> german(const std::vector<std::string>& options) {
  std::vector<std::string> arguments{"check", "bench/german.m", "-DNODES=4", "--symmetry=off", "--json"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return arguments;
}

inline nlohmann::json expect_all_of_german(const Weft::Result& result) {
  EXPECT_EQ(result.exit_code, 0) << result.out << result.err;
  nlohmann::json answer = nlohmann::json::parse(result.out);
  EXPECT_EQ(answer["states"], 1'105'434);
  EXPECT_EQ(answer["transitions"], 5'922'288);
  EXPECT_EQ(answer["depth"], 34);
  return answer;
}

/// Watches a checkpoint's folder from outside, to pick the moments of crashes.
class Crashes {
 public:
  Crashes(std::filesystem::path folder, unsigned seed) : folder_(std::move(folder)), random_(seed) {}

  /// Returns some time after the next checkpoint: every other time as a later one is being written.
  void await_moment(const Weft& weft) {
    const auto await = [&](const std::function<bool()>& condition) {
      while (weft.is_running() && !condition()) std::this_thread::sleep_for(std::chrono::microseconds(100));
    };
    await([&, before = serial()] { return serial() > before; });
    std::this_thread::sleep_for(std::chrono::microseconds(random_() % 5000));
    if (++count_ % 2 == 0) await([&] { return is_half_written(); });
  }

  bool is_half_written() const {
    const std::string next = "weft-" + std::to_string(serial() + 1) + "-";
    return std::ranges::any_of(std::filesystem::directory_iterator(folder_), [&](const std::filesystem::path& path) {
      return path.filename().string().starts_with(next);
    });
  }

 private:
  int serial() const {
    const std::string manifest = read_file(folder_ / "weft-checkpoint.json");
    return manifest.empty() ? 0 : nlohmann::json::parse(manifest)["content"]["serial"].get<int>();
  }

  std::filesystem::path folder_;
  std::mt19937 random_;
  int count_ = 0;
};

}  // namespace weft::test

#include "support/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace weft::test {
namespace {

/// tests/CMakeLists.txt sets it for the tests that cannot use a sanitized weft.
const char* release_binary() { return std::getenv("WEFT_RELEASE_BINARY"); }

}  // namespace

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "weft-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& content) const {
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string read_file(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

Weft::Weft(std::vector<std::string> arguments, const std::string& folder, const std::string& input) {
  if (const char* const release = release_binary()) {
    // Linux starts a child's peak of memory at its parent's, so the parent must be small.
    arguments.insert(arguments.begin(), {"/usr/bin/time", "-q", "-f", "%M", "-o", scratch_.path("peak"), release});
  } else {
    arguments.insert(arguments.begin(), WEFT_BINARY);
  }
  std::vector<char*> argv(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, scratch_.write("in", input).c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, scratch_.path("out").c_str(), O_WRONLY | O_CREAT, S_IRWXU);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, scratch_.path("err").c_str(), O_WRONLY | O_CREAT, S_IRWXU);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  const int error = posix_spawn(&pid_, argv.front(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start weft");
}

void Weft::interrupt() const {
  if (release_binary() != nullptr) throw std::logic_error("the signal would go to 'time', not to weft");
  for (unsigned long long caught = 0; ((caught >> (SIGINT - 1)) & 1U) == 0;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    const std::string status = read_file(fmt::format("/proc/{}/status", pid_));
    if (status.find("(zombie)") != std::string::npos) return;
    caught = std::stoull(status.substr(status.find("SigCgt:") + 7), nullptr, 16);
  }
  kill(pid_, SIGINT);
}

Weft::Result Weft::finish() const {
  int status = 0;
  rusage usage{};
  wait4(pid_, &status, 0, &usage);
  if (release_binary() != nullptr) usage.ru_maxrss = std::stol(read_file(scratch_.path("peak")));
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(scratch_.path("out")),
          read_file(scratch_.path("err")), static_cast<std::size_t>(usage.ru_maxrss) * 1024};
}

}  // namespace weft::test

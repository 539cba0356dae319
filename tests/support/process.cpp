#include "support/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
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

Weft::Weft(std::vector<std::string> arguments, const std::string& folder, const std::string& input,
           const std::vector<std::string>& launcher) {
  arguments.insert(arguments.begin(), WEFT_BINARY);
  arguments.insert(arguments.begin(), launcher.begin(), launcher.end());
  std::vector<char*> argv(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, scratch_.write("in", input).c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, scratch_.path("out").c_str(), O_WRONLY | O_CREAT, S_IRWXU);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, scratch_.path("err").c_str(), O_WRONLY | O_CREAT, S_IRWXU);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  const int error = posix_spawnp(&pid_, argv.front(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start weft");
}

bool Weft::is_running() const {
  return read_file(fmt::format("/proc/{}/status", pid_)).find("(zombie)") == std::string::npos;
}

void Weft::interrupt() const {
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
  waitpid(pid_, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(scratch_.path("out")),
          read_file(scratch_.path("err"))};
}

Weft::Result measure_weft(const std::vector<std::string>& arguments, const std::function<void()>& meanwhile) {
  // Linux starts a child's peak of memory at its parent's, so the parent must be small.
  const Scratch scratch;
  const Weft weft(arguments, WEFT_ROOT, "", {"time", "-q", "-f", "%M", "-o", scratch.path("peak")});
  if (meanwhile) meanwhile();
  Weft::Result result = weft.finish();
  result.peak_bytes = std::stoul(read_file(scratch.path("peak"))) * 1024;
  return result;
}

}  // namespace weft::test

// Runs part of the selftest in a process of its own.
#include "runtime/cli/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <iostream>
#include <system_error>
#include <thread>

namespace spoke::cli {
namespace {

using Clock = std::chrono::steady_clock;

[[noreturn]] void be_child(const std::function<int()>& body, int output) {
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::cout << std::unitbuf;
  try {
    _exit(body());
  } catch (const std::exception& error) {
    std::cout << error.what() << '\n';
  }
  _exit(1);
}

/// Returns at the end of the input, or when the patience has run out. The result is when that is.
Clock::time_point read_lines(int input, std::chrono::seconds patience,
                             const std::function<void(const std::string&)>& on_line) {
  std::string pending;
  Clock::time_point deadline = Clock::now() + patience;
  while (Clock::now() < deadline) {
    pollfd waiting{input, POLLIN, 0};
    if (poll(&waiting, 1, 100) <= 0) continue;
    std::array<char, 4096> piece{};
    const ssize_t size = read(input, piece.data(), piece.size());
    if (size <= 0) break;
    pending.append(piece.data(), size);
    for (std::size_t end = 0; (end = pending.find('\n')) != std::string::npos; pending.erase(0, end + 1)) {
      on_line(pending.substr(0, end));
      deadline = Clock::now() + patience;
    }
  }
  if (!pending.empty()) on_line(pending);
  return deadline;
}

bool has_ended_by(Clock::time_point deadline, pid_t child, int& status) {
  for (; waitpid(child, &status, WNOHANG) == 0; std::this_thread::sleep_for(std::chrono::milliseconds(2)))
    if (Clock::now() >= deadline) return false;
  return true;
}

} // namespace

std::string run_in_child(const std::function<int()>& body, std::chrono::seconds patience,
                         const std::function<void(const std::string&)>& on_line) {
  std::cout.flush();
  std::array<int, 2> ends{};
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (child == 0) be_child(body, ends[1]);
  close(ends[1]);
  const Clock::time_point deadline = read_lines(ends[0], patience, on_line);
  close(ends[0]);

  int status = 0;
  if (!has_ended_by(deadline, child, status)) {
    kill(child, SIGKILL);
    // One that is stuck inside a kernel module may never go.
    has_ended_by(Clock::now() + std::chrono::seconds(5), child, status);
    return "gave no answer for " + std::to_string(patience.count()) + " s";
  }
  if (WIFSIGNALED(status)) return std::string("crashed (") + strsignal(WTERMSIG(status)) + ")";
  return status == 0 ? "" : "ended with status " + std::to_string(WEXITSTATUS(status));
}

} // namespace spoke::cli

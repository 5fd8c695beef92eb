// Runs a function in a child process. The parent must not have started OpenCL, whose threads a child would lack.
#pragma once

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <functional>
#include <stdexcept>
#include <string>

/// A child's check: doctest's own would be counted in the wrong process.
#define EXPECT(fact) ((fact) ? void() : throw std::logic_error("line " + std::to_string(__LINE__) + ": not so: " #fact))

struct Outcome {
  /// As waitpid gives it.
  int status = 0;
  std::string errors;
};

/// A child that hangs is ended by SIGALRM.
inline Outcome run_in_child(const std::function<void()>& function) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("no pipe");
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) throw std::runtime_error("no child process");
  if (child == 0) {
    dup2(ends[1], STDERR_FILENO);
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    for (const int caught_by_doctest : {SIGABRT, SIGSEGV}) std::signal(caught_by_doctest, SIG_DFL);
    alarm(120);
    try {
      function();
    } catch (const std::exception& error) {
      std::fputs(error.what(), stderr);
      _exit(1);
    }
    _exit(0);
  }
  close(ends[1]);
  Outcome outcome;
  std::array<char, 4096> piece{};
  for (ssize_t size = 0; (size = read(ends[0], piece.data(), piece.size())) > 0;)
    outcome.errors.append(piece.data(), size);
  close(ends[0]);
  waitpid(child, &outcome.status, 0);
  return outcome;
}

// Runs the user's program under a tool that reports on it afterwards.
#include "runtime/cli/watched_run.hpp"

#include "runtime/core/translator.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>

namespace spoke::cli {
namespace {

void add_to_list(const char* variable, const std::string& entry, bool is_first) {
  const char* old = std::getenv(variable);
  const std::string list = old == nullptr || *old == '\0' ? entry : is_first ? entry + ':' + old : old + (':' + entry);
  setenv(variable, list.c_str(), 1);
}

std::atomic<pid_t> running_child{0};

/// A terminal interrupts the program too, but a request to end comes only here.
void pass_on(int signal) {
  if (signal == SIGTERM && running_child != 0) kill(running_child, signal);
}

} // namespace

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::absolute(std::filesystem::temp_directory_path() / "spoke-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), "cannot make " + name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void use_spoke_cuda() {
  const std::string folder = core::library_folder() / "spoke-cuda", runtime = folder + "/libcudart.so.13";
  if (access(runtime.c_str(), R_OK) != 0)
    throw std::runtime_error("cannot find " + runtime + ". Build the target spoke_tools");
  if (folder.find_first_of(":;") != folder.npos)
    throw std::runtime_error("the dynamic linker cannot search " + folder + ", which has ':' or ';' in it");
  add_to_list("LD_LIBRARY_PATH", folder, true);
  // A program's own RPATH would win over the search path, but not over what is loaded already. A space would split the
  // entry.
  for (const char* name : {"/libcudart.so.13", "/libcuda.so.1", "/libcublas.so.13"})
    if (folder.find(' ') == folder.npos && access((folder + name).c_str(), R_OK) == 0)
      add_to_list("LD_PRELOAD", folder + name, false);
  // Its runtime need not come first, as those libraries replace nothing that it intercepts.
  add_to_list("ASAN_OPTIONS", "verify_asan_link_order=0", true);
}

Ending run_to_end(std::vector<std::string> command, bool keeps_output_clean) {
  if (std::filesystem::exists(core::library_folder() / "spoke-cuda/libcudart.so.13")) use_spoke_cuda();
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (keeps_output_clean) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot run " + command[0] + ": " + std::strerror(error));
  running_child = child;
  const auto on_interrupt = std::signal(SIGINT, pass_on), on_terminate = std::signal(SIGTERM, pass_on);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_terminate);

  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (WIFSIGNALED(status))
    return {128 + WTERMSIG(status), seconds,
            std::string("was ended by a signal (") + strsignal(WTERMSIG(status)) + ")"};
  const int code = WEXITSTATUS(status);
  return {code, seconds, code == 0 ? "" : "ended with status " + std::to_string(code)};
}

} // namespace spoke::cli

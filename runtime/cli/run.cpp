// spoke run: starts a program with Spoke's CUDA libraries in place of NVIDIA's.
#include "runtime/cli/commands.hpp"
#include "runtime/core/translator.hpp"

#include <unistd.h>

#include <cstring>

namespace spoke::cli {
namespace {

void add_to_list(const char* variable, const std::string& entry, bool is_first) {
  const char* old = std::getenv(variable);
  const std::string list = old == nullptr || *old == '\0' ? entry : is_first ? entry + ':' + old : old + (':' + entry);
  setenv(variable, list.c_str(), 1);
}

} // namespace

void run(RunOptions options) {
  const std::string folder = core::library_folder() / "spoke-cuda", runtime = folder + "/libcudart.so.13";
  if (access(runtime.c_str(), R_OK) != 0)
    throw std::runtime_error("cannot find " + runtime + ". Build the targets spoke_runtime_api and spoke_driver_api");
  if (folder.find_first_of(":;") != folder.npos)
    throw std::runtime_error("the dynamic linker cannot search " + folder + ", which has ':' or ';' in it");
  add_to_list("LD_LIBRARY_PATH", folder, true);
  // A program's own RPATH would win over the search path, but not over what is loaded already. A space would split the
  // entry.
  if (folder.find(' ') == folder.npos) add_to_list("LD_PRELOAD", runtime + ':' + folder + "/libcuda.so.1", false);
  // Its runtime need not come first, as those libraries replace nothing that it intercepts.
  add_to_list("ASAN_OPTIONS", "verify_asan_link_order=0", true);
  if (options.trace) setenv("SPOKE_CUDA_TRACE", "1", 1);

  std::vector<char*> arguments(options.command.size() + 1);
  for (std::size_t i = 0; i < options.command.size(); ++i) arguments[i] = options.command[i].data();
  execvp(arguments[0], arguments.data());
  throw std::runtime_error("cannot run " + options.command[0] + ": " + std::strerror(errno));
}

} // namespace spoke::cli

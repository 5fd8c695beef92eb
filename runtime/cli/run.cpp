// spoke run: starts a program with Spoke's CUDA libraries in place of NVIDIA's.
#include "runtime/cli/commands.hpp"
#include "runtime/cli/watched_run.hpp"

#include <unistd.h>

#include <cstring>

namespace spoke::cli {

void run(RunOptions options) {
  use_spoke_cuda();
  if (options.trace) setenv("SPOKE_CUDA_TRACE", "1", 1);

  std::vector<char*> arguments(options.command.size() + 1);
  for (std::size_t i = 0; i < options.command.size(); ++i) arguments[i] = options.command[i].data();
  execvp(arguments[0], arguments.data());
  throw std::runtime_error("cannot run " + options.command[0] + ": " + std::strerror(errno));
}

} // namespace spoke::cli

// Runs the user's program under a tool that reports on it afterwards.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace spoke::cli {

/// Private, and removed with all that is in it.
class TemporaryFolder {
public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

private:
  std::filesystem::path path_;
};

/// Makes the programs that this one starts load Spoke's CUDA libraries in place of NVIDIA's.
void use_spoke_cuda();

struct Ending {
  /// As a shell gives it: 128 more than the number of a signal.
  int status = 0;
  double seconds = 0;
  /// "ended with status 3"; empty for success.
  std::string failure;
};

/// Throws if it cannot be started. Ctrl-C ends only the program. With `keeps_output_clean`, its standard output goes to
/// standard error.
Ending run_to_end(std::vector<std::string> command, bool keeps_output_clean);

} // namespace spoke::cli

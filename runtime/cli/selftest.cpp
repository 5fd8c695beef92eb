// `spoke selftest`. This process never calls a driver, so that it outlives whatever a driver does.
#include "runtime/cli/child.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/cli/json.hpp"
#include "runtime/cli/report.hpp"
#include "runtime/core/device_choice.hpp"
#include "runtime/selftest/protocol.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <utility>

namespace spoke::cli {
namespace {

using namespace selftest;

constexpr std::string_view chosen_device = "@device ";
/// A failed build's log can be very long.
constexpr std::size_t most_lines_of_output = 40;

void print_line(const std::string& line) { std::cout << without_private_paths(line) << '\n' << std::flush; }

std::string checks_program() {
  const auto path = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/spoke-checks";
  if (access(path.c_str(), X_OK) != 0)
    throw std::runtime_error("cannot run " + path.string() + ": " + std::strerror(errno) +
                             ". Build the target spoke_checks");
  return path;
}

/// Runs in a child. The best device comes first.
int name_devices(const std::string& wanted) {
  std::vector<const core::Capabilities*> records;
  for (const core::Device* device : core::devices()) records.push_back(&device->capabilities());
  for (const std::size_t index : core::match_devices(records, wanted)) std::cout << chosen_device << index << '\n';
  print_unusable_devices();
  return 0;
}

/// Runs in a child.
int open_device(std::size_t index) {
  core::devices().at(index)->open();
  return 0;
}

/// Runs in a child.
int describe_device(std::size_t index) {
  const core::Device& device = *core::devices().at(index);
  print_device(device, false);
  print_capabilities(device.capabilities());
  return 0;
}

class Selftest {
public:
  explicit Selftest(const SelftestOptions& options)
      : options_(options), patience_(options.timeout_seconds), program_(checks_program()) {}

  void run() {
    print_system();
    const std::vector<std::size_t> devices = find_devices();
    for (const std::size_t index : devices) test_device(index);
    if (devices.empty() && failures_ == 0)
      throw std::runtime_error(options_.device.empty()
                                   ? "no usable OpenCL device was found. Install your GPU's OpenCL driver"
                                   : "'" + options_.device + "' matches no usable device. `spoke devices` lists them");
    std::cout << "\nResult: " << passes_ << " passed, " << failures_ << " failed, " << skips_ << " skipped\n";
    if (failures_ != 0) throw std::runtime_error("the selftest failed. Please put all of this report in a bug report");
  }

  Json verdicts = Json::array();

private:
  void print_verdict(std::size_t& count, const char* verdict, const std::string& name, const std::string& detail) {
    ++count;
    verdicts.push_back({{"device", device_},
                        {"name", name},
                        {"verdict", &count == &failures_ ? "fail" : verdict},
                        {"detail", without_private_paths(detail)}});
    std::string line = std::string("   ") + verdict + "  " + name;
    if (!detail.empty()) line.append(std::max<std::size_t>(line.size() + 1, 33) - line.size(), ' ').append(detail);
    print_line(line);
  }

  void fail(const std::string& name, const std::string& detail) { print_verdict(failures_, "FAIL", name, detail); }

  std::vector<std::size_t> find_devices() {
    std::vector<std::size_t> devices;
    const std::string ending = run_in_child([&] { return name_devices(options_.device); }, patience_,
                                            [&](const std::string& line) {
                                              if (line.starts_with(chosen_device))
                                                devices.push_back(std::stoul(line.substr(chosen_device.size())));
                                              else
                                                print_line(line);
                                            });
    if (!ending.empty()) fail("finding the devices", ending);
    return devices;
  }

  void test_device(std::size_t index) {
    device_ = index;
    std::cout << '\n';
    const auto succeeds = [&](const std::string& name, int (*step)(std::size_t)) {
      const std::string ending = run_in_child([&] { return step(index); }, patience_, print_line);
      if (!ending.empty()) fail(name + " device " + std::to_string(index), ending);
      return ending.empty();
    };
    succeeds("probing", describe_device);
    std::cout << '\n';
    if (!succeeds("opening", open_device)) return;
    run_part(index, "checks");
    if (options_.benchmark) run_part(index, "benchmarks");
  }

  void run_part(std::size_t device, const char* part) {
    for (std::size_t next = 0; run_until_failure(device, part, next);) {
    }
  }

  /// Advances `next`, and returns whether there may be more to run.
  bool run_until_failure(std::size_t device, const char* part, std::size_t& next) {
    const std::string first = std::to_string(next);
    const auto start = [&] {
      setenv("SPOKE_DEVICE", std::to_string(device).c_str(), 1);
      return execl(program_.c_str(), "spoke-checks", part, first.c_str(), nullptr) != 0 ? 127 : 0;
    };
    std::string running;
    std::vector<std::string> output;
    bool has_failed = false, has_finished = false;
    const std::string ending = run_in_child(start, patience_, [&](const std::string& line) {
      const std::string text = line.substr(line.find(' ') + 1);
      if (line.starts_with(started)) {
        running = text;
        output.clear();
        ++next;
      } else if (line.starts_with(passed)) {
        print_verdict(passes_, "pass", std::exchange(running, ""), text);
      } else if (line.starts_with(skipped)) {
        print_verdict(skips_, "skip", std::exchange(running, ""), text);
      } else if (line.starts_with(failed)) {
        fail(std::exchange(running, ""), text);
        has_failed = true;
      } else if (line == finished) {
        has_finished = true;
      } else if (!line.empty() && output.size() < most_lines_of_output) {
        output.push_back(line);
      }
    });
    if (has_finished && ending.empty()) return false;
    if (!has_failed)
      fail(!running.empty() ? running : std::string(has_finished ? "after the " : "starting the ") + part,
           ending.empty() ? "ended early" : ending);
    for (const std::string& line : output) print_line("         | " + line);
    return has_failed || !running.empty();
  }

  const SelftestOptions& options_;
  std::chrono::seconds patience_;
  std::string program_;
  /// The index of the one under test, or null.
  Json device_;
  std::size_t passes_ = 0, failures_ = 0, skips_ = 0;
};

} // namespace

void run_selftest(const SelftestOptions& options) {
  Selftest test(options);
  if (!options.json) return test.run();
  // The usual report goes to standard error.
  const int output = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const std::exception_ptr failure = core::failure_of([&] { test.run(); });
  std::cout.flush();
  dup2(output, STDOUT_FILENO);
  close(output);
  print_json({{"passed", !failure}, {"checks", test.verdicts}});
  if (failure) std::rethrow_exception(failure);
}

} // namespace spoke::cli

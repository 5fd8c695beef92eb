// Measures a device's roofs with the selftest's benchmarks.
#include "runtime/cli/child.hpp"
#include "runtime/cli/profile/profile.hpp"
#include "runtime/core/disk_cache.hpp"
#include "runtime/core/translator.hpp"
#include "runtime/selftest/protocol.hpp"

#include <unistd.h>

#include <cstring>

namespace spoke::cli {

Peaks peaks_of(const ProfiledDevice& device, const std::string& key, bool afresh) {
  const core::DiskCache cache = core::DiskCache::of_user();
  const std::string entry = "peaks " + key;
  Peaks peaks;
  if (const auto known = afresh ? std::nullopt : cache.load(entry); known && known->size() == sizeof peaks) {
    std::memcpy(&peaks, known->data(), sizeof peaks);
    return peaks;
  }

  const auto start = [&] {
    setenv("SPOKE_DEVICE", std::to_string(device.index).c_str(), 1);
    setenv("SPOKE_TUNE", "off", 1);
    for (const char* variable : {"SPOKE_PROFILE", "SPOKE_TRACE"}) unsetenv(variable);
    return execl((core::library_folder() / "spoke-checks").c_str(), "spoke-checks", "peaks", "0", nullptr);
  };
  std::vector<std::string> answers;
  run_in_child(start, std::chrono::seconds(60), [&](const std::string& line) {
    if (line.starts_with(selftest::passed)) answers.push_back(line.substr(selftest::passed.size()));
  });
  // A script around the program may have chosen other drivers.
  if (answers.size() < 3 || answers[0] != device.name) return {};
  const auto billions = [&](std::size_t i) {
    return i < answers.size() ? 1e9 * std::strtod(answers[i].c_str(), nullptr) : 0;
  };
  peaks = {billions(1), billions(2), billions(3)};
  cache.store(entry, {reinterpret_cast<const char*>(&peaks), sizeof peaks});
  return peaks;
}

} // namespace spoke::cli

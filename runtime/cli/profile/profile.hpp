// What `spoke profile` learns about a run.
#pragma once

#include "runtime/cli/text.hpp"
#include "runtime/cli/watched_run.hpp"
#include "spirv/estimate/estimate_work.hpp"

#include <optional>

namespace spoke::cli {

/// Each second. Those that could not be measured are zero.
struct Peaks {
  double bytes = 0, flops = 0, double_flops = 0;
};

struct ProfiledDevice {
  std::string name;
  unsigned index = 0;
  bool builds_at_launch = false;
  Peaks peaks{};
};

/// Of one kernel on one device, or one kind of transfer or of build.
struct Activity {
  std::string name;
  std::size_t device = 0;
  std::uint64_t calls = 0;
  double seconds = 0;
  /// A kernel's is an estimate, and is missing if its code was not at hand. A transfer has only bytes.
  std::optional<spirv::Work> work{};
};

struct Span {
  enum Kind : std::uint8_t { kernel, transfer, build, host };
  /// Seconds from the first span's start.
  double start, seconds;
  Kind kind;
  /// An index into the activities of its kind.
  std::uint32_t activity;
};

struct Lane {
  std::string name;
  /// By their start.
  std::vector<Span> spans;
};

struct Profile {
  std::vector<std::string> command;
  bool is_fused = false;
  Ending ending;
  /// By a key that tells devices and their drivers apart.
  std::vector<std::pair<std::string, ProfiledDevice>> devices;
  /// By Span::Kind, the longest first.
  std::array<std::vector<Activity>, 4> activities;
  std::vector<Lane> lanes;

  double seconds_of(Span::Kind kind) const;
};

/// Reads the traces in the folder, and writes them to `trace` as one.
void read_traces(const std::filesystem::path& folder, std::ostream& trace, Profile& profile);

/// From the cache, unless `afresh`, or else from a short benchmark in another process.
Peaks peaks_of(const ProfiledDevice& device, const std::string& key, bool afresh);

/// The same figures serve the terminal and the page.
Table table_of(const Profile& profile, Span::Kind kind);
std::string summary_of(const Profile& profile);
std::string describe_peaks(const Peaks& peaks);
/// What a reader must know of the figures, a sentence or two each.
std::vector<std::string> notes_on(const Profile& profile);

std::string html_page(const Profile& profile);

} // namespace spoke::cli

// The profile's figures as text.
#include "runtime/cli/profile/profile.hpp"
#include "runtime/core/error.hpp"

#include <algorithm>

namespace spoke::cli {

std::vector<std::string> notes_on(const Profile& profile) {
  std::vector<std::string> notes{
      "Times and transfers are measured. Figures with ~ are estimates, from each kernel's code and arguments.",
      "Data that a launch uses again counts once. Figures with > are too low, as a loop's length depends on data."};
  if (!profile.is_fused)
    notes.emplace_back(
        "Launches were not fused, so that each has its own time. With --fuse they run as they usually do.");
  if (std::ranges::any_of(profile.devices, [](const auto& device) { return device.second.builds_at_launch; }) &&
      std::ranges::any_of(profile.activities[Span::build],
                          [](const Activity& step) { return step.name.starts_with("build"); }))
    notes.emplace_back(
        "This driver finishes a build within the kernel's first launch. Run again for times without that.");
  return notes;
}

double Profile::seconds_of(Span::Kind kind) const {
  double seconds = 0;
  for (const Activity& activity : activities[kind]) seconds += activity.seconds;
  return seconds;
}

Table table_of(const Profile& profile, Span::Kind kind) {
  Table table{kind == Span::kernel
                  ? std::vector<std::string>{"calls", "time", "mean", "share", "GB/s", "GFLOP/s", "kernel"}
              : kind == Span::transfer ? std::vector<std::string>{"calls", "time", "size", "GB/s", "transfer"}
                                       : std::vector<std::string>{"calls", "time", "building"}};
  const double total = profile.seconds_of(kind);
  for (const Activity& activity : profile.activities[kind]) {
    auto& row = table.emplace_back(std::vector{std::to_string(activity.calls), describe_seconds(activity.seconds)});
    const auto rate = [&](double spirv::Work::* amount) {
      if (!activity.work || activity.seconds <= 0) return std::string("-");
      return (kind == Span::transfer          ? ""
              : activity.work->is_lower_bound ? ">"
                                              : "~") +
             rounded(1e-9 * *activity.work.*amount / activity.seconds);
    };
    if (kind == Span::kernel)
      row.insert(row.end(), {describe_seconds(activity.seconds / static_cast<double>(activity.calls)),
                             rounded(total > 0 ? 100 * activity.seconds / total : 0, 1) + '%',
                             rate(&spirv::Work::bytes), rate(&spirv::Work::flops)});
    if (kind == Span::transfer)
      row.insert(row.end(),
                 {core::describe_bytes(static_cast<std::size_t>(activity.work->bytes)), rate(&spirv::Work::bytes)});
    row.push_back(activity.name == "build variant" && kind == Span::build ? "build variant, in the background"
                                                                          : activity.name);
    if (profile.devices.size() > 1 && kind != Span::build)
      row.back() += " on device " + std::to_string(profile.devices[activity.device].second.index);
  }
  return table;
}

std::string summary_of(const Profile& profile) {
  return describe_seconds(profile.ending.seconds) + " in all: " + describe_seconds(profile.seconds_of(Span::kernel)) +
         " in kernels, " + describe_seconds(profile.seconds_of(Span::transfer)) + " in transfers, " +
         describe_seconds(profile.seconds_of(Span::build)) + " building" +
         (profile.ending.failure.empty() ? "" : ". The program " + profile.ending.failure);
}

std::string describe_peaks(const Peaks& peaks) {
  if (peaks.bytes == 0) return "its peaks were not measured";
  return "measured peaks " + rounded(1e-9 * peaks.bytes) + " GB/s, " + rounded(1e-9 * peaks.flops) + " GFLOP/s" +
         (peaks.double_flops == 0 ? "" : " (" + rounded(1e-9 * peaks.double_flops) + " in double)");
}

} // namespace spoke::cli

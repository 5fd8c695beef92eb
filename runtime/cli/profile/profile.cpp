// `spoke profile`.
#include "runtime/cli/profile/profile.hpp"

#include "runtime/cli/commands.hpp"
#include "runtime/cli/json.hpp"

#include <cstring>
#include <fstream>
#include <iostream>

namespace spoke::cli {
namespace {

namespace fs = std::filesystem;

/// Replaces an earlier file only once it is whole.
class OutputFile {
public:
  explicit OutputFile(fs::path name) : path(std::move(name)), partial_(path.string() + ".partial") {
    stream.open(partial_);
    if (!stream) fail();
  }
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() { std::remove(partial_.c_str()); }

  void finish() {
    stream.close();
    if (!stream || std::rename(partial_.c_str(), path.c_str()) != 0) fail();
  }

  const fs::path path;
  std::ofstream stream;

private:
  [[noreturn]] void fail() const {
    throw std::runtime_error("cannot write " + path.string() + ": " + std::strerror(errno));
  }

  const fs::path partial_;
};

Json to_json(const Profile& profile, Span::Kind kind) {
  Json list = Json::array();
  const double total = profile.seconds_of(kind);
  for (const Activity& activity : profile.activities[kind]) {
    Json& row =
        list.emplace_back(Json{{"name", activity.name}, {"calls", activity.calls}, {"seconds", activity.seconds}});
    if (kind != Span::build) row["device"] = profile.devices[activity.device].second.index;
    if (kind == Span::transfer) row["bytes"] = static_cast<std::uint64_t>(activity.work->bytes);
    if (kind != Span::kernel) continue;
    row["share"] = total > 0 ? activity.seconds / total : 0;
    row["estimate"] = nullptr;
    if (const std::optional<spirv::Work>& work = activity.work)
      row["estimate"] = {{"bytes", std::round(work->bytes)},
                         {"flops", std::round(work->flops)},
                         {"double_flops", std::round(work->double_flops)},
                         {"bytes_per_second", work->bytes / activity.seconds},
                         {"flops_per_second", work->flops / activity.seconds},
                         {"is_lower_bound", work->is_lower_bound}};
  }
  return list;
}

Json to_json(const Profile& profile) {
  Json devices = Json::array();
  const auto measured = [](double peak) { return peak > 0 ? Json(peak) : Json(); };
  for (const auto& [key, device] : profile.devices)
    devices.push_back({{"index", device.index},
                       {"name", device.name},
                       {"peak_bytes_per_second", measured(device.peaks.bytes)},
                       {"peak_flops_per_second", measured(device.peaks.flops)},
                       {"peak_double_flops_per_second", measured(device.peaks.double_flops)}});
  return {{"command", profile.command},
          {"notes", notes_on(profile)},
          {"exit_status", profile.ending.status},
          {"seconds", profile.ending.seconds},
          {"devices", devices},
          {"kernels", to_json(profile, Span::kernel)},
          {"transfers", to_json(profile, Span::transfer)},
          {"builds", to_json(profile, Span::build)}};
}

void print_tables(const Profile& profile) {
  std::cout << '\n' << summary_of(profile) << '\n';
  for (const auto& [key, device] : profile.devices)
    std::cout << "Device " << device.index << ", " << printable(device.name) << ": " << describe_peaks(device.peaks)
              << '\n';
  for (const Span::Kind kind : {Span::kernel, Span::transfer, Span::build}) {
    if (profile.activities[kind].empty()) continue;
    std::cout << '\n';
    print_table(table_of(profile, kind));
  }
  std::cout << '\n';
  for (const std::string& note : notes_on(profile)) std::cout << note << '\n';
}

} // namespace

int profile(const ProfileOptions& options) {
  // Before the run, which may be long, so that a bad path costs nothing.
  if (const fs::path folder = fs::path(options.output).parent_path(); !folder.empty()) {
    std::error_code reported_below;
    fs::create_directories(folder, reported_below);
  }
  const std::string stem =
      fs::is_directory(options.output) ? fs::path(options.output) / ProfileOptions{}.output : fs::path(options.output);
  OutputFile trace(stem + ".json"), page(stem + ".html");
  const TemporaryFolder folder;
  setenv("SPOKE_TRACE", folder.path().c_str(), 1);
  setenv("SPOKE_PROFILE", options.fuses ? "fused" : "apart", 1);
  Profile profile{options.command, options.fuses, run_to_end(options.command, options.json)};
  read_traces(folder.path(), trace.stream, profile);
  if (profile.devices.empty()) {
    std::cerr << "spoke: " << printable(options.command[0]) << " ran nothing on a device through Spoke"
              << (profile.ending.failure.empty() ? "" : ", and " + profile.ending.failure) << '\n';
    return std::max(profile.ending.status, 1);
  }
  for (auto& [key, device] : profile.devices)
    if (options.measures_peaks) device.peaks = peaks_of(device, key, options.measures_again);

  page.stream << html_page(profile);
  if (!options.json) print_tables(profile);
  trace.finish();
  page.finish();
  if (options.json) {
    Json report = to_json(profile);
    report["trace"] = trace.path.string();
    report["page"] = page.path.string();
    print_json(report);
  } else {
    std::cout << "Timeline and roofline: " << printable(page.path) << ". Trace for Perfetto: " << printable(trace.path)
              << '\n';
  }
  return profile.ending.status;
}

} // namespace spoke::cli

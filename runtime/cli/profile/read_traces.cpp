// Adds up a run's traces, and estimates the work of each launch.
#include "runtime/cli/json.hpp"
#include "runtime/cli/profile/profile.hpp"
#include "spirv/binary.hpp"

#include <chrono>
#include <fstream>
#include <numeric>

namespace spoke::cli {
namespace {

namespace fs = std::filesystem;

double items_of(const spirv::LaunchShape& shape) {
  return static_cast<double>(shape.global[0] * shape.global[1] * shape.global[2]);
}

void add(spirv::Work& total, const spirv::Work& work, double times) {
  total = {total.flops + times * work.flops, total.double_flops + times * work.double_flops,
           total.bytes + times * work.bytes, total.is_lower_bound || work.is_lower_bound};
}

/// Of one kernel's launches. An argument may change each time, so after a while the last estimate is scaled instead.
class Estimates {
public:
  explicit Estimates(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    const std::vector<unsigned char> bytes(std::istreambuf_iterator<char>(stream), {});
    try {
      const spirv::Image image = spirv::decode_image(bytes);
      kernel_ = {image.manifest, spirv::read_binary(image.words)};
    } catch (const spirv::Error&) {
      kernel_.reset();
    }
  }

  std::optional<spirv::Work> of(const spirv::LaunchShape& shape) {
    if (!kernel_) return std::nullopt;
    if (const auto known = known_.find(shape); known != known_.end()) return known->second;
    if (spent_ < std::chrono::milliseconds(300)) {
      const auto start = std::chrono::steady_clock::now();
      last_ = known_.emplace(shape, spirv::estimate_work(*kernel_, shape)).first;
      spent_ += std::chrono::steady_clock::now() - start;
    }
    spirv::Work scaled;
    add(scaled, last_->second, items_of(shape) / items_of(last_->first));
    return scaled;
  }

private:
  std::optional<spirv::LinkedKernel> kernel_;
  std::map<spirv::LaunchShape, spirv::Work> known_;
  std::map<spirv::LaunchShape, spirv::Work>::iterator last_;
  std::chrono::steady_clock::duration spent_{};
};

class Reader {
public:
  Reader(const fs::path& folder, std::ostream& trace, Profile& profile)
      : folder_(folder), trace_(trace), profile_(profile) {
    trace_ << R"({"displayTimeUnit":"ns","traceEvents":[)";
  }

  void read(Json& entry) {
    const std::string name = demangled(entry.at("name")), category = entry.at("cat");
    entry["name"] = name;
    const long process = entry.at("pid");
    Json& arguments = entry.at("args");
    if (category == "device") return add_device(process, name, arguments);
    if (category == "host") {
      const bool builds = name.starts_with("build") || name == "load from cache" || name == "translate" ||
                          name == "probe" || name == "find devices";
      if (builds || name == "wait" || name == "host task") count(entry, builds ? Span::build : Span::host, 0);
      return write(entry);
    }
    const bool is_kernel = category == "kernel";
    const std::optional<spirv::Work> work =
        is_kernel ? estimate(arguments) : spirv::Work{.bytes = arguments.at("bytes")};
    Activity& activity =
        count(entry, is_kernel ? Span::kernel : Span::transfer, device_numbers_[{process, arguments.at("device")}]);
    if (work) add(activity.work ? *activity.work : activity.work.emplace(), *work, 1);
    write(entry);
  }

  void finish() {
    trace_ << "\n]}\n";
    std::array<std::vector<std::uint32_t>, 4> ranks;
    for (std::size_t kind = 0; kind < ranks.size(); ++kind) ranks[kind] = sort(profile_.activities[kind]);
    for (auto& [key, lane] : lanes_) {
      for (Span& span : lane.spans)
        span = {span.start - first_start_, span.seconds, span.kind, ranks[span.kind][span.activity]};
      std::ranges::sort(lane.spans, {}, &Span::start);
      if (lanes_.begin()->first[0] != lanes_.rbegin()->first[0]) lane.name.insert(0, std::to_string(key[0]) + ": ");
      profile_.lanes.push_back(std::move(lane));
    }
  }

private:
  void write(const Json& entry) { trace_ << (std::exchange(is_first_entry_, false) ? "\n" : ",\n") << to_text(entry); }

  void add_device(long process, const std::string& name, const Json& arguments) {
    auto& devices = profile_.devices;
    const std::string key = arguments.at("key");
    const unsigned index = arguments.at("device");
    const auto known = std::ranges::find_if(
        devices, [&](const auto& device) { return device.first == key && device.second.index == index; });
    device_numbers_[{process, index}] = known - devices.begin();
    if (known == devices.end()) devices.push_back({key, {name, index, arguments.at("builds_at_launch")}});
  }

  /// Puts the estimate in the place of what it was made from.
  std::optional<spirv::Work> estimate(Json& arguments) {
    const std::string image = arguments.at("image");
    const spirv::LaunchShape shape{arguments.at("global"), arguments.at("local"), arguments.at("values")};
    arguments.erase("image");
    arguments.erase("values");
    if (image.empty()) return std::nullopt;
    const std::optional<spirv::Work> work = estimates_.try_emplace(image, folder_ / image).first->second.of(shape);
    if (work) {
      arguments["estimated bytes"] = std::round(work->bytes);
      arguments["estimated flops"] = std::round(work->flops);
    }
    return work;
  }

  Lane& lane_of(const Json& entry, bool is_queue, std::size_t device) {
    const long process = entry.at("pid"), thread = entry.at("tid");
    const auto [lane, is_new] = lanes_.try_emplace({process, is_queue ? 0 : 1, thread});
    if (!is_new) return lane->second;
    lane->second.name = is_queue ? "device " + std::to_string(profile_.devices.at(device).second.index) + ", queue " +
                                       std::to_string(++queues_[process])
                        : thread == process ? "main thread"
                                            : "thread " + std::to_string(thread);
    write({{"name", "thread_name"},
           {"ph", "M"},
           {"pid", process},
           {"tid", thread},
           {"args", {{"name", lane->second.name}}}});
    return lane->second;
  }

  Activity& count(const Json& entry, Span::Kind kind, std::size_t device) {
    std::vector<Activity>& activities = profile_.activities[kind];
    const std::string name = entry.at("name");
    const auto [number, is_new] = activity_numbers_.try_emplace({kind, device, name}, activities.size());
    if (is_new) activities.push_back({name, device});
    const Span span{1e-6 * entry.at("ts").get<double>(), 1e-6 * entry.at("dur").get<double>(), kind, number->second};
    lane_of(entry, kind <= Span::transfer, device).spans.push_back(span);
    first_start_ = std::min(first_start_, span.start);
    Activity& activity = activities[span.activity];
    ++activity.calls;
    activity.seconds += span.seconds;
    return activity;
  }

  /// Returns where each has gone.
  static std::vector<std::uint32_t> sort(std::vector<Activity>& activities) {
    std::vector<std::uint32_t> order(activities.size()), ranks(activities.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), [&](std::uint32_t i) { return activities[i].seconds; });
    std::vector<Activity> sorted;
    sorted.reserve(order.size());
    for (const std::uint32_t i : order) {
      ranks[i] = sorted.size();
      sorted.push_back(std::move(activities[i]));
    }
    activities = std::move(sorted);
    return ranks;
  }

  const fs::path& folder_;
  std::ostream& trace_;
  Profile& profile_;
  bool is_first_entry_ = true;
  double first_start_ = HUGE_VAL;
  std::map<std::pair<long, unsigned>, std::size_t> device_numbers_;
  std::map<std::tuple<Span::Kind, std::size_t, std::string>, std::uint32_t> activity_numbers_;
  std::map<std::string, Estimates> estimates_;
  /// By process, with the queues first.
  std::map<std::array<long, 3>, Lane> lanes_;
  std::map<long, unsigned> queues_;
};

} // namespace

void read_traces(const fs::path& folder, std::ostream& trace, Profile& profile) {
  Reader reader(folder, trace, profile);
  for_each_trace_entry(folder, [&](Json& entry) { reader.read(entry); });
  reader.finish();
}

} // namespace spoke::cli

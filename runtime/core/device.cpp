// The machine's platforms and devices.
#include "runtime/core/device.hpp"

#include "runtime/core/device_choice.hpp"
#include "runtime/core/immortal.hpp"
#include "runtime/core/stream.hpp"
#include "runtime/core/trace.hpp"
#include "runtime/core/tuning/mode.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/installed_drivers.hpp"
#include "runtime/opencl/restriction.hpp"

#include <cstdio>
#include <cstdlib>
#include <deque>

namespace spoke::core {
namespace {

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// A platform's devices use each other's allocations, so if those must migrate for one, they do for all.
void share_pointer_memory(std::vector<opencl::FoundDevice>& devices) {
  for (const opencl::FoundDevice& poorer : devices)
    if (poorer.capabilities.migrates_memory())
      for (opencl::FoundDevice& device : devices)
        opencl::limit_pointer_memory(device.capabilities, poorer.capabilities.pointer_memory);
}

std::string title_of(const Capabilities& device) {
  return (device.name.empty() ? "a device" : device.name) + " (" + device.platform_name + ")";
}

class Machine {
public:
  Machine() {
    const std::optional<Route> route = parse_route(setting("SPOKE_ROUTE"));
    const opencl::Restriction restriction = opencl::parse_restriction(setting("SPOKE_RESTRICT"));
    // A bad setting is reported here, and not at some later launch.
    tuning_mode();
    const TraceSpan span("find devices");
    for (opencl::FoundPlatform& found : opencl::find_platforms()) {
      for (opencl::FoundDevice& device : found.devices)
        device.capabilities = opencl::restricted(std::move(device.capabilities), restriction);
      add(found, route);
    }
  }

  void pass_over(Unusable entry) {
    const std::lock_guard lock(mutex_);
    for (const Unusable& known : unusable_)
      if (known.name == entry.name && known.reason == entry.reason) return;
    unusable_.push_back(std::move(entry));
  }

  std::vector<Unusable> unusable() {
    const std::lock_guard lock(mutex_);
    return unusable_;
  }

  std::vector<Platform*> platforms;
  std::vector<Device*> devices;

private:
  void add(opencl::FoundPlatform& found, std::optional<Route> route) {
    if (found.devices.empty()) pass_over({found.description.name, found.failure, found.is_broken});
    std::vector<_cl_device_id*> ids;
    std::erase_if(found.devices, [&](const opencl::FoundDevice& device) {
      const std::string reason = why_unusable(device.capabilities, route);
      if (reason.empty())
        ids.push_back(device.id);
      else
        pass_over({title_of(device.capabilities), reason, device.capabilities.version.empty()});
      return !reason.empty();
    });
    if (ids.empty()) return;
    share_pointer_memory(found.devices);

    opencl::Context& context = contexts_.emplace_back(found.id, ids);
    Platform& platform = platforms_.emplace_back(Platform{found.description, {}});
    platforms.push_back(&platform);
    for (opencl::FoundDevice& usable : found.devices) {
      opencl::Device& driver = drivers_.emplace_back(context, std::move(usable));
      Device& device = devices_.emplace_back(platform, driver, route_for(driver.capabilities(), route), devices.size());
      platform.devices.push_back(&device);
      devices.push_back(&device);
    }
  }

  std::deque<opencl::Context> contexts_;
  std::deque<opencl::Device> drivers_;
  std::deque<Platform> platforms_;
  std::deque<Device> devices_;
  std::mutex mutex_;
  std::vector<Unusable> unusable_;
};

void warn_of(const Unusable& entry) {
  std::fprintf(stderr, "spoke: passing over %s: %s\n", entry.name.c_str(), entry.reason.c_str());
}

/// One of them may be why the program is not on a GPU.
void warn_of_broken_drivers() {
  static std::atomic<bool> has_warned{false};
  if (has_warned.exchange(true)) return;
  for (const Unusable& entry : unusable_devices())
    if (entry.is_fault) warn_of(entry);
}

} // namespace

const Capabilities& Device::capabilities() const { return driver_.capabilities(); }

void Device::open() {
  if (is_open_) return;
  // The first queue takes this stream over, so trying costs nothing.
  Stream::lease(*this, false).give_back();
  is_open_ = true;
}

bool Device::opens() {
  if (is_passed_over_) return false;
  try {
    open();
    return true;
  } catch (const Error& error) {
    const Unusable entry{title_of(capabilities()), error.what()};
    immortal<Machine>().pass_over(entry);
    if (devices().size() > 1 && !is_passed_over_.exchange(true)) warn_of(entry);
    return false;
  }
}

const std::vector<Platform*>& platforms() { return immortal<Machine>().platforms; }

const std::vector<Device*>& devices() { return immortal<Machine>().devices; }

std::vector<Unusable> unusable_devices() {
  std::vector<Unusable> unusable = immortal<Machine>().unusable();
  for (const auto& driver : opencl::find_broken_drivers())
    unusable.push_back({driver.file, driver.reason, !driver.lacks_hardware});
  return unusable;
}

Device& default_device() {
  std::vector<const Capabilities*> records;
  records.reserve(devices().size());
  for (const Device* device : devices()) records.push_back(&device->capabilities());
  const std::string wanted(setting("SPOKE_DEVICE"));
  for (const std::size_t index : match_devices(records, wanted)) {
    if (!devices()[index]->opens()) continue;
    if (wanted.empty() && records[index]->type != DeviceType::gpu) warn_of_broken_drivers();
    return *devices()[index];
  }

  if (!wanted.empty() && !devices().empty())
    throw Error(ErrorKind::runtime,
                "SPOKE_DEVICE is '" + wanted + "', which matches no usable device. Set it to an index, " +
                    "a type (cpu, gpu, accelerator) or part of a name, or unset it.\n" + describe_devices());
  throw Error(ErrorKind::runtime, "no usable OpenCL device was found. Install your GPU's OpenCL driver, or one for the "
                                  "CPU (on Debian, the package pocl-opencl-icd).\n" +
                                      describe_devices());
}

std::string describe_devices() {
  std::string text = devices().empty() ? "" : "Devices:\n";
  for (const Device* device : devices()) {
    const Capabilities& record = device->capabilities();
    text += "  " + std::to_string(device->index()) + ": " + record.name + " (" + name_of(record.type) + ", " +
            record.platform_name + ")\n";
  }
  const std::vector<Unusable> unusable = unusable_devices();
  if (!unusable.empty()) text += "Passed over:\n";
  for (const Unusable& entry : unusable) text += "  " + entry.name + ": " + entry.reason + "\n";
  return text + "`spoke devices` shows more.";
}

} // namespace spoke::core

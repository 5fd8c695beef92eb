// `spoke devices`.
#include "runtime/cli/commands.hpp"
#include "runtime/cli/json.hpp"
#include "runtime/cli/report.hpp"
#include "runtime/core/borrowing.hpp"
#include "runtime/core/fast_paths.hpp"
#include "runtime/core/large_allocations.hpp"

#include <iostream>
#include <iterator>
#include <sstream>

namespace spoke::cli {
namespace {

using core::describe_bytes;

std::string version_text(unsigned version) {
  return std::to_string(version / 100) + '.' + std::to_string(version / 10 % 10);
}

std::string describe_route(const core::Device& device) {
  const unsigned spirv = device.capabilities().spirv_version;
  return name_of(device.route()) +
         (spirv != 0 ? " (the driver takes SPIR-V " + version_text(spirv) + ")" : " (the driver takes no SPIR-V)");
}

std::string describe_features(const core::Capabilities& device) {
  std::string text;
  for (const auto& [present, name] :
       {std::pair{true, device.fp16 ? "fp16" : "emulated-fp16"},
        {device.fp64, "fp64"},
        {device.atomic64, "atomic64"},
        {(device.single_config & opencl::fp_config::correctly_rounded_divide_sqrt) != 0, "exact-divide-sqrt"},
        {device.pointer_memory != opencl::PointerMemory::buffers, "stored-pointers"}})
    if (present) text.append(text.empty() ? "" : " ").append(name);
  return text;
}

std::string describe_buffers(const core::Device& device) {
  if (device.capabilities().is_host()) return "in place";
  if (!device.capabilities().may_borrow_host_memory()) return "copied to the device";
  try {
    return core::borrows_host_memory(device) ? "in place, where their alignment allows"
                                             : "copied to the device (the probe of using them in place failed)";
  } catch (const core::Error& error) {
    return std::string("unknown, since ") + error.what();
  }
}

std::string describe_sub_groups(const core::Device& device) {
  try {
    if (!device.has_native_sub_groups())
      return device.capabilities().claims_sub_groups ? "1 (the driver's own failed Spoke's check)"
                                                     : "1 (the driver has none)";
  } catch (const core::Error& error) {
    return std::string("unknown, since ") + error.what();
  }
  std::string text;
  for (const std::size_t size : device.sub_group_sizes()) text += (text.empty() ? "" : " ") + std::to_string(size);
  return text;
}

std::string describe_fast_paths(const core::Device& device) {
  std::string text;
  for (const core::FastPath path : core::candidate_fast_paths(device.capabilities(), device.route())) {
    text.append(text.empty() ? "" : ", ").append(name_of(path));
    try {
      constexpr std::array remarks{" (unused: no sub-groups)", "", " (unused: the compiler refused the probe)",
                                   " (unused: the probe gave wrong results)"};
      text += remarks.at(static_cast<std::size_t>(verdict_on(device, path)));
    } catch (const core::Error& error) {
      text += std::string(" (unknown, since ") + error.what() + ")";
    }
  }
  return text.empty() ? "none" : text;
}

Json to_json(const core::Device& device, bool is_default) {
  const core::Capabilities& has = device.capabilities();
  std::istringstream features(describe_features(has));
  Json sizes;
  core::failure_of([&] { sizes = device.sub_group_sizes(); });
  return {{"index", device.index()},
          {"name", has.name},
          {"default", is_default},
          {"platform", has.platform_name},
          {"driver", has.driver_version},
          {"opencl", version_text(has.opencl_version)},
          {"type", name_of(has.type)},
          {"compute_units", has.compute_units},
          {"route", name_of(device.route())},
          {"memory", name_of(has.pointer_memory)},
          {"global_bytes", has.global_bytes},
          {"max_allocation_bytes", has.max_allocation_bytes},
          {"local_bytes", has.local_bytes},
          {"max_group_size", has.max_group_size},
          {"sub_group_sizes", sizes},
          {"buffers", describe_buffers(device)},
          {"fast_paths", describe_fast_paths(device)},
          {"features", std::vector<std::string>(std::istream_iterator<std::string>(features), {})},
          {"restriction", name_of(has.restriction)}};
}

} // namespace

void print_device(const core::Device& device, bool is_default) {
  const core::Capabilities& has = device.capabilities();
  std::cout << device.index() << ": " << has.name << (is_default ? " (default)" : "") << '\n'
            << "   platform     " << has.platform_name << ", driver " << has.driver_version << ", OpenCL "
            << version_text(has.opencl_version) << '\n'
            << "   type         " << name_of(has.type) << ", " << has.compute_units << " compute units\n"
            << "   route        " << describe_route(device) << '\n'
            << "   memory       " << name_of(has.pointer_memory) << ", " << describe_bytes(has.global_bytes)
            << ", up to " << describe_bytes(has.max_allocation_bytes) << " at once"
            << (core::is_large_allocation(device, has.global_bytes) ? ", and more if the driver grants it\n" : "\n")
            << "   buffers      " << describe_buffers(device) << '\n'
            << "   work-groups  up to " << has.max_group_size << " work-items and " << describe_bytes(has.local_bytes)
            << " of local memory\n"
            << "   sub-groups   " << describe_sub_groups(device) << '\n'
            << "   fast paths   " << describe_fast_paths(device) << '\n'
            << "   features     " << describe_features(has) << '\n';
  if (has.restriction != opencl::Restriction::none)
    std::cout << "   restricted   to " << name_of(has.restriction) << " by SPOKE_RESTRICT\n";
}

void print_unusable_devices() {
  for (const core::Unusable& entry : core::unusable_devices())
    std::cout << "unusable: " << entry.name << "\n   " << entry.reason << '\n';
}

void list_devices(bool json) {
  const core::Device* chosen = nullptr;
  std::string failure;
  try {
    chosen = &core::default_device();
  } catch (const core::Error& error) {
    // The rest of the message is a shorter form of this listing.
    failure = error.what();
    failure = failure.substr(0, failure.find('\n'));
  }
  Json usable = Json::array(), unusable = Json::array();
  for (core::Device* device : core::devices())
    if (device->opens())
      json ? usable.push_back(to_json(*device, device == chosen)) : print_device(*device, device == chosen);
  if (json) {
    for (const core::Unusable& entry : core::unusable_devices())
      unusable.push_back({{"name", entry.name}, {"reason", entry.reason}});
    print_json({{"devices", usable}, {"unusable", unusable}});
  } else {
    print_unusable_devices();
  }
  if (chosen == nullptr) throw std::runtime_error(failure);
}

} // namespace spoke::cli

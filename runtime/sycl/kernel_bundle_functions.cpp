// Getting, joining and building bundles. A kernel's image is the same in every state, and is built alone.
#include "runtime/core/kernel_info.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/interop.hpp"
#include "runtime/sycl/bundle_state.hpp"
#include "runtime/sycl/context_state.hpp"
#include "runtime/sycl/device_state.hpp"
#include "runtime/sycl/errors.hpp"

#include <sycl/kernel_bundle_functions.hpp>

namespace spoke::detail {
namespace {

using Devices = std::vector<sycl::device>;
using sycl::bundle_state;

void add_new(Devices& devices, const Devices& more) {
  for (const sycl::device& device : more)
    if (std::ranges::count(devices, device) == 0) devices.push_back(device);
}

Devices also_in(Devices devices, const Devices& others) {
  std::erase_if(devices, [&](const sycl::device& device) { return std::ranges::count(others, device) == 0; });
  return devices;
}

/// Without repeats.
Devices checked_devices(const Devices& wanted, const Devices& offered, const char* owner) {
  if (wanted.empty()) fail(sycl::errc::invalid, "A kernel bundle needs at least one device, but the list is empty.");
  for (const sycl::device& device : wanted)
    if (std::ranges::count(offered, device) == 0)
      fail(sycl::errc::invalid, "The device '" + capabilities_of(device).name + "' is not one of " + owner + ".");
  Devices devices;
  add_new(devices, wanted);
  return devices;
}

Devices devices_for(const bundle_request& request) {
  const Devices all = request.context.get_devices();
  return request.devices ? checked_devices(*request.devices, all, "the context's") : all;
}

bool offer_state(const Devices& devices, bundle_state state) {
  const auto needed = state == bundle_state::input ? sycl::aspect::online_compiler : sycl::aspect::online_linker;
  return state == bundle_state::executable ||
         std::ranges::all_of(devices, [&](const sycl::device& device) { return device.has(needed); });
}

std::vector<Image> images_for(const bundle_request& request, const Devices& devices) {
  const bool are_named = request.name || request.kernels;
  const std::vector<sycl::kernel_id> kernels = request.name      ? std::vector{find_kernel_id(request.name)}
                                               : request.kernels ? *request.kernels
                                                                 : sycl::get_kernel_ids();
  std::vector<Image> images;
  for (const sycl::kernel_id& kernel : kernels) {
    if (are_named && std::ranges::count(images, std::optional(kernel), &Image::kernel) != 0) continue;
    Devices suited = devices;
    std::erase_if(suited, [&](const sycl::device& device) { return !is_compatible(kernel, device); });
    if (are_named || !suited.empty()) images.push_back({kernel, nullptr, std::move(suited), are_named});
  }
  return images;
}

void build_wanted(const BundleState& bundle) {
  for (const shared_state& part : bundle.images) {
    const Image& image = state_as<ImageState>(part);
    if (!image.kernel || !image.is_wanted) continue;
    for (const sycl::device& device : image.devices)
      translating(&bundle.context,
                  [&] { core::limits_of(code_of(*image.kernel), core_of(bundle.context)->member(core_of(device))); });
  }
}

shared_state make_bundle(bundle_state state, const sycl::context& context, Devices devices,
                         std::vector<shared_state> images, Specializations values = {}) {
  shared_state made = make_state<BundleState>(state, context, std::move(devices), std::move(images), std::move(values));
  if (state == bundle_state::executable) build_wanted(state_as<BundleState>(made));
  return made;
}

/// Takes the programs of make_kernel_bundle to the next state, or from input to executable.
void advance_programs(std::vector<Image>& images, const Devices& devices, bundle_state from, bundle_state to) {
  std::vector<_cl_device_id*> ids;
  for (const sycl::device& device : devices) ids.push_back(core_of(device).driver().id());
  std::vector<_cl_program*> programs;
  for (const Image& image : images)
    if (image.program) programs.push_back(image.program.get());
  if (from == bundle_state::input) {
    for (_cl_program* program : programs) (to == bundle_state::object ? opencl::compile : opencl::build)(program, ids);
  } else if (!programs.empty()) {
    Image linked{std::nullopt, opencl::link(programs, ids), devices};
    std::erase_if(images, [](const Image& image) { return image.program != nullptr; });
    images.push_back(std::move(linked));
  }
}

shared_state advance(const BundleState& bundle, const Devices& wanted, bundle_state from, bundle_state to) {
  const Devices devices = checked_devices(wanted, bundle.devices, "the bundle's");
  if (to == bundle_state::object && !offer_state(devices, to))
    fail(sycl::errc::invalid, "A device of this bundle has no linker, so use build and not compile.");
  std::vector<Image> images;
  for (const shared_state& part : bundle.images) {
    Image image = state_as<ImageState>(part);
    image.devices = also_in(image.devices, devices);
    if (!image.devices.empty()) images.push_back(std::move(image));
  }
  translating(&bundle.context, [&] { advance_programs(images, devices, from, to); });
  std::vector<shared_state> states(images.size());
  std::ranges::transform(images, states.begin(), [](const Image& image) { return make_state<ImageState>(image); });
  return make_bundle(to, bundle.context, devices, std::move(states), bundle.values());
}

void add_image(std::vector<shared_state>& images, const shared_state& added) {
  const Image& image = state_as<ImageState>(added);
  const auto known = std::ranges::find_if(images, [&](const shared_state& other) {
    return state_as<ImageState>(other).kernel == image.kernel && state_as<ImageState>(other).program == image.program;
  });
  if (known == images.end()) return images.push_back(added);
  Image merged = state_as<ImageState>(*known);
  add_new(merged.devices, image.devices);
  if (merged.devices != state_as<ImageState>(*known).devices) *known = make_state<ImageState>(std::move(merged));
}

Devices common_devices(const std::vector<sycl::kernel_bundle<bundle_state::object>>& bundles) {
  Devices devices = bundles.empty() ? Devices() : bundles.front().get_devices();
  for (const auto& bundle : bundles) devices = also_in(devices, bundle.get_devices());
  return devices;
}

} // namespace

shared_state select_bundle(const bundle_request& request, callback<bool, const shared_state&> wants_image) {
  const Devices devices = devices_for(request);
  if (!offer_state(devices, request.state))
    fail(sycl::errc::invalid,
         "A device lacks the compiler or linker for a bundle in this state. Ask for an executable one.");
  std::vector<shared_state> images;
  for (Image& image : images_for(request, devices)) {
    if (image.kernel && image.devices.empty())
      fail(sycl::errc::invalid,
           "Kernel '" + named(*image.kernel).name +
               "' needs a feature that none of the bundle's devices has. Ask is_compatible first.");
    if (shared_state state = make_state<ImageState>(std::move(image)); wants_image(state))
      images.push_back(std::move(state));
  }
  return make_bundle(request.state, request.context, devices, std::move(images));
}

shared_state get_bundle(const bundle_request& request) {
  auto all = [](const shared_state&) { return true; };
  return select_bundle(request, {internals{}, all});
}

bool has_bundle(const bundle_request& request) {
  const Devices devices = devices_for(request);
  if (!offer_state(devices, request.state)) return false;
  const std::vector<Image> images = images_for(request, devices);
  return (request.kernels || !images.empty()) &&
         std::ranges::none_of(images, [](const Image& image) { return image.devices.empty(); });
}

shared_state join_bundles(bundle_state state, const std::vector<shared_state>& bundles) {
  const sycl::context context = bundles.empty() ? default_context_of({}) : live_state<BundleState>(bundles[0]).context;
  Devices devices;
  std::vector<shared_state> images;
  Specializations values;
  for (const shared_state& each : bundles) {
    const auto& bundle = live_state<BundleState>(each);
    if (bundle.context != context)
      fail(sycl::errc::invalid, "Bundles of different contexts cannot be joined or linked.");
    add_new(devices, bundle.devices);
    for (const shared_state& image : bundle.images) add_image(images, image);
    values.add(bundle.values());
  }
  return make_bundle(state, context, std::move(devices), std::move(images), std::move(values));
}

} // namespace spoke::detail

namespace sycl {

using namespace spoke::detail;
using enum bundle_state;

kernel_bundle<object> compile(const kernel_bundle<input>& bundle, const Devices& devices, const property_list&) {
  return as_bundle<object>(advance(state_of(bundle), devices, input, object));
}

kernel_bundle<object> compile(const kernel_bundle<input>& bundle, const property_list&) {
  return compile(bundle, bundle.get_devices());
}

kernel_bundle<executable> link(const std::vector<kernel_bundle<object>>& bundles, const Devices& devices,
                               const property_list&) {
  const kernel_bundle<object> joined = join(bundles);
  checked_devices(devices, common_devices(bundles), "those that all the bundles have");
  return link(joined, devices);
}

kernel_bundle<executable> link(const std::vector<kernel_bundle<object>>& bundles, const property_list&) {
  return link(bundles, common_devices(bundles));
}

kernel_bundle<executable> link(const kernel_bundle<object>& bundle, const Devices& devices, const property_list&) {
  return as_bundle<executable>(advance(state_of(bundle), devices, object, executable));
}

kernel_bundle<executable> link(const kernel_bundle<object>& bundle, const property_list&) {
  return link(bundle, bundle.get_devices());
}

kernel_bundle<executable> build(const kernel_bundle<input>& bundle, const Devices& devices, const property_list&) {
  return as_bundle<executable>(advance(state_of(bundle), devices, input, executable));
}

kernel_bundle<executable> build(const kernel_bundle<input>& bundle, const property_list&) {
  return build(bundle, bundle.get_devices());
}

} // namespace sycl

// What the runtime keeps for each kernel: its manifest, and a build for each device and variant.
#include "runtime/core/kernel.hpp"

#include "runtime/core/built_programs.hpp"
#include "runtime/core/disk_cache.hpp"
#include "runtime/core/host_addresses.hpp"
#include "runtime/core/shutdown.hpp"
#include "runtime/core/trace.hpp"
#include "runtime/core/translate.hpp"
#include "runtime/core/tuning/mode.hpp"
#include "runtime/opencl/command_queue.hpp"
#include "runtime/opencl/quirks.hpp"
#include "spirv/address_use.hpp"

#include <algorithm>
#include <cstring>

namespace spoke::core {

struct CompiledKernel {
  opencl::Kernel kernel;
  std::string driver_name;
  std::vector<std::uint8_t> constant_data;
};

namespace {

using detail::device_code;

spirv::Bytes image_of(const device_code& code) { return {code.image, code.image_size}; }

/// The kernel, then all that it calls, directly or not.
std::vector<const device_code*> with_imports(const device_code& kernel) {
  std::vector<const device_code*> parts{&kernel};
  for (std::size_t next = 0; next < parts.size(); ++next) {
    const device_code& part = *parts[next];
    for (const device_code* import : std::span(part.imports, spirv::peek_manifest(image_of(part)).imports.size()))
      if (import != nullptr && std::ranges::count(parts, import) == 0) parts.push_back(import);
  }
  return parts;
}

spirv::LinkedKernel link(const device_code& kernel) {
  std::vector<spirv::Image> images;
  for (const device_code* part : with_imports(kernel)) images.push_back(spirv::decode_image(image_of(*part)));
  return spirv::link(images.front(), std::span(images).subspan(1));
}

std::vector<SpecializationUse> find_specializations(const device_code& kernel) {
  std::vector<SpecializationUse> uses;
  for (const device_code* part : with_imports(kernel)) {
    const spirv::Manifest manifest = spirv::peek_manifest(image_of(*part));
    for (std::size_t i = 0; i < manifest.specializations.size(); ++i)
      uses.push_back({part->specializations[i], manifest.specializations[i], part != &kernel});
  }
  return uses;
}

BuiltKernel& usual_variant(device_code& code, const Device& device) {
  const bool on_buffers = device.capabilities().pointer_memory == opencl::PointerMemory::buffers;
  KernelCode& kernel = KernelCode::of(code);
  const spirv::AddressUse address_use = on_buffers ? kernel.address_use() : spirv::AddressUse::none;
  return kernel.built_for(device, {.pointer_offsets = on_buffers, .address_use = address_use});
}

std::string options_for(const Device& device, Variant variant) {
  const std::string options = common_options(device.capabilities());
  return variant.large_allocations ? options + ' ' + opencl::quirks::large_allocation_option : options;
}

bool can_be_tuned(const spirv::LinkedKernel& kernel) {
  // A larger one spends its time in its own code, and would take long to build again.
  constexpr spirv::Word most_ids = 8000;
  return tuning_mode().is_on && kernel.module.bound() <= most_ids &&
         std::ranges::count(kernel.manifest.arguments, spirv::ArgumentKind::closure_buffer, &spirv::Argument::kind) ==
             0;
}

std::string identity_of(const device_code& code) {
  std::string hashes;
  for (const device_code* part : with_imports(code)) hashes += ' ' + spirv::peek_hash(image_of(*part)).hex();
  return hashes;
}

/// An entry is the kernel's name, a zero byte, a u64 size and that much constant data, and the driver's binary.
std::string make_entry(const DriverInput& input, std::span<const unsigned char> binary) {
  const std::uint64_t size = input.constant_data.size();
  return (input.kernel_name + '\0')
      .append(reinterpret_cast<const char*>(&size), sizeof size)
      .append(input.constant_data.begin(), input.constant_data.end())
      .append(binary.begin(), binary.end());
}

std::optional<CompiledKernel> kernel_from_entry(const std::string& entry, const Device& device,
                                                const std::string& options) {
  const std::string name = entry.substr(0, entry.find('\0'));
  std::uint64_t size = 0;
  const std::size_t header = name.size() + 1 + sizeof size;
  if (entry.size() < header) return std::nullopt;
  std::memcpy(&size, entry.data() + name.size() + 1, sizeof size);
  const auto rest = std::span(reinterpret_cast<const unsigned char*>(entry.data()), entry.size()).subspan(header);
  if (rest.size() < size) return std::nullopt;
  try {
    const auto program = opencl::Program::from_binary(device.driver(), rest.subspan(size), options);
    return CompiledKernel{opencl::Kernel(program, name), name, {rest.data(), rest.data() + size}};
  } catch (const Error&) {
    // A driver may be replaced without changing its version.
    return std::nullopt;
  }
}

GroupLimits group_limits(const Capabilities& device, const opencl::Kernel& kernel) {
  const std::size_t of_kernel = opencl::quirks::understates_group_size(device) ? SIZE_MAX : kernel.max_group_size();
  return {device.type == DeviceType::cpu, device.compute_units, std::min(of_kernel, device.max_group_size),
          device.max_group_extents};
}

} // namespace

BuiltKernel::BuiltKernel(KernelCode& code, const Device& device, Variant variant, opencl::Kernel kernel,
                         RawMemory constant_data, BuiltKernel* next)
    : code(code), device(device), variant(variant), limits(group_limits(device.capabilities(), kernel)),
      max_groups(opencl::quirks::counts_groups_in_32_bits(device.capabilities()) ? INT32_MAX : SIZE_MAX),
      reports_exceeded_limits(opencl::quirks::limits_control_flow(device.capabilities()) &&
                              !(code.foreign() && code.foreign()->program)),
      constant_data(std::move(constant_data)), next(next), driver(std::move(kernel)) {}

KernelCode::KernelCode(const device_code& code) : code_(&code) {
  try {
    spirv::LinkedKernel linked = link(code);
    identity_ = identity_of(code);
    manifest_ = linked.manifest;
    address_use_ = spirv::address_use_of(linked.module);
    if (can_be_tuned(linked)) tunable_ = std::make_unique<Tunable>(std::move(linked), identity_);
    if (manifest_.hidden_offset != 0) specializations_ = find_specializations(code);
  } catch (const spirv::Error& error) {
    throw Error(ErrorKind::build, std::string("cannot load a kernel: ") + error.what());
  }
  for (const spirv::Argument& argument : manifest_.arguments)
    if (argument.kind == spirv::ArgumentKind::launch_range) checks_range_.at(argument.offset) = true;
}

KernelCode::KernelCode(const device_code& record, spirv::Manifest manifest, ForeignCode code)
    : code_(&record), manifest_(std::move(manifest)), foreign_(std::move(code)) {
  if (foreign_->takes_offsets) address_use_ = spirv::address_use_of(*foreign_->module);
}

KernelCode::KernelCode(spirv::LinkedKernel kernel, std::string identity, std::string rewrites)
    : module_(std::move(kernel.module)), identity_(std::move(identity)), rewrites_(std::move(rewrites)),
      manifest_(std::move(kernel.manifest)) {}

KernelCode& KernelCode::of(device_code& code) {
  const std::atomic_ref state(code.runtime_state);
  void* known = state.load(std::memory_order_acquire);
  if (known != nullptr) [[likely]]
    return *static_cast<KernelCode*>(known);
  std::unique_ptr<KernelCode> fresh(new KernelCode(code));
  return state.compare_exchange_strong(known, fresh.get()) ? *fresh.release() : *static_cast<KernelCode*>(known);
}

std::optional<spirv::LinkedKernel> KernelCode::linked() const {
  if (const std::optional<spirv::Module>& module = foreign_ ? foreign_->module : module_) return {{manifest_, *module}};
  return foreign_ ? std::nullopt : std::optional(link(*code_));
}

std::string KernelCode::title() const { return "kernel '" + manifest_.name + "'"; }

BuiltKernel* KernelCode::find(const Device& device, Variant variant) const {
  BuiltKernel* built = builds_.load(std::memory_order_acquire);
  while (built != nullptr && (&built->device != &device || built->variant != variant)) built = built->next;
  return built;
}

BuiltKernel& KernelCode::built_for(const Device& device, Variant variant) {
  if (BuiltKernel* built = find(device, variant)) [[likely]]
    return *built;
  const std::lock_guard lock(build_mutex_);
  if (BuiltKernel* built = find(device, variant)) return *built;

  const std::string on_device = "'" + device.capabilities().name + "'";
  if (const std::string feature = missing_feature(manifest_, device); !feature.empty())
    throw Error(ErrorKind::kernel_not_supported, title() + " needs " + feature + ", which " + on_device +
                                                     " lacks. Choose another device, or a kernel that does without");
  const std::string failed =
      "cannot build " + title() + " for " + on_device + " by the " + name_of(device.route()) + " route: ";
  try {
    return keep(device, variant, build(device, variant));
  } catch (const spirv::Error& error) {
    const bool unsupported = error.kind() == spirv::Error::Kind::unsupported;
    throw Error(unsupported ? ErrorKind::kernel_not_supported : ErrorKind::build, failed + error.what());
  } catch (const Error& error) {
    throw Error(error.kind(), failed + error.what(), error.status());
  }
}

BuiltKernel* KernelCode::cached_for(const Device& device, Variant variant) {
  const std::unique_lock lock(build_mutex_, std::try_to_lock);
  if (BuiltKernel* built = find(device, variant); built != nullptr || !lock) return built;
  std::optional<CompiledKernel> compiled = load(device, variant);
  return compiled ? &keep(device, variant, std::move(*compiled)) : nullptr;
}

BuiltKernel& KernelCode::keep(const Device& device, Variant variant, CompiledKernel compiled) {
  // `spoke check` learns from this what the driver's name stands for.
  const TraceSpan span("kernel ready", [&] { return compiled.driver_name + ' ' + manifest_.name; });
  builds_ = new BuiltKernel(*this, device, variant, std::move(compiled.kernel),
                            place_constant_data(device, compiled.constant_data), builds_);
  return *builds_;
}

RawMemory KernelCode::place_constant_data(const Device& device, std::span<const std::uint8_t> bytes) const {
  if (bytes.empty()) return nullptr;
  for (const BuiltKernel* variant = builds_; variant != nullptr; variant = variant->next)
    if (&variant->device == &device && variant->constant_data) return variant->constant_data;
  RawMemory memory = require_memory(&device, MemoryKind::device, bytes.size());
  opencl::CommandQueue courier(device.driver(), false);
  courier.copy(memory.get(), bytes.data(), bytes.size());
  courier.finish();
  return memory;
}

/// The rest of the target follows from the device and the images, or changes no result.
std::string KernelCode::cache_key(const Device& device, Variant variant) const {
  const spirv::Target target = variant_target(manifest_, device, variant);
  std::string key = cache_key_for(device.capabilities()) + name_of(device.route()) + ' ' + options_for(device, variant);
  if (target.narrow_ids) key += " narrow";
  if (target.first_dimension != 0) key += " first " + std::to_string(target.first_dimension);
  if (target.pointer_offsets) key += " offsets";
  if (target.address_use != spirv::AddressUse::none)
    key += " addresses " + std::to_string(int(target.address_use)) + '+' + std::to_string(target.extra_buffers);
  if (target.has_sub_groups()) key += " sub-groups";
  return key + (foreign_ ? foreign_->identity : identity_);
}

std::optional<CompiledKernel> KernelCode::load(const Device& device, Variant variant) const {
  const std::optional<std::string> entry = DiskCache::of_user().load(cache_key(device, variant));
  if (!entry) return std::nullopt;
  const TraceSpan span("load from cache", [&] { return manifest_.name; });
  return kernel_from_entry(*entry, device, options_for(device, variant));
}

CompiledKernel KernelCode::build(const Device& device, Variant variant) const {
  if (foreign_ && foreign_->program)
    return {opencl::Kernel(*foreign_->program, manifest_.symbol), manifest_.symbol, {}};
  if (std::optional<CompiledKernel> kernel = load(device, variant)) return std::move(*kernel);
  const spirv::Target target = variant_target(manifest_, device, variant);
  const DiskCache cache = DiskCache::of_user();
  std::string options = options_for(device, variant);

  const TraceSpan span(module_ ? "build variant" : "build", [&] {
    return manifest_.name + " by the " + name_of(device.route()) + " route" + (module_ ? " (" + rewrites_ + ')' : "");
  });
  const DriverInput input = translate(*linked(), device, target);
  if (!input.options.empty()) options += ' ' + input.options;
  const opencl::Program program = program_for(device, input, options);
  CompiledKernel kernel{opencl::Kernel(program, input.kernel_name), input.kernel_name, input.constant_data};
  if (cache.folder().empty()) return kernel;
  if (const std::vector<unsigned char> binary = program.binary(); !binary.empty())
    cache.store(cache_key(device, variant), make_entry(input, binary));
  finish_work_first_at_exit();
  return kernel;
}

const spirv::Manifest& manifest_of(device_code& code) { return KernelCode::of(code).manifest(); }

bool is_compatible(device_code& code, const Device& device) {
  return missing_feature(manifest_of(code), device).empty();
}

const std::vector<SpecializationUse>& specializations_of(device_code& code) {
  return KernelCode::of(code).specializations();
}

DriverKernel driver_kernel(device_code& code, Device& device) {
  const opencl::Kernel& kernel = usual_variant(code, device).driver;
  return {kernel.program().handle(), kernel.handle()};
}

KernelLimits limits_of(device_code& code, Device& device) {
  BuiltKernel& built = usual_variant(code, device);
  const std::size_t local_bytes = device.capabilities().local_bytes;
  const std::lock_guard lock(built.mutex);
  return {built.limits.max_size, built.driver.preferred_group_multiple(), built.driver.private_bytes(),
          local_bytes - std::min(local_bytes, built.driver.own_local_bytes())};
}

} // namespace spoke::core

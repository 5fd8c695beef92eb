// What the runtime keeps for each kernel: its manifest, and a build for each device and variant.
#pragma once

#include "runtime/core/device.hpp"
#include "runtime/core/kernel_info.hpp"
#include "runtime/core/raw_memory.hpp"
#include "runtime/core/translate.hpp"
#include "runtime/core/tuning/tunable.hpp"
#include "runtime/core/work_group.hpp"
#include "runtime/opencl/program.hpp"
#include "spirv/manifest.hpp"
#include "spirv/module.hpp"
#include "spirv/target.hpp"

#include <spoke/detail/device_code.hpp>

#include <atomic>
#include <mutex>

namespace spoke::core {

class KernelCode;
struct CompiledKernel;

class BuiltKernel {
public:
  BuiltKernel(KernelCode& code, const Device& device, Variant variant, opencl::Kernel kernel, RawMemory constant_data,
              BuiltKernel* next);

  KernelCode& code;
  const Device& device;
  const Variant variant;
  const GroupLimits limits;
  /// The most work-groups that one launch may have.
  const std::size_t max_groups;
  /// It takes a trap record after the manifest's arguments.
  const bool reports_exceeded_limits;
  /// The last argument, on the device; null if the program holds its own constants.
  const RawMemory constant_data;
  BuiltKernel* const next;

  /// Held from setting the arguments until the driver has taken the launch.
  std::mutex mutex;
  opencl::Kernel driver;
};

/// A kernel that has no image. Either its module or its program is set.
struct ForeignCode {
  std::optional<spirv::Module> module;
  std::optional<opencl::Program> program;
  /// Of the module, for the cache.
  std::string identity;
  /// Whether its pointers can be split into a base and an offset.
  bool takes_offsets = false;
};

/// Never destroyed. Thread safe, and lock free once a kernel is built.
class KernelCode {
public:
  /// Decodes and links it on first use.
  static KernelCode& of(detail::device_code& code);
  /// For a record whose `runtime_state` it is to be.
  KernelCode(const detail::device_code& record, spirv::Manifest manifest, ForeignCode code);
  /// For one that the tuner made from others.
  KernelCode(spirv::LinkedKernel kernel, std::string identity, std::string rewrites);

  const spirv::Manifest& manifest() const { return manifest_; }
  const std::vector<SpecializationUse>& specializations() const { return specializations_; }
  const std::optional<ForeignCode>& foreign() const { return foreign_; }
  /// Whether the kernel checks its id against the launch's range, by dimension.
  const std::array<bool, 3>& checks_range() const { return checks_range_; }
  spirv::AddressUse address_use() const { return address_use_; }
  /// Null if it has no image, is too large to tune, or takes its closure in a buffer.
  const Tunable* tunable() const { return tunable_.get(); }
  /// What the tuner has done to it, in words.
  const std::string& rewrites() const { return rewrites_; }
  /// Nothing if the driver was given it as source or as a binary.
  std::optional<spirv::LinkedKernel> linked() const;
  /// "kernel 'name'".
  std::string title() const;

  /// From memory, else the disk cache, else the driver's compiler.
  BuiltKernel& built_for(const Device& device, Variant variant);
  /// Null if that would take the compiler, or a wait for it.
  BuiltKernel* cached_for(const Device& device, Variant variant);

private:
  explicit KernelCode(const detail::device_code& code);
  BuiltKernel* find(const Device& device, Variant variant) const;
  std::string cache_key(const Device& device, Variant variant) const;
  std::optional<CompiledKernel> load(const Device& device, Variant variant) const;
  CompiledKernel build(const Device& device, Variant variant) const;
  BuiltKernel& keep(const Device& device, Variant variant, CompiledKernel compiled);
  RawMemory place_constant_data(const Device& device, std::span<const std::uint8_t> bytes) const;

  /// Null for one that the tuner made, which has a module instead.
  const detail::device_code* code_ = nullptr;
  std::optional<spirv::Module> module_;
  std::string identity_, rewrites_;
  std::unique_ptr<const Tunable> tunable_;
  spirv::Manifest manifest_;
  std::vector<SpecializationUse> specializations_;
  std::optional<ForeignCode> foreign_;
  std::array<bool, 3> checks_range_{};
  spirv::AddressUse address_use_{};
  std::mutex build_mutex_;
  std::atomic<BuiltKernel*> builds_{nullptr};
};

} // namespace spoke::core

// PTX modules and their kernels, which are translated one at a time as they are needed. All of it is thread safe.
#pragma once

#include "runtime/core/memory.hpp"
#include "spirv/manifest.hpp"
#include "spirv/ptx_records.hpp"

#include <spoke/detail/device_code.hpp>

#include <list>
#include <map>
#include <mutex>

namespace spoke::core {

class PtxModule;

struct TranslatedKernel {
  ptx::Options options;
  ptx::Translation about;
  detail::device_code code;
};

class PtxKernel {
public:
  PtxKernel(const PtxModule& module, const ptx::Signature& signature) : module(module), signature(signature) {}

  /// Throws what ask_translator() does, and the same again each time.
  TranslatedKernel& translated(ptx::Options options);

  const PtxModule& module;
  const ptx::Signature& signature;

private:
  std::mutex mutex_;
  std::list<TranslatedKernel> translations_;
  std::exception_ptr fault_;
};

/// What suits most launches on the device. The first call on a machine runs a probe.
ptx::Options ptx_options_for(const Device& device);

/// Never destroyed, like a kernel's builds. Loading the same sources again gives the same module.
class PtxModule {
public:
  /// Links the sources. Throws what ask_translator() does.
  static PtxModule& load(std::vector<ptx::Source> sources);

  const ptx::Description& description() const { return description_; }
  /// These give null if there is none.
  PtxKernel* find_kernel(std::string_view name);
  const ptx::Variable* find_variable(std::string_view name) const;

private:
  friend class PtxKernel;
  PtxModule(std::vector<ptx::Source> sources, std::string identity);

  std::vector<ptx::Source> sources_;
  std::string identity_;
  ptx::Description description_;
  std::map<std::string_view, PtxKernel> kernels_;
};

/// A module's variables on one device. They are allocated when they are first needed.
class PtxData {
public:
  /// Managed variables are shared with `other_device`, if it is given.
  PtxData(const PtxModule& module, std::shared_ptr<Context> context, Device& device,
          std::shared_ptr<PtxData> other_device = nullptr)
      : module_(module), context_(std::move(context)), device_(device), other_device_(std::move(other_device)) {}

  /// These throw ErrorKind::memory_allocation.
  std::byte* start(bool of_managed);
  std::byte* address_of(const ptx::Variable& variable) { return start(variable.is_managed) + variable.offset; }

private:
  void set_up();

  const PtxModule& module_;
  std::shared_ptr<Context> context_;
  Device& device_;
  std::shared_ptr<PtxData> other_device_;
  std::mutex mutex_;
  std::shared_ptr<std::byte> data_, managed_;
};

} // namespace spoke::core

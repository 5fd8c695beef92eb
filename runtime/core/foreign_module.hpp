// Modules of OpenCL C or SPIR-V that Spoke did not make. Thread safe.
#pragma once

#include "runtime/core/kernel.hpp"

#include <list>
#include <map>

namespace spoke::core {

struct ForeignParameter {
  /// A value, a pointer or local memory.
  spirv::ArgumentKind kind = spirv::ArgumentKind::value;
  /// Of a value. Zero if only the driver knows, as for a struct in OpenCL C.
  std::uint32_t size = 0;
  /// For people; may be empty.
  std::string name{};
  /// Whether a scalar is a floating-point one, if it is a scalar.
  std::optional<bool> is_real{};
  /// Of the numbers that a pointer points to, alone or in vectors. Zero if that is not known.
  std::uint32_t element_size = 0;
  bool has_real_elements = false;
};

/// Never destroyed, like a kernel's builds. Loading the same again gives the same module.
class ForeignModule {
public:
  /// These throw ErrorKind::build, with the driver's log or the validator's.
  static ForeignModule& from_source(Device& device, const std::string& text, const std::string& options);
  static ForeignModule& from_spirv(std::span<const std::byte> binary);
  /// A program that is built already, which is held for good. Its kernels() are not known.
  static ForeignModule& from_program(Device& device, _cl_program* program);

  const std::map<std::string, std::vector<ForeignParameter>>& kernels() const { return kernels_; }

  /// The closure is as `arguments` say, which must suit the parameters. Local memory is there as its size in 8 bytes.
  detail::device_code& code_for(const std::string& kernel, const std::vector<spirv::Argument>& arguments);

private:
  ForeignCode extract(const std::string& kernel, spirv::Manifest& manifest) const;

  std::map<std::string, std::vector<ForeignParameter>> kernels_;
  ForeignCode whole_;
  bool may_follow_pointers_ = false;
  std::mutex mutex_;
  std::multimap<std::string, detail::device_code> made_;
};

} // namespace spoke::core

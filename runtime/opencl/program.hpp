// Builds programs, and holds a kernel with the arguments last set on it.
#pragma once

#include "runtime/opencl/error.hpp"
#include "runtime/opencl/handles.hpp"

#include <cstdint>
#include <shared_mutex>
#include <span>
#include <string>
#include <vector>

namespace spoke::opencl {

class Device;
class Memory;

struct ParameterInfo {
  enum Space : std::uint8_t { by_value, global, local };
  Space space = by_value;
  std::string type, name;
};

/// A failed build throws ErrorKind::build with the driver's log.
class Program {
public:
  static Program from_source(Device& device, const std::string& text, const std::string& options);
  static Program from_spirv(Device& device, std::span<const std::uint32_t> words, const std::string& options);
  static Program from_binary(Device& device, std::span<const unsigned char> binary, const std::string& options);
  /// One that is built already.
  Program(Device& device, Handle<_cl_program> adopted) : device_(&device), handle_(std::move(adopted)) {}

  _cl_program* handle() const { return handle_.get(); }
  /// Empty if the driver gives none.
  std::vector<unsigned char> binary() const;
  std::vector<std::string> kernel_names() const;

private:
  friend class Kernel;
  Program(Device& device, _cl_program* program, const std::string& options);

  Device* device_;
  std::shared_ptr<_cl_program> handle_;
};

/// Whether the compiler found fault with the source or the options, rather than failing itself.
bool is_refusal_to_build(const Error& error);

/// Not thread safe. Setting an argument to the value that it has does not reach the driver.
class Kernel {
public:
  Kernel(Program program, const std::string& name);

  _cl_kernel* handle() const { return handle_.get(); }
  const Program& program() const { return program_; }

  std::size_t max_group_size() const { return max_group_size_; }
  std::size_t preferred_group_multiple() const;
  std::size_t private_bytes() const;
  /// What the kernel needs besides its local arguments.
  std::size_t own_local_bytes() const { return own_local_bytes_; }

  /// Only if the program was built with -cl-kernel-arg-info.
  std::vector<ParameterInfo> parameters() const;

  /// Call before setting a launch's arguments. With indirect access, keep the result until the driver has the launch.
  std::shared_lock<std::shared_mutex> begin_arguments(bool indirect_access);
  /// The low `bytes` bytes of `bits`.
  void set_value(unsigned index, std::uint64_t bits, std::size_t bytes);
  void set_bytes(unsigned index, std::span<const std::byte> bytes);
  void set_pointer(unsigned index, const void* pointer);
  /// Sets two arguments: a base and an offset.
  void set_split_pointer(unsigned index, const void* pointer);
  void set_local(unsigned index, std::size_t bytes);

private:
  struct Argument {
    std::uint64_t bits = 0;
    bool is_set = false;
  };

  std::size_t group_info(unsigned name) const;
  template <class Set> void update(unsigned index, std::uint64_t bits, Set set);

  Program program_;
  Memory* memory_;
  Handle<_cl_kernel> handle_;
  std::size_t max_group_size_ = 0, own_local_bytes_ = 0;
  std::vector<Argument> arguments_;
  std::uint64_t memory_generation_ = 0;
};

} // namespace spoke::opencl

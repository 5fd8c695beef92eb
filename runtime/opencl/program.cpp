// Builds programs, and holds a kernel with the arguments last set on it.
#include "runtime/opencl/program.hpp"

#include "runtime/opencl/api.hpp"
#include "runtime/opencl/device.hpp"
#include "runtime/opencl/memory.hpp"

#include <algorithm>
#include <sstream>

namespace spoke::opencl {
namespace {

void check_creation(cl_int status, const char* call) {
  if (status != CL_SUCCESS)
    throw Error(ErrorKind::build, std::string(call) + " failed with " + describe_status(status), status);
}

} // namespace

Program::Program(Device& device, cl_program program, const std::string& options)
    : device_(&device), handle_(program, Release{}) {
  cl_device_id id = device.id();
  const cl_int status = clBuildProgram(program, 1, &id, options.c_str(), nullptr, nullptr);
  if (status == CL_SUCCESS) return;
  const std::string log = query_text([&](std::size_t bytes, void* out, std::size_t* needed) {
    return clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, bytes, out, needed);
  });
  throw Error(ErrorKind::build,
              "clBuildProgram failed with " + describe_status(status) +
                  (log.empty() ? " and left no log" : ". The driver's log:\n" + log),
              status);
}

Program Program::from_source(Device& device, const std::string& text, const std::string& options) {
  const DriverTurn turn;
  const char* start = text.c_str();
  cl_int status = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(device.context().handle(), 1, &start, nullptr, &status);
  check_creation(status, "clCreateProgramWithSource");
  return {device, program, options};
}

Program Program::from_spirv(Device& device, std::span<const std::uint32_t> words, const std::string& options) {
  const auto create = device.capabilities().opencl_version >= 210
                          ? &clCreateProgramWithIL
                          : reinterpret_cast<clCreateProgramWithILKHR_fn>(
                                device.context().extension_function("clCreateProgramWithILKHR"));
  cl_int status = CL_SUCCESS;
  cl_program program = create(device.context().handle(), words.data(), words.size_bytes(), &status);
  check_creation(status, "clCreateProgramWithIL");
  return {device, program, options};
}

Program Program::from_binary(Device& device, std::span<const unsigned char> binary, const std::string& options) {
  const DriverTurn turn;
  cl_device_id id = device.id();
  const unsigned char* start = binary.data();
  const std::size_t bytes = binary.size();
  cl_int status = CL_SUCCESS;
  cl_program program = clCreateProgramWithBinary(device.context().handle(), 1, &id, &bytes, &start, nullptr, &status);
  check_creation(status, "clCreateProgramWithBinary");
  return {device, program, options};
}

std::vector<unsigned char> Program::binary() const {
  const DriverTurn turn;
  // The answers have one entry for each device of the program, built or not.
  cl_uint count = 0;
  const auto ask = [&](cl_program_info name, std::size_t bytes, void* out) {
    return clGetProgramInfo(handle_.get(), name, bytes, out, nullptr) == CL_SUCCESS;
  };
  if (!ask(CL_PROGRAM_NUM_DEVICES, sizeof count, &count)) return {};
  std::vector<cl_device_id> devices(count);
  std::vector<std::size_t> sizes(count);
  if (!ask(CL_PROGRAM_DEVICES, count * sizeof(cl_device_id), static_cast<void*>(devices.data())) ||
      !ask(CL_PROGRAM_BINARY_SIZES, count * sizeof(std::size_t), sizes.data()))
    return {};
  const std::size_t ours = std::ranges::find(devices, device_->id()) - devices.begin();
  if (ours == count) return {};

  std::vector<std::vector<unsigned char>> binaries(count);
  std::vector<unsigned char*> destinations(count);
  for (std::size_t i = 0; i < count; ++i) {
    binaries[i].resize(sizes[i]);
    destinations[i] = binaries[i].data();
  }
  if (!ask(CL_PROGRAM_BINARIES, count * sizeof(unsigned char*), static_cast<void*>(destinations.data()))) return {};
  return std::move(binaries[ours]);
}

std::vector<std::string> Program::kernel_names() const {
  const DriverTurn turn;
  std::istringstream list(query_text([&](std::size_t bytes, void* out, std::size_t* needed) {
    return clGetProgramInfo(handle_.get(), CL_PROGRAM_KERNEL_NAMES, bytes, out, needed);
  }));
  std::vector<std::string> names;
  for (std::string name; std::getline(list, name, ';');) names.push_back(name);
  return names;
}

bool is_refusal_to_build(const Error& error) {
  // NVIDIA's driver reports PTX that does not assemble as an invalid binary.
  return error.status() == CL_BUILD_PROGRAM_FAILURE || error.status() == CL_INVALID_BUILD_OPTIONS ||
         error.status() == CL_INVALID_BINARY;
}

Kernel::Kernel(Program program, const std::string& name)
    : program_(std::move(program)), memory_(&program_.device_->memory()) {
  const DriverTurn turn;
  cl_int status = CL_SUCCESS;
  handle_.reset(clCreateKernel(program_.handle_.get(), name.c_str(), &status));
  check_creation(status, "clCreateKernel");
  max_group_size_ = group_info(CL_KERNEL_WORK_GROUP_SIZE);
  own_local_bytes_ = group_info(CL_KERNEL_LOCAL_MEM_SIZE);
}

std::size_t Kernel::group_info(unsigned name) const {
  const DriverTurn turn;
  static_assert(sizeof(std::size_t) == sizeof(cl_ulong), "the answers are of either type");
  std::size_t answer = 0;
  check(clGetKernelWorkGroupInfo(handle(), program_.device_->id(), name, sizeof answer, &answer, nullptr),
        "clGetKernelWorkGroupInfo");
  return answer;
}

std::size_t Kernel::preferred_group_multiple() const {
  return group_info(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
}

std::size_t Kernel::private_bytes() const { return group_info(CL_KERNEL_PRIVATE_MEM_SIZE); }

std::vector<ParameterInfo> Kernel::parameters() const {
  const DriverTurn turn;
  cl_uint count = 0;
  check(clGetKernelInfo(handle(), CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr), "clGetKernelInfo");
  std::vector<ParameterInfo> all;
  for (cl_uint index = 0; index < count; ++index) {
    const auto text = [&](cl_kernel_arg_info name) {
      return query_text([&](std::size_t bytes, void* out, std::size_t* needed) {
        return clGetKernelArgInfo(handle(), index, name, bytes, out, needed);
      });
    };
    cl_kernel_arg_address_qualifier space = 0;
    check(clGetKernelArgInfo(handle(), index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, nullptr),
          "clGetKernelArgInfo");
    const std::string type = text(CL_KERNEL_ARG_TYPE_NAME);
    if ((type.starts_with("image") && type.ends_with("_t")) || type == "sampler_t")
      throw Error(ErrorKind::build, "images and samplers are not supported");
    all.push_back({space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? ParameterInfo::by_value
                   : space == CL_KERNEL_ARG_ADDRESS_LOCAL ? ParameterInfo::local
                                                          : ParameterInfo::global,
                   type, text(CL_KERNEL_ARG_NAME)});
  }
  return all;
}

std::shared_lock<std::shared_mutex> Kernel::begin_arguments(bool indirect_access) {
  auto no_frees = indirect_access ? memory_->hold_frees_back() : std::shared_lock<std::shared_mutex>();
  const std::uint64_t generation = Memory::generation();
  if (generation == memory_generation_) return no_frees;
  arguments_.assign(arguments_.size(), {});
  if (indirect_access) memory_->allow_indirect_access(handle());
  memory_generation_ = generation;
  return no_frees;
}

template <class Set> void Kernel::update(unsigned index, std::uint64_t bits, Set set) {
  if (index >= arguments_.size()) arguments_.resize(index + 1);
  Argument& argument = arguments_[index];
  if (argument.is_set && argument.bits == bits) return;
  argument.is_set = false;
  set();
  argument = {bits, true};
}

void Kernel::set_value(unsigned index, std::uint64_t bits, std::size_t bytes) {
  update(index, bits, [&] { check(clSetKernelArg(handle(), index, bytes, &bits), "clSetKernelArg"); });
}

void Kernel::set_bytes(unsigned index, std::span<const std::byte> bytes) {
  const DriverTurn turn;
  check(clSetKernelArg(handle(), index, bytes.size(), bytes.data()), "clSetKernelArg");
}

void Kernel::set_pointer(unsigned index, const void* pointer) {
  update(index, reinterpret_cast<std::uintptr_t>(pointer), [&] { memory_->set_argument(handle(), index, pointer); });
}

void Kernel::set_split_pointer(unsigned index, const void* pointer) {
  const SplitPointer place = memory_->split(pointer);
  set_pointer(index, place.base);
  set_value(index + 1, place.offset, sizeof place.offset);
}

void Kernel::set_local(unsigned index, std::size_t bytes) {
  update(index, bytes, [&] { check(clSetKernelArg(handle(), index, bytes, nullptr), "clSetKernelArg"); });
}

} // namespace spoke::opencl

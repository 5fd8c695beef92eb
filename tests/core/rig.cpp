// Hand-assembled kernels and shorthands.
#include "tests/core/rig.hpp"

#include "runtime/opencl/device.hpp"
#include "runtime/opencl/restriction.hpp"
#include "spirv/image.hpp"
#include "spirv/validate.hpp"

#include <cstdio>
#include <deque>

namespace rig {
namespace {

using spoke::spirv::Argument;
using spoke::spirv::ArgumentKind;

constexpr const char* prelude = R"(
  OpCapability Addresses
  OpCapability Kernel
  OpCapability Int64
  OpMemoryModel Physical64 OpenCL
  OpEntryPoint Kernel %kernel "probe" %global_id
  OpDecorate %global_id BuiltIn GlobalInvocationId
  %void = OpTypeVoid
  %bool = OpTypeBool
  %u32 = OpTypeInt 32 0
  %u64 = OpTypeInt 64 0
  %ids = OpTypeVector %u64 3
  %ids_input = OpTypePointer Input %ids
  %words = OpTypePointer CrossWorkgroup %u32
  %longs = OpTypePointer CrossWorkgroup %u64
  %local_words = OpTypePointer Workgroup %u32
  %global_id = OpVariable %ids_input Input
  %one = OpConstant %u64 1
  %factor = OpConstant %u32 31
)";

constexpr const char* range_parameters = R"(
  %nx = OpFunctionParameter %u64
  %ny = OpFunctionParameter %u64
  %nz = OpFunctionParameter %u64
  %entry = OpLabel
)";

constexpr const char* step_body = R"(
  %id = OpLoad %ids %global_id
  %x = OpCompositeExtract %u64 %id 0
  %y = OpCompositeExtract %u64 %id 1
  %z = OpCompositeExtract %u64 %id 2
  %x_in = OpULessThan %bool %x %nx
  %y_in = OpULessThan %bool %y %ny
  %z_in = OpULessThan %bool %z %nz
  %xy_in = OpLogicalAnd %bool %x_in %y_in
  %in = OpLogicalAnd %bool %xy_in %z_in
  OpBranchConditional %in %work %done
  %work = OpLabel
  %slices = OpIMul %u64 %z %ny
  %row = OpIAdd %u64 %slices %y
  %rows = OpIMul %u64 %row %nx
  %index = OpIAdd %u64 %rows %x
  %place = OpPtrAccessChain %words %data %index
  %old = OpLoad %u32 %place Aligned 4
  %scaled = OpIMul %u32 %old %factor
  %new = OpIAdd %u32 %scaled %value
  OpStore %place %new Aligned 4
  OpBranch %done
  %done = OpLabel
)";

spoke::spirv::Manifest with_ranges(const char* name, std::vector<Argument> arguments) {
  spoke::spirv::Manifest manifest;
  manifest.name = name;
  manifest.arguments = std::move(arguments);
  for (std::uint32_t d = 0; d < 3; ++d) manifest.arguments.push_back({ArgumentKind::launch_range, d, 8});
  return manifest;
}

} // namespace

Code* assemble_kernel(spoke::spirv::Manifest manifest, const std::string& parameter_types, const std::string& body) {
  manifest.symbol = "probe";
  manifest.closure_size = std::max<std::uint32_t>(manifest.closure_size, sizeof(Closure));
  const std::string text = std::string(prelude) + "%signature = OpTypeFunction %void " + parameter_types +
                           "\n%kernel = OpFunction %void None %signature\n" + body + "\nOpReturn\nOpFunctionEnd\n";
  const auto* image = new std::vector(spoke::spirv::encode_image({manifest, spoke::spirv::assemble(text)}));
  return new Code{image->data(), image->size(), nullptr, nullptr};
}

Code* step_kernel() {
  static Code* code =
      assemble_kernel(with_ranges("step", {{ArgumentKind::pointer, 0, 8, true, true}, {ArgumentKind::value, 8, 4}}),
                      "%words %u32 %u64 %u64 %u64",
                      std::string("%data = OpFunctionParameter %words\n%value = OpFunctionParameter %u32") +
                          range_parameters + step_body);
  return code;
}

Code* indirect_step_kernel() {
  static Code* code = [] {
    auto manifest = with_ranges("indirect step", {{ArgumentKind::closure_buffer}});
    manifest.pointer_offsets = {0};
    manifest.add(spoke::spirv::Feature::indirect_access);
    return assemble_kernel(
        manifest, "%longs %u64 %u64 %u64", std::string("%closure = OpFunctionParameter %longs") + range_parameters + R"(
      %address = OpLoad %u64 %closure Aligned 8
      %data = OpConvertUToPtr %words %address
      %second = OpPtrAccessChain %longs %closure %one
      %wide = OpLoad %u64 %second Aligned 8
      %value = OpUConvert %u32 %wide)" + step_body);
  }();
  return code;
}

Launch launch_of(Code* code, const Closure& closure, std::size_t items) {
  return {code, std::as_bytes(std::span(&closure, 1)), 1, {items, 1, 1}};
}

Device& separate_device(int which) {
  using spoke::opencl::PointerMemory;
  static std::array<Device*, 4> made{};
  if (made.at(which) != nullptr) return *made[which];
  const Device& real = default_device();
  Capabilities capabilities = real.capabilities();
  capabilities.unified_memory = capabilities.fp64 = false;
  auto memory = static_cast<PointerMemory>(which);
  // Intel's GPUs have USM and coarse-grained SVM, but nothing in between.
  if (memory == PointerMemory::fine_svm && capabilities.restriction == spoke::opencl::Restriction::intel_laptop)
    memory = PointerMemory::coarse_svm;
  spoke::opencl::limit_pointer_memory(capabilities, memory);
  _cl_platform_id* platform_id = nullptr;
  for (const auto& platform : spoke::opencl::find_platforms())
    for (const auto& device : platform.devices)
      if (device.id == real.driver().id()) platform_id = platform.id;

  auto* context = new spoke::opencl::Context(platform_id, {real.driver().id()});
  auto* platform = new Platform{real.platform().description, {}};
  made[which] =
      new Device(*platform, *new spoke::opencl::Device(*context, {real.driver().id(), capabilities}), real.route(), 0);
  platform->devices.push_back(made[which]);
  return *made[which];
}

std::shared_ptr<Queue> make_queue(Queue::Options options, Device& device) {
  return std::make_shared<Queue>(default_context(device.platform()), device, std::move(options));
}

EventPtr submit(Queue& queue, const Command& command, const std::vector<EventPtr>& after,
                const std::vector<Requirement>& requirements) {
  Submission submission;
  submission.commands = {&command, 1};
  submission.dependencies = after;
  submission.requirements = requirements;
  return queue.submit(std::move(submission));
}

EventPtr submit_task(Queue& queue, const std::function<void()>& task, const std::vector<EventPtr>& after,
                     const std::vector<Requirement>& requirements) {
  Submission submission;
  submission.host_task = [task](std::span<void* const>) { task(); };
  submission.dependencies = after;
  submission.requirements = requirements;
  return queue.submit(std::move(submission));
}

Shared::Shared(std::size_t count, Device& device)
    : count(count), data(static_cast<std::uint32_t*>(
                        allocate(default_context(device.platform()), &device, MemoryKind::shared, 4 * count))) {
  std::fill_n(data, count, 0);
}

EventPtr Shared::step(Queue& queue, std::uint32_t value, const std::vector<EventPtr>& after) const {
  return submit(queue, launch_of(step_kernel(), {data, value}, count), after);
}

std::function<void()> Gate::task() {
  return [opened = opened_, gave_up = gave_up_] {
    if (opened.wait_for(std::chrono::seconds(60)) == std::future_status::timeout) *gave_up = true;
  };
}

bool Gate::open() {
  const bool in_time = !*gave_up_;
  opening_.set_value();
  return in_time;
}

bool fails(ErrorKind kind, const std::string& text, const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.kind() == kind && std::string(error.what()).find(text) != std::string::npos) return true;
    std::printf("unexpected error of kind %d: %s\n", static_cast<int>(error.kind()), error.what());
  }
  return false;
}

} // namespace rig

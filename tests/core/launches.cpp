// Launching kernels: ranges, arguments, traps and refusals.
#include "runtime/core/kernel_info.hpp"
#include "runtime/opencl/command_queue.hpp"
#include "runtime/opencl/program.hpp"
#include "runtime/opencl/quirks.hpp"
#include "tests/core/skips.hpp"

#include <doctest/doctest.h>

using namespace rig;
using spoke::spirv::ArgumentKind;
using spoke::spirv::Manifest;
namespace quirks = spoke::opencl::quirks;

namespace {

Manifest manifest_with(const char* name, std::vector<spoke::spirv::Argument> arguments) {
  Manifest manifest;
  manifest.name = name;
  manifest.arguments = std::move(arguments);
  return manifest;
}

/// Stores its value in its trap record.
Code* trapping_kernel() {
  Manifest manifest = manifest_with("trapper", {{ArgumentKind::value, 8, 4},
                                                {ArgumentKind::trap_record},
                                                {ArgumentKind::pointer, 0, 8},
                                                {ArgumentKind::local_memory}});
  manifest.traps = {{5, "index out of range"}};
  static Code* code = assemble_kernel(manifest, "%u32 %words %words %local_words", R"(
    %value = OpFunctionParameter %u32
    %record = OpFunctionParameter %words
    %unused = OpFunctionParameter %words
    %local = OpFunctionParameter %local_words
    %entry = OpLabel
    OpStore %record %value Aligned 4)");
  return code;
}

Launch grouped(Launch launch, std::size_t local) {
  launch.has_groups = true;
  launch.local = {local, 1, 1};
  return launch;
}

} // namespace

TEST_CASE("each work-item of a plain range runs once, and no other") {
  const auto queue = make_queue();
  for (const Extents& range : {Extents{1, 1, 1}, {100003, 1, 1}, {37, 53, 1}, {3, 61, 47}}) {
    const std::size_t items = range[0] * range[1] * range[2];
    const Shared memory(items + 2000);
    const Closure closure{memory.data, 3};
    Launch launch = launch_of(step_kernel(), closure, 1);
    launch.global = range;
    launch.dimensions = range[2] > 1 ? 3 : range[1] > 1 ? 2 : 1;
    wait(submit(*queue, launch));
    Words want(items, 3);
    want.resize(memory.count);
    CHECK((memory.words() == want));
  }
}

TEST_CASE("ids past 2^32 keep all their bits" * too_large_to_simulate()) {
  const auto manifest =
      manifest_with("last id", {{ArgumentKind::pointer, 0, 8, false, true}, {ArgumentKind::launch_range, 0, 8}});
  Code* code = assemble_kernel(manifest, "%longs %u64", R"(
    %data = OpFunctionParameter %longs
    %count = OpFunctionParameter %u64
    %entry = OpLabel
    %id = OpLoad %ids %global_id
    %x = OpCompositeExtract %u64 %id 0
    %next = OpIAdd %u64 %x %one
    %is_last = OpIEqual %bool %next %count
    OpBranchConditional %is_last %store %done
    %store = OpLabel
    OpStore %data %x Aligned 8
    OpBranch %done
    %done = OpLabel)");
  const Shared memory(2);
  const Closure closure{memory.data};
  const auto run = [&] { wait(submit(*make_queue(), launch_of(code, closure, (std::size_t{1} << 32) + 8))); };
  if (quirks::aborts_on_wide_ranges(default_device().capabilities())) {
    CHECK(fails(ErrorKind::nd_range, "below 2^32", run));
    return;
  }
  run();
  CHECK(memory.words() == Words{7, 1});
}

TEST_CASE("a pointer that is never followed may be anything") {
  const Shared memory(4);
  const int on_stack = 0;
  const auto queue = make_queue();
  for (const void* pointer : std::initializer_list<const void*>{nullptr, memory.data + 1, memory.data + 4, &on_stack})
    CHECK_NOTHROW(wait(submit(*queue, launch_of(trapping_kernel(), {pointer, 0}, 1))));
}

TEST_CASE("closures that travel in a buffer stay apart, and their pointers can be followed" *
          skip_if(!follows_stored_pointers(default_device()), "the device has neither SVM nor USM")) {
  for (Device* device : {&default_device(), &separate_device(0), &separate_device(1), &separate_device(2)}) {
    const auto queue = make_queue({true, false, {}}, *device);
    const Shared memory(16, *device);
    std::uint32_t want = 0;
    for (std::uint32_t round = 0; round < 200; ++round) {
      submit(*queue, launch_of(indirect_step_kernel(), {memory.data, round}, memory.count));
      want = stepped(want, round);
    }
    queue->wait();
    CHECK(memory.words() == Words(16, want));
  }
}

TEST_CASE("several commands run in order on temporary memory that is used again") {
  const auto queue = make_queue();
  Gate gate;
  const EventPtr held = submit_task(*queue, gate.task());
  std::vector<Words> results(4, Words(16));
  std::vector<void*> addresses;
  for (std::uint32_t round = 0; round < 4; ++round) {
    const Temporary temporary = queue->temporary(64);
    addresses.push_back(temporary.address);
    const Closure closure{temporary.address, 2};
    const std::array<Command, 3> commands{Fill{{temporary.address}, std::as_bytes(std::span(&round, 1)), {64, 1, 1}},
                                          launch_of(step_kernel(), closure, 16),
                                          Copy{{temporary.address}, {results[round].data()}, {64, 1, 1}}};
    Submission submission;
    submission.commands = commands;
    submission.temporaries = {&temporary.lease, 1};
    if (round == 0) submission.dependencies = {&held, 1};
    queue->submit(std::move(submission));
  }
  CHECK(gate.open());
  queue->wait();
  for (std::uint32_t round = 0; round < 4; ++round) CHECK(results[round] == Words(16, stepped(round, 2)));
  CHECK(addresses[0] != addresses[1]);
  CHECK(addresses[1] == addresses[3]);
}

TEST_CASE("a trap becomes one asynchronous error of its own queue") {
  std::vector<std::exception_ptr> errors;
  const Queue::Options options{true, false,
                               [&](const auto& more) { errors.insert(errors.end(), more.begin(), more.end()); }};
  Device* device = &default_device();
  SUBCASE("in memory that the host can read") {}
  SUBCASE("in the device's own memory") { device = &separate_device(2); }
  SUBCASE("in a plain buffer") { device = &separate_device(3); }
  const auto queue = make_queue(options, *device), other = make_queue(options, *device);
  wait(submit(*queue, launch_of(trapping_kernel(), {nullptr, 5}, 1)));
  other->report_errors();
  CHECK(errors.empty());
  queue->report_errors();
  queue->report_errors();
  REQUIRE(errors.size() == 1);
  CHECK(fails(ErrorKind::kernel, "kernel 'trapper' stopped: index out of range",
              [&] { std::rethrow_exception(errors[0]); }));
}

TEST_CASE("a bad launch is refused at once, and the queue goes on") {
  const auto queue = make_queue();
  const Shared memory(16);
  const Closure closure{memory.data, 1};
  const auto refuses = [&](const Launch& launch, ErrorKind kind, const char* text) {
    return fails(kind, text, [&] { submit(*queue, launch); });
  };
  const std::size_t too_many = 2 * limits_of(*step_kernel(), default_device()).max_group_size;
  CHECK(refuses(grouped(launch_of(step_kernel(), closure, 16), 5), ErrorKind::nd_range,
                "kernel 'step': the global range {16}"));
  CHECK(refuses(grouped(launch_of(step_kernel(), closure, 16), 0), ErrorKind::nd_range, "zero"));
  CHECK(refuses(grouped(launch_of(step_kernel(), closure, too_many), too_many), ErrorKind::nd_range, "more than"));
  CHECK(refuses(launch_of(step_kernel(), closure, SIZE_MAX), ErrorKind::nd_range, "negative"));
  CHECK(refuses(launch_of(step_kernel(), {reinterpret_cast<void*>(token_tag << 48)}, 1), ErrorKind::kernel_argument,
                "placeholder"));

  Launch greedy = grouped(launch_of(trapping_kernel(), closure, 1), 1);
  greedy.local_bytes = default_device().capabilities().local_bytes + 1;
  CHECK(refuses(greedy, ErrorKind::memory_allocation, "local memory"));

  Manifest fixed = manifest_with("fixed", {});
  fixed.required_group_size = {4, 1, 1};
  CHECK(refuses(grouped(launch_of(assemble_kernel(fixed, "", "%entry = OpLabel"), closure, 16), 8), ErrorKind::nd_range,
                "requires the work-group {4}, not {8}"));

  wait(submit(*queue, grouped(launch_of(step_kernel(), closure, 16), 16)));
  CHECK(memory.words() == Words(16, 1));
}

TEST_CASE("a kernel that needs what the device lacks is refused by name") {
  Manifest manifest = manifest_with("precise", {});
  manifest.add(spoke::spirv::Feature::fp64);
  Code* code = assemble_kernel(manifest, "", "%entry = OpLabel");
  CHECK(!is_compatible(*code, separate_device(0)));
  CHECK(fails(ErrorKind::kernel_not_supported, "kernel 'precise' needs double",
              [&] { submit(*make_queue({}, separate_device(0)), launch_of(code, {}, 1)); }));
}

TEST_CASE("a failed build carries the driver's log") {
  // Valid for any vendor, so that it gets past the strict layer.
  const char* source = "void no_such_name(void); kernel void k() { no_such_name(); }";
  // Oclgrind looks for a function only when it is called.
  if (spoke::opencl::quirks::is_oclgrind(default_device().capabilities())) source = "kernel void k() { no_such_name; }";
  CHECK(fails(ErrorKind::build, "no_such_name",
              [&] { spoke::opencl::Program::from_source(default_device().driver(), source, ""); }));
}

TEST_CASE("a value loaded before a barrier is not loaded again after it") {
  namespace opencl = spoke::opencl;
  opencl::Device& driver = default_device().driver();
  opencl::Kernel kernel(opencl::Program::from_source(driver, R"(
    kernel void swap(global uint* data, local uint* tile) {
      size_t me = get_local_id(0);
      tile[me] = me;
      barrier(CLK_LOCAL_MEM_FENCE);
      uint theirs = tile[me ^ 1];
      barrier(CLK_LOCAL_MEM_FENCE);
      tile[me] = 100;
      barrier(CLK_LOCAL_MEM_FENCE);
      data[me] = theirs + tile[3 - me];
    })",
                                                     ""),
                        "swap");
  const Temporary memory = make_queue()->temporary(16);
  kernel.begin_arguments(false);
  kernel.set_pointer(0, memory.address);
  kernel.set_local(1, 16);
  opencl::CommandQueue queue(driver, false);
  queue.launch(kernel, 1, {4, 1, 1}, {4, 1, 1});
  Words result(4);
  queue.copy(result.data(), memory.address, 16);
  queue.finish();
  CHECK(result == Words{101, 100, 103, 102});
}

TEST_CASE("sub-groups are native only where they work") {
  const Device& device = default_device();
  if (quirks::is_intel_cpu(device.capabilities()) && device.capabilities().claims_sub_groups)
    CHECK(device.has_native_sub_groups());
  const bool may_have_warps = device.capabilities().dialect == spoke::opencl::Dialect::ptx;
  if (device.capabilities().driver_version == "7.1" || !(device.capabilities().claims_sub_groups || may_have_warps))
    CHECK(device.sub_group_sizes() == std::vector<std::size_t>{1});
  CHECK(std::ranges::is_sorted(device.sub_group_sizes()));
}

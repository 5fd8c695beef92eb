// Host and shared allocations on coarse-grained SVM and on plain buffers. On a CPU driver, only the second show a
// missing move by themselves; the first need the strict layer.
#include "tests/core/rig.hpp"

#include <doctest/doctest.h>

#include <cstring>
#include <numeric>
#include <thread>

using namespace rig;
using spoke::spirv::ArgumentKind;
using spoke::spirv::Feature;

namespace {

Device& on_buffers() { return separate_device(3); }

Device& either_scheme() {
  Device* device = &on_buffers();
  SUBCASE("on coarse-grained SVM") { device = &separate_device(2); }
  SUBCASE("on plain buffers") {}
  return *device;
}

std::shared_ptr<Queue> in_order(Device& device) { return make_queue({true, false, {}}, device); }

EventPtr copy_words(Queue& queue, const void* from, void* to, std::size_t count) {
  return submit(queue, Copy{{from}, {to}, {4 * count, 1, 1}});
}

Code* kernel_of(const char* name, std::vector<spoke::spirv::Argument> arguments, const std::string& types,
                const std::string& body, std::optional<Feature> feature = {}) {
  spoke::spirv::Manifest manifest;
  manifest.name = name;
  manifest.closure_size = 8 * arguments.size();
  manifest.arguments = std::move(arguments);
  if (feature) manifest.add(*feature);
  return assemble_kernel(manifest, types, body);
}

/// A closure of two whole words.
EventPtr launch_with(Queue& queue, Code* code, const void* first, const void* second) {
  const std::array closure{first, second};
  return submit(queue, Launch{code, std::as_bytes(std::span(closure))});
}

} // namespace

TEST_CASE("the host has shared memory after each way of learning that a kernel has finished") {
  Device& device = either_scheme();
  const auto queue = in_order(device), second = in_order(device), third = in_order(device);
  const Shared memory(100, device), other(1, device);
  const std::vector<std::function<void(const EventPtr&)>> ways{
      [&](const EventPtr& event) { wait(event); },
      [&](const EventPtr&) { queue->wait(); },
      [&](const EventPtr&) { wait(other.step(*queue, 1)); },
      [&](const EventPtr& event) { wait(other.step(*third, 1, {other.step(*second, 1, {event})})); },
      [&](const EventPtr& event) {
        while (status(event) != Status::complete) std::this_thread::yield();
      },
      [&](const EventPtr&) {
        while (!queue->idle()) std::this_thread::yield();
      },
      [&](const EventPtr& event) {
        std::promise<void> started;
        submit_task(*second, [&] { started.set_value(); }, {event});
        started.get_future().wait();
        second->wait();
      }};
  for (std::uint32_t way = 0; way < ways.size(); ++way) {
    std::fill_n(memory.data, memory.count, way);
    ways[way](memory.step(*queue, 5));
    CHECK(memory.words() == Words(100, stepped(way, 5)));
  }
}

TEST_CASE("a wait for one kernel gives the host its part of an allocation that later kernels use too") {
  Device& device = either_scheme();
  const auto queue = in_order(device), other = in_order(device);
  const Shared memory(48, device);
  const EventPtr first = submit(*queue, launch_of(step_kernel(), {memory.data, 1}, 16));
  submit(*queue, launch_of(step_kernel(), {memory.data + 16, 2}, 16));
  submit(*other, launch_of(step_kernel(), {memory.data + 32, 3}, 16));
  wait(first);
  CHECK(memory.data[15] == 1);
  queue->wait();
  other->wait();
  CHECK((memory.data[16] == 2 && memory.data[47] == 3));
}

TEST_CASE("the host keeps what a kernel cannot reach, and the rest of what is being copied or filled") {
  Device& device = either_scheme();
  const auto queue = in_order(device);
  const Shared busy(16, device), staging(48, device);
  busy.step(*queue, 7);
  std::iota(staging.data, staging.data + 16, 100);
  copy_words(*queue, staging.data, busy.data, 8);
  copy_words(*queue, busy.data, staging.data + 16, 16);
  staging.data[47] = 9;
  queue->wait();
  CHECK((staging.data[23] == 107 && staging.data[24] == 7 && staging.data[47] == 9));

  const std::uint32_t four = 4;
  submit(*queue, Fill{{staging.data}, std::as_bytes(std::span(&four, 1)), {64, 1, 1}});
  staging.data[46] = 8;
  queue->wait();
  CHECK((staging.data[15] == 4 && staging.data[16] == 100 && staging.data[46] == 8));
}

TEST_CASE("copies into shared memory, fills and kernels take effect in order with no wait between them") {
  Device& device = either_scheme();
  const auto queue = in_order(device);
  const Shared memory(4, device), second(4, device);
  const Words ones(4, 1), twos(4, 2);
  Words plain(4);
  const std::uint32_t three = 3;
  copy_words(*queue, ones.data(), memory.data, 4);
  copy_words(*queue, twos.data(), memory.data + 1, 2);
  copy_words(*queue, memory.data, second.data, 4);
  submit(*queue, Fill{{second.data}, std::as_bytes(std::span(&three, 1)), {4, 1, 1}});
  second.step(*queue, 0);
  copy_words(*queue, second.data, plain.data(), 4);
  queue->wait();
  CHECK(memory.words() == Words{1, 2, 2, 1});
  CHECK(plain == Words{93, 62, 62, 31});
}

TEST_CASE("threads with queues of their own allocate, launch and wait at once") {
  Device& device = either_scheme();
  std::atomic<int> wrong{0};
  const auto work = [&] {
    const auto queue = in_order(device);
    for (std::uint32_t round = 0; round < 40; ++round) {
      const Shared memory(64, device);
      memory.data[3] = round;
      memory.step(*queue, 1);
      submit_task(*queue, [&] { ++memory.data[3]; });
      wait(memory.step(*queue, 2));
      wrong += memory.data[3] == stepped(stepped(round, 1) + 1, 2) ? 0 : 1;
    }
  };
  std::array<std::thread, 4> threads;
  for (std::thread& thread : threads) thread = std::thread(work);
  for (std::thread& thread : threads) thread.join();
  CHECK(wrong == 0);
}

TEST_CASE("pointers keep their distances, whether interior, past the end or foreign") {
  static Code* const code = kernel_of(
      "distance",
      {{ArgumentKind::pointer, 0, 8}, {ArgumentKind::pointer, 8, 8}, {ArgumentKind::pointer, 16, 8, false, true}},
      "%words %words %longs", R"(
    %from = OpFunctionParameter %words
    %to = OpFunctionParameter %words
    %out = OpFunctionParameter %longs
    %entry = OpLabel
    %low = OpConvertPtrToU %u64 %from
    %high = OpConvertPtrToU %u64 %to
    %distance = OpISub %u64 %high %low
    OpStore %out %distance Aligned 8)");
  Device& device = either_scheme();
  const auto queue = in_order(device);
  const Shared memory(32, device), out(2, device);
  const auto distance = [&](const void* from, const void* to) {
    const std::array<const void*, 3> closure{from, to, out.data};
    wait(submit(*queue, Launch{code, std::as_bytes(std::span(closure))}));
    return out.data[0];
  };
  const std::array<int, 5> on_stack{};
  CHECK(distance(memory.data + 1, memory.data + 32) == 124);
  CHECK(distance(on_stack.data(), &on_stack[4]) == 16);
  CHECK(distance(nullptr, nullptr) == 0);
}

TEST_CASE("a word that may be a pointer is followed if it is one, and keeps its value") {
  static Code* const code = kernel_of(
      "either", {{ArgumentKind::maybe_pointer, 0, 8, true, true}, {ArgumentKind::maybe_pointer, 8, 8, true, true}},
      "%u64 %u64", R"(
    %address = OpFunctionParameter %u64
    %number = OpFunctionParameter %u64
    %entry = OpLabel
    %out = OpConvertUToPtr %longs %address
    OpStore %out %number Aligned 8)",
      Feature::indirect_access);
  Device& device = either_scheme();
  const Shared memory(4, device);
  for (const void* word : std::initializer_list<const void*>{memory.data + 1, reinterpret_cast<void*>(-5), nullptr}) {
    wait(launch_with(*in_order(device), code, memory.data + 2, word));
    CHECK(std::memcmp(memory.data + 2, static_cast<const void*>(&word), sizeof word) == 0);
  }
}

TEST_CASE("on plain buffers, a kernel that follows stored pointers is refused by name, and others still run") {
  Code* code = kernel_of("chaser", {}, "", "%entry = OpLabel", Feature::stored_pointers);
  const auto queue = in_order(on_buffers());
  const Shared memory(1, on_buffers());
  CHECK(fails(ErrorKind::kernel_not_supported, "kernel 'chaser' needs pointers stored in device memory",
              [&] { launch_with(*queue, code, nullptr, nullptr); }));
  wait(submit(*queue, launch_of(indirect_step_kernel(), {memory.data, 3}, 1)));
  CHECK(*memory.data == 3);
}

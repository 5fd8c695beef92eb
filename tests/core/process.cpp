// Scenarios that need a process of their own. process.sh runs them.
#include "tests/core/rig.hpp"

#include <cstdio>
#include <thread>

using namespace rig;

namespace {

/// Made before the runtime starts, so destroyed after it has shut down.
struct Global {
  ~Global() {
    if (queue) queue->wait();
    deallocate(memory);
  }
  std::shared_ptr<Queue> queue;
  void* memory = nullptr;
  EventPtr event;
} global;

int run_once() {
  const Shared memory(16);
  wait(memory.step(*make_queue(), 3));
  return memory.words() == Words(16, 3) ? 0 : 1;
}

int exit_with_work(bool blocked) {
  global.queue = make_queue({true, false, {}});
  global.memory = allocate(global.queue->context(), &default_device(), MemoryKind::device, 4 << 20);
  if (blocked) submit_task(*global.queue, [] { std::this_thread::sleep_for(std::chrono::hours(1)); });
  for (int round = 0; round < 50; ++round)
    global.event = submit(*global.queue, launch_of(step_kernel(), {global.memory, 1}, 1 << 20));
  submit_task(*global.queue, [] { std::puts("the last task ran"); });
  return 0;
}

/// Moves 400 and 40 bytes each way, however often it repeats.
int move_buffers() {
  const auto queue = make_queue({}, separate_device(0));
  Words input(100, 1), output(200), both(300, 2);
  Buffer in({400, 4, input.data(), true, true, {}}), out({800, 4, output.data(), true, true, {}}),
      in_out({1200, 4, both.data(), true, true, {}});
  for (int round = 0; round < 3; ++round) {
    submit(*queue, Copy{{nullptr, 0}, {nullptr, 1}, {400, 1, 1}}, {},
           {{&in, Access::read, 0, 400}, {&out, Access::discard, 0, 400}});
    submit(*queue, Copy{{nullptr, 0}, {nullptr, 1}, {4, 1, 1}}, {},
           {{&in, Access::read, 0, 400}, {&in_out, Access::read_write, 0, 40}});
  }
  out.close();
  in_out.close();
  return output[99] == 1 && output[100] == 0 && both[0] == 1 && both[1] == 2 ? 0 : 1;
}

} // namespace

int main(int argc, char** argv) {
  const std::string scenario = argc == 2 ? argv[1] : "";
  if (scenario == "run") return run_once();
  if (scenario == "move") return move_buffers();
  if (scenario == "exit" || scenario == "exit-blocked") return exit_with_work(scenario != "exit");
  return 2;
}

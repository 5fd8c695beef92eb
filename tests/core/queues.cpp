// Ordering, events, host tasks and errors of queues.
#include "tests/core/rig.hpp"

#include <doctest/doctest.h>

#include <thread>

using namespace rig;

namespace {

Queue::Options in_order() { return {true, false, {}}; }

EventPtr submit_nothing(Queue& queue, const std::vector<EventPtr>& after) {
  Submission submission;
  submission.dependencies = after;
  return queue.submit(std::move(submission));
}

} // namespace

TEST_CASE("an in-order queue keeps kernels and host tasks in order behind a blocked task") {
  const auto queue = make_queue(in_order());
  const Shared memory(1);
  Gate gate;
  submit_task(*queue, gate.task());
  std::uint32_t want = 0;
  for (std::uint32_t round = 0; round < 300; ++round) {
    if (round % 7 < 2)
      submit_task(*queue, [&memory, round] { *memory.data = stepped(*memory.data, round); });
    else
      memory.step(*queue, round);
    want = stepped(want, round);
  }
  CHECK(!queue->idle());
  CHECK(gate.open());
  queue->wait();
  CHECK(queue->idle());
  CHECK(*memory.data == want);
}

TEST_CASE("a blocked host task delays neither earlier events nor independent work") {
  const auto ordered = make_queue(in_order()), unordered = make_queue();
  const Shared first(1), second(1);
  Gate gate;
  const EventPtr early = first.step(*ordered, 1);
  const EventPtr blocked = submit_task(*ordered, gate.task());
  const EventPtr late = first.step(*ordered, 2);
  submit_task(*unordered, gate.task());
  wait(early);
  wait(submit_task(*unordered, [&] { ++*second.data; }, {second.step(*unordered, 4)}));
  CHECK((*first.data == 1 && *second.data == 5));
  CHECK(status(blocked) != Status::complete);
  CHECK(status(late) == Status::submitted);
  CHECK(gate.open());
  wait(late);
  CHECK(*first.data == stepped(1, 2));
}

TEST_CASE("dependencies hold across queues, contexts and empty commands") {
  const std::array queues{make_queue(), make_queue(in_order()), make_queue({}, separate_device(0))};
  const Shared near(50000), far(50000, separate_device(0));
  std::uint32_t want = 0;
  EventPtr last;
  Words staging(near.count);
  const Extents all{4 * near.count, 1, 1};
  for (std::uint32_t round = 0; round < 40; ++round) {
    last = near.step(*queues[0], round, {last});
    last = near.step(*queues[1], round, {submit_nothing(*queues[round % 3], {last})});
    last = submit(*queues[0], Copy{{near.data}, {staging.data()}, all}, {last});
    last = submit(*queues[2], Copy{{staging.data()}, {far.data}, all}, {last});
    last = submit(*queues[2], Copy{{far.data}, {staging.data()}, all}, {far.step(*queues[2], round, {last})});
    last = submit(*queues[1], Copy{{staging.data()}, {near.data}, all}, {last});
    want = stepped(stepped(stepped(want, round), round), round);
  }
  wait(last);
  CHECK((near.words() == Words(near.count, want)));
}

TEST_CASE("work makes progress with no wait, even after its queue has gone") {
  const Shared memory(1);
  std::promise<std::uint32_t> seen;
  EventPtr last;
  {
    const auto queue = make_queue(in_order());
    memory.step(*queue, 6);
    submit_task(*queue, [&] { seen.set_value(*memory.data); });
    last = memory.step(*queue, 1);
  }
  CHECK(seen.get_future().get() == 6);
  while (status(last) != Status::complete) std::this_thread::yield();
  CHECK(*memory.data == stepped(6, 1));
}

TEST_CASE("many threads share queues and one kernel") {
  const auto shared_queue = make_queue(in_order());
  std::atomic<int> right{0};
  const auto work = [&](int thread) {
    const auto queue = thread % 2 == 0 ? shared_queue : make_queue(in_order());
    const Shared memory(16);
    std::uint32_t want = 0;
    for (std::uint32_t round = 0; round < 200; ++round) {
      const EventPtr event = memory.step(*queue, round + thread);
      want = stepped(want, round + thread);
      if (round % 50 == 0) submit_task(*queue, [] {});
      if (round % 30 == 0) wait(event);
    }
    queue->wait();
    right += memory.words() == Words(16, want) ? 1 : 0;
  };
  std::array<std::thread, 6> threads;
  for (int thread = 0; thread < 6; ++thread) threads[thread] = std::thread(work, thread);
  for (std::thread& thread : threads) thread.join();
  CHECK(right == 6);
}

TEST_CASE("a host task's exception reaches the handler once, and later work still runs") {
  std::vector<std::exception_ptr> errors;
  const auto queue = make_queue({true, false, [&](const auto& more) { errors = more; }});
  const Shared memory(1);
  const EventPtr failed = submit_task(*queue, [] { throw std::logic_error("from the task"); });
  wait(memory.step(*queue, 3));
  CHECK(errors.empty());
  report_errors(failed);
  REQUIRE(errors.size() == 1);
  CHECK_THROWS_WITH(std::rethrow_exception(errors[0]), "from the task");
  errors.clear();
  queue->report_errors();
  CHECK(errors.empty());
  CHECK(*memory.data == 3);
}

TEST_CASE("what a submission keeps alive is released by the time the queue is waited for") {
  const auto queue = make_queue();
  const Shared memory(1);
  Gate gate;
  const EventPtr held = submit_task(*queue, gate.task());
  std::shared_ptr<const void> source = std::make_shared<std::uint32_t>(8);
  const std::weak_ptr watch = source;
  const Command copy = Copy{{source.get()}, {memory.data}, {4, 1, 1}};
  Submission submission;
  submission.commands = {&copy, 1};
  submission.dependencies = {&held, 1};
  submission.keep_alive = {&source, 1};
  queue->submit(std::move(submission));
  source.reset();
  CHECK(!watch.expired());
  CHECK(gate.open());
  queue->wait();
  CHECK(*memory.data == 8);
  CHECK(watch.expired());
}

TEST_CASE("profiling times are in order, on one clock for kernels and host tasks") {
  const auto queue = make_queue({true, true, {}});
  const Shared memory(100003);
  constexpr std::uint64_t nap = 20'000'000;
  const std::array events{memory.step(*queue, 1), memory.step(*queue, 2),
                          submit_task(*queue, [=] { std::this_thread::sleep_for(std::chrono::nanoseconds(nap)); }),
                          submit_nothing(*queue, {}),
                          submit(*queue, Copy{{memory.data}, {memory.data + 1}, {4, 1, 1}})};
  for (const EventPtr& event : events) {
    const Times taken = times(event);
    CHECK((submission_time(event) == taken.submitted && taken.submitted <= taken.started &&
           taken.started <= taken.ended));
  }
  CHECK(times(events[0]).started < times(events[0]).ended);
  CHECK(times(events[0]).ended <= times(events[1]).started);
  CHECK(times(events[2]).ended - times(events[2]).started >= nap);
  CHECK(times(events[1]).ended < times(events[2]).ended);
  CHECK(times(events[2]).started < times(events[3]).started);
  CHECK(times(events[3]).ended <= times(events[4]).started);
  CHECK(fails(ErrorKind::invalid, "enable_profiling", [&] { times(submit_nothing(*make_queue(), {})); }));
}

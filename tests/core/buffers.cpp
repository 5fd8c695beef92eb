// Buffers on devices that use host memory in place and on devices that have their own.
#include "tests/core/rig.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace rig;

namespace {

constexpr std::uint64_t token = token_tag << 48 | 1;

Buffer::Options over(Words& words, bool writable = true) {
  return {4 * words.size(), 4, words.data(), writable, true, {}};
}

/// The words from `first` to `last`, as a sub-buffer.
Requirement part(Buffer& buffer, Access access, std::size_t first, std::size_t last) {
  return {&buffer, access, 4 * first, 4 * last, 4 * first, token};
}

Requirement whole(Buffer& buffer, Access access = Access::read_write) {
  return part(buffer, access, 0, buffer.bytes() / 4);
}

EventPtr step(Queue& queue, const Requirement& use, std::uint32_t value, Code* kernel = step_kernel()) {
  return submit(queue, launch_of(kernel, {reinterpret_cast<void*>(token), value}, (use.end - use.begin) / 4), {},
                {use});
}

Words read(const Requirement& use) {
  const HostAccess access(use);
  const auto* words = static_cast<const std::uint32_t*>(access.address());
  return {words, words + (use.end - use.begin) / 4};
}

std::array<std::shared_ptr<Queue>, 4> queue_of_each_kind() {
  return {make_queue(), make_queue({}, separate_device(0)), make_queue({true, false, {}}, separate_device(1)),
          make_queue({}, separate_device(2))};
}

} // namespace

TEST_CASE("closing writes back, unless the memory is constant or that was turned off") {
  for (const auto& queue : queue_of_each_kind())
    for (const bool writable : {true, false})
      for (const bool write_back : {true, false}) {
        Words host(16, 1);
        Buffer buffer(over(host, writable));
        buffer.set_write_back(write_back);
        CHECK(read(whole(buffer, Access::read)) == host);
        CHECK(!buffer.written());
        step(*queue, whole(buffer), 2,
             follows_stored_pointers(queue->device()) ? indirect_step_kernel() : step_kernel());
        CHECK(read(whole(buffer, Access::read)) == Words(16, 33));
        step(*queue, whole(buffer), 0);
        buffer.close();
        CHECK(host == Words(16, writable && write_back ? 33 * 31 : 1));
      }
}

TEST_CASE("the host's own memory is used in place if it is aligned") {
  Words host(17, 1);
  Buffer aligned(over(host));
  CHECK(HostAccess(whole(aligned)).address() == host.data());

  Buffer misaligned({64, 8, host.data() + 1, true, true, {}});
  step(*make_queue(), whole(misaligned), 2);
  CHECK(reinterpret_cast<std::uintptr_t>(HostAccess(whole(misaligned)).address()) % 8 == 0);
  misaligned.close();
  CHECK((host[0] == 1 && host[1] == 33 && host[16] == 33));
}

TEST_CASE("a host access holds back what conflicts with it, and nothing else") {
  for (const auto& queue : {make_queue(), make_queue({}, separate_device(0))}) {
    Words host(32, 0);
    Buffer buffer(over(host));
    EventPtr held;
    {
      const HostAccess access(part(buffer, Access::read_write, 0, 16));
      CHECK(read(part(buffer, Access::read, 0, 16)) == Words(16, 0));
      held = step(*queue, part(buffer, Access::read_write, 0, 16), 1);
      wait(step(*queue, part(buffer, Access::read_write, 16, 32), 2));
      CHECK(status(held) == Status::submitted);
      std::fill_n(static_cast<std::uint32_t*>(access.address()), 16, 3);
    }
    buffer.close();
    CHECK((host[0] == stepped(3, 1) && host[31] == 2));
  }
}

TEST_CASE("readers do not wait for each other") {
  const auto queue = make_queue();
  Words host(16, 4), copy(16);
  Buffer buffer(over(host));
  Gate gate;
  submit_task(*queue, gate.task(), {}, {whole(buffer, Access::read)});
  wait(submit(*queue, Copy{{nullptr, 0}, {copy.data()}, {64, 1, 1}}, {}, {whole(buffer, Access::read)}));
  CHECK(copy == read(whole(buffer, Access::read)));
  CHECK(gate.open());
}

TEST_CASE("a buffer with nothing to write back closes without waiting for a host task") {
  const auto queue = make_queue({true, false, {}});
  Words result(16);
  Gate gate;
  submit_task(*queue, gate.task());
  {
    Buffer buffer({64, 4, nullptr, false, true, {}});
    const std::uint32_t five = 5;
    submit(*queue, Fill{{nullptr, 0}, std::as_bytes(std::span(&five, 1)), {64, 1, 1}}, {},
           {whole(buffer, Access::discard)});
    submit(*queue, Copy{{nullptr, 0}, {result.data()}, {64, 1, 1}}, {}, {whole(buffer, Access::read)});
  }
  CHECK(gate.open());
  queue->wait();
  CHECK(result == Words(16, 5));
}

TEST_CASE("a host task may hold the last handle of a buffer that later work uses") {
  const auto queue = make_queue();
  Words host(16, 0);
  Gate gate;
  std::promise<void> closed;
  {
    const std::shared_ptr<Buffer> buffer(new Buffer(over(host)), [&](const Buffer* last) {
      delete last;
      closed.set_value();
    });
    submit_task(*queue, [buffer, blocked = gate.task()] { blocked(); }, {}, {whole(*buffer)});
    step(*queue, whole(*buffer), 9);
  }
  CHECK(gate.open());
  queue->wait();
  // A device with memory of its own writes back as the buffer closes, which is not the queue's work.
  closed.get_future().wait();
  CHECK(host == Words(16, 9));
}

TEST_CASE("a buffer too large for memory is refused at its first use") {
  Buffer buffer({std::size_t{1} << 60, 4, nullptr, false, true, {}});
  for (const auto& queue : queue_of_each_kind())
    CHECK(fails(ErrorKind::memory_allocation, "cannot allocate 1 EiB",
                [&] { step(*queue, part(buffer, Access::discard, 0, 16), 1); }));
}

TEST_CASE("random work on parts of a buffer, across devices and the host, acts as if done in turn") {
  const auto queues = queue_of_each_kind();
  std::mt19937 random(11); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (int round = 0; round < 12; ++round) {
    Words host(64, 1), want = host;
    const bool writable = round % 3 != 0;
    Buffer buffer(over(host, writable));
    for (std::uint32_t value = 0; value < 120; ++value) {
      const std::size_t first = random() % 40, last = first + 1 + random() % 24;
      Queue& queue = *queues[random() % queues.size()];
      const Requirement use = part(buffer, Access::read_write, first, last);
      const auto choice = random() % 8;
      if (choice == 0) {
        REQUIRE(read(part(buffer, Access::read, first, last)) == Words(want.begin() + first, want.begin() + last));
        continue;
      }
      if (choice == 1) {
        submit(queue, Fill{{nullptr, 0}, std::as_bytes(std::span(&value, 1)), {4 * (last - first), 1, 1}}, {},
               {part(buffer, Access::discard, first, last)});
      } else if (choice == 2) {
        Submission submission;
        submission.requirements = {&use, 1};
        submission.host_task = [=](std::span<void* const> addresses) {
          for (std::uint32_t& word : std::span(static_cast<std::uint32_t*>(addresses[0]), last - first))
            word = stepped(word, value);
        };
        queue.submit(std::move(submission));
      } else {
        step(queue, use, value);
      }
      for (std::size_t i = first; i < last; ++i) want[i] = choice == 1 ? value : stepped(want[i], value);
    }
    if (!writable) CHECK(read(whole(buffer, Access::read)) == want);
    buffer.close();
    CHECK(host == (writable ? want : Words(64, 1)));
  }
}

// Fails each driver call of a small program in turn. An error must be reported, or else the result must be right.
#include "tests/strict/child.hpp"
#include "tests/strict/control.hpp"

#include <doctest/doctest.h>
#include <sycl/sycl.hpp>

#include <atomic>
#include <memory>

namespace {

constexpr int count = 64;

/// Each step sets one bit in every element, so the data show which steps took effect.
class Program {
public:
  /// Whether there was no error.
  bool run() {
    try {
      sycl::queue queue([this](const sycl::exception_list& errors) { errors_ += errors.size(); });
      use_buffer(queue);
      use_usm(queue);
    } catch (const sycl::exception&) {
      ++errors_;
    }
    return errors_ == 0;
  }

private:
  template <class Action> bool succeeds(sycl::queue& queue, Action action) {
    const int before = errors_;
    try {
      action();
      queue.wait_and_throw();
    } catch (const sycl::exception&) {
      ++errors_;
    }
    return errors_ == before;
  }

  static void start(int* values) {
    for (int i = 0; i < count; ++i) values[i] = i << 8;
  }

  /// A step that reported an error may or may not have happened. Nothing else may be missing.
  static void check(const int* values, int bits) {
    for (int i = 0; i < count; ++i) EXPECT(values[i] >> 8 == i && (values[i] & bits) == bits);
  }

  void use_buffer(sycl::queue& queue) {
    // So that a laptop uses it in place.
    alignas(64) std::array<int, count> host{};
    start(host.data());
    auto buffer = std::make_unique<sycl::buffer<int>>(host.data(), count);
    int bits = 0;
    const auto on_device = [&](int bit) {
      const auto command = [&](sycl::handler& group) {
        const sycl::accessor values(*buffer, group);
        group.parallel_for(count, [=](sycl::id<1> i) { values[i] |= bit; });
      };
      if (succeeds(queue, [&] { queue.submit(command); })) bits |= bit;
    };
    on_device(1);
    succeeds(queue, [&] {
      const sycl::host_accessor values(*buffer);
      check(&values[0], bits);
      for (int& value : values) value |= 2;
      bits |= 2;
    });
    on_device(4);
    if (succeeds(queue, [&] { buffer.reset(); })) check(host.data(), bits);
  }

  void use_usm(sycl::queue& queue) {
    const auto free = [&](int* pointer) { sycl::free(pointer, queue); };
    const std::unique_ptr<int, decltype(free)> shared(sycl::malloc_shared<int>(count, queue), free),
        device(sycl::malloc_device<int>(count, queue), free);
    if (!shared || !device) {
      ++errors_;
      return;
    }
    const auto set = [&](int* values, int bit) {
      return succeeds(queue, [&] { queue.parallel_for(count, [=](sycl::id<1> i) { values[i] |= bit; }); }) ? bit : 0;
    };
    start(shared.get());
    int bits = set(shared.get(), 1);
    // After an error, the host may touch shared memory again once a wait has gone well.
    if (bits != 0 || succeeds(queue, [] {})) check(shared.get(), bits);

    if (succeeds(queue, [&] { queue.copy(shared.get(), device.get(), count); })) {
      bits |= set(device.get(), 2);
      if (succeeds(queue, [&] { queue.copy(device.get(), host_.data(), count); })) check(host_.data(), bits);
    }
    succeeds(queue, [] {});
  }

  std::atomic<int> errors_{0};
  std::array<int, count> host_{};
};

/// `suffix` is "+" for a driver that stays broken.
void sweep_running_program(const std::string& suffix) {
  const Outcome outcome = run_in_child([&] {
    EXPECT(Program().run());
    int call = 0, reported = 0;
    for (bool injected = true; injected;) {
      const std::string plan = "any:" + std::to_string(++call) + suffix;
      std::fprintf(stderr, "\n%s ", plan.c_str());
      strict::control().inject(plan.c_str());
      reported += Program().run() ? 0 : 1;
      injected = strict::control().injected() != nullptr;
      strict::control().inject("");
      EXPECT(Program().run());
    }
    EXPECT(reported >= 10);
  });
  CHECK_MESSAGE(outcome.status == 0, outcome.errors);
}

} // namespace

TEST_CASE("one failed call loses nothing, and later work is right") { sweep_running_program(""); }

TEST_CASE("a driver that fails every call from some point on gives errors") { sweep_running_program("+"); }

TEST_CASE("from the start of a process, one failed call loses nothing" * doctest::test_suite("slow")) {
  const std::string past_the_end = "no call was failed";
  int call = 0;
  for (Outcome outcome; outcome.status == 0 && !outcome.errors.ends_with(past_the_end);) {
    const std::string plan = "any:" + std::to_string(++call);
    outcome = run_in_child([&] {
      setenv("SPOKE_STRICT_FAIL", plan.c_str(), 1);
      setenv("SPOKE_CACHE_DIR", "/dev/null", 1);
      const bool had_no_error = Program().run();
      if (strict::control().injected() != nullptr) return;
      EXPECT(had_no_error);
      std::fputs(past_the_end.c_str(), stderr);
    });
    CHECK_MESSAGE(outcome.status == 0, plan, ": ", outcome.errors);
  }
  CHECK(call > 50);
}

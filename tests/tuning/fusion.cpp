// What is fused and what is not, and why, with SPOKE_TUNE=fuse,no-alias.
#include "model.hpp"
#include "trace.hpp"

#include <spoke/recording.hpp>

#include <chrono>
#include <thread>

using namespace tuning_test;
using sycl::id;
using sycl::range;

namespace {

constexpr std::size_t n = 1000, array = Model::array_words;
constexpr Span a{0, n}, b{array, n}, c{2 * array, n};

void add(Model& model, Span out, Span in, std::size_t count = n) {
  model.launch(range(count), [](id<1> i, Word* o, Word* x) { o[i] += x[i]; }, out, in);
}

/// A thread that is put off its core for a moment misses a fusion, so this tries until `sign` shows.
template <class Launches> std::string trace_with(const std::string& sign, Launches launches) {
  Model model(1);
  std::string trace;
  for (int attempt = 0; attempt < 100 && !mentions(trace, sign); ++attempt) {
    trace += trace_of([&] {
      launches(model);
      model.check_all();
    });
  }
  return trace;
}

template <class Launches> void check_fused(Launches launches) {
  CHECK(mentions(trace_with("(fused", launches), "(fused"));
}

template <class Launches> void check_not_fused(const std::string& reason, Launches launches) {
  const std::string trace = trace_with(reason, launches);
  CHECK(mentions(trace, reason));
  CHECK(!mentions(trace, "(fused"));
}

} // namespace

TEST_CASE("kernels that each use their own elements are fused") {
  check_fused([](Model& model) {
    add(model, a, b);
    add(model, c, a);
    add(model, b, c);
  });
}

TEST_CASE("so are stencils that write different arrays, and fields of one struct") {
  const auto stencil = [](id<1> i, Word* o, Word* x) { o[i] = x[i] + x[i + 1]; };
  check_fused([&](Model& model) {
    model.launch(range(n), stencil, a, c);
    model.launch(range(n), stencil, b, c);
  });
  check_fused([](Model& model) {
    model.launch(range(n), [](id<1> i, Word* o) { o[3 * i] += o[3 * i + 2]; }, a);
    model.launch(range(n), [](id<1> i, Word* o) { o[3 * i + 1] += o[3 * i]; }, a);
  });
}

TEST_CASE("a kernel is fused into the reduction that follows it") {
  check_fused([](Model& model) {
    add(model, a, b);
    const Word* x = model.on_device(a);
    model.queue.parallel_for(range(n), sycl::reduction(model.on_device(c), sycl::bit_xor<>()),
                             [=](id<1> i, auto& all) { all ^= x[i]; });
    for (std::size_t i = 0; i < n; ++i) *model.on_host(c) ^= model.on_host(a)[i];
  });
}

TEST_CASE("a product is not contracted with the next kernel's sum") {
  auto values = shared<float>(2);
  float* x = values.data();
  check_fused([&](Model& model) {
    x[0] = 1 + 0x1p-12F;
    model.queue.parallel_for(range(1), [=](id<1> i) { x[i] *= x[i]; });
    model.queue.parallel_for(range(1), [=](id<1> i) { x[i] -= 1; }).wait();
    REQUIRE(x[0] == 0x1p-11F);
  });
}

TEST_CASE("nothing is fused across a read of a neighbour's element") {
  check_not_fused("one writes elements that another work-item uses", [](Model& model) {
    add(model, a, b);
    model.launch(range(n), [](id<1> i, Word* o, Word* x) { o[i] = x[i + 1]; }, c, a);
  });
}

TEST_CASE("nor across an overlapping pointer, for reading or for writing") {
  check_not_fused("overlapping pointer", [](Model& model) {
    add(model, a, b);
    add(model, c, {1, n});
  });
  check_not_fused("overlapping pointer", [](Model& model) {
    add(model, c, {1, n});
    add(model, a, b);
  });
}

TEST_CASE("nor across an index that comes from data, a barrier, another range, or the host") {
  check_not_fused("depends on a loop, a branch or data", [](Model& model) {
    add(model, a, b);
    model.launch(range(n), [](id<1> i, Word* o, Word* x) { o[i] = x[o[i] % n]; }, c, a);
  });
  check_not_fused("the second has barriers", [](Model& model) {
    add(model, a, b);
    Word* x = model.on_device(c);
    model.queue.parallel_for(sycl::nd_range<1>(n, 8), [=](sycl::nd_item<1> item) {
      sycl::group_barrier(item.get_group());
      x[item.get_global_id(0)] = 1;
    });
    std::fill_n(model.on_host(c), n, 1);
  });
  check_not_fused("their ranges differ", [](Model& model) {
    add(model, a, b);
    add(model, c, a, n - 1);
  });
  check_not_fused("the host waits between them", [](Model& model) {
    add(model, a, b);
    model.queue.wait();
    add(model, c, a);
  });
}

TEST_CASE("a queue with profiling times each launch by itself") {
  check_not_fused("the queue shows when each launch runs", [](Model& model) {
    model.queue = sycl::queue({sycl::property::queue::in_order(), sycl::property::queue::enable_profiling()});
    add(model, a, b);
    add(model, c, a);
  });
}

TEST_CASE("no-alias is claimed only of pointers that are apart") {
  Model model(2);
  const auto is_claimed = [&](Span out, Span in) {
    return mentions(trace_of([&] {
                      add(model, out, in);
                      model.check_all();
                    }),
                    "no-alias");
  };
  CHECK(is_claimed(a, b));
  CHECK(is_claimed(a, {n, n}));
  CHECK(!is_claimed(a, a));
}

TEST_CASE("a held launch starts though the host never waits") {
  Model model(3);
  const std::string trace = trace_of([&] {
    const char* path = std::getenv("SPOKE_TRACE");
    std::ifstream file(path, std::ios::ate);
    add(model, a, b);
    for (std::string seen; !mentions(seen, "\"launch\""); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      file.clear();
      seen.append(std::istreambuf_iterator<char>(file), {});
    }
  });
  CHECK(mentions(trace, "\"launch\""));
  model.check_all();
}

TEST_CASE("the event of a launch in the middle of a run completes") {
  auto values = shared<int>(n);
  int* x = values.data();
  std::vector<sycl::event> events;
  events.reserve(5);
  sycl::queue queue{sycl::property::queue::in_order()};
  for (int turn = 0; turn < 5; ++turn) events.push_back(queue.parallel_for(range(n), [=](id<1> i) { ++x[i]; }));
  while (events[2].get_info<sycl::info::event::command_execution_status>() !=
         sycl::info::event_command_status::complete)
    std::this_thread::yield();
  test_queue().parallel_for(range(n), events[4], [=](id<1> i) { x[i] *= 2; }).wait();
  CHECK(x[n - 1] == 10);
}

TEST_CASE("a replay is fused, and goes into a command buffer where the driver has them") {
  Model model(4);
  Word* x = model.on_device(a);
  const spoke::recording twice(model.queue, [&] {
    for (const Word factor : {3, 5}) model.queue.parallel_for(range(n), [=](id<1> i) { x[i] *= factor; });
  });
  const std::string trace = trace_of([&] {
    for (int turn = 0; turn < 3; ++turn) twice.replay().wait();
  });
  for (std::size_t i = 0; i < n; ++i) model.on_host(a)[i] *= 15 * 15 * 15;
  model.check_all();
  CHECK(mentions(trace, "(fused"));
  CHECK(mentions(trace, "run command buffer") == model.queue.get_device().has_extension("cl_khr_command_buffer"));
}

TEST_CASE("a large copy passes a kernel, unless both use its memory and the program names no dependencies") {
  const std::vector<char> bytes(2 << 20, 'x');
  const auto passes = [&](bool shares_memory, bool names_dependency) {
    sycl::queue queue;
    char *target = sycl::malloc_device<char>(bytes.size() + 1, queue), *other = sycl::malloc_device<char>(1, queue);
    const std::string trace = trace_of([&] {
      const sycl::event first = queue.single_task([] {});
      queue.single_task([out = shares_memory ? target + bytes.size() : other] { *out = 1; });
      queue.copy(bytes.data(), target, bytes.size(), std::vector(names_dependency ? 1 : 0, first));
      queue.wait_and_throw();
    });
    sycl::free(target, queue);
    sycl::free(other, queue);
    return mentions(trace, "beside kernels");
  };
  CHECK(passes(false, false));
  CHECK(passes(true, true));
  CHECK(!passes(true, false));
}

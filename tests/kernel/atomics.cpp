// atomic_ref, the older atomic, and fences.
#include "checks.hpp"

#include <algorithm>

using namespace kernel_test;
using sycl::memory_order, sycl::memory_scope, sycl::access::address_space;

namespace {

template <class T, memory_order Order = memory_order::relaxed> auto atomically(T& object) {
  return sycl::atomic_ref<T, Order, memory_scope::device>(object);
}

/// Whether each operation returns and leaves the right value.
template <class T, memory_order Order> bool behaves(T& object) {
  const auto ref = atomically<T, Order>(object);
  ref = 10;
  bool right = ref.exchange(20) == 10 && ref.fetch_add(5) == 20 && (ref -= 3) == 22 && ref.load() == 22;
  T expected = 1;
  right &= !ref.compare_exchange_strong(expected, 2) && expected == 22;
  right &= ref.compare_exchange_strong(expected, 12, Order, memory_order::relaxed) && ref == 12;
  if constexpr (std::is_integral_v<T>) {
    right &= ref++ == 12;
    right &= --ref == 12;
    right &= (ref |= 3) == 15 && ref.fetch_and(6) == 15 && (ref ^= 10) == 12;
  }
  // The least of these if T is signed, and otherwise the greatest.
  const auto minus_one = static_cast<T>(-1);
  right &= ref.fetch_min(minus_one) == 12 && ref == (std::is_signed_v<T> ? minus_one : 12);
  ref.store(12);
  return right && ref.fetch_max(minus_one) == 12 && ref == (std::is_signed_v<T> ? 12 : minus_one);
}

struct Objects {
  int i32;
  unsigned u32;
  long long i64;
  unsigned long u64;
  float f32;
  double f64;
  int* pointer;
  int array[4];
};

} // namespace

TEST_CASE("each atomic operation returns the old value and leaves the new one") {
  const Shared<Objects> objects(1);
  on_host_and_device([object = objects.get()](Checks opaque) {
    EXPECT(behaves<int, memory_order::relaxed>(object->i32));
    EXPECT(behaves<unsigned, memory_order::acq_rel>(object->u32));
    EXPECT(behaves<float, memory_order::acq_rel>(object->f32));

    object->array[0] = 5;
    const sycl::atomic<int> older{sycl::global_ptr<int>(object->array)};
    EXPECT(older.fetch_add(2) == 5 && sycl::atomic_fetch_max(older, 9) == 7 && sycl::atomic_load(older) == 9);
  });
}

TEST_CASE("atomic operations work on 64-bit integers" * needs_atomic64()) {
  const Shared<Objects> objects(1);
  on_host_and_device([object = objects.get()](Checks opaque) {
    EXPECT(behaves<long long, memory_order::seq_cst>(object->i64));
    EXPECT(behaves<unsigned long, memory_order::relaxed>(object->u64));
  });
}

TEST_CASE("atomic operations work on pointers" * needs_pointer_atomics()) {
  const Shared<Objects> objects(1);
  on_host_and_device([object = objects.get()](Checks opaque) {
    const auto cursor = atomically(object->pointer);
    cursor = object->array;
    *cursor.fetch_add(3) = 5;
    *--cursor = 6;
    EXPECT(cursor.load() == object->array + 2 && object->array[0] == 5 && object->array[2] == 6);
  });
}

TEST_CASE("atomic operations work on double" * needs_double_atomics()) {
  const Shared<Objects> objects(1);
  on_host_and_device(
      [object = objects.get()](Checks opaque) { EXPECT(behaves<double, memory_order::relaxed>(object->f64)); });
}

TEST_CASE("no update is lost among many work-items, in global or local memory") {
  constexpr int count = 4096, group_size = 64;
  const Shared<Objects> totals(1);
  const Shared<int> tickets(count);
  queue()
      .submit([&](sycl::handler& h) {
        const sycl::local_accessor<float> partial(1, h);
        h.parallel_for(sycl::nd_range<1>(count, group_size), [=, total = totals.get(),
                                                              out = tickets.get()](sycl::nd_item<1> item) {
          const int i = static_cast<int>(item.get_global_id(0));
          const sycl::atomic_ref<float, memory_order::acq_rel, memory_scope::work_group, address_space::local_space>
              local(partial[0]);
          if (item.get_group().leader()) local = 0;
          item.barrier(sycl::access::fence_space::local_space);
          local += 0.5F;
          out[i] = atomically(total->i32)++;
          unsigned seen = 0;
          while (!atomically(total->u32).compare_exchange_weak(seen, seen + 3)) {
          }
          sycl::atomic_fence(memory_order::acq_rel, memory_scope::device);
          sycl::group_barrier(item.get_group(), memory_scope::device);
          if (item.get_group().leader()) atomically(total->f32) += local;
        });
      })
      .wait_and_throw();
  CHECK(totals[0].f32 == count / 2);
  CHECK(totals[0].u32 == 3 * count);
  std::sort(tickets.get(), tickets.get() + count);
  for (int i = 0; i < count; ++i) REQUIRE(tickets[i] == i);
}

TEST_CASE("no update of 64 bits is lost among many work-items" * needs_double_atomics()) {
  constexpr int count = 4096;
  const Shared<Objects> totals(1);
  queue()
      .parallel_for(count,
                    [total = totals.get()](int i) {
                      atomically(total->i64).fetch_min(-(static_cast<long long>(i) << 32));
                      atomically<double, memory_order::seq_cst>(total->f64)
                          .fetch_sub(i, memory_order::seq_cst, memory_scope::system);
                    })
      .wait_and_throw();
  CHECK(totals[0].i64 == -(static_cast<long long>(count - 1) << 32));
  CHECK(totals[0].f64 == -count * (count - 1) / 2);
}

TEST_CASE("atomic addition keeps subnormal numbers and the sign of zero" * needs_subnormals()) {
  const Shared<Objects> objects(1);
  on_host_and_device([object = objects.get()](Checks opaque) {
    const auto sum = atomically(object->f32);
    const auto bits = [&] { return sycl::bit_cast<unsigned>(sum.load()); };
    const float least = opaque(sycl::bit_cast<float>(1U));
    sum = -0.0F;
    sum += opaque(0.0F);
    EXPECT(bits() == 0);
    sum += least;
    sum += opaque(0.0F);
    sum += least;
    EXPECT(bits() == 2);
    sum = 0x1.8p-126F;
    sum -= opaque(0x1p-126F);
    EXPECT(bits() == 0x400000);
  });
}

TEST_CASE("the last work-group to finish sees what all the others released") {
  constexpr int groups = 32, group_size = 8;
  const Shared<Objects> state(1);
  const Shared<int> posted(groups);
  queue()
      .parallel_for(sycl::nd_range<1>(groups * group_size, group_size),
                    [state = state.get(), posted = posted.get()](sycl::nd_item<1> item) {
                      const int group = static_cast<int>(item.get_group(0));
                      if (item.get_local_id(0) == 3) atomically(posted[group]).store(group + 1);
                      sycl::group_barrier(item.get_group(), memory_scope::device);
                      if (!item.get_group().leader()) return;
                      if (atomically<unsigned, memory_order::acq_rel>(state->u32)++ != groups - 1) return;
                      for (int other = 0; other < groups; ++other) state->i32 += atomically(posted[other]).load();
                    })
      .wait_and_throw();
  CHECK(state[0].i32 == groups * (groups + 1) / 2);
}

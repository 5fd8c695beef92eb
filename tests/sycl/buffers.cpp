// Buffers: how they are made, viewed and written back.
#include "tests/sycl/checks.hpp"

#include <list>
#include <sstream>
#include <thread>
#include <unordered_set>

namespace {

template <class T> struct counting_allocator : std::allocator<T> {
  template <class U> struct rebind {
    using other = counting_allocator<U>;
  };

  explicit counting_allocator(std::size_t& counter) : live(&counter) {}
  template <class U> counting_allocator(const counting_allocator<U>& other) : live(other.live) {}

  T* allocate(std::size_t count) {
    *live += count;
    return std::allocator<T>::allocate(count);
  }
  void deallocate(T* elements, std::size_t count) {
    *live -= count;
    std::allocator<T>::deallocate(elements, count);
  }

  std::size_t* live;
};

/// Runs a kernel over the buffer, and destroys the buffer.
void change_and_destroy(sycl::buffer<int> buffer) {
  sycl::queue queue;
  append_digit(queue, buffer, 7);
}

} // namespace

TEST_CASE("a buffer writes back to a pointer, a container and a shared_ptr") {
  ints values{1, 2};
  change_and_destroy({values.data(), 2});
  CHECK(values == ints{17, 27});
  change_and_destroy(values);
  CHECK(values == ints{177, 277});

  const auto single = std::make_shared<int>(3);
  change_and_destroy({single, 1});
  CHECK(*single == 37);
  const std::shared_ptr<int[]> several(new int[2]{4, 5});
  change_and_destroy({several, 2});
  CHECK(several[1] == 57);
}

TEST_CASE("a buffer never writes to const memory or to iterators") {
  sycl::queue queue;
  const ints constant{1, 2};
  ints iterated{1, 2};
  std::list<short> linked{1, 2};
  std::istringstream text("1 2");
  std::vector<sycl::buffer<int>> buffers{{constant.data(), 2},
                                         constant,
                                         {iterated.begin(), iterated.end()},
                                         {linked.begin(), linked.end()},
                                         {std::istream_iterator<int>(text), std::istream_iterator<int>()}};
  for (sycl::buffer<int>& buffer : buffers) {
    append_digit(queue, buffer, 3);
    CHECK(contents(buffer) == ints{13, 23});
  }
  buffers.clear();
  CHECK(constant == ints{1, 2});
  CHECK(iterated == ints{1, 2});
}

TEST_CASE("a buffer keeps memory whose shared_ptr the program has dropped") {
  sycl::queue queue;
  sycl::buffer<int> buffer(std::make_unique<int>(4), 1);
  append_digit(queue, buffer, 2);
  CHECK(contents(buffer) == ints{42});
}

TEST_CASE("final data goes where it is sent, and the original stays as it was") {
  ints original{1, 2}, result(2);
  const std::shared_ptr<int[]> shared(new int[2]());
  sycl::buffer<int> buffer(original);
  ints expected{17, 27};
  SUBCASE("a pointer") { buffer.set_final_data(result.data()); }
  SUBCASE("an iterator") {
    result.clear();
    buffer.set_final_data(std::back_inserter(result));
  }
  SUBCASE("a weak_ptr") { buffer.set_final_data(std::weak_ptr(std::shared_ptr<int>(shared, result.data()))); }
  SUBCASE("a weak_ptr that has expired") {
    buffer.set_final_data(std::weak_ptr(std::make_shared<int>()));
    expected = {0, 0};
  }
  SUBCASE("nowhere") {
    buffer.set_final_data();
    expected = {0, 0};
  }
  SUBCASE("a pointer, with write-back off") {
    buffer.set_final_data(result.data());
    buffer.set_write_back(false);
    expected = {0, 0};
  }
  change_and_destroy(std::move(buffer));
  CHECK(result == expected);
  CHECK(original == ints{1, 2});
}

TEST_CASE("write-back can be turned on again, and a buffer that was only read sends nothing") {
  sycl::queue queue;
  ints values{1}, result{0};
  {
    sycl::buffer buffer(values);
    buffer.set_write_back(false);
    append_digit(queue, buffer, 2);
    buffer.set_write_back();
  }
  CHECK(values == ints{12});
  {
    sycl::buffer buffer(values);
    buffer.set_final_data(result.data());
    CHECK(contents(buffer) == ints{12});
  }
  CHECK(result == ints{0});
}

TEST_CASE("accessors that outlive a buffer do not put off its write-back") {
  sycl::queue queue;
  ints values{1};
  sycl::accessor<int> placeholder;
  {
    sycl::buffer buffer(values);
    placeholder = sycl::accessor(buffer);
    queue.submit([&](sycl::handler& group) {
      group.host_task([view = sycl::accessor(buffer, group, sycl::read_write_host_task)] { view[0] += 1; });
    });
    append_digit(queue, buffer, 3);
  }
  CHECK(values == ints{23});
  CHECK_REFUSED(invalid, "after its buffer was destroyed", queue.fill(placeholder, 0));
}

TEST_CASE("a host task or a host accessor may be a buffer's last owner") {
  sycl::queue queue;
  gate start;
  int result = 0;
  {
    sycl::buffer<int> buffer(1);
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor view(buffer, group, sycl::write_only_host_task);
      group.host_task([buffer, view, &start, &result] {
        start.pass();
        result = view[0] = static_cast<int>(buffer.size());
      });
    });
  }
  start.open();
  queue.wait();
  CHECK(result == 1);

  const auto survivor = sycl::buffer<int>(&result, 1).get_host_access();
  CHECK(survivor[0] == 1);
}

TEST_CASE("a buffer takes its host memory from its allocator") {
  std::size_t live = 0;
  {
    sycl::buffer<int, 2, counting_allocator<int>> buffer({3, 4}, counting_allocator<int>(live));
    sycl::host_accessor{buffer}[2][3] = 5;
    CHECK(contents(buffer).back() == 5);
    CHECK(live == 12);
    CHECK(buffer.reinterpret<char, 1>().get_allocator().live == &live);
  }
  CHECK(live == 0);
}

TEST_CASE("sub-buffers and reinterpreted buffers view their parent's bytes") {
  sycl::queue queue;
  ints values(96, 1), of_part(32);
  {
    sycl::buffer<int, 2> whole(values.data(), {3, 32});
    auto row = sycl::buffer(whole, {1, 0}, {1, 32}).reinterpret<int, 1>();
    auto flat = whole.reinterpret<int>(sycl::range(96));
    CHECK(row.is_sub_buffer());
    CHECK_FALSE(flat.is_sub_buffer());
    CHECK(whole.reinterpret<unsigned>().get_range()[1] == 32);
    row.set_final_data(of_part.data());
    append_digit(queue, flat, 2);
    append_digit(queue, row, 3);
    append_digit(queue, flat, 4);
  }
  CHECK(ints{values[31], values[32], values[63], values[64]} == ints{124, 1234, 1234, 124});
  CHECK(of_part == ints(32, 1234));
}

TEST_CASE("bad sub-buffers and reinterpretations are refused") {
  sycl::queue queue;
  sycl::buffer<int, 2> square({8, 8});
  sycl::buffer<int> line(64);
  CHECK_REFUSED(invalid, "range {4, 8} at offset {6, 0}, in a buffer of {8, 8}", sycl::buffer(square, {6, 0}, {4, 8}));
  CHECK_REFUSED(invalid, "inside its buffer", sycl::buffer<int>(line, SIZE_MAX, 2));
  CHECK_REFUSED(invalid, "contiguous", sycl::buffer(square, {0, 0}, {2, 4}));
  CHECK(sycl::buffer(square, {2, 2}, {1, 4}).size() == 4);
  sycl::buffer<int> part(line, 1, 8);
  CHECK_REFUSED(invalid, "original buffer", sycl::buffer<int>(part, 0, 1));
  CHECK_REFUSED(invalid, "mem_base_addr_align", append_digit(queue, part, 1));
  CHECK(part.get_host_access().size() == 8);
  CHECK_REFUSED(invalid, "256 bytes", line.reinterpret<char>(sycl::range(255)));
}

TEST_CASE("a buffer larger than memory is refused, and the queue goes on") {
  sycl::queue queue;
  sycl::buffer<int> huge(std::size_t{1} << 48);
  CHECK_REFUSED(memory_allocation, "iB", queue.fill(sycl::accessor(huge), 1));
  CHECK_REFUSED(memory_allocation, "iB", huge.get_host_access());
  CHECK_REFUSED(memory_allocation, "negative", sycl::buffer<int, 2>({SIZE_MAX, 2}));
  int value = 1;
  sycl::buffer small(&value, sycl::range(1));
  append_digit(queue, small, 2);
  CHECK(contents(small) == ints{12});
}

TEST_CASE("misaligned input that is read again and again keeps its values, and can still be written") {
  for (const bool keeps_place : {false, true}) {
    constexpr std::size_t size = 1 << 15;
    std::vector<int> memory(size + 2, 3);
    int* const start = &memory[reinterpret_cast<std::uintptr_t>(memory.data()) % 8 == 0 ? 1 : 2];
    sycl::queue queue;
    {
      sycl::buffer<int> input(start, size,
                              keeps_place ? sycl::property_list{sycl::property::buffer::use_host_ptr()}
                                          : sycl::property_list{});
      sycl::buffer<int> sums(size);
      const auto add = [&](sycl::buffer<int>& to, sycl::buffer<int>& from, bool is_first) {
        queue.submit([&](sycl::handler& group) {
          const sycl::accessor in(from, group, sycl::read_only);
          const sycl::accessor out(to, group);
          group.parallel_for(size, [=](sycl::id<1> i) { out[i] = in[i] + (is_first ? 0 : out[i]); });
        });
      };
      for (int turn = 0; turn < 5; ++turn) add(sums, input, turn == 0);
      if (keeps_place) CHECK(&sycl::host_accessor(input, sycl::read_only)[0] == start);
      add(input, sums, false);
    }
    CHECK(std::count(start, start + size, 18) == size);
  }
}

TEST_CASE("a buffer remembers its properties, and its copies are equal") {
  using namespace sycl::property::buffer;
  std::mutex mutex;
  ints values{1};
  sycl::buffer buffer(values, {use_host_ptr(), use_mutex(mutex)});
  CHECK(buffer.has_property<use_host_ptr>());
  CHECK_FALSE(buffer.has_property<context_bound>());
  CHECK(buffer.get_property<use_mutex>().get_mutex_ptr() == &mutex);
  CHECK(std::unordered_set<sycl::buffer<int>>{buffer, buffer, sycl::buffer<int>(1)}.size() == 2);
  change_and_destroy(std::move(buffer));
  CHECK(values == ints{17});
}

TEST_CASE("a buffer does not hold the user's mutex while it waits") {
  sycl::queue queue;
  std::mutex mutex;
  int value = 0;
  {
    sycl::buffer<int> buffer(&value, 1, sycl::property::buffer::use_mutex(mutex));
    queue.submit([&](sycl::handler& group) {
      group.host_task([&mutex, view = sycl::accessor(buffer, group, sycl::write_only_host_task)] {
        // Long enough for the destructor to have begun.
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        const std::lock_guard lock(mutex);
        view[0] = 5;
      });
    });
  }
  CHECK(value == 5);
}

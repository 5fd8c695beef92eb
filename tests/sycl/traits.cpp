// What the host API promises at compile time: deduced types, conversions, traits and macros.
#include "tests/sycl/checks.hpp"

#include <CL/sycl.hpp>

#include <optional>
#include <tuple>
#include <variant>

namespace {

struct copied_by_hand {
  copied_by_hand(const copied_by_hand&) {}
};

struct vouched_for : copied_by_hand {};

template <class T> T& any();

} // namespace

template <> struct sycl::is_device_copyable<vouched_for> : std::true_type {};

using namespace sycl;
using mode = access_mode;

#define DEDUCES(expression, ...) CHECK(std::is_same_v<decltype(expression), __VA_ARGS__>)

TEST_CASE("buffers deduce their types") {
  DEDUCES(buffer(any<ints>()), buffer<int>);
  DEDUCES(buffer(any<ints>(), property::buffer::use_host_ptr()), buffer<int>);
  DEDUCES(buffer(any<ints>(), std::allocator<int>()), buffer<int, 1, std::allocator<int>>);
  DEDUCES(buffer(any<ints>().begin(), any<ints>().end()), buffer<int>);
  DEDUCES(buffer(any<float*>(), range(2, 2)), buffer<float, 2>);
  DEDUCES(buffer(any<const float*>(), range(2), property::buffer::use_host_ptr()), buffer<float>);
  DEDUCES(buffer(any<std::shared_ptr<char>>(), range(2)), buffer<char>);
  DEDUCES(buffer(any<std::shared_ptr<char[]>>(), range(2)), buffer<char>);
  DEDUCES((any<buffer<int, 2>>().reinterpret<const float>()), buffer<const float, 2>);
}

TEST_CASE("accessors deduce their types") {
  using matrix = buffer<int, 2>;
  DEDUCES(accessor(any<matrix>(), any<handler>()), accessor<int, 2, mode::read_write, target::device>);
  DEDUCES(accessor(any<matrix>(), any<handler>(), no_init), accessor<int, 2>);
  DEDUCES(accessor(any<buffer<const int>>()), accessor<const int, 1, mode::read>);
  DEDUCES(accessor(any<matrix>(), range(1, 1), id(0, 0), write_only, no_init), accessor<int, 2, mode::write>);
  DEDUCES(accessor(any<matrix>(), any<handler>(), read_only_host_task),
          accessor<int, 2, mode::read, target::host_task>);
  DEDUCES(any<matrix>().get_access(any<handler>(), read_only), accessor<int, 2, mode::read>);
  DEDUCES(any<matrix>().get_host_access(range(1, 1), read_only), host_accessor<int, 2, mode::read>);
  DEDUCES(any<matrix>().get_access<mode::read>(), accessor<int, 2, mode::read, target::host_buffer>);
  DEDUCES((any<accessor<int, 2, mode::read>>()[0][0]), const int&);
  DEDUCES((any<accessor<int, 1, mode::read>>().get_pointer()), global_ptr<const int>);
}

TEST_CASE("accessors convert only towards reading") {
  CHECK(std::is_convertible_v<accessor<int>, accessor<const int>>);
  CHECK(std::is_convertible_v<accessor<const int>, accessor<int, 1, mode::read>>);
  CHECK(std::is_convertible_v<host_accessor<int>, host_accessor<int, 1, mode::read>>);
  CHECK(std::is_convertible_v<local_accessor<int>, local_accessor<const int>>);
  CHECK(std::is_convertible_v<accessor<int, 0>, int&>);
  CHECK_FALSE(std::is_convertible_v<accessor<int, 1>, int>);
  CHECK_FALSE(std::is_convertible_v<accessor<const int>, accessor<int>>);
  CHECK_FALSE(std::is_convertible_v<accessor<int, 1, mode::write>, accessor<const int>>);
  CHECK_FALSE(std::is_convertible_v<local_accessor<const int>, local_accessor<int>>);
}

TEST_CASE("properties know their owners") {
  CHECK(is_property_v<property::no_init>);
  CHECK_FALSE(is_property_v<int>);
  CHECK(is_property_of_v<property::queue::in_order, queue>);
  CHECK(is_property_of_v<property::buffer::use_mutex, buffer<int, 2>>);
  CHECK(is_property_of_v<property::no_init, host_accessor<int>>);
  CHECK_FALSE(is_property_of_v<property::no_init, queue>);
  CHECK_FALSE(is_property_of_v<int, queue>);
}

TEST_CASE("device copyability passes through the standard wrappers") {
  CHECK(is_device_copyable_v<std::pair<int, const vouched_for>>);
  CHECK(is_device_copyable_v<std::tuple<std::optional<vouched_for>, std::variant<int, vouched_for>>>);
  CHECK(is_device_copyable_v<std::array<vouched_for, 2>>);
  CHECK(is_device_copyable_v<std::array<copied_by_hand, 0>>);
  CHECK(is_device_copyable_v<span<copied_by_hand>>);
  CHECK_FALSE(is_device_copyable_v<std::tuple<int, copied_by_hand>>);
  CHECK_FALSE(is_device_copyable_v<ints>);
}

TEST_CASE("a span views arrays and containers") {
  int array[4] = {1, 2, 3, 4};
  const ints values{5, 6, 7};
  DEDUCES(span(array), span<int, 4>);
  DEDUCES(span(values), span<const int>);
  DEDUCES(span(array + 1, 2), span<int>);
  DEDUCES(span(array).subspan<1>(), span<int, 3>);
  CHECK(span(array).subspan(1, 2).back() == 3);
  CHECK(span<const int>(span(array)).last(1)[0] == 4);
  CHECK(as_bytes(span(values)).size() == 12);
  CHECK(span<int>().empty());
  CHECK_FALSE(std::is_constructible_v<span<int>, const ints&>);
}

TEST_CASE("the standard's macros and its old namespace exist") {
  CHECK(SYCL_LANGUAGE_VERSION == 202012L);
  CHECK(__SYCL_SINGLE_SOURCE__ == 1);
  CHECK(SYCL_DEVICE_COPYABLE == 1);
  CHECK(std::is_same_v<cl::sycl::queue, queue>);
}

// What programs written for SYCL 1.2.1 use, and the address spaces of multi_ptr.
#include "tests/sycl/checks.hpp"

#include <CL/sycl.hpp>

TEST_CASE("a SYCL 1.2.1 program runs") {
  using namespace cl::sycl;
  vector_class<cl_int> values{1, 2, 3, 4};
  cl_int total = 0;
  static_assert(std::is_same_v<cl_half4, vec<half, 4>>);
  {
    queue on_default{default_selector()};
    CHECK_FALSE(on_default.get_device().is_host());
    CHECK(on_default.get_device().get_info<info::device::opencl_c_version>().rfind("OpenCL C ", 0) == 0);
    buffer<cl_int, 1> input(values.data(), range<1>(4)), sum(&total, range<1>(1));
    on_default.submit([&](handler& group) {
      auto in = input.get_access<access::mode::read, access::target::constant_buffer>(group);
      auto out = sum.get_access<access::mode::atomic>(group);
      accessor<cl_int, 1, access::mode::read_write, access::target::local> staged(range<1>(4), group);
      group.parallel_for<class older>(nd_range<1>(4, 4), [=](nd_item<1> item) {
        const local_ptr<cl_int> own = staged.get_pointer() + static_cast<std::ptrdiff_t>(item.get_local_id(0));
        *own = in[item.get_global_id()];
        item.barrier(access::fence_space::local_space);
        out[0].fetch_add(*own * staged[3 - item.get_local_id(0)]);
      });
    });
    CHECK(sum.get_access<access::mode::read>()[0] == 20);
  }
  CHECK(total == 20);
}

TEST_CASE("address_space_cast gives null for another space, even one chosen at run time") {
  using sycl::access::address_space;
  constexpr auto plain = sycl::access::decorated::no;
  sycl::queue queue;
  sycl::buffer<int> results(3);
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor out(results, group, sycl::write_only, sycl::no_init);
    const sycl::local_accessor<int> local(1, group);
    group.parallel_for(sycl::nd_range<1>(3, 1), [=](sycl::nd_item<1> item) {
      const std::size_t i = item.get_global_id(0);
      int own = 0;
      int* const chosen = i == 0 ? &out[0] : i == 1 ? &local[0] : &own;
      out[i] = 100 * (sycl::address_space_cast<address_space::global_space, plain>(chosen) != nullptr) +
               10 * (sycl::address_space_cast<address_space::local_space, plain>(chosen) != nullptr) +
               (sycl::address_space_cast<address_space::private_space, plain>(chosen) != nullptr);
    });
  });
  CHECK(contents(results) == ints{100, 10, 1});
}

TEST_CASE("built-in functions take the specification's template arguments, and objects that convert") {
  struct HalfHolder {
    operator sycl::half() const { return 2.5F; }
  };
  struct ByteHolder {
    operator std::uint8_t() const { return 3; }
  };
  float whole = 0;
  CHECK(sycl::fract<float*>(1.25F, &whole) == 0.25F);
  CHECK(sycl::step<sycl::float2>(1.0F, sycl::float2(0.0F, 2.0F)).y() == 1.0F);
  CHECK(sycl::smoothstep<sycl::float2>(0.0F, 2.0F, sycl::float2(1.0F, 3.0F)).x() == 0.5F);
  CHECK(sycl::clamp<sycl::half>(sycl::half(3), sycl::half(0), sycl::half(2)) == 2);
  static_assert(std::is_same_v<decltype(sycl::floor(HalfHolder())), sycl::half>);
  CHECK(sycl::floor(HalfHolder()) == 2);
  CHECK(sycl::upsample(ByteHolder(), ByteHolder()) == 0x303);
}

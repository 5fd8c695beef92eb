// Kernel attributes, on function objects, lambdas and the functions that kernels call.
#include "tests/sycl/afar.hpp"
#include "tests/sycl/checks.hpp"

class with_images;

namespace {

struct two_by_four {
  [[sycl::reqd_work_group_size(2, 4)]] void operator()(sycl::nd_item<2> item) const {
    if (item.get_global_linear_id() == 0) *out = static_cast<int>(item.get_local_range(1));
  }
  int* out;
};

template <int Size> auto generic_kernel(int* out) {
  return [=](auto item) [[sycl::reqd_work_group_size(Size), sycl::vec_type_hint(sycl::float4)]] {
    if (item.get_global_linear_id() == 0) *out = static_cast<int>(item.get_local_range(0));
  };
}

template <int Size> void check_sub_group_size(sycl::queue& queue) {
  shared_ints size(queue, 1);
  const auto launch = [&, out = size.data()] {
    queue
        .parallel_for(sycl::nd_range<1>(32, 32),
                      [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Size)]] {
                        if (item.get_global_linear_id() == 0)
                          *out = static_cast<int>(item.get_sub_group().get_max_local_range()[0]);
                      })
        .wait();
  };
  const auto offered = queue.get_device().get_info<sycl::info::device::sub_group_sizes>();
  if (Size != 1 && std::count(offered.begin(), offered.end(), Size) == 0) {
    CHECK_REFUSED(kernel_not_supported, "sub-group", launch());
  } else {
    launch();
    CHECK(size[0] == Size);
  }
}

} // namespace

TEST_CASE("a required work-group size is held to") {
  sycl::queue queue;
  shared_ints size(queue, 1);
  queue.parallel_for(sycl::nd_range<2>({4, 4}, {2, 4}), two_by_four{size.data()}).wait();
  CHECK(size[0] == 4);
  CHECK_REFUSED(nd_range, "{2, 4}", queue.parallel_for(sycl::nd_range<2>({4, 4}, {4, 2}), two_by_four{size.data()}));
  queue.parallel_for(sycl::nd_range<1>(6, 3), generic_kernel<3>(size.data())).wait();
  CHECK(size[0] == 3);
  CHECK_REFUSED(nd_range, "{3}", queue.parallel_for(sycl::nd_range<1>(6, 2), generic_kernel<3>(size.data())));
}

TEST_CASE("a required sub-group size is given, or the launch is refused") {
  sycl::queue queue;
  check_sub_group_size<1>(queue);
  check_sub_group_size<3>(queue);
  check_sub_group_size<8>(queue);
  check_sub_group_size<32>(queue);
}

TEST_CASE("device_has refuses a device without the aspect, even from a function in another library") {
  sycl::queue queue;
  shared_ints result(queue, 1);
  int* const out = result.data();
  CHECK_REFUSED(kernel_not_supported, "image", queue.single_task<with_images>([=] { *out = needs_images(); }));
  CHECK_FALSE(sycl::is_compatible<with_images>(queue.get_device()));
  CHECK_REFUSED(kernel_not_supported, "aspect",
                queue.single_task([=]() [[sycl::device_has(sycl::aspect::cpu, sycl::aspect::custom)]] { *out = 1; }));
  queue.single_task([=]() [[sycl::device_has(), sycl::work_group_size_hint(1)]] { *out += 2; }).wait();
  CHECK(result[0] == 2);
}

// Specialisation constants, and the kernel bundles that may hold their values.
#include "tests/sycl/afar.hpp"
#include "tests/sycl/checks.hpp"

using sycl::bundle_state;

namespace {

struct Filter {
  char tag;
  std::array<int, 3> taps;
};

constexpr sycl::specialization_id<Filter> filter(Filter{'a', {1, 2, 3}});
constexpr sycl::specialization_id<int> unused(0);

struct read_constants {
  void operator()(sycl::id<1> i, sycl::kernel_handler constants) const {
    const Filter chosen = constants.get_specialization_constant<filter>();
    out[i] = chosen.tag + 1000 * scaled_afar(constants, chosen.taps[i]);
  }
  int* out;
};

template <class Prepare> ints constants_after(sycl::queue& queue, Prepare prepare) {
  shared_ints results(queue, 3);
  queue
      .submit([&](sycl::handler& group) {
        prepare(group);
        group.parallel_for(3, read_constants{results.data()});
      })
      .wait();
  return results.copy();
}

} // namespace

TEST_CASE("a specialisation constant has its default until a command group sets it, also in another library") {
  sycl::queue queue;
  CHECK(constants_after(queue, [](sycl::handler&) {}) == ints{3097, 6097, 9097});
  CHECK(constants_after(queue, [](sycl::handler& group) {
          group.set_specialization_constant<filter>({'b', {4, 5, 6}});
          group.set_specialization_constant<scale>(10);
          CHECK(group.get_specialization_constant<scale>() == 10);
          CHECK(group.get_specialization_constant<unused>() == 0);
        }) == ints{40098, 50098, 60098});
  CHECK(constants_after(queue, [](sycl::handler&) {}) == ints{3097, 6097, 9097});
}

TEST_CASE("a bundle carries its constants through compile and link") {
  sycl::queue queue;
  auto input = sycl::get_kernel_bundle<read_constants, bundle_state::input>(queue.get_context());
  CHECK(input.has_specialization_constant<scale>());
  CHECK_FALSE(input.has_specialization_constant<unused>());
  input.set_specialization_constant<scale>(2);
  const auto built = sycl::link(sycl::compile(input));
  input.set_specialization_constant<scale>(7);
  CHECK(constants_after(queue, [&](sycl::handler& group) { group.use_kernel_bundle(built); }) ==
        ints{2097, 4097, 6097});
  CHECK_REFUSED(invalid, "the bundle's", constants_after(queue, [&](sycl::handler& group) {
                  group.use_kernel_bundle(built);
                  group.set_specialization_constant<scale>(1);
                }));
}

TEST_CASE("the kernels of a shared library are listed, and a bundle holds only its own") {
  sycl::queue queue;
  const sycl::kernel_id afar = sycl::get_kernel_id<launched_afar>();
  const std::vector<sycl::kernel_id> all = sycl::get_kernel_ids();
  CHECK(std::count(all.begin(), all.end(), afar) == 1);
  CHECK(std::string(afar.get_name()) == "launched_afar");

  const auto bundle = sycl::get_kernel_bundle<bundle_state::executable>(queue.get_context(), {afar});
  CHECK(bundle.get_kernel_ids().size() == 1);
  CHECK(bundle.get_kernel(afar).get_info<sycl::info::kernel_device_specific::work_group_size>(queue.get_device()) > 0);
  CHECK_REFUSED(kernel_not_supported, "read_constants",
                constants_after(queue, [&](sycl::handler& group) { group.use_kernel_bundle(bundle); }));
  CHECK_REFUSED(invalid, "No kernel", sycl::get_kernel_id<class never_launched>());
  shared_ints result(queue, 1);
  launch_afar(queue, result.data());
  CHECK(result[0] == 42);
}

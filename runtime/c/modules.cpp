// Modules, kernels and launches.
#include "runtime/c/calls.hpp"

#include <boost/container/small_vector.hpp>

#include <span>

using namespace spoke::c;
using spoke::detail::kernel_argument;

struct spoke_module {
  spoke::module module;
};
struct spoke_kernel {
  spoke::kernel kernel;
};

struct spoke::detail::kernel_access {
  static void add(const kernel& launched, sycl::handler& group, const launch_shape& shape, const kernel_argument* first,
                  size_t count) {
    launched.add_to(group, shape, first, count);
  }
};

namespace {

spoke::module module_from(const sycl::queue& queue, spoke_format format, std::string_view code, const char* options) {
  switch (format) {
  case SPOKE_PTX: return spoke::module::from_ptx(queue, code);
  case SPOKE_SPIRV: return spoke::module::from_spirv(queue, code.data(), code.size());
  case SPOKE_OPENCL_C: return spoke::module::from_opencl_c(queue, std::string(code), options != nullptr ? options : "");
  default: refuse_value("format", format);
  }
}

spoke::detail::launch_shape shape_from(const spoke_range& range) {
  if (range.dimensions < 1 || range.dimensions > 3) refuse_value("the range's dimensions", range.dimensions);
  spoke::detail::launch_shape shape{range.dimensions, std::ranges::max(std::span(range.group, range.dimensions)) != 0};
  std::copy_n(range.global, range.dimensions, shape.global);
  if (shape.has_groups) std::copy_n(range.group, range.dimensions, shape.local);
  return shape;
}

kernel_argument argument_from(const spoke_argument& given, size_t index) {
  if (given.kind == SPOKE_ARGUMENT_POINTER) return spoke::detail::to_argument(given.value);
  if (given.kind == SPOKE_ARGUMENT_POINTER_TO_INTEGERS || given.kind == SPOKE_ARGUMENT_POINTER_TO_REALS) {
    kernel_argument pointer = spoke::detail::to_argument(given.value);
    pointer.element = {given.bytes, given.kind == SPOKE_ARGUMENT_POINTER_TO_REALS};
    return pointer;
  }
  if (given.kind == SPOKE_ARGUMENT_LOCAL) return spoke::detail::to_argument(spoke::local_memory{given.bytes});
  if (given.kind < 0 || given.kind > SPOKE_ARGUMENT_BYTES)
    refuse_value(("the kind of argument " + std::to_string(index)).c_str(), given.kind);
  if (given.value == nullptr || given.bytes == 0) refuse("argument " + std::to_string(index) + " has no value");
  constexpr std::array kinds{kernel_argument::integer, kernel_argument::real, kernel_argument::other_value};
  return {kinds[given.kind], given.value, given.bytes};
}

} // namespace

spoke_status spoke_module_create(spoke_queue* queue, spoke_format format, const void* code, size_t bytes,
                                 const char* options, spoke_module** module) {
  return call([&] {
    named(module, "module");
    *module = new spoke_module{
        module_from(spoke::queue_of(queue), format, {static_cast<const char*>(named(code, "code")), bytes}, options)};
  });
}

spoke_status spoke_module_load(spoke_queue* queue, const char* path, spoke_module** module) {
  return call([&] {
    named(module, "module");
    *module = new spoke_module{spoke::module::from_file(spoke::queue_of(queue), named(path, "path"))};
  });
}

void spoke_module_destroy(spoke_module* module) { delete module; }

spoke_status spoke_kernel_create(spoke_module* module, const char* name, spoke_kernel** kernel) {
  return call([&] {
    named(kernel, "kernel");
    *kernel = new spoke_kernel{named(module, "module")->module.get_kernel(named(name, "name"))};
  });
}

void spoke_kernel_destroy(spoke_kernel* kernel) { delete kernel; }

spoke_status spoke_launch(spoke_queue* queue, spoke_kernel* kernel, const spoke_range* range,
                          const spoke_argument* arguments, size_t count) {
  return call([&] {
    constexpr size_t most_arguments = 1 << 16;
    if (count > most_arguments) refuse_value("count", static_cast<int64_t>(count));
    boost::container::small_vector<kernel_argument, 16> list;
    for (size_t i = 0; i < count; ++i) list.push_back(argument_from(named(arguments, "arguments")[i], i));
    const spoke::detail::launch_shape shape = shape_from(*named(range, "range"));
    spoke::queue_of(queue).submit([&](sycl::handler& group) {
      spoke::detail::kernel_access::add(named(kernel, "kernel")->kernel, group, shape, list.data(), count);
    });
  });
}

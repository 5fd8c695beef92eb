// Kernels in PTX, OpenCL C or SPIR-V, launched on the same queues and memory as SYCL's own.
#pragma once

#include <spoke/detail/kernel_argument.hpp>
#include <sycl/queue.hpp>

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace spoke {

namespace detail {
struct kernel_access;
}

/// One kernel of a module, which it keeps alive.
class SPOKE_API kernel {
public:
  const std::string& name() const noexcept { return name_; }

  /// As the action of a command group. The last dimension is CUDA's x, or OpenCL's 0. An accessor is passed as a
  /// pointer to its first element. Throws errc::kernel_argument if the arguments do not suit the kernel.
  template <int D, class... Arguments>
  void launch(sycl::handler& group, sycl::nd_range<D> space, const Arguments&... arguments) const {
    add_to(group, detail::shape_of(space), {detail::to_argument(arguments)...});
  }
  /// Not for PTX, whose kernels need to be told their blocks.
  template <int D, class... Arguments>
  void launch(sycl::handler& group, sycl::range<D> space, const Arguments&... arguments) const {
    add_to(group, detail::shape_of(space), {detail::to_argument(arguments)...});
  }
  template <class Space, class... Arguments>
  sycl::event launch(sycl::queue queue, Space space, const Arguments&... arguments) const {
    return queue.submit([&](sycl::handler& group) { launch(group, space, arguments...); });
  }

private:
  friend class module;
  friend struct detail::kernel_access;
  kernel(detail::shared_state module, std::string name) : module_(std::move(module)), name_(std::move(name)) {}
  void add_to(sycl::handler& group, const detail::launch_shape& shape,
              std::initializer_list<detail::kernel_argument> arguments) const {
    add_to(group, shape, arguments.begin(), arguments.size());
  }
  void add_to(sycl::handler& group, const detail::launch_shape& shape, const detail::kernel_argument* first,
              std::size_t count) const;

  detail::shared_state module_;
  std::string name_;
};

/// Code for one queue's device and context. Copies share it. A fault in the code is thrown as errc::build.
class SPOKE_API module {
public:
  /// By the end of its name: .ptx, .cl or .spv.
  static module from_file(const sycl::queue& queue, const std::string& path);
  /// Several sources are linked. A kernel is translated at its first launch, and only then is a fault in it thrown.
  static module from_ptx(const sycl::queue& queue, std::string_view text);
  static module from_ptx_files(const sycl::queue& queue, const std::vector<std::string>& paths);
  static module from_opencl_c(const sycl::queue& queue, const std::string& text, const std::string& build_options = "");
  static module from_spirv(const sycl::queue& queue, const void* binary, std::size_t bytes);

  std::vector<std::string> kernel_names() const;
  /// Throws errc::invalid if there is none. A C++ kernel in PTX goes by its mangled name, or by its plain one if that
  /// is not overloaded.
  kernel get_kernel(const std::string& name) const;

  /// The device memory of a PTX module's .global or .const variable. Throws errc::invalid if there is none, or if it is
  /// smaller than a T.
  template <class T> T* variable(const std::string& name) const { return static_cast<T*>(address_of(name, sizeof(T))); }

private:
  explicit module(detail::shared_state state) : state_(std::move(state)) {}
  void* address_of(const std::string& name, std::size_t bytes) const;

  detail::shared_state state_;
};

} // namespace spoke

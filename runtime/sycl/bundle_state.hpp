// What the copies of a kernel bundle, of a device image and of a kernel share.
#pragma once

#include "runtime/opencl/handles.hpp"
#include "runtime/sycl/named_kernels.hpp"
#include "runtime/sycl/shared_object.hpp"
#include "runtime/sycl/specializations.hpp"

#include <sycl/kernel_bundle.hpp>

#include <mutex>
#include <unordered_map>
#include <variant>

namespace spoke::detail {

/// It has a kernel of the program's, or a program from make_kernel_bundle.
struct Image {
  std::optional<sycl::kernel_id> kernel;
  std::shared_ptr<_cl_program> program;
  /// Those of its bundle's that it suits.
  std::vector<sycl::device> devices;
  /// It was asked for by name, so it is built as soon as it is executable, and not at its first launch.
  bool is_wanted = false;
};

struct ImageState final : shared_object, Image {
  explicit ImageState(Image image) : Image(std::move(image)) {}
};

class BundleState final : public shared_object {
public:
  BundleState(sycl::bundle_state state, sycl::context owner, std::vector<sycl::device> members,
              std::vector<shared_state> parts, Specializations values = {});

  /// Null if it lacks the kernel.
  const Image* find(const void* tag) const;
  const void* typed_images() const;

  Specializations values() const;
  const void* value_of(const void* id) const;
  void set_value(const void* id, const void* value, std::size_t bytes);

  const sycl::context context;
  const std::vector<sycl::device> devices;
  /// Each is an ImageState.
  const std::vector<shared_state> images;

private:
  template <sycl::bundle_state State> using Images = std::vector<sycl::device_image<State>>;

  std::variant<Images<sycl::bundle_state::input>, Images<sycl::bundle_state::object>,
               Images<sycl::bundle_state::executable>>
      typed_images_;
  std::unordered_map<const void*, const Image*> by_tag_;
  mutable std::mutex mutex_;
  Specializations values_;
};

inline BundleState& state_of(const any_bundle& bundle) { return live_state<BundleState>(internals::state(bundle)); }

/// Either it has an id, or it is from make_kernel.
struct KernelState final : shared_object {
  KernelState(shared_state owner, std::optional<sycl::kernel_id> named, opencl::Handle<_cl_kernel> foreign)
      : bundle(std::move(owner)), id(named), native(std::move(foreign)) {}

  shared_state bundle;
  std::optional<sycl::kernel_id> id;
  opencl::Handle<_cl_kernel> native;
};

inline KernelState& state_of(const sycl::kernel& kernel) { return live_state<KernelState>(internals::state(kernel)); }

/// Throws errc::invalid unless it is a kernel of the program's whose library is loaded.
device_code& code_of(const sycl::kernel_id& kernel);

} // namespace spoke::detail

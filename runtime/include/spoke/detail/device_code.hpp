// How a launch finds its kernel: by the address of a record that the plugin writes into the same object file.
#pragma once

#include <cstddef>

#ifdef __SPOKE_PLUGIN__
#define SPOKE_ANNOTATE(text) __attribute__((annotate(text)))
#else
#define SPOKE_ANNOTATE(text)
#endif

/// Lets kernels in other files call a function.
#define SYCL_EXTERNAL SPOKE_ANNOTATE("spoke.external")

/// Marks a class whose objects a kernel may capture but never looks into, such as a handle to host state.
#define SPOKE_HOST_ONLY SPOKE_ANNOTATE("spoke.host_only")

/// Marks every template that leads to kernel_code(), so that the linker cannot mix up copies of it built with and
/// without the plugin.
#ifdef __SPOKE_PLUGIN__
#define SPOKE_LAUNCHES
#else
#define SPOKE_LAUNCHES __attribute__((abi_tag("without_spoke_plugin")))
#endif

namespace spoke::detail {

/// One kernel or SYCL_EXTERNAL function. Compiled programs hold this layout, so it never changes.
struct device_code {
  const unsigned char* image;
  std::size_t image_size;
  /// One entry for each import in the image's manifest, in its order.
  device_code* const* imports;
  /// Null until the runtime, atomically, stores what it knows about this code.
  void* runtime_state;
};

/// The plugin compiles each specialisation for the device. The kernel's arguments come from the bytes of *closure.
/// Name is only shown to users; it is the kernel's name type or its function object, and may be incomplete.
template <class Name, class Invoker, class Closure> void kernel_entry(const Closure* closure) {
  Invoker::run(*closure);
}

/// Nothing defines this function. The plugin replaces each call, so the linker shows its name only if that was missed.
extern "C" device_code* spoke_error_a_file_that_launches_kernels_must_be_compiled_with_spoke(void (*entry)()) noexcept;

template <class Name, class Invoker, class Closure> SPOKE_LAUNCHES device_code* kernel_code() noexcept {
  return spoke_error_a_file_that_launches_kernels_must_be_compiled_with_spoke(
      reinterpret_cast<void (*)()>(&kernel_entry<Name, Invoker, Closure>));
}

} // namespace spoke::detail

// How a launch finds its kernel: by the address of a record that the plugin writes into the same object file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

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
  /// The kernel_tag of a kernel that users can name; otherwise null.
  const void* name;
  /// The specialization_id of each specialisation constant in the image's manifest, in its order.
  const void* const* specializations;
};

/// The ELF note of each file that has kernels. It lets the runtime list them with no code running before main.
struct kernel_list_note {
  std::uint32_t owner_size = 6, contents_size = 8, version = 1;
  char owner[8] = "Spoke";
  /// From the note to an array of `count` pointers to device_code.
  std::int32_t distance = 0;
  std::uint32_t count = 0;
};

/// Its address stands for a kernel's name in every file. It is not constant, so that no linker merges two.
template <class Name> inline char kernel_tag = 0;

/// The name of the kernels that Spoke adds by itself.
struct finish_reduction;

/// The plugin compiles each specialisation for the device. The kernel's arguments come from the bytes of *closure.
/// Name is only shown to users; it is the kernel's name type or its function object, and may be incomplete.
template <class Name, class Invoker, class Closure> void kernel_entry(const Closure* closure) {
  Invoker::run(*closure);
}

/// Nothing defines this function. The plugin replaces each call, so the linker shows its name only if that was missed.
extern "C" device_code* spoke_error_a_file_that_launches_kernels_must_be_compiled_with_spoke(void (*entry)(),
                                                                                             const void* name) noexcept;

template <class Name, class Invoker, class Closure> SPOKE_LAUNCHES device_code* kernel_code() noexcept {
  return spoke_error_a_file_that_launches_kernels_must_be_compiled_with_spoke(
      reinterpret_cast<void (*)()>(&kernel_entry<Name, Invoker, Closure>),
      std::is_same_v<Name, finish_reduction> ? nullptr : &kernel_tag<Name>);
}

} // namespace spoke::detail

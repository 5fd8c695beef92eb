// The standard device selectors, and the selector classes of SYCL 1.2.1.
#pragma once

#include <sycl/device.hpp>

namespace sycl {

// Functions of one type, so that a program can write `use_gpu ? gpu_selector_v : cpu_selector_v`.
// Each prefers the device that SPOKE_DEVICE names, if that is of its kind.
SPOKE_API int default_selector_v(const device& candidate);
SPOKE_API int cpu_selector_v(const device& candidate);
SPOKE_API int gpu_selector_v(const device& candidate);
SPOKE_API int accelerator_selector_v(const device& candidate);

} // namespace sycl

namespace spoke::detail {

class SPOKE_API aspect_filter {
public:
  aspect_filter() = default;
  aspect_filter(const std::vector<sycl::aspect>& wanted, const std::vector<sycl::aspect>& denied);
  explicit aspect_filter(unsigned wanted) : wanted_(wanted) {}

  static constexpr unsigned bit(sycl::aspect feature) { return 1U << static_cast<unsigned>(feature); }
  int operator()(const sycl::device& candidate) const;

private:
  unsigned wanted_ = 0;
  unsigned denied_ = 0;
};

} // namespace spoke::detail

namespace sycl {

SPOKE_API spoke::detail::aspect_filter aspect_selector(const std::vector<aspect>& wanted);
inline spoke::detail::aspect_filter aspect_selector(const std::vector<aspect>& wanted,
                                                    const std::vector<aspect>& denied) {
  return {wanted, denied};
}

template <class... Aspects, std::enable_if_t<(std::is_same_v<Aspects, aspect> && ...), int> = 0>
spoke::detail::aspect_filter aspect_selector(aspect first, Aspects... more) {
  using spoke::detail::aspect_filter;
  return aspect_filter((aspect_filter::bit(first) | ... | aspect_filter::bit(more)));
}

template <aspect... Aspects> spoke::detail::aspect_filter aspect_selector() {
  using spoke::detail::aspect_filter;
  return aspect_filter((0U | ... | aspect_filter::bit(Aspects)));
}

class SPOKE_API device_selector {
public:
  virtual ~device_selector();
  virtual int operator()(const device& candidate) const = 0;
  device select_device() const;
};

class default_selector : public device_selector {
public:
  int operator()(const device& candidate) const override { return default_selector_v(candidate); }
};

class cpu_selector : public device_selector {
public:
  int operator()(const device& candidate) const override { return cpu_selector_v(candidate); }
};

class gpu_selector : public device_selector {
public:
  int operator()(const device& candidate) const override { return gpu_selector_v(candidate); }
};

class accelerator_selector : public device_selector {
public:
  int operator()(const device& candidate) const override { return accelerator_selector_v(candidate); }
};

} // namespace sycl

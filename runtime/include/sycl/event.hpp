// An event: the progress of one submitted command.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/exception.hpp>
#include <sycl/info.hpp>

namespace sycl {

class SPOKE_API event {
public:
  /// Complete from the start.
  event();

  backend get_backend() const noexcept { return backend::opencl; }
  std::vector<event> get_wait_list();
  void wait();
  static void wait(const std::vector<event>& events);
  void wait_and_throw();
  static void wait_and_throw(const std::vector<event>& events);
  SPOKE_ANSWERS_QUERIES
  template <class Param> typename Param::return_type get_profiling_info() const { return Param::of(*this); }

private:
  SPOKE_IDENTIFIED_BY(event, command())
  event(spoke::detail::internals, spoke::detail::shared_state state) noexcept : state_(std::move(state)) {}
  const void* command() const noexcept;

  spoke::detail::shared_state state_;
};

} // namespace sycl

template <> struct std::hash<sycl::event> : spoke::detail::identity_hash {};

// Errors: their codes, the exception that carries them, and the list that an asynchronous handler receives.
#pragma once

#include <spoke/detail/shared_state.hpp>

#include <exception>
#include <functional>
#include <string>
#include <system_error>
#include <vector>

namespace sycl {

class context;

enum class errc {
  success = 0,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch,
};

SPOKE_API const std::error_category& sycl_category() noexcept;
SPOKE_API std::error_code make_error_code(errc code) noexcept;

class SPOKE_API exception : public virtual std::exception {
public:
  exception(std::error_code code, const std::string& message);
  exception(std::error_code code, const char* message);
  exception(std::error_code code);
  exception(int value, const std::error_category& category, const std::string& message);
  exception(int value, const std::error_category& category, const char* message);
  exception(int value, const std::error_category& category);
  exception(context origin, std::error_code code, const std::string& message);
  exception(context origin, std::error_code code, const char* message);
  exception(context origin, std::error_code code);
  exception(context origin, int value, const std::error_category& category, const std::string& message);
  exception(context origin, int value, const std::error_category& category, const char* message);
  exception(context origin, int value, const std::error_category& category);
  exception(const exception&) noexcept = default;
  exception& operator=(const exception&) noexcept = default;
  ~exception() override;

  const std::error_code& code() const noexcept { return code_; }
  const std::error_category& category() const noexcept { return code_.category(); }
  const char* what() const noexcept override;
  bool has_context() const noexcept { return context_.get() != nullptr; }
  context get_context() const;

private:
  std::error_code code_;
  // Shared, because copying an exception must not throw.
  spoke::detail::shared_state message_;
  spoke::detail::shared_state context_;
};

class SPOKE_API exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type&;
  using const_reference = const value_type&;
  using size_type = std::size_t;
  using iterator = const value_type*;
  using const_iterator = const value_type*;

  exception_list() = default;

  size_type size() const { return static_cast<size_type>(end_ - begin_); }
  iterator begin() const { return begin_; }
  iterator end() const { return end_; }

private:
  friend struct spoke::detail::internals;
  exception_list(spoke::detail::internals, std::vector<std::exception_ptr>&& errors);

  spoke::detail::shared_state state_;
  iterator begin_ = nullptr;
  iterator end_ = nullptr;
};

using async_handler = std::function<void(exception_list)>;

} // namespace sycl

template <> struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace spoke::detail {

/// Keeps the code that builds an exception out of templates.
[[noreturn]] SPOKE_API void fail(sycl::errc code, const char* message);

} // namespace spoke::detail

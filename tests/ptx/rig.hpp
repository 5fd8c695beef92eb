// Wraps a few lines of PTX in a kernel, and runs it.
#pragma once

#include "tests/support/on_device.hpp"

#include <spoke/module.hpp>

using Words = std::vector<std::uint32_t>;

inline constexpr const char* ptx_header = ".version 9.0\n.target sm_80\n.address_size 64\n";

/// The kernel `k`. Its body finds the addresses `%in` and `%out`, the thread's number in its block `%t` and in the grid
/// `%id`, and `%own`, the address of its own words of output.
std::string kernel_text(const std::string& body, const std::string& declarations = "", unsigned words_each = 1);

struct Run {
  std::string body;
  /// As CUDA has them: x first.
  std::array<std::size_t, 3> block{32, 1, 1};
  std::size_t blocks = 1;
  unsigned words_each = 1;
  Words input{};
  std::string declarations{};
  std::size_t dynamic_shared_bytes = 0;

  std::size_t threads() const { return block[0] * block[1] * block[2]; }
  /// The output, which starts as zeros.
  Words operator()() const;
  /// Compares each thread's words with what `expected` gives for its number in the grid.
  void check(const std::function<Words(std::uint32_t)>& expected) const;
};

/// The message of the sycl::exception that it throws; empty if there is none.
std::string failure_of(const std::function<void()>& action, std::optional<sycl::errc> code = {});

#define CHECK_HOLDS(text, part)                                                                                        \
  do {                                                                                                                 \
    const std::string& whole = (text);                                                                                 \
    CHECK_MESSAGE(whole.find(part) != std::string::npos, whole, " lacks ", std::string(part));                         \
  } while (false)

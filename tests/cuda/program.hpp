// A module that is registered as a compiler's output would do it, and what tests of its launches share.
#pragma once

#include "tests/cuda/api.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <future>
#include <string>
#include <vector>

#define OK(call) REQUIRE((call) == success)

using Words = std::vector<unsigned>;

/// `step(data, addend)` makes each word `word * factor + addend`, where `factor` starts as 10. `fail(line)` fails an
/// assertion, and `broken` cannot be translated.
extern const std::string module_text;
/// They stand for the kernels and the variable.
extern const char step_stub, fail_stub, broken_stub, factor_symbol;

inline constexpr unsigned count = 64, bytes = 4 * count;

Code step(void* data, unsigned addend, Handle stream = nullptr);

/// Device memory of `count` words, which start as zeros.
struct Memory {
  Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory() { cudaFree(data); }

  /// The value that all words have.
  unsigned read(Handle stream = nullptr) const;

  unsigned* data = nullptr;
};

Handle new_stream(unsigned flags = 0);
Handle new_event();

/// Holds a stream up until it is opened.
class Gate {
public:
  explicit Gate(Handle stream);
  void open() { opened_.set_value(); }

private:
  std::promise<void> opened_;
};

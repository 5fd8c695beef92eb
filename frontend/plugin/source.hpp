// What the plugin's IR side needs from Clang, behind an interface so that few files include Clang's headers.
#pragma once

#include "frontend/lower/root.hpp"

#include <vector>

namespace spoke::plugin {

struct Place {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  auto operator<=>(const Place&) const = default;
};

struct Kernel {
  std::string name;
  /// Of its lambda or function object.
  Place place;
  lower::ClosureLayout closure;
};

/// Each kernel's entry function reaches the IR in a section of this name followed by its index among the kernels.
inline constexpr std::string_view kernel_section_prefix = "spoke.kernel.";

class Source {
public:
  virtual ~Source() = default;

  virtual const std::vector<Kernel>& kernels() const = 0;
  /// False for system headers, which include Spoke's own.
  virtual bool is_user_file(const std::string& file) = 0;
  /// The function that a virtual call on that line names, or empty.
  virtual std::string virtual_callee(const Place& place) = 0;
  virtual void error(const Place& place, const std::string& text) = 0;
  virtual void note(const Place& place, const std::string& text) = 0;
};

} // namespace spoke::plugin

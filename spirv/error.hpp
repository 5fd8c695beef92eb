// The one exception type of this library.
#pragma once

#include <stdexcept>

namespace spoke::spirv {

class Error : public std::runtime_error {
public:
  enum class Kind {
    /// The bytes are not a well-formed image or module.
    malformed,
    /// Well-formed, but beyond Spoke or the device.
    unsupported,
    /// An external function is missing or recursive.
    link,
    /// A fault in Spoke itself.
    internal,
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  Kind kind() const { return kind_; }

private:
  Kind kind_;
};

} // namespace spoke::spirv

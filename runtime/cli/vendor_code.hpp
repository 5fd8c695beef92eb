// `spoke inspect --for`: kernels as a vendor's driver is given them.
#pragma once

#include "runtime/cli/commands.hpp"
#include "runtime/core/translate.hpp"
#include "runtime/core/vendor_model.hpp"

#include <filesystem>

namespace spoke::cli {

class VendorCode {
public:
  /// Makes the output folder, if one is named.
  explicit VendorCode(const InspectOptions& options);

  /// Prints or writes the kernel, or says why the device would refuse it. `title` is one line. Throws spirv::Error.
  void add(spirv::LinkedKernel kernel, const std::string& title);
  /// Writes the list of what was added, if there is an output folder.
  void finish() const;

private:
  void leave_out(const std::string& title, const std::string& reason);
  void write(const std::string& name, std::string_view bytes) const;

  core::VendorModel device_;
  std::filesystem::path folder_;
  std::string list_;
  std::size_t written_ = 0, left_out_ = 0;
};

} // namespace spoke::cli

// Writes a module as OpenCL C, for drivers that take no SPIR-V.
#pragma once

#include "spirv/module.hpp"
#include "spirv/target.hpp"

namespace spoke::spirv {

struct OpenClSource {
  std::string text;
  /// What to build it with: the -cl-std option, and -w.
  std::string options;
  /// For clCreateKernel, one for each entry point: its own name if that is an identifier that starts with "spoke_".
  std::vector<std::string> kernel_names;
};

/// The module must have been adapted to the target. Throws Error, naming the instruction, on what has no such form.
OpenClSource write_opencl_c(const Module& module, const Target& target);

} // namespace spoke::spirv

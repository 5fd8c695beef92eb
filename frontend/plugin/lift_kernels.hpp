// Compiles a file's device code and leaves the host's module holding the images.
#pragma once

#include "frontend/plugin/source.hpp"

namespace llvm {
class Module;
} // namespace llvm

namespace spoke::plugin {

/// Failures are reported through the source.
void lift_kernels(llvm::Module& host, Source& source);

} // namespace spoke::plugin

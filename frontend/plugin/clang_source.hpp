// The Source of the file that Clang is compiling.
#pragma once

#include "frontend/plugin/source.hpp"

#include <memory>

namespace clang {
class Sema;
} // namespace clang

namespace spoke::plugin {

/// Finds the file's kernels, reports those whose captures a device cannot take, and tags the rest for the IR side.
std::vector<Kernel> find_kernels(clang::Sema& sema);

std::unique_ptr<Source> make_source(clang::Sema& sema, std::vector<Kernel> kernels);

} // namespace spoke::plugin

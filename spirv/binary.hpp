// Converts between a module and SPIR-V words.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

/// Throws Error if the words do not parse or are not a Physical64 OpenCL module. It does not validate them.
Module read_binary(std::span<const Word> words);

Words write_binary(const Module& module);

} // namespace spoke::spirv

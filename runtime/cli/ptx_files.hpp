// Finds the PTX modules in a file.
#pragma once

#include "spirv/ptx_records.hpp"

namespace spoke::cli {

/// The sources that are linked into one.
using PtxSources = std::vector<ptx::Source>;

/// The file is PTX text, a fat binary, or a program, library, object or archive. With `must_have_some`, one with no
/// device code is an error, and any file that is nothing else is taken for text. Errors name the file.
std::vector<PtxSources> ptx_modules_in(const std::string& path, bool must_have_some);

} // namespace spoke::cli

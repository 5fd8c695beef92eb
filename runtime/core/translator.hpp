// Asks the PTX translator, a program of its own with LLVM in it, unless the cache has the answer.
#pragma once

#include "spirv/ptx_records.hpp"

#include <filesystem>

namespace spoke::core {

/// The folder of the file that holds the runtime.
std::filesystem::path library_folder();

/// `identity` stands for the sources' texts. Throws ErrorKind::build for a fault in them, and ErrorKind::runtime if the
/// translator cannot be run.
ptx::Reply ask_translator(const std::vector<ptx::Source>& sources, const std::string& identity, std::string kernel,
                          ptx::Options options);

} // namespace spoke::core

// Reads a module's file.
#pragma once

#include <string>

namespace spoke::core {

/// Throws ErrorKind::invalid, naming the file, if it cannot be read or has over 1 GiB.
std::string read_file(const std::string& path);

} // namespace spoke::core

// Reads .file and .loc. No result depends on them, so what is malformed counts as unknown.
#pragma once

#include "frontend/ptx/syntax/tree.hpp"

namespace spoke::ptx {

void read_file_directive(std::string_view line, Unit& unit);

/// Where the code is from, and where that was inlined, if it was.
std::pair<Origin, Origin> read_loc_directive(std::string_view line);

} // namespace spoke::ptx

// PTX to an image.
#pragma once

#include "frontend/ptx/syntax/program.hpp"

namespace spoke::ptx {

/// Throws Error. With SPOKE_DUMP_IR set, prints the function after each step.
Translation translate(Program& program, std::string_view kernel, Options options);

/// Errors become the reply's.
Reply answer(const Request& request);

} // namespace spoke::ptx

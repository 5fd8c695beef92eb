// Validation and SPIR-V's text form, through SPIRV-Tools.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv {

/// What is wrong, with the instruction at fault; nothing if the module is valid.
std::optional<std::string> validation_error(std::span<const Word> words);
std::optional<std::string> validation_error(const Module& module);

/// These throw Error on input that does not parse.
std::string disassemble(std::span<const Word> words);
std::string disassemble(const Module& module);
Words assemble(std::string_view text, Word version = spirv_version(1, 2));

} // namespace spoke::spirv

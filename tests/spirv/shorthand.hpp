// SPIR-V assembly without the boilerplate.
#pragma once

#include "spirv/module.hpp"

namespace spoke::test {

/// Lines may come in any order of sections, and ';' separates them as a newline does. These ids declare themselves:
///   %void %bool %u8 %u16 %u32 %u64 %f16 %f32 %f64, vectors such as %u32x4, and %std for OpenCL.std
///   pointers such as %global_u32, %local_f32, %private_u8, %constant_u8 and %input_u64x3
///   constants such as %u32_7, %f32_2, and %f32_m2 for -2; %true and %false
///   builtin variables such as %builtin_SubgroupId
spirv::Module parse(std::string_view text);

/// A kernel `(global u64* %in, global u64* %out)` whose body starts in the block %entry with %id, the global id, and
/// %x, which is in[id]. `put T VALUE N` is a line that stores the bits of a value of type T at out[N * size + id].
spirv::Module kernel(std::string_view body, std::string_view other_functions = "");

std::size_t count(const spirv::Module& module, spirv::Op op);
std::string replaced(std::string text, std::string_view from, std::string_view to);

} // namespace spoke::test

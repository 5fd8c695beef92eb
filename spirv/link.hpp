// Joins a kernel with the external functions that it calls.
#pragma once

#include "spirv/image.hpp"
#include "spirv/module.hpp"

namespace spoke::spirv {

/// The SpecId of the length of a kernel's private arena, in 64-bit words.
inline constexpr Word private_arena_spec_id = 0xA7E4A;
/// A module's constant arena is named by this and its tag in 8 hexadecimal digits.
inline constexpr std::string_view constant_arena_prefix = "constant_arena_";
/// `UniformConstant u8* (u32 tag)`. Linking defines it to give the arena with that tag, or null.
inline constexpr std::string_view constant_arena_lookup = "spoke_constant_arena";

struct LinkedKernel {
  /// The kernel's, with no imports left and with the features, traps and memory needs of all that it calls.
  Manifest manifest;
  Module module;
};

/// Throws Error. The hash finds damage, but not an image that was made wrong.
void require_valid(const Image& image);

/// `functions` holds all that the kernel calls, directly or not, in any order; repeats and others are ignored.
/// Call it for a kernel with no imports too. Throws Error, naming the function, if one is missing or recursive.
LinkedKernel link(const Image& kernel, std::span<const Image> functions = {});

} // namespace spoke::spirv

// Reads the container in which nvcc and Clang put a program's device code.
#pragma once

#include "spirv/ptx_records.hpp"

#include <optional>
#include <stdexcept>

namespace spoke::cuda {

using Bytes = std::span<const unsigned char>;

inline constexpr std::size_t fat_header_bytes = 16;
/// The compute capability that Spoke reports, which decides among several versions of a module's PTX.
inline constexpr unsigned architecture = 80;

class DamagedBinary : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

// All of these are safe on any bytes, and throw DamagedBinary.

bool starts_fat_binary(Bytes bytes);
/// Of the whole, from the header alone.
std::uint64_t fat_binary_size(Bytes header);
/// Those in a section, which may have zeros between them.
std::vector<Bytes> split_fat_binaries(Bytes section);
/// The PTX that suits best; nothing if there is only machine code.
std::optional<std::string> ptx_in(Bytes fat_binary);

/// What to do about a binary that has none.
inline constexpr const char* no_ptx_advice = "it holds machine code for NVIDIA's GPUs, but no PTX. Compile it with "
                                             "-arch=compute_75, or add -gencode arch=compute_75,code=compute_75";

} // namespace spoke::cuda

// The table of instructions. Each family's file gives its rows.
#pragma once

#include "frontend/ptx/context.hpp"

namespace spoke::ptx {

struct Opcode {
  std::string_view name;
  void (*translate)(Context&);
  /// For the support table.
  std::string_view forms;
};

std::span<const Opcode> integer_opcodes(), bit_opcodes(), real_opcodes(), comparison_opcodes(), conversion_opcodes(),
    memory_opcodes(), atomic_opcodes(), control_opcodes(), barrier_opcodes(), warp_opcodes(), matrix_opcodes();

void translate_instruction(Context& context);

/// In Markdown.
std::string instruction_table();

/// Gives the counters of barriers with a thread count their first value, if the kernel has any.
void prepare_counted_barriers(Construction& construction);

inline constexpr std::string_view integer_types = "u16 u32 u64 s16 s32 s64", bit_types = "b16 b32 b64";

} // namespace spoke::ptx

// The writers of instructions, one for each family. Each returns false if the instruction is not in its family.
#pragma once

#include "spirv/opencl_c/context.hpp"

namespace spoke::spirv::opencl_c {

bool write_arithmetic(Context& context, const Instruction& instruction);
bool write_comparison(Context& context, const Instruction& instruction);
bool write_conversion(Context& context, const Instruction& instruction);
bool write_composite(Context& context, const Instruction& instruction);
bool write_memory_access(Context& context, const Instruction& instruction);
bool write_library_call(Context& context, const Instruction& instruction);
/// Atomics, fences and barriers.
bool write_synchronization(Context& context, const Instruction& instruction);
/// Ids, sizes and sub-group operations.
bool write_work_item(Context& context, const Instruction& instruction);

/// Enables the extension that has the target's sub-group functions.
void use_sub_groups(Program& program);
/// Calls one of the path's functions, and has those defined.
Expression call_vendor(Program& program, FastPath path, std::string_view function,
                       const std::vector<Expression>& arguments = {});
/// "_rte" and so on.
std::string rounding_suffix(Word mode);

/// The row of a table whose `op` matches, or null.
template <class Row, std::size_t size> const Row* find_row(const Row (&table)[size], Op op) {
  for (const Row& row : table)
    if (row.op == op) return &row;
  return nullptr;
}

} // namespace spoke::spirv::opencl_c

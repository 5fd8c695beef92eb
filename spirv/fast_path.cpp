// Finds the fast paths that a module could take.
#include "spirv/fast_path.hpp"

#include "spirv/values.hpp"

#include <array>

namespace spoke::spirv {
namespace {

using enum Op;
using enum FastPath;

bool needs_orders(const Module& module, const Instruction& instruction) {
  const Op op = instruction.op;
  if (op == OpMemoryBarrier) return leaves_work_group(scope_of(module, instruction.id(0)));
  if (op == OpControlBarrier) return leaves_work_group(scope_of(module, instruction.id(1)));
  return is_atomic(op) && !is_opencl_12_atomic(module, instruction);
}

} // namespace

const char* name_of(FastPath path) {
  constexpr std::array names{"ordered atomics",   "PTX warps",          "PTX fences",
                             "PTX float atomics", "PTX double atomics", "AMD shuffles"};
  return names[static_cast<std::size_t>(path)];
}

FastPaths useful_fast_paths(const Module& module) {
  FastPaths paths;
  for (const Function& function : module.functions) {
    for (const Block& block : function.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (needs_orders(module, instruction)) paths.insert({explicit_atomics, ptx_fences});
        if (is_shuffle(instruction.op)) paths.insert(amd_shuffles);
        if (instruction.op == OpAtomicFAddEXT)
          paths.insert(module.bits(instruction.type) == 64 ? ptx_double_add : ptx_float_add);
      }
    }
  }
  return paths;
}

} // namespace spoke::spirv

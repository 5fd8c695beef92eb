// Looks for the instructions that lead between global pointers and integers.
#include "spirv/address_use.hpp"

#include "spirv/values.hpp"

#include <algorithm>

namespace spoke::spirv {

AddressUse address_use_of(const Module& module) {
  AddressUse use = AddressUse::none;
  for (const Function& function : module.functions) {
    const ValueTypes types(module, function);
    for (const Block& block : function.blocks)
      for (const Instruction& instruction : block.instructions) {
        if (instruction.op == Op::OpConvertUToPtr && module.is_global_pointer(instruction.type))
          return AddressUse::follows;
        if (instruction.op == Op::OpConvertPtrToU && module.is_global_pointer(types.of(instruction.id(0))))
          use = AddressUse::reads;
      }
  }
  return use;
}

} // namespace spoke::spirv

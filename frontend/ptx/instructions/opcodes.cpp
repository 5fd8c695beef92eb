// Finds an instruction's translation, or the reason that it has none.
#include "frontend/ptx/instructions/opcodes.hpp"

#include <llvm/ADT/StringExtras.h>

namespace spoke::ptx {
namespace {

struct Family {
  const char* title;
  std::span<const Opcode> (*opcodes)();
};

constexpr Family families[] = {{"Integers", integer_opcodes},      {"Bits", bit_opcodes},
                               {"Floating point", real_opcodes},   {"Comparison", comparison_opcodes},
                               {"Conversion", conversion_opcodes}, {"Memory", memory_opcodes},
                               {"Atomics", atomic_opcodes},        {"Control", control_opcodes},
                               {"Barriers", barrier_opcodes},      {"Warps", warp_opcodes},
                               {"Matrices", matrix_opcodes}};

struct Refused {
  const char *names, *reason;
};

constexpr Refused refused[] = {
    {"tex tld4 txq istypep", "textures are not supported"},
    {"suld sust sured suq", "surfaces are not supported"},
    {"wgmma stmatrix elect mapa getctarank setmaxnreg griddepcontrol multimem tensormap tcgen05 clusterlaunchcontrol",
     "instructions of Hopper and later are not supported"},
    {"mbarrier", "barrier objects in memory are not supported"},
    {"alloca stacksave stackrestore", "a stack whose size is known only at run time is not supported"},
    {"vadd vsub vabsdiff vmin vmax vshl vshr vmad vset", "the scalar video instructions are not supported"},
};

constexpr std::string_view hopper_modifiers[] = {"bulk", "cluster", "shared::cluster", "tensormap", "mmio"};

bool computes_with_reals(const Instruction& instruction) {
  return llvm::any_of(instruction.modifiers,
                      [](std::string_view name) { return type_named(name).value_or(Type{}).is_real(); });
}

const Opcode* find_opcode(const Instruction& instruction) {
  static const auto rows = [] {
    std::unordered_map<std::string_view, std::vector<const Opcode*>> all;
    for (const Family& family : families)
      for (const Opcode& opcode : family.opcodes()) all[opcode.name].push_back(&opcode);
    return all;
  }();
  const auto found = rows.find(instruction.opcode);
  if (found == rows.end()) return nullptr;
  // A name with two rows is for integers, and then for floats.
  return computes_with_reals(instruction) ? found->second.back() : found->second.front();
}

} // namespace

void translate_instruction(Context& context) {
  const Opcode* opcode = find_opcode(context.instruction);
  for (const Refused& kind : opcode == nullptr ? std::span(refused) : std::span<const Refused>())
    if (llvm::is_contained(llvm::split(kind.names, ' '), llvm::StringRef(context.instruction.opcode)))
      context.fail(kind.reason);
  if (opcode == nullptr) context.fail("there is no such instruction");
  for (const std::string_view modifier : hopper_modifiers)
    if (context.has(modifier))
      context.fail("." + std::string(modifier) + " is for Hopper and later, or for devices, and is not supported");
  opcode->translate(context);
  context.finish();
}

std::string instruction_table() {
  std::string table = "| Family | Instruction | Forms |\n|---|---|---|\n";
  for (const Family& family : families)
    for (const Opcode& opcode : family.opcodes())
      table += std::string("| ") + family.title + " | `" + std::string(opcode.name) + "` | " +
               std::string(opcode.forms) + " |\n";
  table += "\n| Refused | Why |\n|---|---|\n";
  for (const Refused& kind : refused) table += std::string("| `") + kind.names + "` | " + kind.reason + " |\n";
  return table;
}

} // namespace spoke::ptx

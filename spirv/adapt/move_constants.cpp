// Takes constant tables out of the program, where they would not fit, and has them passed in global memory.
#include "spirv/adapt/steps.hpp"
#include "spirv/builder.hpp"
#include "spirv/edit/replace_types.hpp"
#include "spirv/layout.hpp"

namespace spoke::spirv {
namespace {

using spv::StorageClass;

struct Table {
  Instruction variable;
  std::uint64_t offset, size;
};

std::vector<Table> lay_out_tables(const Module& module) {
  std::vector<Table> tables;
  for (const Instruction& global : module.globals()) {
    if (global.op != Op::OpVariable || StorageClass{global.word(0)} != StorageClass::UniformConstant) continue;
    Layout layout = layout_of(module, module.pointee(global.type));
    if (const Decoration* asked = module.find_decoration(global.result, spv::Decoration::Alignment))
      layout.alignment = std::max<std::uint64_t>(layout.alignment, asked->operands.at(0).word);
    const std::uint64_t end = tables.empty() ? 0 : tables.back().offset + tables.back().size;
    tables.push_back({global, round_up(end, layout.alignment), layout.size});
  }
  return tables;
}

void find_tables_in_parameter(Module& module, Function& kernel, const std::vector<Table>& tables) {
  const Id bytes = module.pointer_type(StorageClass::CrossWorkgroup, module.int_type(8));
  const Id data = add_parameter(module, kernel, bytes, "constant_data");
  Block prologue;
  Builder builder(module, prologue);
  IdMap addresses;
  for (const Table& table : tables) {
    const Id start = builder.emit(Op::OpInBoundsPtrAccessChain, bytes, {data, module.u64(table.offset)});
    addresses[table.variable.result] = builder.cast(table.variable.type, bytes, start);
  }
  replace_uses(kernel, addresses);
  add_prologue(kernel, prologue);
}

} // namespace

void move_constants(Module& module, const Target& target) {
  const std::vector<Table> tables = lay_out_tables(module);
  if (tables.empty()) return;
  const std::uint64_t size = tables.back().offset + tables.back().size;
  // The driver's own maths functions have tables too.
  const std::uint64_t room = target.constant_bytes - target.constant_bytes / 8;
  if (size <= room && tables.size() <= target.constant_variables) return;

  // All of them move, since one pointer may be chosen from several.
  module.constant_data.resize(size);
  for (const Table& table : tables)
    if (table.variable.operands.size() > 1)
      write_constant(module, table.variable.id(1), std::span(module.constant_data).subspan(table.offset));
  for (const EntryPoint& entry : module.entry_points)
    find_tables_in_parameter(module, *module.find_function(entry.function), tables);

  std::set<Id> variables;
  for (const Table& table : tables) variables.insert(table.variable.result);
  module.edit_globals([&](std::deque<Instruction>& globals) {
    std::erase_if(globals, [&](const Instruction& global) { return variables.contains(global.result); });
  });
  IdMap pointers;
  for (std::size_t position = 0; position < module.globals().size(); ++position)
    if (const Instruction& type = module.globals()[position];
        type.op == Op::OpTypePointer && StorageClass{type.word(0)} == StorageClass::UniformConstant)
      pointers[type.result] = module.pointer_type(StorageClass::CrossWorkgroup, type.id(1));
  replace_types(module, pointers);
}

} // namespace spoke::spirv

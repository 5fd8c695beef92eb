// OpenCL's rules for sizes and alignments, on a little-endian device.
#include "spirv/layout.hpp"

#include <bit>

namespace spoke::spirv {
namespace {

Layout layout_of_struct(const Module& module, const Instruction& type) {
  const bool is_packed = module.find_decoration(type.result, spv::Decoration::CPacked) != nullptr;
  Layout whole;
  for (const Operand& member : type.operands) {
    const Layout part = layout_of(module, member.id());
    const std::uint64_t alignment = is_packed ? 1 : part.alignment;
    whole.members.push_back(round_up(whole.size, alignment));
    whole.size = whole.members.back() + part.size;
    whole.alignment = std::max(whole.alignment, alignment);
  }
  whole.size = round_up(whole.size, whole.alignment);
  return whole;
}

} // namespace

Layout layout_of(const Module& module, Id type) {
  const Instruction& definition = module.global(type);
  if (definition.op == Op::OpTypeStruct) return layout_of_struct(module, definition);
  if (definition.op == Op::OpTypeArray) {
    const Layout element = layout_of(module, definition.id(0));
    return {element.size * module.constant_bits(definition.id(1)).value_or(0), element.alignment};
  }
  const std::uint64_t size = std::bit_ceil(module.lanes(type)) * ((module.bits(type) + 7) / 8);
  return {size, size};
}

void write_constant(const Module& module, Id constant, std::span<std::uint8_t> bytes) {
  const Instruction& value = module.global(constant);
  if (value.op == Op::OpConstantNull || value.op == Op::OpUndef) return;
  if (const auto bits = module.constant_bits(constant)) {
    for (Word bit = 0; bit < module.bits(value.type); bit += 8)
      bytes[bit / 8] = static_cast<std::uint8_t>(*bits >> bit);
    return;
  }
  if (value.op != Op::OpConstantComposite)
    throw Error(Error::Kind::unsupported, "the kernel has a constant that is made by " + name_of(value.op));
  const std::vector<std::uint64_t> members = layout_of(module, value.type).members;
  const std::uint64_t stride = layout_of(module, module.global(value.type).id(0)).size;
  for (std::size_t part = 0; part < value.operands.size(); ++part)
    write_constant(module, value.id(part), bytes.subspan(members.empty() ? part * stride : members[part]));
}

} // namespace spoke::spirv

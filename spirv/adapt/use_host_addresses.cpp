// Gives a kernel on plain buffers the host's view of its pointers.
//
// Beside each global pointer, the host's address is worked out by the same arithmetic, and that is all that the kernel
// ever sees as a number. A pointer that may come from a number is *loose*: it is only that address, and each access
// through it looks for the buffer that holds it.
#include "spirv/adapt/steps.hpp"
#include "spirv/edit/rewrite.hpp"
#include "spirv/layout.hpp"

#include <algorithm>
#include <utility>

namespace spoke::spirv {
namespace {

using enum Op;

struct Buffer {
  /// To bytes.
  Id pointer;
  Id host_start{}, size{};
};

[[noreturn]] void refuse(const Instruction& instruction) {
  throw Error(Error::Kind::unsupported, "the kernel uses a global pointer in " + name_of(instruction.op) +
                                            " in a way that needs SVM or USM, and the device has only plain buffers");
}

class Translator {
public:
  Translator(Module& module, Function& kernel) : module_(module), kernel_(kernel) {}

  void run(const Target& target) {
    Block prologue;
    Builder builder(module_, prologue);
    add_parameters(builder, target);
    name_addresses();
    find_loose_pointers();
    add_address_phis();
    Rewriter::run(module_, kernel_,
                  [this](Rewriter& rewriter, const Instruction& any) { return rewrite(rewriter, any); });
    add_prologue(kernel_, prologue);
  }

private:
  bool is_global(Id type) const { return type && module_.is_global_pointer(type); }

  /// In the order that Target describes.
  void add_parameters(Builder& builder, const Target& target) {
    for (const Instruction& parameter : kernel_.parameters) {
      if (!is_global(parameter.type)) continue;
      buffers_.push_back({builder.cast(bytes_, parameter.type, parameter.result), module_.new_id()});
      addresses_[parameter.result] = buffers_.back().host_start;
      if (target.address_use == AddressUse::strays) loose_.insert(parameter.result);
    }
    if (target.address_use >= AddressUse::follows) {
      const Id page = add_parameter(module_, kernel_, bytes_, "stray_record");
      const Id offset = add_parameter(module_, kernel_, word_, "offset");
      stray_record_ = builder.cast(module_.pointer_type(spv::StorageClass::CrossWorkgroup, module_.int_type(32)),
                                   bytes_, builder.emit(OpPtrAccessChain, bytes_, {page, offset}));
    }
    for (std::uint32_t extra = 0; extra < target.extra_buffers; ++extra)
      buffers_.push_back({add_parameter(module_, kernel_, bytes_, "buffer"), module_.new_id()});

    const Id words = module_.pointer_type(spv::StorageClass::CrossWorkgroup, word_);
    const Id table = target.address_table ? add_parameter(module_, kernel_, words, "address_table") : Id{};
    std::uint64_t index = 0;
    const auto next_word = [&](const char* name, Id result) {
      if (!table) return add_parameter(module_, kernel_, word_, name, result);
      const Id place = builder.emit(OpInBoundsPtrAccessChain, words, {table, module_.u64(index++)});
      return builder.emit(OpLoad, word_, {place}, result);
    };
    for (Buffer& buffer : buffers_) {
      next_word("host_start", buffer.host_start);
      buffer.size = next_word("size", {});
    }
  }

  void name_addresses() {
    for (const Block& block : kernel_.blocks)
      for (const Instruction& instruction : block.instructions)
        if (is_global(instruction.type)) addresses_[instruction.result] = module_.new_id();
  }

  void find_loose_pointers() {
    for (bool grew = true; std::exchange(grew, false);)
      for (const Block& block : kernel_.blocks)
        for (const Instruction& instruction : block.instructions)
          if (is_global(instruction.type) && (instruction.op == OpConvertUToPtr || has_loose_operand(instruction)))
            grew |= loose_.insert(instruction.result).second;
  }

  bool is_loose(const Operand& operand) const { return operand.is_id && loose_.contains(operand.id()); }
  bool has_loose_operand(const Instruction& instruction) const {
    return std::ranges::any_of(instruction.operands, [&](const Operand& operand) { return is_loose(operand); });
  }

  Id address_of(Id pointer) {
    if (const auto known = addresses_.find(pointer); known != addresses_.end()) return known->second;
    const Instruction& constant = module_.global(pointer);
    if (constant.op != OpConstantNull && constant.op != OpUndef) refuse(constant);
    return module_.u64(0);
  }

  void add_address_phis() {
    for (Block& block : kernel_.blocks) {
      std::vector<Instruction> phis;
      for (const Instruction& pointer : block.instructions) {
        if (pointer.op != OpPhi || !is_global(pointer.type)) continue;
        Instruction& phi = phis.emplace_back(Instruction{OpPhi, word_, addresses_[pointer.result], pointer.operands});
        for (std::size_t i = 0; i < phi.operands.size(); i += 2) phi.operands[i] = address_of(phi.id(i));
      }
      block.instructions.insert(block.instructions.begin(), phis.begin(), phis.end());
    }
  }

  Id as_word(Rewriter& rewriter, Op conversion, Id integer) {
    return rewriter.type_of(integer) == word_ ? integer : rewriter.emit(conversion, word_, {integer});
  }

  Id compute_address(Rewriter& rewriter, const Instruction& pointer) {
    switch (pointer.op) {
    case OpConvertUToPtr: return as_word(rewriter, OpUConvert, pointer.id(0));
    case OpUndef: return module_.u64(0);
    case OpSelect:
      return rewriter.emit(OpSelect, word_, {pointer.id(0), address_of(pointer.id(1)), address_of(pointer.id(2))});
    case OpBitcast:
    case OpCopyObject:
      if (!is_global(rewriter.type_of(pointer.id(0)))) refuse(pointer);
      return address_of(pointer.id(0));
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain: {
      if (pointer.operands.size() != 2) refuse(pointer);
      const Id stride = module_.u64(layout_of(module_, module_.pointee(pointer.type)).size);
      const Id distance = rewriter.emit(OpIMul, word_, {as_word(rewriter, OpSConvert, pointer.id(1)), stride});
      return rewriter.emit(OpIAdd, word_, {address_of(pointer.id(0)), distance});
    }
    default: refuse(pointer);
    }
  }

  struct Place {
    Id buffer, offset, is_found;
  };

  Place search(Rewriter& rewriter, Id address) {
    const Id flag = module_.bool_type();
    Place place{module_.null(bytes_), module_.u64(0), module_.boolean(false)};
    for (const Buffer& buffer : buffers_) {
      const Id offset = rewriter.emit(OpISub, word_, {address, buffer.host_start});
      const Id is_inside = rewriter.emit(OpULessThan, flag, {offset, buffer.size});
      if (&buffer == &buffers_.front())
        place = {buffer.pointer, offset, is_inside};
      else
        place = {rewriter.emit(OpSelect, bytes_, {is_inside, buffer.pointer, place.buffer}),
                 rewriter.emit(OpSelect, word_, {is_inside, offset, place.offset}),
                 rewriter.emit(OpLogicalOr, flag, {is_inside, place.is_found})};
    }
    return place;
  }

  /// An address in no buffer is reported. A load from it gives zero, and a store is dropped.
  void access_loose(Rewriter& rewriter, Instruction access) {
    Operand& pointer =
        *std::ranges::find_if(access.operands, [&](const Operand& operand) { return is_loose(operand); });
    const Place place = search(rewriter, address_of(pointer.id()));
    Block &found = rewriter.add_block(), &stray = rewriter.add_block(), &after = rewriter.add_block();
    rewriter.branch(place.is_found, found.label, stray.label);

    rewriter.move_to(found);
    pointer = rewriter.cast(rewriter.type_of(pointer.id()), bytes_,
                            rewriter.emit(OpInBoundsPtrAccessChain, bytes_, {place.buffer, place.offset}));
    if (has_loose_operand(access)) refuse(access);
    const bool has_value = access.type && module_.kind(access.type) != OpTypeVoid;
    const Id result = has_value ? std::exchange(access.result, module_.new_id()) : Id{};
    found.instructions.push_back(access);
    rewriter.branch(after.label);

    rewriter.move_to(stray);
    rewriter.emit_void(OpStore, {stray_record_, module_.u32(stray_address_trap)});
    rewriter.branch(after.label);

    rewriter.move_to(after);
    if (has_value)
      rewriter.emit(OpPhi, access.type, {access.result, found.label, module_.null(access.type), stray.label}, result);
  }

  bool rewrite(Rewriter& rewriter, const Instruction& instruction) {
    const auto is_global_value = [&](std::size_t index) { return is_global(rewriter.type_of(instruction.id(index))); };
    const Op op = instruction.op;
    if (is_global(instruction.type)) {
      rewriter.emit(OpCopyObject, word_, {compute_address(rewriter, instruction)}, addresses_[instruction.result]);
      // If it is loose, it becomes dead code.
      return false;
    }
    if (op == OpConvertPtrToU && is_global_value(0)) {
      rewriter.emit(instruction.type == word_ ? OpCopyObject : OpUConvert, instruction.type,
                    {address_of(instruction.id(0))}, instruction.result);
      return true;
    }
    if ((op == OpStore && is_global_value(1)) ||
        ((op == OpBitcast || (op >= OpPtrEqual && op <= OpPtrDiff)) && is_global_value(0)))
      refuse(instruction);
    if (!has_loose_operand(instruction)) return false;
    if (op != OpLoad && op != OpStore && op != OpExtInst && !is_atomic(op)) refuse(instruction);
    access_loose(rewriter, instruction);
    return true;
  }

  Module& module_;
  Function& kernel_;
  const Id word_ = module_.int_type(64);
  const Id bytes_ = module_.pointer_type(spv::StorageClass::CrossWorkgroup, module_.int_type(8));
  std::vector<Buffer> buffers_;
  Id stray_record_;
  /// For each global pointer.
  IdMap addresses_;
  std::set<Id> loose_;
};

} // namespace

void use_host_addresses(Module& module, const Target& target) {
  if (target.address_use == AddressUse::none) return;
  for (const EntryPoint& entry : module.entry_points)
    Translator(module, *module.find_function(entry.function)).run(target);
}

} // namespace spoke::spirv

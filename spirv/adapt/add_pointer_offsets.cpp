// Splits each global pointer parameter into a base, which can be a plain buffer, and an offset in bytes.
#include "spirv/adapt/steps.hpp"
#include "spirv/adapt/trace_addresses.hpp"
#include "spirv/builder.hpp"
#include "spirv/values.hpp"

#include <algorithm>
#include <utility>

namespace spoke::spirv {
namespace {

class Splitter {
public:
  Splitter(Module& module, Function& kernel) : module_(module), kernel_(kernel), builder_(module, prologue_) {}

  /// Returns the pointer that the kernel is to use.
  Id split_pointer(const Instruction& base) {
    const Id offset = add_parameter(word_);
    const auto cast = [&](Id to, Id pointer) {
      return base.type == bytes_ ? pointer : builder_.emit(Op::OpBitcast, to, {pointer});
    };
    return cast(base.type, builder_.emit(Op::OpPtrAccessChain, bytes_, {cast(bytes_, base.result), offset}));
  }

  /// Returns the word as the device has to see it, if it is an address.
  Id split_word() {
    const Id base = builder_.emit(Op::OpConvertPtrToU, word_, {add_parameter(bytes_)});
    return builder_.emit(Op::OpIAdd, word_, {base, add_parameter(word_)});
  }

  void finish() {
    std::vector<Id> types;
    types.reserve(kernel_.parameters.size());
    for (const Instruction& parameter : kernel_.parameters) types.push_back(parameter.type);
    kernel_.type = module_.function_type(kernel_.return_type, types);
    auto& entry = kernel_.blocks.front().instructions;
    const auto start = std::ranges::find_if(entry, [](const Instruction& first) { return first.op != Op::OpVariable; });
    entry.insert(start, prologue_.instructions.begin(), prologue_.instructions.end());
  }

private:
  Id add_parameter(Id type) {
    return kernel_.parameters.emplace_back(Instruction{Op::OpFunctionParameter, type, module_.new_id()}).result;
  }

  Module& module_;
  Function& kernel_;
  Block prologue_{};
  Builder builder_;
  Id word_ = module_.int_type(64);
  Id bytes_ = module_.pointer_type(spv::StorageClass::CrossWorkgroup, module_.int_type(8));
};

void add_offsets(Module& module, Function& kernel, const Target& target) {
  std::vector<Id> words;
  words.reserve(target.address_words.size());
  for (const std::uint32_t index : target.address_words) words.push_back(kernel.parameter(index));
  const std::set<Id> used_as_addresses =
      target.separate_addresses ? trace_addresses(module, kernel, words) : std::set<Id>{};

  Splitter splitter(module, kernel);
  IdMap everywhere, in_conversions;
  for (const Instruction& parameter : std::exchange(kernel.parameters, {})) {
    kernel.parameters.push_back(parameter);
    const Id id = parameter.result;
    if (is_global_pointer(module, parameter.type))
      everywhere[id] = splitter.split_pointer(parameter);
    else if (std::ranges::count(words, id) != 0)
      (used_as_addresses.contains(id) ? everywhere : in_conversions)[id] = splitter.split_word();
  }
  replace_uses(kernel, everywhere);
  for (Block& block : kernel.blocks)
    for (Instruction& instruction : block.instructions)
      if (instruction.op == Op::OpConvertUToPtr) remap(instruction, in_conversions);
  splitter.finish();
}

} // namespace

void add_pointer_offsets(Module& module, const Target& target) {
  if (!target.pointer_offsets) return;
  for (const EntryPoint& entry : module.entry_points)
    add_offsets(module, *module.find_function(entry.function), target);
}

} // namespace spoke::spirv

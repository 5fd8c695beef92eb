// Any valid module is either refused, or is adapted and written as OpenCL C in which its strings stay text.
#include "spirv/opencl_c.hpp"

#include "spirv/adapt.hpp"
#include "spirv/validate.hpp"
#include "tests/fuzz/words.hpp"

#include <algorithm>
#include <random>

using namespace spoke::spirv;

namespace {

/// No generated source has a backquote outside a string.
constexpr std::string_view hostile = "`\"\n`*/`\\\n`?"
                                     "?/`";
/// The header's word for the generator, which nothing else reads, chooses the target.
constexpr std::size_t target_word = 2;

Target target_for(Word bits) {
  Target target;
  for (bool* flag : {&target.source_lines,
                     &target.fp16,
                     &target.int64_base_atomics,
                     &target.int64_extended_atomics,
                     &target.narrow_ids,
                     &target.pointer_offsets,
                     &target.khr_sub_groups,
                     &target.intel_sub_groups,
                     &target.khr_sub_group_shuffle,
                     &target.limits_control_flow,
                     &target.forgets_values_after_loops,
                     &target.overlooks_joins,
                     &target.ignores_round_trips,
                     &target.compose_global_ids,
                     &target.broken_fences,
                     &target.inexact_pi_functions,
                     &target.reports_races,
                     &target.has_local_bounds,
                     &target.short_quotients,
                     &target.overflows_on_many_barriers}) {
    *flag = (bits & 1U) != 0;
    bits >>= 1U;
  }
  target.first_dimension = bits % 3;
  target.fp64 = true;
  return target;
}

/// Changes of bytes seldom leave a module valid, and these often do.
void mutate(Module& module, std::minstd_rand& random) {
  std::vector<Instruction*> code;
  std::vector<Id> labels;
  for (Function& function : module.functions)
    for (Block& block : function.blocks) {
      labels.push_back(block.label);
      for (Instruction& instruction : block.instructions) code.push_back(&instruction);
    }
  if (code.empty()) return;
  const auto pick = [&](auto& list) -> auto& { return list[random() % list.size()]; };
  Instruction& chosen = *pick(code);
  switch (random() % 6) {
  case 0: chosen.op = Op{static_cast<Word>(chosen.op) + static_cast<Word>(random() % 9) - 4}; break;
  case 1:
    if (!chosen.operands.empty()) pick(chosen.operands) = pick(code)->result;
    break;
  case 2:
    if (chosen.op == Op::OpBranch || chosen.op == Op::OpBranchConditional) chosen.operands.back() = pick(labels);
    break;
  case 3:
    if (const Id type = pick(code)->type; type && !chosen.operands.empty())
      pick(chosen.operands) =
          module.is_int(type) || module.is_float(type)
              ? module.constant(module.scalar_of(type), ~std::uint64_t{0} << random() % 64 >> random() % 64)
              : module.undef(type);
    break;
  case 4:
    if (!chosen.operands.empty()) pick(chosen.operands).word += random() % 9 - 4;
    break;
  default:
    chosen.line = {module.string(hostile), static_cast<Word>(random())};
    if (chosen.result) module.names[chosen.result] = hostile;
    for (EntryPoint& entry : module.entry_points) entry.name = hostile;
  }
}

bool lets_text_out(std::string_view source) {
  bool is_quoted = false;
  for (const char letter : source) {
    is_quoted ^= letter == '"';
    if (is_quoted ? letter == '\n' : letter == '`') return true;
  }
  return is_quoted;
}

} // namespace

extern "C" std::size_t LLVMFuzzerMutate(unsigned char* bytes, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(unsigned char* bytes, std::size_t size, std::size_t room,
                                               unsigned seed) try {
  if (seed % 4 == 0) return LLVMFuzzerMutate(bytes, size, room);
  std::minstd_rand random(seed);
  Module module = read_binary(words_in(bytes, size));
  mutate(module, random);
  Words words = write_binary(module);
  words[target_word] = random();
  size = std::min(4 * words.size(), room);
  std::memcpy(bytes, words.data(), size);
  return size;
} catch (const std::exception&) {
  return LLVMFuzzerMutate(bytes, size, room);
}

extern "C" int LLVMFuzzerTestOneInput(const unsigned char* bytes, std::size_t size) try {
  const Words words = words_in(bytes, size);
  Module module = read_binary(words);
  const Target target = target_for(words[target_word]);
  adapt(module, target);
  if (lets_text_out(write_opencl_c(module, target).text)) std::abort();
  return 0;
} catch (const Error&) {
  // Only what gets as far as the writer is worth changing further.
  return -1;
}

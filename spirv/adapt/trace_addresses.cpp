// Follows addresses through a kernel's integers, and through its private and local memory.
#include "spirv/adapt/trace_addresses.hpp"

#include "spirv/adapt/memory_places.hpp"
#include "spirv/values.hpp"

#include <algorithm>
#include <utility>

namespace spoke::spirv {
namespace {

using enum Op;

/// What a value may have been made from.
struct Origin {
  /// A global address as the device sees it.
  bool device = false;
  /// A marked pointer to local, private or constant memory.
  bool marked = false;
  /// A number from an argument or from global memory.
  bool host = false;
  /// Parameters that may hold an address, as the host sees it.
  std::set<Id> words{};

  bool is_address() const { return device || marked; }
  bool operator==(const Origin&) const = default;

  /// Returns whether that added anything.
  bool add(const Origin& other) {
    const Origin before = *this;
    device |= other.device;
    marked |= other.marked;
    host |= other.host;
    words.insert(other.words.begin(), other.words.end());
    return *this != before;
  }
};

/// The marks are those of frontend/lower/marked_pointer.hpp, give or take an offset.
bool is_marked_pointer(std::uint64_t bits) {
  const std::uint64_t top = (bits + (1U << 31U)) >> 32U;
  return top == 0x40000000 || top == 0x80000000 || top >> 29U == 3;
}

bool is_comparison(Op op) { return op >= OpIEqual && op <= OpSLessThanEqual; }

class Tracer {
public:
  Tracer(const Module& module, const Function& kernel, std::span<const Id> words, const std::set<Id>& translated)
      : module_(module), kernel_(kernel), types_(module, kernel), places_(module, kernel) {
    for (const Instruction& parameter : kernel.parameters) {
      Origin& origin = origins_[parameter.result];
      if (translated.contains(parameter.result))
        origin.device = true;
      else if (std::ranges::count(words, parameter.result) != 0)
        origin.words = {parameter.result};
      else
        origin.host = true;
    }
    // Only phis and memory grow. A phi sees what comes round a loop one round late, so it takes two quiet ones.
    for (int quiet = 0; quiet < 2; quiet = std::exchange(grew_, false) ? 0 : quiet + 1) round();
  }

  /// Words that have to be the device's addresses throughout.
  std::set<Id> to_translate;
  /// Null if there is none.
  const char* fault = nullptr;

private:
  void round() {
    fault = nullptr;
    for (const Block& block : kernel_.blocks)
      for (const Instruction& instruction : block.instructions) {
        if (instruction.op == OpPhi)
          grew_ |= origins_[instruction.result].add(all_operands(instruction));
        else if (Origin origin = evaluate(instruction); instruction.result)
          origins_[instruction.result] = std::move(origin);
      }
  }

  Origin of(Id value) const {
    const auto known = origins_.find(value);
    const Instruction* global = module_.find_global(value);
    if (known == origins_.end() && (global == nullptr || !global->type)) return {};
    if (global != nullptr && global->op != OpVariable)
      return {.marked = is_marked_pointer(module_.constant_bits(value).value_or(0))};
    const Id type = types_.of(value);
    if (!module_.is_pointer(type)) return known->second;
    return {.device = is_global_pointer(module_, type), .marked = !is_global_pointer(module_, type)};
  }

  Origin all_operands(const Instruction& instruction) const {
    Origin all;
    for (const Operand& operand : instruction.operands)
      if (operand.is_id) all.add(of(operand.id()));
    return all;
  }

  std::int64_t size_of(Id type) const {
    const bool is_simple = module_.is_int(type) || module_.is_float(type) || module_.is_pointer(type);
    return is_simple ? module_.lanes(type) * module_.bits(type) / 8 : INT32_MAX;
  }

  /// An indexed access is taken to stay within one array, whose elements are alike.
  Origin load_own(const MemoryPlace& place, std::int64_t bytes) const {
    Origin same, any;
    const auto stores = stores_.find(place.object);
    if (stores == stores_.end()) return {};
    for (const auto& [where, stored] : stores->second) {
      const auto& [other, other_bytes] = where;
      const bool overlaps = other.offset < place.offset + bytes && place.offset < other.offset + other_bytes;
      if (other.is_exact ? overlaps : other_bytes == bytes) same.add(stored);
      if (other_bytes == bytes) any.add(stored);
    }
    // A first element that is a constant says nothing of the others.
    return same == Origin{} && !place.is_exact ? any : same;
  }

  Origin load(Id pointer, Id type) {
    const spv::StorageClass storage = module_.storage(types_.of(pointer));
    if (storage == spv::StorageClass::CrossWorkgroup) {
      if (module_.is_pointer(type)) fault = "follows a pointer that is stored in device memory";
      return {.host = true};
    }
    if (storage == spv::StorageClass::UniformConstant) return {.marked = size_of(type) == 8};
    Origin loaded;
    for (const MemoryPlace& place : places_.of(pointer)) loaded.add(load_own(place, size_of(type)));
    return loaded;
  }

  void store(Id pointer, const Origin& value) {
    const Id type = types_.of(pointer);
    if (is_global_pointer(module_, type)) {
      if (value.device) fault = "stores a pointer in device memory";
      return;
    }
    for (const MemoryPlace& place : places_.of(pointer))
      grew_ |= stores_[place.object][{place, size_of(module_.pointee(type))}].add(value);
  }

  /// `other` has to be an address of the device as well.
  void require_address(const Origin& other, const char* otherwise) {
    to_translate.insert(other.words.begin(), other.words.end());
    if (other.host) fault = otherwise;
  }

  void compare(const Origin& left, const Origin& right) {
    constexpr const char* mismatch = "compares a pointer with an integer or with a pointer stored in device memory";
    if (left.device) require_address(right, mismatch);
    if (right.device) require_address(left, mismatch);
  }

  /// Beside an address, any other number is an offset.
  static Origin sum(Origin left, const Origin& right) {
    // One is negated, so this is a difference.
    if (left.device && right.device) return {};
    left.add(right);
    if (left.is_address()) return {.device = left.device, .marked = left.marked};
    left.host &= left.words.empty();
    return left;
  }

  Origin difference(const Instruction& instruction) {
    const Origin left = of(instruction.id(0)), right = of(instruction.id(1));
    if (right.device) compare(left, {.device = true});
    if (left.device) to_translate.insert(right.words.begin(), right.words.end());
    const bool of_addresses = left.is_address() && right.is_address() && !module_.constant_bits(instruction.id(1));
    return of_addresses ? Origin{} : sum(left, right);
  }

  /// Whether only bits are left that host and device agree on: those below the alignment, and the marks.
  bool keeps_common_bits(const Instruction& instruction) const {
    constexpr std::uint64_t alignment = 128, address_bits = (std::uint64_t{1} << 61U) - alignment;
    const auto number = module_.constant_bits(instruction.id(1));
    if (!number) return false;
    if (instruction.op == OpBitwiseAnd) return (*number & address_bits) == 0;
    return instruction.op == OpUMod ? *number != 0 && alignment % *number == 0 : *number >= 61;
  }

  Origin evaluate(const Instruction& instruction) {
    if (is_atomic(instruction.op)) {
      for (const Operand& operand : std::span(instruction.operands).subspan(1))
        if (operand.is_id) store(instruction.id(0), of(operand.id()));
      return instruction.type ? load(instruction.id(0), instruction.type) : Origin{};
    }
    if (is_comparison(instruction.op)) compare(of(instruction.id(0)), of(instruction.id(1)));
    switch (instruction.op) {
    case OpLoad: return load(instruction.id(0), instruction.type);
    case OpStore: store(instruction.id(0), of(instruction.id(1))); return {};
    case OpCopyMemory:
    case OpCopyMemorySized:
      store(instruction.id(0), load(instruction.id(1), module_.pointee(types_.of(instruction.id(1)))));
      return {};
    case OpConvertUToPtr:
      if (const Origin integer = of(instruction.id(0));
          is_global_pointer(module_, instruction.type) && !integer.words.contains(instruction.id(0)))
        require_address(integer, "makes a pointer from an integer or from the bytes of a packed struct");
      return {};
    case OpIAdd:
    case OpBitwiseOr: return sum(of(instruction.id(0)), of(instruction.id(1)));
    case OpISub: return difference(instruction);
    case OpPtrDiff: return {};
    case OpBitwiseAnd:
    case OpUMod:
    case OpShiftRightLogical: return keeps_common_bits(instruction) ? Origin{} : all_operands(instruction);
    default: return instruction.type && !module_.is_bool(instruction.type) ? all_operands(instruction) : Origin{};
    }
  }

  const Module& module_;
  const Function& kernel_;
  const ValueTypes types_;
  const MemoryPlaces places_;
  std::unordered_map<Id, Origin> origins_;
  /// By object, then by place and size.
  std::unordered_map<Id, std::map<std::pair<MemoryPlace, std::int64_t>, Origin>> stores_;
  bool grew_ = false;
};

} // namespace

std::set<Id> trace_addresses(const Module& module, const Function& kernel, std::span<const Id> words) {
  for (std::set<Id> translated;;) {
    const Tracer tracer(module, kernel, words, translated);
    translated.insert(tracer.to_translate.begin(), tracer.to_translate.end());
    if (!tracer.to_translate.empty()) continue;
    if (tracer.fault == nullptr) return translated;
    throw Error(Error::Kind::unsupported, std::string("the kernel ") + tracer.fault +
                                              ", which needs SVM or USM, and the device has only plain buffers. "
                                              "Capture each pointer as a pointer, and store indexes in memory");
  }
}

} // namespace spoke::spirv

// One instruction as its translation sees it. Every value is an integer that holds the bits.
#pragma once

#include "frontend/ptx/frame.hpp"

namespace spoke::ptx {

inline constexpr Type predicate_type{Type::predicate, 1}, b16{Type::untyped, 16}, b32{Type::untyped, 32},
    b64{Type::untyped, 64}, f16{Type::real, 16}, f32{Type::real, 32}, f64{Type::real, 64}, bf16{Type::brain_real, 16};

/// An address in a state space. Each access makes its own pointer.
struct Address {
  Space space = Space::generic;
  /// A pointer if it is plainly within a variable of the thread or a parameter; otherwise a 64-bit integer.
  Value* value = nullptr;
};

class Context {
public:
  Context(Frame& frame, const Instruction& instruction);

  Frame& frame;
  const Instruction& instruction;
  Construction& construction;
  Kernel& kernel;
  Builder& b;

  [[noreturn]] void fail(const std::string& what) const;
  [[noreturn]] void fail(const Operand& operand, const std::string& what) const;

  // Each modifier must be taken, so that none is ignored unawares.
  bool take(std::string_view modifier);
  /// The position of the one that was taken among those given; -1 if there is none.
  int take_any(std::initializer_list<std::string_view> choices);
  /// As that, but one must be there.
  int take_one(std::initializer_list<std::string_view> choices);
  /// Takes all that start so.
  void take_all(std::string_view prefix);
  /// The first type that is left, which must be among the space-separated names.
  Type take_type(std::string_view allowed);
  Space take_space();
  bool has(std::string_view modifier) const;
  const std::vector<std::string_view>& modifiers() const { return modifiers_; }
  /// Fails if a modifier or an operand was not used.
  void finish() const;

  std::size_t operand_count() const { return instruction.operands.size(); }
  const Operand& operand(std::size_t index);
  /// The parts of a vector in braces, or of a vector register; or the operand itself if one is asked for.
  std::vector<Operand> parts(const Operand& operand, std::size_t count);

  /// With `may_be_wider`, as for ld, st and cvt, the register may be wider than the type.
  Value* read(const Operand& operand, Type type, bool may_be_wider = false);
  Value* read(std::size_t index, Type type) { return read(operand(index), type); }
  void write(const Operand& operand, Value* bits, bool may_be_wider = false, bool is_signed = false);
  /// To the first operand.
  void write(Value* bits) { write(operand(0), bits); }
  /// To the first operand, which is `d` or `d|p`.
  void write_pair(Value* first, Value* second);
  std::uint64_t constant(std::size_t index);

  Address address(const Operand& operand, Space space);
  /// A variable's address within its own space, as a 64-bit integer.
  Value* address_of(const Operand& operand, const Binding& variable);
  Value* to_generic(Space space, Value* address);
  Value* pointer(Address address, std::uint64_t offset = 0);

  Value* call(llvm::StringRef name, llvm::ArrayRef<Value*> operands) { return call_library(b, name, operands); }
  Value* number(std::uint32_t value) { return b.getInt32(value); }
  /// Lane `index` of a packed value, and the reverse.
  Value* lane_of(Value* packed, unsigned bits, unsigned index);
  Value* pack(llvm::ArrayRef<Value*> lanes);

private:
  Value* register_of(const Operand& operand, const Binding& binding) const;
  Value* value_of_name(const Operand& operand, Type type);

  std::vector<std::string_view> modifiers_;
  std::size_t operands_used_ = 0;
};

/// Null if there is no such special register.
Value* read_special_register(Context& context, const Operand& operand);

} // namespace spoke::ptx

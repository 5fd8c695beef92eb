// How types and constants are written, and the declarations that this needs.
#pragma once

#include "spirv/opencl_c/expression.hpp"

namespace spoke::spirv::opencl_c {

class Spelling {
public:
  explicit Spelling(const Module& module) : module_(module) {}

  /// The type of a value. A vector of bool is a vector of int whose lanes are 0 or -1.
  std::string value_type(Id type, bool is_signed = false);
  /// The type of an object in memory, which may alias any other. Pointers are kept as ulong, which allows recursive
  /// types and pointers to pointers as kernel parameters. Arrays are wrapped in structs, which makes them values.
  std::string memory_type(Id type) { return stored_type(type, false); }
  /// The same for an object that is aligned to only `alignment` bytes.
  std::string memory_type(Id type, Word alignment);
  /// A type of the same layout with integers in place of floats.
  std::string bits_type(Id type) { return stored_type(type, true); }
  std::string address_space(Id pointer_type) const;
  /// "uint4", from its parts.
  static std::string integer_type(Word bits, Word lanes, bool is_signed);
  /// The typedefs of all types spelt so far.
  const std::string& declarations() const { return declarations_; }

  /// A constant or OpUndef. A specialisation constant has its default value.
  Expression constant(Id id);
  Expression zero(Id type);
  Expression integer(Id type, std::uint64_t bits, bool is_signed) const;
  /// A constant as it follows `=` in the declaration of an object of memory_type(), or of bits_type().
  std::string initializer(Id id, bool floats_as_bits);
  /// A NaN has no literal, so only bits can initialise a program-scope constant with one.
  bool holds_nan(Id constant) const;

  /// Converts the value as C does.
  Expression cast(const Expression& value, Id type, bool is_signed = false);
  /// The same bits with that sign. Anything but an integer is returned as it is.
  Expression with_sign(const Expression& value, bool is_signed);
  Expression to_memory(const Expression& value);
  Expression from_memory(Expression stored, Id type);

private:
  std::string stored_type(Id type, bool floats_as_bits);
  std::string declare_aggregate(const Instruction& type, bool floats_as_bits);
  std::string declare_alias(const std::string& plain, Word alignment);
  Word alignment_of(Id type) const;

  const Module& module_;
  std::string declarations_;
  std::set<std::string> aliases_;
  std::map<std::pair<Id, bool>, std::string> aggregates_;
};

/// The bits of an OpConstant or OpSpecConstant.
std::uint64_t bits_of(const Instruction& constant);

} // namespace spoke::spirv::opencl_c

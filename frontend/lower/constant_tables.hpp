// The constants that a function uses, as plain bytes in the constant address space.
#pragma once

#include "frontend/lower/ir.hpp"
#include "frontend/lower/marked_pointer.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace spoke::lower {

/// The attribute that holds the name of a table in SPIR-V.
inline constexpr llvm::StringLiteral constant_name_attribute = "spoke.name";

class ConstantTables {
public:
  explicit ConstantTables(llvm::Function& function);

  /// Whether one constant holds the address of another.
  bool holds_pointers() const { return !in_arena_.empty(); }
  /// Makes the constant one that a marked pointer can reach.
  void move_to_arena(llvm::GlobalVariable* variable) { in_arena_.insert(variable); }
  /// Creates the new variables. What follows may be used only after it.
  void lay_out();

  llvm::Constant* address_of(llvm::GlobalVariable* variable) const { return addresses_.lookup(variable); }
  /// Nothing if it is not in the arena.
  std::optional<std::uint64_t> arena_offset(llvm::GlobalVariable* variable) const {
    return in_arena_.contains(variable) ? std::optional(arena_offsets_.lookup(variable)) : std::nullopt;
  }
  /// Null if no constant is in it.
  llvm::GlobalVariable* arena() const { return arena_; }
  /// The marked pointer to the start of the arena.
  std::uint64_t arena_mark() const { return mark_; }

private:
  struct Relocation {
    std::uint64_t offset;
    llvm::GlobalVariable* target;
    std::uint64_t addend;
  };
  struct Contents {
    std::vector<std::uint8_t> bytes;
    std::vector<Relocation> relocations;
  };

  void add(llvm::GlobalVariable* variable, const llvm::Instruction& user);
  void serialise(llvm::Constant* constant, std::uint64_t offset, Contents& contents,
                 const llvm::Instruction& user) const;
  std::vector<std::uint8_t> relocated(llvm::GlobalVariable* variable) const;
  std::vector<std::uint8_t> arena_bytes() const;
  llvm::GlobalVariable* create(const std::vector<std::uint8_t>& bytes, const llvm::Twine& name) const;

  llvm::Function& function_;
  llvm::MapVector<llvm::GlobalVariable*, Contents> contents_;
  llvm::SetVector<llvm::GlobalVariable*> in_arena_;
  llvm::DenseMap<llvm::GlobalVariable*, std::uint64_t> arena_offsets_;
  llvm::DenseMap<llvm::GlobalVariable*, llvm::Constant*> addresses_;
  llvm::GlobalVariable* arena_ = nullptr;
  std::uint64_t mark_ = constant_mark;
};

} // namespace spoke::lower

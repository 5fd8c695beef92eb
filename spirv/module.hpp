// An editable SPIR-V module in SSA form, always Physical64 OpenCL. Copying one clones it.
#pragma once

#include "spirv/error.hpp"
#include "spirv/instruction.hpp"

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <unordered_map>

namespace spoke::spirv {

constexpr Word spirv_version(Word major, Word minor) { return major << 16U | minor << 8U; }

struct Decoration {
  spv::Decoration kind;
  Operands operands{};

  auto operator<=>(const Decoration&) const = default;
};

struct ExecutionMode {
  spv::ExecutionMode kind;
  Operands operands{};
};

/// Its interface, the list of variables that it uses, is worked out when the module is written.
struct EntryPoint {
  Id function;
  std::string name;
  std::vector<ExecutionMode> modes{};
};

struct Linkage {
  std::string name;
  spv::LinkageType type;
};

class Module {
public:
  Word version = spirv_version(1, 2);
  /// See also declare_capabilities(), which fills these two from the code.
  std::set<spv::Capability> capabilities{spv::Capability::Addresses, spv::Capability::Kernel};
  std::set<std::string> extensions;
  /// The operands of OpSource, if it is to be written. Reading drops it.
  Operands source_language;
  std::vector<EntryPoint> entry_points;
  std::list<Function> functions;
  /// Names and decorations of ids that are no longer defined are not written.
  std::map<Id, std::string> names;
  std::map<Id, std::vector<Decoration>> decorations;
  /// Tables that adapt() took out of the module. If there are any, each kernel's last parameter must point to a copy.
  std::vector<std::uint8_t> constant_data;

  Id new_id() { return Id{bound_++}; }
  /// One more than the largest id.
  Word bound() const { return bound_; }
  void raise_bound(Word bound) { bound_ = std::max(bound_, bound); }

  // Types and constants. Asking twice gives the same id.
  Id void_type() { return unique(Op::OpTypeVoid, {}, {}); }
  Id bool_type() { return unique(Op::OpTypeBool, {}, {}); }
  Id int_type(Word bits) { return unique(Op::OpTypeInt, {}, {bits, 0U}); }
  Id float_type(Word bits) { return unique(Op::OpTypeFloat, {}, {bits}); }
  Id vector_type(Id element, Word lanes) { return unique(Op::OpTypeVector, {}, {element, lanes}); }
  Id array_type(Id element, std::uint64_t length);
  /// `length` is a constant, or a specialisation constant.
  Id array_type(Id element, Id length) { return unique(Op::OpTypeArray, {}, {element, length}); }
  Id struct_type(const std::vector<Id>& members);
  Id pointer_type(spv::StorageClass storage, Id pointee) { return unique(Op::OpTypePointer, {}, {storage, pointee}); }
  Id function_type(Id result, const std::vector<Id>& parameters);

  /// An integer or float from its bits; those beyond the type's width are dropped.
  Id constant(Id type, std::uint64_t bits);
  Id u32(Word value) { return constant(int_type(32), value); }
  Id u64(std::uint64_t value) { return constant(int_type(64), value); }
  Id boolean(bool value) { return unique(value ? Op::OpConstantTrue : Op::OpConstantFalse, bool_type(), {}); }
  Id null(Id type) { return unique(Op::OpConstantNull, type, {}); }
  Id undef(Id type) { return unique(Op::OpUndef, type, {}); }
  Id composite(Id type, const std::vector<Id>& parts);
  Id unique(Op op, Id type, Operands operands);

  /// An OpString, for SourceLine::file.
  Id string(std::string_view text);
  /// The OpenCL.std instruction set.
  Id opencl_std();
  /// The Input variable of a builtin: 3 x u64 for ids and sizes, u32 for sub-groups.
  Id builtin_variable(spv::BuiltIn builtin);

  /// A new 32-bit specialisation constant.
  Id add_spec_constant(Word spec_id, Word default_value);
  /// A new variable outside any function. Its type is a pointer to `pointee`.
  Id add_variable(spv::StorageClass storage, Id pointee, Id initializer = {});
  /// Appends an instruction that already has its result id, without looking for an equal one.
  Id add_global(Instruction instruction);
  /// A function with no blocks yet. The reference stays valid.
  Function& add_function(Id return_type, const std::vector<Id>& parameter_types);

  void decorate(Id target, spv::Decoration kind, Operands operands = {});
  const Decoration* find_decoration(Id target, spv::Decoration kind) const;
  void remove_decoration(Id target, spv::Decoration kind);
  void set_linkage(Id target, std::string_view name, spv::LinkageType type);
  std::optional<Linkage> linkage(Id target) const;
  std::optional<spv::BuiltIn> builtin_of(Id variable) const;
  /// Empty if it has none.
  std::string_view name(Id id) const;

  /// Imports, strings, types, constants and variables, each after those that it uses. Adding moves none.
  const std::deque<Instruction>& globals() const { return globals_; }
  const Instruction* find_global(Id id) const;
  const Instruction& global(Id id) const;
  /// Changes or erases any globals, then indexes them again.
  void edit_globals(const std::function<void(std::deque<Instruction>&)>& edit);
  Function* find_function(Id id);
  const Function* find_function(Id id) const;

  // Questions about types.
  Op kind(Id type) const { return global(type).op; }
  /// A vector's element, or else the type itself.
  Id scalar_of(Id type) const;
  /// 1 unless it is a vector.
  Word lanes(Id type) const;
  /// Of a scalar or of one lane: 1 for bool and 64 for a pointer.
  Word bits(Id type) const;
  bool is_bool(Id type) const { return kind(scalar_of(type)) == Op::OpTypeBool; }
  bool is_int(Id type) const { return kind(scalar_of(type)) == Op::OpTypeInt; }
  bool is_float(Id type) const { return kind(scalar_of(type)) == Op::OpTypeFloat; }
  bool is_pointer(Id type) const { return kind(type) == Op::OpTypePointer; }
  bool is_global_pointer(Id type) const {
    return is_pointer(type) && storage(type) == spv::StorageClass::CrossWorkgroup;
  }
  Id pointee(Id pointer_type) const { return global(pointer_type).id(1); }
  spv::StorageClass storage(Id pointer_type) const { return spv::StorageClass{global(pointer_type).word(0)}; }
  /// The bits of a scalar constant, zero-extended; nothing for any other id.
  std::optional<std::uint64_t> constant_bits(Id id) const;

private:
  void index_global(std::size_t position);

  Word bound_ = 1;
  std::deque<Instruction> globals_;
  std::unordered_map<Id, std::size_t> positions_;
  std::map<std::tuple<Op, Id, Operands>, Id> uniqued_;
};

} // namespace spoke::spirv

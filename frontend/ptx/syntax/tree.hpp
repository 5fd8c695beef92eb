// PTX as it was written. Names are views into the source.
#pragma once

#include "frontend/ptx/syntax/error.hpp"

#include <map>
#include <optional>
#include <variant>

namespace spoke::ptx {

struct Type {
  enum Kind : std::uint8_t { untyped, unsigned_integer, signed_integer, real, brain_real, tensor_real, predicate };
  Kind kind = untyped;
  /// Of one lane.
  std::uint8_t bits = 0;
  std::uint8_t lanes = 1;

  unsigned width() const { return bits * lanes; }
  bool is_signed() const { return kind == signed_integer; }
  bool is_real() const { return kind == real || kind == brain_real || kind == tensor_real; }
  Type lane() const { return {kind, bits}; }
  bool operator==(const Type&) const = default;
};

/// By its name without the dot.
std::optional<Type> type_named(std::string_view name);

enum class Space : std::uint8_t { generic, reg, global, constant, shared, local, param };
std::optional<Space> space_named(std::string_view name);

struct Number {
  enum Kind : std::uint8_t { signed_integer, unsigned_integer, single, double_real };
  Kind kind = signed_integer;
  std::uint64_t bits = 0;

  bool is_real() const { return kind >= single; }
  double as_double() const;
  /// Its bits as a value of that type; nothing if it cannot be one.
  std::optional<std::uint64_t> as(Type type) const;
};

struct Operand {
  enum Kind : std::uint8_t { name, number, address, vector, list, pair };
  Kind kind = number;
  Place place;
  /// Also an address's base, if it has one.
  std::string_view text{};
  /// The "x" of %tid.x.
  std::string_view component{};
  bool is_negated = false;
  /// Also the offset of a name or an address.
  Number value{};
  std::vector<Operand> parts{};
};

/// What a .loc says: a file's number and a line, which is zero if unknown.
struct Origin {
  std::uint32_t file = 0, line = 0;
};

struct Instruction {
  Place place;
  std::optional<Operand> guard;
  std::string_view opcode;
  /// Without their dots.
  std::vector<std::string_view> modifiers;
  std::vector<Operand> operands;
  Origin origin{}, inlined_at{};
};

struct InitialAddress {
  Place place;
  std::string_view symbol;
  StoredAddress stored;
};

enum class Linkage : std::uint8_t { internal, external, weak, visible };

struct Declaration {
  Place place;
  std::string_view name;
  Linkage linkage = Linkage::internal;
  Space space = Space::reg;
  Type type;
  /// Of a vector type.
  unsigned components = 1;
  /// The 8 of %r<8>; zero for a single name.
  std::uint64_t numbered = 0;
  /// The size of an array that is declared with [] and no values is zero.
  std::uint64_t size = 0, alignment = 1;
  bool is_array = false, is_managed = false;
  /// A texture, sampler or surface.
  bool is_opaque = false;
  std::string initial;
  std::vector<InitialAddress> addresses;
};

struct Label {
  Place place;
  std::string_view name;
  /// Set if it names a list of branch targets rather than a place.
  std::vector<Operand> targets;
};
struct OpenScope {};
struct CloseScope {};
using Statement = std::variant<Instruction, Declaration, Label, OpenScope, CloseScope>;

struct Function {
  Place place;
  std::string_view name;
  Linkage linkage = Linkage::internal;
  bool is_kernel = false;
  std::vector<Declaration> results, parameters;
  std::uint32_t max_threads = most_block_threads;
  std::uint32_t required_block[3] = {};
  /// The opening brace. A body is parsed only when a kernel needs it.
  std::optional<Place> body;
  /// What is wrong with its heading, which concerns only those who use it.
  std::optional<Error> fault;
};

struct Alias {
  Place place;
  std::string_view name, target;
};

/// One source.
struct Unit {
  std::uint32_t architecture = 0;
  std::vector<Declaration> variables;
  std::vector<Function> functions;
  std::vector<Alias> aliases;
  /// By the numbers that .file gives them.
  std::map<std::uint32_t, std::string> files;
};

} // namespace spoke::ptx

// The types of one kernel, and their declarations.
#pragma once

#include "tests/differential/generator/features.hpp"

#include <map>
#include <string>
#include <vector>

namespace differential {

/// A cursor is three pointers into one array of u32 (see harness/memory.hpp), which may be ordered and subtracted.
enum class Kind { boolean, integer, floating, record, array, pointer, cursor };
enum class Layout { natural, packed, overlaid };

struct Type;

struct Field {
  const Type* type = nullptr;
  /// Zero unless this is a bit-field.
  unsigned width = 0;
};

struct Type {
  Kind kind = Kind::integer;
  std::string name{};
  unsigned bits = 0;
  /// An integer of 8, 16, 32 or 64 bits that is not a _BitInt.
  bool is_standard = false;
  /// The size of a type that has no padding and no NaNs, so that its bytes are the same everywhere. Otherwise zero.
  unsigned plain_size = 0;
  std::vector<Field> fields{};
  Layout layout = Layout::natural;
  const Type* element = nullptr;
  unsigned count = 0;
  /// For pointers and cursors.
  bool points_to_const = false;
  bool holds_pointers = false;

  bool is_scalar() const { return kind == Kind::boolean || kind == Kind::integer || kind == Kind::floating; }
  /// Whether it can be copied, passed and digested.
  bool is_data() const { return kind != Kind::array && !holds_pointers; }
};

class Types {
public:
  Types(Random& random, const Features& features);

  const Type* named(const std::string& name) const { return &by_name_.at(name); }
  const std::vector<const Type*>& integers() const { return integers_; }
  const std::vector<const Type*>& floats() const { return floats_; }

  const Type* any_scalar();
  const Type* any_standard_integer();
  /// A scalar or a record without pointers.
  const Type* any_data();

  const Type* array_of(const Type* element, unsigned count);
  const Type* pointer_to(const Type* element, bool to_const);
  const Type* cursor(bool to_const);
  const Type* record_of(std::vector<Field> fields, Layout layout = Layout::natural);

  /// Every type made so far, with load() and digest() for the records.
  const std::string& declarations() const { return declarations_; }

private:
  const Type* add(Type type);
  const Type* add_bit_int(unsigned bits);
  const Type* invent_record(const Features& features);
  void declare_record(const Type& record);

  Random& random_;
  std::map<std::string, Type> by_name_;
  std::vector<const Type*> standard_integers_, integers_, floats_, records_;
  std::string declarations_;
};

} // namespace differential

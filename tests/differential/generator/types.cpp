// The types of one kernel, and their declarations.
#include "tests/differential/generator/types.hpp"

#include "tests/differential/generator/text.hpp"

#include <algorithm>

namespace differential {

Types::Types(Random& random, const Features& features) : random_(random) {
  add({.kind = Kind::boolean, .name = "bool", .bits = 1});
  for (const unsigned bits : {8U, 16U, 32U, 64U})
    for (const char* sign : {"u", "s"})
      standard_integers_.push_back(
          add({.name = fill("$0$1", {sign, bits}), .bits = bits, .is_standard = true, .plain_size = bits / 8}));

  // With few types, operands often match and need no conversion.
  integers_ = {named("u32"), any_standard_integer(), any_standard_integer(), any_standard_integer()};
  if (features.odd_integers)
    for (const unsigned limit : {16U, 64U, 64U}) integers_.push_back(add_bit_int(random.between(2, limit)));
  if (features.wide_integers) {
    integers_.push_back(add({.name = random.pick({"u128", "s128"}), .bits = 128, .plain_size = 16}));
    integers_.push_back(add_bit_int(random.between(65, 200)));
  }
  if (features.floats) floats_.push_back(add({.kind = Kind::floating, .name = "float", .bits = 32}));
  if (features.doubles) floats_.push_back(add({.kind = Kind::floating, .name = "double", .bits = 64}));
  for (unsigned left = random.between(1, 3); left > 0; --left) records_.push_back(invent_record(features));
}

const Type* Types::add(Type type) {
  const std::string name = type.name;
  return &by_name_.try_emplace(name, std::move(type)).first->second;
}

const Type* Types::add_bit_int(unsigned bits) {
  return add({.name = fill("$0<$1>", {random_.pick({"ubits", "sbits"}), bits}), .bits = bits});
}

const Type* Types::any_standard_integer() { return random_.pick(standard_integers_); }

const Type* Types::any_scalar() {
  if (random_.percent(8)) return named("bool");
  return random_.pick(!floats_.empty() && random_.percent(40) ? floats_ : integers_);
}

const Type* Types::any_data() {
  return !records_.empty() && random_.percent(30) ? random_.pick(records_) : any_scalar();
}

const Type* Types::array_of(const Type* element, unsigned count) {
  return add({.kind = Kind::array,
              .name = fill("Array<$0, $1>", {element->name, count}),
              .plain_size = element->plain_size * count,
              .element = element,
              .count = count,
              .holds_pointers = element->holds_pointers});
}

const Type* Types::pointer_to(const Type* element, bool to_const) {
  return add({.kind = Kind::pointer,
              .name = fill("Pointer<$0$1>", {to_const ? "const " : "", element->name}),
              .element = element,
              .points_to_const = to_const,
              .holds_pointers = true});
}

const Type* Types::cursor(bool to_const) {
  return add({.kind = Kind::cursor,
              .name = to_const ? "Cursor<const u32>" : "Cursor<u32>",
              .element = named("u32"),
              .points_to_const = to_const,
              .holds_pointers = true});
}

const Type* Types::record_of(std::vector<Field> fields, Layout layout) {
  Type record{.kind = Kind::record, .name = fill("R$0", {unsigned(by_name_.size())}), .layout = layout};
  const auto all = [&](auto test) { return std::all_of(fields.begin(), fields.end(), test); };
  record.holds_pointers = !all([](Field field) { return !field.type->holds_pointers; });
  const bool has_no_gaps = layout == Layout::packed || all([&](Field field) { return field.type == fields[0].type; });
  if (layout == Layout::overlaid)
    record.plain_size = fields[0].type->plain_size;
  else if (has_no_gaps && all([](Field field) { return field.type->plain_size != 0 && field.width == 0; }))
    for (const Field& field : fields) record.plain_size += field.type->plain_size;
  record.fields = std::move(fields);
  declare_record(record);
  return add(std::move(record));
}

/// Most of these shapes are ones that the x86-64 calling convention passes as an odd integer or a vector.
const Type* Types::invent_record(const Features& features) {
  std::vector<Field> fields;
  const auto add_fields = [&](unsigned count, auto make) {
    while (fields.size() < count) fields.push_back(make());
  };
  const unsigned shape = random_.below(7);
  if (shape == 0)
    return record_of(std::vector(random_.pick({3U, 5U, 6U, 7U}), Field{named(random_.pick({"u8", "s8"}))}));
  if (shape == 1) return record_of(std::vector(3, Field{named(random_.pick({"u16", "s16", "u32", "s32"}))}));
  if (shape == 2 && !floats_.empty()) return record_of(std::vector(random_.between(2, 4), Field{floats_.front()}));
  if (shape == 3) {
    add_fields(random_.between(2, 5), [&] {
      const Type* type = any_standard_integer();
      return Field{type, random_.between(1, type->bits)};
    });
    return record_of(fields, random_.pick({Layout::natural, Layout::packed}));
  }
  if (shape == 4) {
    add_fields(random_.between(2, 4), [&] { return Field{any_scalar()}; });
    return record_of(fields, Layout::packed);
  }
  if (shape == 5 && features.punning) {
    const unsigned size = random_.pick({8U, 16U});
    add_fields(3, [&] {
      const bool is_float = fields.size() == 2 && !floats_.empty();
      const Type* element = is_float ? random_.pick(floats_) : any_standard_integer();
      return Field{array_of(element, size * 8 / element->bits)};
    });
    return record_of(fields, Layout::overlaid);
  }
  add_fields(random_.between(2, 4), [&] {
    if (!random_.percent(25)) return Field{any_data()};
    const Type* element = any_scalar();
    return Field{array_of(element, random_.between(2, 3))};
  });
  return record_of(fields);
}

void Types::declare_record(const Type& record) {
  std::string members;
  std::string loads;
  std::vector<std::string> values;
  for (unsigned index = 0; index < record.fields.size(); ++index) {
    const auto [type, width] = record.fields[index];
    members += fill(width != 0 ? " $0 f$1 : $2;" : " $0 f$1;", {type->name, index, width});
    if (record.layout == Layout::overlaid && index > 0) continue;
    // Bit-fields and packed members cannot be bound to a reference.
    loads += fill(type->is_scalar() ? " r.f$1 = sample<$0>(in, k + $2);" : " load(r.f$1, in, k + $2);",
                  {type->name, index, 5 * index});
    values.push_back(fill(type->is_scalar() ? "digest($0(r.f$1))" : "digest(r.f$1)", {type->name, index}));
  }
  const char* keyword = record.layout == Layout::overlaid ? "union"
                        : record.layout == Layout::packed ? "struct [[gnu::packed]]"
                                                          : "struct";
  declarations_ += fill("$0 $1 {$2 };\n", {keyword, record.name, members});
  if (record.holds_pointers) return;
  declarations_ += fill("inline void load($0& r, const Inputs* in, u32 k) {$1 }\n"
                        "inline u64 digest(const $0& r) { return mix($2); }\n",
                        {record.name, loads, join(values)});
}

} // namespace differential

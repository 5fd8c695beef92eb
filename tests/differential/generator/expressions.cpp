// Writes expressions that have no side effects and are defined for all values of their variables.
#include "tests/differential/generator/expressions.hpp"

namespace differential {
namespace {

// The functions are those of harness/arithmetic.hpp and harness/memory.hpp.
// clang-format off
constexpr const char* integer_patterns[] = {
    "add($T, $T)", "add($T, $C)", "subtract($T, $T)", "multiply($T, $T)", "multiply($T, $C)", "negate($T)",
    "divide($T, $T)", "divide($T, $C)", "divide($T, shift_right($T, $U))", "modulo($T, $T)", "modulo($T, $C)",
    "@($T & $T)", "@($T | $T)", "@($T ^ $T)", "@(~$T)", "@($T & $C)",
    "shift_left($T, $U)", "shift_right($T, $U)", "rotate_left($T, $U)", "funnel_right($T, $T, $U)",
    "count_ones($T)", "leading_zeros($T)", "trailing_zeros($T)", "swap_bytes($T)", "reverse_bits($T)",
    "checked_add($T, $T)", "checked_subtract($T, $T)", "checked_multiply($T, $T)", "multiply_high($T, $T)",
    "saturating_add($T, $T)", "saturating_subtract($T, $T)", "saturate<@>($I)",
    "smaller($T, $T)", "larger($T, $T)", "absolute($T)", "distance_between($T, $T)", "three_way($T, $T)",
    "@($I)", "@($I)", "@($I)", "@($B)", "negate(@($B))", "($B ? $T : $T)", "opaque($T)"};

constexpr const char* float_patterns[] = {
    "($T + $T)", "($T - $T)", "($T * $T)", "($T / $T)", "($T * $T + $T)", "($T * $C)", "($T / $C)", "(-$T)",
    "std::fabs($T)", "std::sqrt(std::fabs($T))", "std::fma($T, $T, $T)", "std::copysign($T, canonical($T))",
    "std::floor($T)", "std::ceil($T)", "std::trunc($T)", "std::rint($T)", "std::round($T)",
    "std::fmin(quiet($T), quiet($T))", "std::fmax(quiet($T), quiet($T))", "smaller($T, $T)", "larger($T, $T)",
    "@($F)", "to_float<@>($I)", "to_float<@>($I)", "@($B)", "($B ? $T : $T)"};

constexpr const char* comparisons[] = {
    "($T < $T)", "($T <= $T)", "($T > $T)", "($T >= $T)", "($T != $T)", "($T == $T)", "(!($T < $T))", "(!($T >= $T))",
    "($T < $C)", "($T > $C)"};

constexpr const char* integer_tests[] = {
    "bool($T & 1)", "($T % 3 == 0)", "($T < @(0))", "add_overflows($T, $T)", "subtract_overflows($T, $T)",
    "multiply_overflows($T, $T)"};

constexpr const char* float_tests[] = {
    "std::isnan($T)", "std::isinf($T)", "std::isfinite($T)", "std::isnormal($T)", "std::signbit(canonical($T))",
    "std::isunordered($T, $T)", "std::islessgreater($T, $T)"};

constexpr const char* logic_patterns[] = {
    "($B && $B)", "($B || $B)", "(!$B)", "($B != $B)", "bool($B & $B)", "bool($B | $B)", "($B ? $B : $B)"};
// clang-format on

} // namespace

std::string Expressions::expand(std::string_view pattern, const Type* type) const {
  Types& types = context_.types;
  const auto hole = [&](char letter) {
    switch (letter) {
    case 'B': return value(types.named("bool"));
    case 'U': return value(types.named("u32"));
    case 'I': return value(context_.random.pick(types.integers()));
    case 'F': return value(context_.random.pick(types.floats()));
    case 'C': return literal(context_.random, type);
    default: return value(type);
    }
  };
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '$') {
      // An operation on a value and itself would mostly be folded away.
      std::string filling = hole(pattern[++at]);
      for (int tries = 0; tries < 3 && text.find(filling) != std::string::npos; ++tries) filling = hole(pattern[at]);
      text += filling;
    } else if (pattern[at] == '@' && type != nullptr) {
      text += type->name;
    } else {
      text += pattern[at];
    }
  }
  return text;
}

std::string Expressions::value(const Type* type) const {
  if (type->kind == Kind::pointer || type->kind == Kind::cursor) return pointer(type);
  if (!type->is_scalar()) return aggregate(type);
  if (type->kind == Kind::boolean) return condition();
  if (depth_ <= 0) return leaf(type);
  return context_.choose({
      {20, [&] { return leaf(type); }},
      {70, [&] { return type->kind == Kind::integer ? integer(type) : floating(type); }},
      {8, [&] { return pun(type); }},
      {25, [&] { return pure_call(type); }},
  });
}

Place Expressions::resolve(Place place) const {
  for (const unsigned extent : place.extents) {
    const std::string index = depth_ >= 0 && context_.random.percent(60)
                                  ? fill("$0 % $1", {Expressions(context_, scope_, -1).expand("$U"), extent})
                                  : std::to_string(context_.random.below(extent));
    place.path.replace(place.path.find('#'), 1, index);
  }
  return place;
}

std::optional<Place> Expressions::place(const PlaceTest& wanted) const {
  const std::vector<Place> places = scope_.places(wanted);
  if (places.empty()) return std::nullopt;
  return resolve(context_.random.pick(places));
}

std::string Expressions::read(const Type* type) const {
  const auto found = place([&](const Place& candidate) { return candidate.type == type; });
  if (!found) return "";
  // The cast undoes the promotion of a bit-field.
  return type->is_scalar() ? fill("$0($1)", {type->name, found->path}) : found->path;
}

std::string Expressions::leaf(const Type* type) const {
  const auto convert = [&]() -> std::string {
    const auto found = place([](const Place& candidate) { return candidate.type->is_scalar(); });
    if (!found) return "";
    return fill("convert<$0>($1($2))", {type->name, found->type->name, found->path});
  };
  return context_.choose({
      {70, [&] { return read(type); }},
      {20, convert},
      {6, [&] { return fill("sample<$0>(in, $1)", {type->name, context_.random.below(256)}); }},
      {4, [&] { return literal(context_.random, type); }},
  });
}

std::string Expressions::condition() const {
  Random& random = context_.random;
  const auto test = [&](const auto& patterns, const std::vector<const Type*>& types) -> std::string {
    if (types.empty()) return "";
    const Type* type = random.pick(types);
    return operand().expand(random.pick(patterns), type);
  };
  return context_.choose({
      {30, [&] { return test(comparisons, context_.types.integers()); }},
      {25, [&] { return test(integer_tests, context_.types.integers()); }},
      {25, [&] { return test(comparisons, context_.types.floats()); }},
      {10, [&] { return test(float_tests, context_.types.floats()); }},
      {10, [&] { return read(context_.types.named("bool")); }},
      {depth_ > 0 ? 20U : 0U, [&] { return operand().expand(random.pick(logic_patterns)); }},
      {depth_ > 0 ? 15U : 0U, [&] { return pointer_condition(); }},
  });
}

std::string Expressions::pointer_condition() const {
  const auto found = place([](const Place& candidate) {
    return candidate.type->kind == Kind::pointer || candidate.type->kind == Kind::cursor;
  });
  if (!found) return "";
  const char* pattern =
      found->type->kind == Kind::cursor
          ? context_.random.pick({"($0.at == $T.at)", "($0.at < moved($0, $U).at)", "($0.at + 1 >= $0.end)"})
          : context_.random.pick({"($0 == $T)", "($0 != $T)", "(or_null($0, $B) == nullptr)"});
  return operand().expand(fill(pattern, {found->path}), found->type);
}

std::string Expressions::integer(const Type* type) const {
  Random& random = context_.random;
  if (!context_.types.floats().empty() && random.percent(10)) return operand().expand("convert<@>($F)", type);
  if (random.percent(10))
    if (const auto cursor = place([](const Place& candidate) { return candidate.type->kind == Kind::cursor; }))
      return fill(random.pick({"$0($1.at - $1.begin)", "$0($1.at - $1.end)"}), {type->name, cursor->path});
  return operand().expand(random.pick(integer_patterns), type);
}

std::string Expressions::floating(const Type* type) const {
  return operand().expand(context_.random.pick(float_patterns), type);
}

std::string Expressions::aggregate(const Type* type) const {
  const auto build = [&] {
    std::vector<std::string> parts;
    while (parts.size() < type->count) parts.push_back(operand().value(type->element));
    for (const Field& field : type->fields)
      if (parts.empty() || type->layout != Layout::overlaid) parts.push_back(operand().value(field.type));
    return fill("$0{$1}", {type->kind == Kind::array ? "" : type->name, join(parts)});
  };
  if (type->kind == Kind::array) return build();
  if (depth_ <= 0) {
    const std::string text = read(type);
    return text.empty() ? build() : text;
  }
  return context_.choose({
      {30, [&] { return read(type); }},
      {15, build},
      {20, [&] { return operand().expand(context_.random.pick({"($B ? $T : $T)", "pick($B, $T, $T)"}), type); }},
      {15, [&] { return pun(type); }},
      {60, [&] { return pure_call(type); }},
  });
}

std::string Expressions::pointer(const Type* type) const {
  const auto aim = [&]() -> std::string {
    const std::vector<Place> targets = scope_.targets(type);
    if (targets.empty()) return "";
    return fill(type->kind == Kind::cursor ? "$0::over($1)" : "$0(&$1)",
                {type->name, resolve(context_.random.pick(targets)).path});
  };
  const auto derive = [&] {
    const char* pattern = type->kind == Kind::cursor
                              ? context_.random.pick({"moved($T, $U)", "($B ? $T : $T)"})
                              : context_.random.pick({"($B ? $T : $T)", "pick($B, $T, $T)", "pick($B, $T, $T)",
                                                      "through_integer($T)", "first_set(or_null($T, $B), $T)"});
    return operand().expand(pattern, type);
  };
  return context_.choose({{30, aim}, {10, [&] { return read(type); }}, {depth_ > 0 ? 60U : 0U, derive}});
}

std::string Expressions::pun(const Type* type) const {
  const unsigned size = type->kind == Kind::floating ? type->bits / 8 : type->plain_size;
  if (!context_.features.punning || size == 0) return "";
  if (context_.random.percent(30)) {
    const Type* source = context_.types.any_data();
    if ((source->kind == Kind::floating ? source->bits / 8 : source->plain_size) == size)
      return fill("$0<$1>(canonical($2))",
                  {context_.random.pick({"std::bit_cast", "through_union"}), type->name, operand().value(source)});
  }
  const auto source =
      place([&](const Place& candidate) { return candidate.addressable && candidate.type->plain_size >= size; });
  if (!source) return "";
  return fill("$0<$1>($2, $3)",
              {context_.random.pick({"peek", "peek_bytewise"}), type->name, source->path, operand().expand("$U")});
}

std::string Expressions::pure_call(const Type* type) const {
  if (scope_.functions.empty()) return "";
  const Function function = context_.random.pick(scope_.functions);
  return function.is_pure && function.result == type ? operand().call(function) : "";
}

std::string Expressions::call(const Function& function) const {
  std::vector<std::string> arguments = {"in"};
  for (const Type* parameter : function.parameters) {
    if (parameter->holds_pointers && scope_.targets(parameter).empty()) return "";
    arguments.push_back(value(parameter));
  }
  return fill("$0($1)", {function.name, join(arguments)});
}

} // namespace differential

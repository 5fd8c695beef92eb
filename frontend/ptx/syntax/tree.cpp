// The names of types and state spaces, and the values of numbers.
#include "frontend/ptx/syntax/tree.hpp"

#include <map>

namespace spoke::ptx {

std::optional<Type> type_named(std::string_view name) {
  static const auto types = [] {
    std::map<std::string, Type, std::less<>> all{
        {"pred", {Type::predicate, 1}},   {"b128", {Type::untyped, 128}},    {"f16", {Type::real, 16}},
        {"f16x2", {Type::real, 16, 2}},   {"f32", {Type::real, 32}},         {"f64", {Type::real, 64}},
        {"bf16", {Type::brain_real, 16}}, {"tf32", {Type::tensor_real, 32}}, {"bf16x2", {Type::brain_real, 16, 2}}};
    for (const std::uint8_t bits : {8, 16, 32, 64})
      for (const Type::Kind kind : {Type::untyped, Type::unsigned_integer, Type::signed_integer})
        all["bus"[kind] + std::to_string(bits)] = {kind, bits};
    return all;
  }();
  const auto found = types.find(name);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Space> space_named(std::string_view name) {
  static const std::map<std::string_view, Space> spaces{
      {"reg", Space::reg},       {"global", Space::global},      {"const", Space::constant},
      {"shared", Space::shared}, {"shared::cta", Space::shared}, {"local", Space::local},
      {"param", Space::param},   {"param::entry", Space::param}, {"param::func", Space::param}};
  const auto found = spaces.find(name);
  return found == spaces.end() ? std::nullopt : std::optional(found->second);
}

double Number::as_double() const {
  if (kind == single) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (kind == double_real) return std::bit_cast<double>(bits);
  return kind == signed_integer ? static_cast<double>(static_cast<std::int64_t>(bits)) : static_cast<double>(bits);
}

std::optional<std::uint64_t> Number::as(Type type) const {
  if (!is_real() && (!type.is_real() || type.bits == 16)) return bits;
  if (!type.is_real() && type.kind != Type::untyped) return std::nullopt;
  if (type.bits == 64) return kind == double_real ? bits : std::bit_cast<std::uint64_t>(as_double());
  if (type.bits == 32) return kind == single ? bits : std::bit_cast<std::uint32_t>(static_cast<float>(as_double()));
  return std::nullopt;
}

} // namespace spoke::ptx

// Integer and bit instructions, against the definitions in the PTX reference.
#include "tests/ptx/rows.hpp"

namespace {

using Result = std::optional<Int>;

const std::string integers = "u16 u32 u64 s16 s32 s64";

Int product(Int x, Int y) { return static_cast<Int>(static_cast<unsigned __int128>(x) * y); }
Int distance(Int x, Int y) { return x > y ? x - y : y - x; }

Int field(const Type& type, Int x, Int start, Int length) {
  const bool sign = type.is_signed && length != 0 && bit(x, std::min<Int>(start + length - 1, type.bits - 1));
  return packed(type.bits, 1,
                [&](unsigned i) { return i < length && start + i < type.bits ? bit(x, start + i) : sign; });
}

Int highest_bit(Int x) { return x == 0 ? -1 : 1 + highest_bit(x >> 1); }

} // namespace

TEST_CASE("integer arithmetic") {
  Rows rows;
  for (const Type& t : types(integers)) {
    rows("add." + t, t, {t, t}, [](Operands x) { return x[0] + x[1]; });
    rows("sub." + t, t, {t, t}, [](Operands x) { return x[0] - x[1]; });
    rows("mul.lo." + t, t, {t, t}, [](Operands x) { return product(x[0], x[1]); });
    rows("mul.hi." + t, t, {t, t}, [=](Operands x) { return product(x[0], x[1]) >> t.bits; });
    rows("mad.lo." + t, t, {t, t, t}, [=](Operands x) { return t.wrapped(product(x[0], x[1])) + x[2]; });
    rows("mad.hi." + t, t, {t, t, t}, [=](Operands x) { return (product(x[0], x[1]) >> t.bits) + x[2]; });
    rows("sad." + t, t, {t, t, t}, [](Operands x) { return distance(x[0], x[1]) + x[2]; });
    rows("div." + t, t, {t, t}, [](Operands x) { return x[1] == 0 ? -1 : x[0] / x[1]; });
    rows("rem." + t, t, {t, t}, [](Operands x) { return x[1] == 0 ? -1 : x[0] % x[1]; });
    rows("min." + t, t, {t, t}, [](Operands x) { return std::min(x[0], x[1]); });
    rows("max." + t, t, {t, t}, [](Operands x) { return std::max(x[0], x[1]); });
    if (t.is_signed) rows("abs." + t, t, {t}, [](Operands x) { return distance(x[0], 0); });
    if (t.is_signed) rows("neg." + t, t, {t}, [](Operands x) { return -x[0]; });
    if (t.bits == 64) continue;
    const Type wide = t.name[0] + std::to_string(2 * t.bits);
    rows("mul.wide." + t, wide, {t, t}, [](Operands x) { return x[0] * x[1]; });
    rows("mad.wide." + t, wide, {t, t, wide}, [](Operands x) { return x[0] * x[1] + x[2]; });
  }
  for (const Type& t : types("u32 s32")) {
    const auto of_24 = [=](Operands x) { return t.wrapped(field(t, x[0], 0, 24)) * t.wrapped(field(t, x[1], 0, 24)); };
    rows("mul24.lo." + t, t, {t, t}, of_24);
    rows("mul24.hi." + t, t, {t, t}, [=](Operands x) { return of_24(x) >> 16; });
    rows("mad24.lo." + t, t, {t, t, t}, [=](Operands x) { return of_24(x) + x[2]; });
    rows("mad24.hi." + t, t, {t, t, t}, [=](Operands x) { return (of_24(x) >> 16) + x[2]; });
    if (!t.is_signed) continue;
    rows("mad24.hi.sat.s32", t, {t, t, t}, [=](Operands x) { return clamped((of_24(x) >> 16) + x[2], t); });
    rows("mad.hi.sat.s32", t, {t, t, t}, [=](Operands x) { return clamped((x[0] * x[1] >> 32) + x[2], t); });
    rows("add.sat.s32", t, {t, t}, [=](Operands x) { return clamped(x[0] + x[1], t); });
    rows("sub.s32.sat", t, {t, t}, [=](Operands x) { return clamped(x[0] - x[1], t); });
  }
  rows.check();
}

TEST_CASE("chains of carries") {
  Rows rows;
  for (const Type& t : types("u32 u64")) {
    const auto carry = [=](Int sum) { return sum >> t.bits; };
    const auto code = [&](std::string text) {
      for (std::size_t at; (at = text.find('T')) != std::string::npos;) text.replace(at, 1, t.name);
      return text;
    };
    rows(code("add.cc.T d, a, b; addc.T d, c, e;"), t, {t, t, t, t},
         [=](Operands x) { return x[2] + x[3] + carry(x[0] + x[1]); });
    rows(code("add.cc.T d, c, e; addc.cc.T d, a, b; addc.T d, 0, 0;"), t, {t, t, t, t},
         [=](Operands x) { return carry(x[0] + x[1] + carry(x[2] + x[3])); });
    rows(code("sub.cc.T d, a, b; subc.T d, c, e;"), t, {t, t, t, t},
         [=](Operands x) { return x[2] - x[3] + carry(x[0] - x[1]); });
    rows(code("sub.cc.T d, c, e; subc.cc.T d, a, b; subc.T d, 0, 0;"), t, {t, t, t, t},
         [=](Operands x) { return carry(x[0] - x[1] + carry(x[2] - x[3])); });
    const auto high = [=](Operands x) {
      return t.wrapped(product(x[0], x[1]) >> t.bits) + x[3] + carry(t.wrapped(product(x[0], x[1])) + x[2]);
    };
    rows(code("mad.lo.cc.T d, a, b, c; madc.hi.T d, a, b, e;"), t, {t, t, t, t}, high);
    rows(code("mad.lo.cc.T d, a, b, c; madc.hi.cc.T d, a, b, e; madc.lo.T d, 0, 0, 0;"), t, {t, t, t, t},
         [=](Operands x) { return carry(high(x)); });
  }
  rows.check();
}

TEST_CASE("dot products and video instructions") {
  Rows rows;
  for (const Type& left : types("u32 s32"))
    for (const Type& right : types("u32 s32")) {
      const std::string both = "." + left + "." + right;
      const auto part = [](const Type& type, Int x, unsigned lanes, unsigned i) {
        return Type(type.name[0] + std::to_string(32 / lanes)).lane_of(x, i);
      };
      for (const auto& [name, terms, first] :
           {std::tuple<std::string, unsigned, unsigned>{"dp4a", 4, 0}, {"dp2a.lo", 2, 0}, {"dp2a.hi", 2, 2}})
        rows(name + both, "b32", {"b32", "b32", "b32"}, [=](Operands x) {
          Int sum = x[2];
          for (unsigned i = 0; i < terms; ++i) sum += part(left, x[0], terms, i) * part(right, x[1], 4, first + i);
          return sum;
        });
      if (left.is_signed && !right.is_signed) continue;
      const std::pair<std::string, Int (*)(Int, Int)> operations[] = {
          {"vadd", [](Int x, Int y) { return x + y; }},
          {"vsub", [](Int x, Int y) { return x - y; }},
          {"vavrg", [](Int x, Int y) { return (x + y + (x + y >= 0)) >> 1; }},
          {"vabsdiff", distance},
          {"vmin", [](Int x, Int y) { return std::min(x, y); }},
          {"vmax", [](Int x, Int y) { return std::max(x, y); }},
          {"vset", [](Int x, Int y) -> Int { return x <= y; }}};
      for (const unsigned lanes : {2, 4})
        for (const auto& [name, operation] : operations) {
          const std::string code = name + std::to_string(lanes) + (name == "vset" ? both + ".le" : "." + left + both);
          const auto lane = [=](Operands x, unsigned i) {
            return operation(part(left, x[0], lanes, i), part(right, x[1], lanes, i));
          };
          // One of the three forms for each pair of types.
          const bool adds = left.name != right.name, saturates = left.is_signed && name != "vset";
          rows(code + (adds        ? ".add"
                       : saturates ? ".sat"
                                   : ""),
               "b32", {"b32", "b32", "b32"}, [=](Operands x) {
                 Int sum = x[2];
                 for (unsigned i = 0; i < lanes; ++i) sum += lane(x, i);
                 return adds ? sum : packed(lanes, 32 / lanes, [&](unsigned i) {
                   return saturates ? clamped(lane(x, i), lanes == 2 ? "s16" : "s8") : lane(x, i);
                 });
               });
        }
    }
  rows.check();
}

TEST_CASE("logic and shifts") {
  Rows rows;
  for (const Type& t : types("pred b16 b32 b64")) {
    rows("and." + t, t, {t, t}, [](Operands x) { return x[0] & x[1]; });
    rows("or." + t, t, {t, t}, [](Operands x) { return x[0] | x[1]; });
    rows("xor." + t, t, {t, t}, [](Operands x) { return x[0] ^ x[1]; });
    rows("not." + t, t, {t}, [](Operands x) { return ~x[0]; });
    rows("mov." + t, t, {t}, [](Operands x) { return x[0]; });
    if (t.bits == 1) continue;
    rows("cnot." + t, t, {t}, [](Operands x) -> Int { return x[0] == 0; });
    rows("shl." + t, t, {t, "u32"}, [](Operands x) { return product(x[0], Int{1} << std::min<Int>(x[1], 64)); });
  }
  for (const Type& t : types(integers + " b32"))
    rows("shr." + t, t, {t, "u32"}, [](Operands x) { return x[0] >> std::min<Int>(x[1], 64); });
  const std::vector<Type> three(3, "b32");
  for (const int table : {0x00, 0x80, 0x96, 0x1A, 0xE8, 0xFF})
    rows("lop3.b32 d, a, b, c, " + std::to_string(table) + ";", "b32", three, [=](Operands x) {
      return packed(32, 1, [&](unsigned i) { return bit(table, 4 * bit(x[0], i) + 2 * bit(x[1], i) + bit(x[2], i)); });
    });
  for (const std::string mode : {"clamp", "wrap"}) {
    const auto limited = [=](Int amount) { return mode == "wrap" ? amount & 31 : std::min<Int>(amount, 32); };
    rows("shf.l." + mode + ".b32", "b32", three,
         [=](Operands x) { return (x[1] << 32 | x[0]) << limited(x[2]) >> 32; });
    rows("shf.r." + mode + ".b32", "b32", three, [=](Operands x) { return (x[1] << 32 | x[0]) >> limited(x[2]); });
    rows("bmsk." + mode + ".b32", "b32", {"b32", "b32"},
         [=](Operands x) { return ((Int{1} << limited(x[1])) - 1) << limited(x[0]); });
    for (const Type& t : types("u32 s32"))
      rows("szext." + mode + "." + t, t, {t, "u32"}, [=](Operands x) { return field(t, x[0], 0, limited(x[1])); });
  }
  rows("mov.b64 d, {a, b};", "b64", {"b32", "b32"}, [](Operands x) { return x[1] << 32 | x[0]; });
  rows("mov.b64 {_, %h1, %h2, _}, a; mov.b32 d, {%h2, %h1};", "b32", {"b64"},
       [](Operands x) { return (x[0] & 0xFFFF0000) | (x[0] >> 32 & 0xFFFF); });
  rows.check();
}

TEST_CASE("bit fields and permutations") {
  Rows rows;
  for (const Type& t : types("b32 b64")) {
    rows("popc." + t, "u32", {t}, [](Operands x) -> Int { return __builtin_popcountll(x[0]); });
    rows("clz." + t, "u32", {t}, [=](Operands x) { return t.bits - 1 - highest_bit(x[0]); });
    rows("brev." + t, t, {t},
         [=](Operands x) { return packed(t.bits, 1, [&](unsigned i) { return bit(x[0], t.bits - 1 - i); }); });
    rows("bfi." + t + " d, e, c, a, b;", t, {"u32", "u32", t, t}, [=](Operands x) {
      const Int start = x[0] & 255, length = x[1] & 255;
      return packed(t.bits, 1,
                    [&](unsigned i) { return i >= start && i < start + length ? bit(x[3], i - start) : bit(x[2], i); });
    });
  }
  for (const Type& t : types("u32 u64 s32 s64")) {
    const auto found = [](Int x) { return highest_bit(x < 0 ? ~x : x); };
    rows("bfind." + t, "u32", {t}, [=](Operands x) { return found(x[0]); });
    rows("bfind.shiftamt." + t, "u32", {t},
         [=](Operands x) { return found(x[0]) < 0 ? -1 : t.bits - 1 - found(x[0]); });
    rows("bfe." + t + " d, c, a, b;", t, {"u32", "u32", t},
         [=](Operands x) { return field(t, x[2], x[0] & 255, x[1] & 255); });
  }
  rows("fns.b32 d, c, a, b;", "u32", {"u32", "s32", "b32"}, [](Operands x) -> Result {
    if (x[0] > 31) return {};
    if (x[1] == 0) return bit(x[2], x[0]) ? x[0] : -1;
    Int wanted = distance(x[1], 0);
    for (Int at = x[0]; at >= 0 && at < 32; at += x[1] > 0 ? 1 : -1)
      if (bit(x[2], at) && --wanted == 0) return at;
    return -1;
  });
  const auto byte = [](Operands x, Int index) {
    return static_cast<std::int8_t>((x[1] << 32 | x[0]) >> 8 * (index & 7));
  };
  rows("prmt.b32", "b32", {"b32", "b32", "b32"}, [=](Operands x) {
    return packed(4, 8, [&](unsigned i) { return byte(x, x[2] >> 4 * i) >> (bit(x[2], 4 * i + 3) ? 7 : 0); });
  });
  const std::pair<std::string, int (*)(int, int)> modes[] = {
      {"f4e", [](int selector, int i) { return selector + i; }},
      {"b4e", [](int selector, int i) { return selector - i; }},
      {"rc8", [](int selector, int) { return selector; }},
      {"ecl", [](int selector, int i) { return std::max(selector, i); }},
      {"ecr", [](int selector, int i) { return std::min(selector, i); }},
      {"rc16", [](int selector, int i) { return selector % 2 * 2 + i % 2; }}};
  for (const auto& [name, source] : modes)
    rows("prmt.b32." + name, "b32", {"b32", "b32", "b32"},
         [=](Operands x) { return packed(4, 8, [&](unsigned i) { return byte(x, source(x[2] & 3, i)); }); });
  rows.check();
}

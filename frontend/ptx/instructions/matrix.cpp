// The matrix instructions, as exchanges between lanes and plain arithmetic.
//
// A fragment is made of tiles. In a tile of A or B, lane 4g + t holds word t of row or column g, and in one of C,
// elements 2t and 2t + 1 of row g. A's and C's tiles are numbered down the rows first, and B's along k first. That is
// mma's layout, and wmma, whose layout is not specified, uses it too.
#include "frontend/ptx/instructions/opcodes.hpp"
#include "frontend/ptx/instructions/reals.hpp"
#include "frontend/ptx/instructions/warp.hpp"

using namespace llvm;

namespace spoke::ptx {
namespace {

using Values = SmallVector<Value*, 8>;

struct Shape {
  unsigned m, n, k;
};

Shape take_shape(Context& c, std::initializer_list<std::string_view> names) {
  const StringRef name = names.begin()[c.take_one(names)];
  const auto after = [&](char letter) { return static_cast<unsigned>(std::stoi(name.split(letter).second.str())); };
  return {after('m'), after('n'), after('k')};
}

void take_warp_modifiers(Context& c) {
  c.take_one({"sync"});
  c.take("aligned");
}

void meet_all(Context& c, ArrayRef<Value*> words = {}) { meet(c, c.number(~0U), words); }
Value* group_of(Context& c) { return c.b.CreateLShr(c.kernel.lane, 2); }
Value* place_in_group(Context& c) { return c.b.CreateAnd(c.kernel.lane, 3); }
Value* scaled(Context& c, Value* x, unsigned factor, unsigned addend) {
  return c.b.CreateAdd(c.b.CreateMul(x, c.number(factor)), c.number(addend));
}

Values read_words(Context& c, std::size_t index, unsigned count) {
  Values words;
  for (const Operand& part : c.parts(c.operand(index), count)) words.push_back(c.read(part, b32));
  return words;
}

void write_words(Context& c, ArrayRef<Value*> words) {
  for (auto [part, word] : zip(c.parts(c.operand(0), words.size()), words)) c.write(part, word);
}

Values elements_of(Context& c, ArrayRef<Value*> words, Type type) {
  Values elements;
  for (Value* word : words)
    for (unsigned i = 0; i < 32U / type.bits; ++i) elements.push_back(c.lane_of(word, type.bits, i));
  return elements;
}

Values words_of(Context& c, ArrayRef<Value*> elements) {
  const unsigned per_word = 32 / elements[0]->getType()->getIntegerBitWidth();
  Values words;
  for (unsigned i = 0; i < elements.size(); i += per_word) words.push_back(c.pack(elements.slice(i, per_word)));
  return words;
}

struct Product {
  Shape shape;
  Type result, left, right, addend;
  bool saturates = false;

  unsigned tiles_along_k() const { return shape.k * left.bits / 128; }
  unsigned left_words() const { return shape.m / 8 * tiles_along_k(); }
  unsigned right_words() const { return shape.n / 8 * tiles_along_k(); }

  /// Sums are floats, or integers wide enough to saturate.
  Value* number(Context& c, Value* bits, Type type) const {
    if (type.kind == Type::tensor_real) bits = c.b.CreateAnd(bits, ~std::uint32_t{0x1FFF});
    return type.is_real() ? widened(c, bits, type) : c.b.CreateIntCast(bits, c.b.getInt32Ty(), type.is_signed());
  }

  Values numbers(Context& c, ArrayRef<Value*> words, Type type) const {
    Values all = elements_of(c, words, type);
    for (Value*& element : all) element = number(c, element, type);
    return all;
  }

  Value* sum(Context& c, Value* start, ArrayRef<Value*> row, ArrayRef<Value*> column) const {
    if (result.is_real()) {
      for (auto [x, y] : zip(row, column)) start = c.b.CreateIntrinsic(Intrinsic::fma, start->getType(), {x, y, start});
      return narrowed(c, start, result);
    }
    Value* dot = c.number(0);
    for (auto [x, y] : zip(row, column)) dot = c.b.CreateAdd(dot, c.b.CreateMul(x, y));
    return saturates ? c.b.CreateBinaryIntrinsic(Intrinsic::sadd_sat, start, dot) : c.b.CreateAdd(start, dot);
  }

  /// wmma's fragments of halves have 8 words whatever the shape, of which the later ones are copies.
  void run(Context& c, bool has_copies) const {
    Values words = read_words(c, 1, has_copies ? 8 : left_words());
    words.truncate(left_words());
    append_range(words, ArrayRef(read_words(c, 2, has_copies ? 8 : right_words())).take_front(right_words()));
    const unsigned row_tiles = shape.m / 8, count = shape.m * shape.n / 32;
    Values sums = numbers(c, read_words(c, 3, count * addend.bits / 32), addend);
    meet_all(c, words);

    const auto line = [&](unsigned first_word, unsigned word_step, Value* group, Type type) {
      Values gathered;
      for (unsigned tile = 0; tile < tiles_along_k(); ++tile)
        for (unsigned t = 0; t < 4; ++t)
          gathered.push_back(peek(c, first_word + tile * word_step, scaled(c, group, 4, t)));
      return numbers(c, gathered, type);
    };
    std::vector<Values> rows(row_tiles);
    for (unsigned tile = 0; tile < row_tiles; ++tile) rows[tile] = line(tile, row_tiles, group_of(c), left);
    for (unsigned column_tile = 0; column_tile < shape.n / 8; ++column_tile)
      for (unsigned side = 0; side < 2; ++side) {
        const Values column =
            line(left_words() + column_tile * tiles_along_k(), 1, scaled(c, place_in_group(c), 2, side), right);
        for (unsigned tile = 0; tile < row_tiles; ++tile) {
          Value*& element = sums[2 * (tile + row_tiles * column_tile) + side];
          element = sum(c, element, rows[tile], column);
        }
      }
    write_words(c, words_of(c, sums));
  }
};

Product take_types(Context& c, Shape shape) {
  Product product{shape, c.take_type("f16 f32 s32"), {}, {}, {}};
  const bool is_real = product.result.is_real();
  product.left = c.take_type(!is_real ? "s8 u8" : product.result == f16 ? "f16" : "f16 bf16 tf32");
  product.right = c.take_type(is_real ? "f16 bf16 tf32" : "s8 u8");
  product.addend = c.take_type(is_real ? "f16 f32" : "s32");
  product.saturates = !is_real && c.take("satfinite");
  if ((is_real && product.left != product.right) || !is_contained({128U, 256U}, shape.k * product.left.bits))
    c.fail("the shape and the types do not go together");
  return product;
}

/// Volta's shape. Each pair of quads multiplies its own matrices.
void mma_m8n8k4(Context& c) {
  const bool left_by_rows = c.take_one({"row", "col"}) == 0, right_by_rows = c.take_one({"row", "col"}) == 0;
  const Product product{
      {8, 8, 4}, c.take_type("f16 f32"), c.take_type("f16"), c.take_type("f16"), c.take_type("f16 f32")};
  if (product.result != product.addend) c.fail("Spoke supports this shape only with C and D of one type");
  Values words = read_words(c, 1, 2);
  append_range(words, read_words(c, 2, 2));
  Values sums = product.numbers(c, read_words(c, 3, product.addend.bits / 4), product.addend);
  meet_all(c, words);

  Value *lane = c.kernel.lane, *quad = c.b.CreateAnd(lane, 12), *half = c.b.CreateLShr(c.b.CreateAnd(lane, 16), 2);
  // `outer` is A's row or B's column. A lane holds either all k of one of those, or one k of four.
  const auto line = [&](unsigned first_word, bool holds_all_k, Value* outer) {
    Value *lanes = c.b.CreateOr(quad, c.b.CreateShl(c.b.CreateAnd(outer, 4), 2)), *low = c.b.CreateAnd(outer, 3);
    Values numbers;
    for (unsigned k = 0; k < 4; ++k) {
      Value* holder = c.b.CreateOr(lanes, holds_all_k ? low : c.number(k));
      Value* four = c.pack({peek(c, first_word, holder), peek(c, first_word + 1, holder)});
      Value* shift = c.b.CreateZExt(c.b.CreateShl(holds_all_k ? c.number(k) : low, 4), four->getType());
      numbers.push_back(widened(c, c.lane_of(c.b.CreateLShr(four, shift), 16, 0), f16));
    }
    return numbers;
  };
  for (unsigned i = 0; i < 8; ++i) {
    const bool is_half = product.result == f16;
    Value* row = c.b.CreateOr(half, is_half ? place_in_group(c) : c.b.CreateOr(c.b.CreateAnd(lane, 1), i & 2));
    Value* column = is_half ? c.number(i) : c.b.CreateOr(c.b.CreateAnd(lane, 2), i & 5);
    const Values left = line(0, left_by_rows, row);
    sums[i] = product.sum(c, sums[i], left, line(2, !right_by_rows, column));
  }
  write_words(c, words_of(c, sums));
}

void mma(Context& c) {
  take_warp_modifiers(c);
  if (c.take("m8n8k4")) return mma_m8n8k4(c);
  const Shape shape = take_shape(c, {"m16n8k4", "m16n8k8", "m16n8k16", "m16n8k32", "m8n8k16"});
  if (c.take_one({"row", "col"}) != 0 || c.take_one({"row", "col"}) != 1) c.fail("this shape needs .row.col");
  take_types(c, shape).run(c, false);
}

/// The addresses of a lane's elements of a matrix in memory, in the fragment's order.
std::vector<Address> element_addresses(Context& c, char matrix, Shape shape, Type type, std::size_t address_operand) {
  const bool by_rows = c.take_one({"row", "col"}) == 0;
  const Address start = c.address(c.operand(address_operand), c.take_space());
  const unsigned rows = matrix == 'b' ? shape.k : shape.m, columns = matrix == 'a' ? shape.k : shape.n;
  Value* stride = c.operand_count() > 2 ? c.read(2, b32) : c.number(by_rows ? columns : rows);
  const unsigned per_lane = matrix == 'c' ? 2 : 32 / type.bits;
  const unsigned outer_tiles = (matrix == 'b' ? columns : rows) / 8,
                 inner_tiles = rows * columns / 32 / per_lane / outer_tiles;
  if (inner_tiles == 0 || (matrix != 'c' && inner_tiles > 2)) c.fail("the shape and the type do not go together");
  std::vector<Address> addresses;
  for (unsigned tile = 0; tile < outer_tiles * inner_tiles; ++tile)
    for (unsigned i = 0; i < per_lane; ++i) {
      Value* outer = scaled(c, group_of(c), 1, 8 * (matrix == 'b' ? tile / inner_tiles : tile % outer_tiles));
      Value* inner = scaled(c, place_in_group(c), per_lane,
                            i + 4 * per_lane * (matrix == 'b' ? tile % inner_tiles : tile / outer_tiles));
      if (by_rows == (matrix == 'b')) std::swap(outer, inner);
      Value* index = c.b.CreateZExt(c.b.CreateAdd(c.b.CreateMul(outer, stride), inner), c.b.getInt64Ty());
      addresses.push_back({start.space, c.b.CreateAdd(c.b.CreateBitOrPointerCast(start.value, index->getType()),
                                                      c.b.CreateMul(index, c.b.getInt64(type.bits / 8)))});
    }
  return addresses;
}

void wmma_multiply(Context& c, Shape shape) {
  // The layouts were dealt with when the fragments were loaded.
  c.take_one({"row", "col"});
  c.take_one({"row", "col"});
  if (count_if(c.modifiers(), [](std::string_view name) { return type_named(name).has_value(); }) != 2)
    return take_types(c, shape).run(c, false);
  if (shape.k != 16) c.fail("the shape and the types do not go together");
  Product{shape, c.take_type("f16 f32"), f16, f16, c.take_type("f16 f32")}.run(c, true);
}

/// A warp makes a load or a store as one, so its lanes meet before and after.
void wmma(Context& c) {
  const int action = c.take_one({"load", "store", "mma"});
  take_warp_modifiers(c);
  const Shape shape = take_shape(c, {"m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8"});
  if (action == 2) return wmma_multiply(c, shape);
  const char matrix = action == 0 ? "abc"[c.take_one({"a", "b", "c"})] : "c"[c.take_one({"d"})];
  const Type type = c.take_type(matrix == 'c' ? "f16 f32 s32" : "f16 bf16 tf32 s8 u8");
  const std::vector<Address> addresses = element_addresses(c, matrix, shape, type, action == 0 ? 1 : 0);
  meet_all(c);
  if (action == 1) {
    const Values elements = elements_of(c, read_words(c, 1, addresses.size() * type.bits / 32), type);
    for (auto [element, address] : zip(elements, addresses)) c.b.CreateStore(element, c.pointer(address));
  } else {
    Values elements;
    for (const Address& address : addresses)
      elements.push_back(c.b.CreateLoad(c.b.getIntNTy(type.bits), c.pointer(address)));
    Values words = words_of(c, elements);
    for (unsigned i = 0; matrix != 'c' && type == f16 && words.size() < 8; ++i) words.push_back(words[i]);
    write_words(c, words);
  }
  meet_all(c);
}

void ldmatrix(Context& c) {
  take_warp_modifiers(c);
  c.take_one({"m8n8"});
  c.take_type("b16");
  const unsigned count = 1U << c.take_one({"x1", "x2", "x4"});
  const bool transposes = c.take("trans");
  const Address own = c.address(c.operand(1), c.take_space());
  if (own.space != Space::shared && own.space != Space::generic) c.fail("it reads only shared memory");
  Value* offset =
      own.space == Space::shared ? own.value : c.b.CreateSub(own.value, c.to_generic(Space::shared, c.b.getInt64(0)));
  meet_all(c);
  meet_all(c, c.lane_of(offset, 32, 0));
  const auto load = [&](unsigned bits, Value* row_lane, Value* index) -> Value* {
    Value* address = c.b.CreateAdd(peek(c, 0, row_lane), scaled(c, index, bits / 8, 0));
    return c.b.CreateLoad(c.b.getIntNTy(bits), c.pointer({Space::shared, c.b.CreateZExt(address, c.b.getInt64Ty())}));
  };
  Values words;
  for (unsigned i = 0; i < count; ++i)
    words.push_back(transposes ? c.pack({load(16, scaled(c, place_in_group(c), 2, 8 * i), group_of(c)),
                                         load(16, scaled(c, place_in_group(c), 2, 8 * i + 1), group_of(c))})
                               : load(32, scaled(c, group_of(c), 1, 8 * i), place_in_group(c)));
  write_words(c, words);
  meet_all(c);
}

void movmatrix(Context& c) {
  take_warp_modifiers(c);
  c.take_one({"m8n8"});
  c.take_one({"trans"});
  c.take_type("b16");
  meet_all(c, c.read(1, b32));
  const auto element = [&](unsigned side) {
    Value* holder = c.b.CreateAdd(scaled(c, place_in_group(c), 8, 4 * side), c.b.CreateLShr(group_of(c), 1));
    Value* word = peek(c, 0, holder);
    return c.lane_of(c.b.CreateLShr(word, c.b.CreateShl(c.b.CreateAnd(group_of(c), 1), 4)), 16, 0);
  };
  c.write(c.pack({element(0), element(1)}));
}

constexpr Opcode opcodes[] = {
    {"mma", mma, "f16, bf16, tf32, s8 and u8 in their dense shapes"},
    {"wmma", wmma, ".load, .mma, .store for f16, bf16, tf32, s8 and u8"},
    {"ldmatrix", ldmatrix, ".m8n8.b16, with or without .trans"},
    {"movmatrix", movmatrix, "All"},
};

} // namespace

std::span<const Opcode> matrix_opcodes() { return opcodes; }

} // namespace spoke::ptx

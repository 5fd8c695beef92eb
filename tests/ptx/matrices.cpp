// mma, wmma, ldmatrix and movmatrix, with the layouts of the PTX reference.
#include "tests/ptx/rig.hpp"
#include "tests/ptx/rows.hpp"

#include <cstring>

// NOLINTBEGIN(performance-inefficient-string-concatenation): PTX is put together from pieces.
namespace {

/// Small whole numbers, so that sums are exact in every type and order.
int element(const Type& type, char matrix, unsigned row, unsigned column) {
  const std::uint64_t random = scramble(matrix * 4096 + row * 64 + column) >> 32;
  return type.bits == 8 ? static_cast<int>(type.wrapped(random)) : static_cast<int>(random % 9) - 4;
}

Int bits_of(const Type& type, int value) { return type.is_real() ? type.encode(value) : value; }

struct Product {
  unsigned m, n, k;
  std::string factor_name;
  Type sum;

  Type factor() const { return factor_name == "tf32" ? "f32" : factor_name; }
  std::string shape() const { return "m" + std::to_string(m) + "n" + std::to_string(n) + "k" + std::to_string(k); }
  Int at(char matrix, unsigned row, unsigned column) const {
    if (matrix != 'd')
      return bits_of(matrix == 'c' ? sum : factor(), element(matrix == 'c' ? sum : factor(), matrix, row, column));
    int total = element(sum, 'c', row, column);
    for (unsigned i = 0; i < k; ++i) total += element(factor(), 'a', row, i) * element(factor(), 'b', i, column);
    return bits_of(sum, total);
  }
};

std::string registers(unsigned first, unsigned count) {
  std::string list;
  for (unsigned i = 0; i < count; ++i) list += (i == 0 ? "{%r" : ", %r") + std::to_string(first + i);
  return list + "}";
}

Words words_of(const Type& type, unsigned elements, const std::function<Int(unsigned)>& element_at) {
  const unsigned each = 32 / type.bits;
  Words words;
  for (unsigned i = 0; i < elements; i += each)
    words.push_back(packed(each, type.bits, [&](unsigned j) { return element_at(i + j); }));
  return words;
}

using Fragment = std::function<Words(char matrix, unsigned lane)>;

void check_mma(const std::string& instruction, const Fragment& fragment) {
  Run run{.block = {64, 1, 1}, .words_each = static_cast<unsigned>(fragment('d', 0).size())};
  for (unsigned lane = 0; lane < 32; ++lane)
    for (const char matrix : {'a', 'b', 'c'}) std::ranges::copy(fragment(matrix, lane), std::back_inserter(run.input));
  const unsigned words = run.input.size() / 32, a = fragment('a', 0).size(), b = fragment('b', 0).size();
  run.body = "and.b32 %r0, %t, 31; mad.wide.u32 %d0, %r0, " + std::to_string(4 * words) + ", %in;\n";
  for (unsigned i = 0; i < words; ++i)
    run.body += "ld.global.b32 %r" + std::to_string(i) + ", [%d0 + " + std::to_string(4 * i) + "];\n";
  run.body += instruction + ' ' + registers(40, run.words_each) + ", " + registers(0, a) + ", " + registers(a, b) +
              ", " + registers(a + b, run.words_each) + ";\n";
  for (unsigned i = 0; i < run.words_each; ++i)
    run.body += "st.global.b32 [%own + " + std::to_string(4 * i) + "], %r" + std::to_string(40 + i) + ";\n";
  INFO(instruction);
  run.check([&](unsigned id) { return fragment('d', id % 32); });
}

} // namespace

TEST_CASE("mma multiplies fragments") {
  for (const Product& p : {Product{16, 8, 8, "f16", "f16"},
                           {16, 8, 16, "f16", "f32"},
                           {16, 8, 16, "bf16", "f32"},
                           {16, 8, 8, "tf32", "f32"},
                           {8, 8, 16, "u8", "s32"},
                           {16, 8, 32, "s8", "s32"}})
    check_mma(
        "mma.sync.aligned." + p.shape() + ".row.col." + p.sum + "." + p.factor_name + "." + p.factor_name + "." + p.sum,
        [&](char matrix, unsigned lane) {
          const unsigned group = lane / 4, place = lane % 4, each = 32 / p.factor().bits, halves = p.m / 8;
          if (matrix == 'a')
            return words_of(p.factor(), p.m * p.k / 32, [&](unsigned i) {
              return p.at('a', group + 8 * (i / each % halves), (place + 4 * (i / each / halves)) * each + i % each);
            });
          if (matrix == 'b')
            return words_of(p.factor(), p.k / 4,
                            [&](unsigned i) { return p.at('b', (place + 4 * (i / each)) * each + i % each, group); });
          return words_of(p.sum, p.m / 4,
                          [&](unsigned i) { return p.at(matrix, group + 8 * (i / 2), 2 * place + i % 2); });
        });
}

TEST_CASE("mma in Volta's shape") {
  for (const bool is_half : {true, false}) {
    const Product p{8, 8, 4, "f16", is_half ? "f16" : "f32"};
    check_mma("mma.sync.aligned.m8n8k4." + std::string(is_half ? "row.col." : "col.row.") + p.sum + ".f16.f16." + p.sum,
              [&](char matrix, unsigned lane) {
                const unsigned high = lane < 16 ? 0 : 4, own = lane % 4;
                if (matrix == 'a')
                  return words_of("f16", 4, [&](unsigned i) {
                    return is_half ? p.at('a', own + high, i) : p.at('a', i + high, own);
                  });
                if (matrix == 'b')
                  return words_of("f16", 4, [&](unsigned i) {
                    return is_half ? p.at('b', i, own + high) : p.at('b', own, i + high);
                  });
                return words_of(p.sum, 8, [&](unsigned i) {
                  return is_half ? p.at(matrix, own + high, i)
                                 : p.at(matrix, (lane & 1) + (i & 2) + high, (i & 5) + (lane & 2));
                });
              });
  }
}

TEST_CASE("wmma loads, multiplies and stores, by rows and by columns") {
  bool by_rows = false;
  for (const Product& p : {Product{16, 16, 16, "f16", "f32"},
                           {32, 8, 16, "f16", "f16"},
                           {8, 32, 16, "s8", "s32"},
                           {16, 16, 16, "u8", "s32"},
                           {16, 16, 16, "bf16", "f32"}}) {
    by_rows = !by_rows;
    // Each matrix lies in the corner of one of 32 x 32, in its own 4 KiB.
    const auto laid_out = [&](char matrix, const Type& type, unsigned rows, unsigned columns) {
      Words words = words_of(type, 1024, [&](unsigned i) {
        const unsigned row = by_rows ? i / 32 : i % 32, column = by_rows ? i % 32 : i / 32;
        return row < rows && column < columns ? p.at(matrix, row, column) : 0;
      });
      words.resize(1024);
      return words;
    };
    Run run{.words_each = 32};
    for (const Words& matrix :
         {laid_out('a', p.factor(), p.m, p.k), laid_out('b', p.factor(), p.k, p.n), laid_out('c', p.sum, p.m, p.n)})
      std::ranges::copy(matrix, std::back_inserter(run.input));
    const std::string layout = by_rows ? ".row" : ".col",
                      form = ".sync.aligned" + layout + "." + p.shape() + ".global.";
    const bool is_half = p.factor_name == "f16";
    const std::string a = registers(0, is_half ? 8 : p.m * p.k * p.factor().bits / 1024),
                      b = registers(8, is_half ? 8 : p.n * p.k * p.factor().bits / 1024),
                      c = registers(16, p.sum.bits / 4);
    run.body = "wmma.load.a" + form + p.factor_name + ' ' + a + ", [%in], 32; wmma.load.b" + form + p.factor_name +
               ' ' + b + ", [%in + 4096], 32;" + "wmma.load.c" + form + p.sum + ' ' + c + ", [%in + 8192], 32;" +
               "wmma.mma.sync.aligned" + layout + layout + "." + p.shape() + "." + p.sum +
               (is_half ? "" : "." + p.factor_name + "." + p.factor_name) + "." + p.sum + ' ' + c + ", " + a + ", " +
               b + ", " + c + ";" + "wmma.store.d" + form + p.sum + " [%out], " + c + ", 32;";
    INFO(run.body);
    CHECK(run() == laid_out('d', p.sum, p.m, p.n));
  }
}

TEST_CASE("ldmatrix gathers rows from shared memory, and movmatrix transposes") {
  Run{.body =
          R"(.shared .align 16 .b16 tiles[256]; mov.u32 %r0, tiles; mad.lo.u32 %r1, %t, 16, %r0; mad.lo.u32 %r2, %t, 0x80008, 0x10000;
        add.u32 %r3, %r2, 0x20002; add.u32 %r4, %r2, 0x40004; add.u32 %r5, %r2, 0x60006; st.shared.v4.u32 [%r1], {%r2, %r3, %r4, %r5}; bar.warp.sync -1;
        sub.u32 %r1, 31, %t; mad.lo.u32 %r1, %r1, 16, %r0;
        ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%r2, %r3, %r4, %r5}, [%r1]; ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%r6}, [%r1];
        movmatrix.sync.aligned.m8n8.trans.b16 %r7, %r3; st.global.v4.u32 [%own], {%r2, %r5, %r6, %r7};)",
      .words_each = 4}
      .check([](unsigned lane) {
        const auto pair = [&](unsigned tile, bool is_transposed) -> std::uint32_t {
          return packed(2, 16, [&](unsigned i) {
            const unsigned outer = lane / 4, inner = lane % 4 * 2 + i;
            return 8 * (31 - 8 * tile - (is_transposed ? inner : outer)) + (is_transposed ? outer : inner);
          });
        };
        return Words{pair(0, false), pair(3, false), pair(0, true), pair(1, true)};
      });
}
// NOLINTEND(performance-inefficient-string-concatenation)

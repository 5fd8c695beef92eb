// State spaces, addresses, variables, copies and atomics.
#include "tests/ptx/rig.hpp"
#include "tests/ptx/rows.hpp"

#include <numeric>

// NOLINTBEGIN(performance-inefficient-string-concatenation): PTX is put together from pieces.
namespace {

Words counting(std::size_t size) {
  Words words(size);
  for (std::size_t i = 0; i < size; ++i) words[i] = static_cast<std::uint32_t>(scramble(i));
  return words;
}

} // namespace

TEST_CASE("narrow loads extend, narrow stores cut, and vectors keep their order") {
  Rows rows;
  for (const std::string space : {"local", "shared"}) {
    const std::string cell =
        "." + space + " .align 16 .b8 cells[1024]; mov.u64 %d1, cells; mad.wide.u32 %d1, %t, 16, %d1; ";
    for (const Type& t : types("u8 s8 u16 s16 u32 s32"))
      rows(cell + "st." + space + ".b64 [%d1], a; ld." + space + "." + t + " d, [%d1 + 4];", "s64", {"b64"},
           [=](Operands x) { return t.wrapped(x[0] >> 32); });
    rows(cell + "st." + space + ".b64 [%d1], a; cvta." + space +
             ".u64 %d1, %d1; st.u8 [%d1 + 1], b; ld.volatile.u32 d, [%d1];",
         "b32", {"b64", "b32"}, [](Operands x) { return (x[0] & ~0xFF00) | (x[1] & 255) << 8; });
    rows(cell + "st." + space + ".v4.b16 [%d1], {a, b, c, e}; ld." + space +
             ".v2.b32 {%r1, %r2}, [%d1]; mov.b64 d, {%r2, %r1};",
         "b64", std::vector<Type>(4, "b16"),
         [](Operands x) { return packed(4, 16, [&](unsigned i) { return x[i ^ 2]; }); });
  }
  rows.check();
}

TEST_CASE("orders, scopes and cache hints change no value") {
  const Words input = counting(256);
  Run{.body = R"(mad.wide.u32 %d0, %id, 16, %in;
        createpolicy.fractional.L2::evict_last.b64 %d1, 1.0;
        prefetch.global.L2 [%d0]; prefetchu.L1 [%d0]; applypriority.global.L2::evict_normal [%in], 128;
        ld.global.nc.L1::no_allocate.L2::cache_hint.u32 %r1, [%d0], %d1; ldu.global.u32 %r2, [%in];
        ld.acquire.gpu.global.u32 %r3, [%d0 + 4]; ld.relaxed.sys.v2.u32 {%r4, %r5}, [%d0 + 8];
        fence.sc.gpu; fence.acq_rel.cta; membar.gl; nanosleep.u32 10; pmevent 1;
        st.global.wt.u32 [%own], %r1; st.release.gpu.u32 [%own + 4], %r2; st.volatile.global.v2.u32 [%own + 8], {%r3, %r5};
        ld.volatile.global.v4.u32 {%r1, %r2, %r3, %r4}, [%d0]; st.relaxed.gpu.v4.u32 [%own + 16], {%r4, %r3, %r2, %r1};
        discard.global.L2 [%in + 1024], 128;)",
      .blocks = 2,
      .words_each = 8,
      .input = input}
      .check([&](unsigned id) {
        const std::uint32_t* own = &input[4 * id];
        return Words{own[0], input[0], own[1], own[3], own[3], own[2], own[1], own[0]};
      });
}

TEST_CASE("a generic address may lead into any space, chosen at run time") {
  Run{.body = R"(.local .align 4 .b32 mine[2]; .shared .align 4 .b32 ours[32];
        cvta.local.u64 %d1, mine; cvta.shared.u64 %d2, ours; mad.wide.u32 %d2, %t, 4, %d2; cvta.global.u64 %d3, %own;
        rem.u32 %r0, %t, 3; setp.eq.u32 %p0, %r0, 0; setp.eq.u32 %p1, %r0, 1;
        selp.b64 %d4, %d2, %d3, %p1; selp.b64 %d4, %d1, %d4, %p0;
        st.local.u32 [mine], 0; st.u32 [%d2], 0; add.u32 %r1, %t, 100; st.u32 [%d4], %r1;
        ld.local.u32 %r2, [mine]; cvta.to.shared.u64 %d2, %d2; ld.shared.u32 %r3, [%d2];
        isspacep.local %p2, %d4; isspacep.shared %p3, %d4; isspacep.global %p4, %d4;
        selp.u32 %r4, 1, 0, %p2; selp.u32 %r4, 2, %r4, %p3; selp.u32 %r4, 3, %r4, %p4;
        st.global.u32 [%own + 4], %r2; st.global.v2.u32 [%own + 8], {%r3, %r4};)",
      .words_each = 4}
      .check([](unsigned id) {
        return Words{id % 3 == 2 ? id + 100 : 0, id % 3 == 0 ? id + 100 : 0, id % 3 == 1 ? id + 100 : 0, id % 3 + 1};
      });
}

TEST_CASE("static and dynamic shared memory are apart, and cp.async fills with zeros") {
  const Words input = counting(256);
  Run{.body = R"(.shared .align 4 .b32 fixed[64];
        mov.u32 %r1, fixed; mad.lo.u32 %r2, %t, 4, %r1; st.shared.u32 [%r2], %id;
        mov.u32 %r3, sized; mad.lo.u32 %r4, %t, 16, %r3; mad.wide.u32 %d0, %t, 16, %in; rem.u32 %r5, %t, 17;
        cp.async.cg.shared.global [%r4], [%d0], 16, %r5; cp.async.commit_group; cp.async.wait_group 0; cp.async.wait_all;
        bar.sync 0;
        sub.u32 %r6, 63, %t; mad.lo.u32 %r2, %r6, 4, %r1; mad.lo.u32 %r4, %r6, 16, %r3;
        ld.shared.u32 %r7, [%r2]; ld.shared.v4.u32 {%r8, %r9, %r10, %r11}, [%r4]; mov.u32 %r12, %dynamic_smem_size;
        st.global.v4.u32 [%own], {%r7, %r8, %r11, %r12};)",
      .block = {64, 1, 1},
      .blocks = 3,
      .words_each = 4,
      .input = input,
      .declarations = ".extern .shared .align 16 .b8 sized[];",
      .dynamic_shared_bytes = 1024}
      .check([&](unsigned id) {
        const int other = 63 - id % 64;
        const auto word = [&](int i) -> std::uint32_t {
          return input[4 * other + i] & ((1ULL << 8 * std::clamp(other % 17 - 4 * i, 0, 4)) - 1);
        };
        return Words{id ^ 63, word(0), word(3), 1024};
      });
}

TEST_CASE("module variables start with their values, and keep what kernels and the host write") {
  const auto module = spoke::module::from_ptx(test_queue(), kernel_text(R"(
      mov.u64 %d0, table; mad.wide.u32 %d0, %t, 2, %d0; ld.const.s16 %r0, [%d0]; ld.global.f32 %r1, [scale];
      atom.global.add.u32 %r2, [count], 1; ld.global.u32 %r2, [zeros + 396]; ld.global.u8 %r3, [text + 1];
      st.global.v4.u32 [%own], {%r0, %r1, %r2, %r3};)",
                                                                        R"(
      .const .align 2 .s16 table[2][2] = {{1, -2}, {3 * (1 << 4)}}; .global .f32 scale = 0f3FC00000;
      .visible .global .u32 count = 5; .global .u32 zeros[100]; .global .b8 text[] = {104, 105};)",
                                                                        4));
  auto out = shared<std::uint32_t>(16);
  const auto run = [&] {
    module.get_kernel("k").launch(test_queue(), sycl::nd_range<1>(4, 4), nullptr, out.data()).wait_and_throw();
    std::uint32_t count = 0;
    test_queue().copy(module.variable<std::uint32_t>("count"), &count, 1).wait();
    return count;
  };
  CHECK(run() == 9);
  CHECK(Words(out.begin(), out.begin() + 4) == Words{1, 0x3FC00000, 0, 105});
  CHECK(Words{out[4], out[8], out[12]} == Words{0xFFFFFFFE, 48, 0});
  test_queue().fill(module.variable<std::uint32_t>("count"), 100U, 1).wait();
  CHECK(run() == 104);
  CHECK_HOLDS(failure_of([&] { module.variable<int>("absent"); }, sycl::errc::invalid), "absent");
  CHECK_HOLDS(failure_of([&] { module.variable<double>("count"); }, sycl::errc::invalid), "count");
}

TEST_CASE("a variable may start as the address of another") {
  Run{.body = "ld.global.u64 %d0, [pointers + 8]; ld.u32 %r0, [%d0]; st.global.u32 [%own], %r0;",
      .declarations = ".global .u32 values[3] = {7, 8, 9}; .global .u64 pointers[2] = {0, generic(values) + 8};"}
      .check([](unsigned) { return Words{9}; });
}

TEST_CASE("each atomic gives the old value and leaves the new one") {
  Rows rows;
  bool in_shared = false;
  const auto add = [&](const std::string& operation, const Type& t, const std::function<Int(Operands)>& updated) {
    in_shared = !in_shared;
    const std::string bits = ".b" + std::to_string(t.width()), operands = operation == "cas" ? "b, c;" : "b;";
    const std::string start =
        (in_shared ? ".shared .align 8 .b64 cells[64]; cvta.shared.u64 %d1, cells; mad.wide.u32 %d1, %t, 8, %d1; "
                   : "mad.wide.u32 %d1, %id, 8, %in; ") +
        ("st" + bits + " [%d1], a; ");
    // Global rows work in the input of the kernel's first row, which has been read by then.
    const std::string atom = "atom." + operation + "." + t + " d, [%d1], " + operands;
    rows(start + atom, t, {t, t, t}, [](Operands x) { return x[0]; });
    rows(start +
             (operation == "cas" || operation == "exch" ? atom
                                                        : "red.relaxed.gpu." + operation + "." + t + " [%d1], b;") +
             " ld" + bits + " d, [%d1];",
         t, {t, t, t}, updated);
  };
  for (const Type& t : types("b32 b64")) {
    add("and", t, [](Operands x) { return x[0] & x[1]; });
    add("or", t, [](Operands x) { return x[0] | x[1]; });
    add("xor", t, [](Operands x) { return x[0] ^ x[1]; });
    add("exch", t, [](Operands x) { return x[1]; });
  }
  for (const Type& t : types("b16 b32 b64")) add("cas", t, [](Operands x) { return x[0] == x[1] ? x[2] : x[0]; });
  for (const Type& t : types("u32 s32 u64 s64")) {
    if (t.name != "s64") add("add", t, [](Operands x) { return x[0] + x[1]; });
    add("min", t, [](Operands x) { return std::min(x[0], x[1]); });
    add("max", t, [](Operands x) { return std::max(x[0], x[1]); });
  }
  add("inc", "u32", [](Operands x) { return x[0] >= x[1] ? 0 : x[0] + 1; });
  add("dec", "u32", [](Operands x) { return x[0] == 0 || x[0] > x[1] ? x[1] : x[0] - 1; });
  for (const Type& t : types("f16 f16x2 bf16 bf16x2 f32 f64"))
    add(t.bits == 16 ? "add.noftz" : "add", t, [=](Operands x) {
      return packed(t.lanes, t.bits, [&](unsigned i) {
        return t.encode(
            exactly(FE_TONEAREST, [&] { return t.decode(t.lane_of(x[0], i)) + t.decode(t.lane_of(x[1], i)); }));
      });
    });
  rows.check();
}

TEST_CASE("atomics from many blocks lose nothing, and a lock among a warp's own lanes is won by each") {
  const Words out = Run{
      .body = R"(red.global.add.u32 [%out], %id; red.global.max.s32 [%out + 4], %id; red.global.add.f32 [%out + 8], 0.5;
        atom.global.inc.u32 %r0, [%out + 12], 99; and.b32 %r0, %id, 1; mad.wide.u32 %d0, %r0, 2, %out;
        mov.b16 %h0, 0x3C00; red.global.add.noftz.f16 [%d0 + 16], %h0;
        spin: atom.acquire.gpu.global.cas.b32 %r1, [%out + 20], 0, 1; setp.ne.u32 %p0, %r1, 0; @%p0 bra spin;
        ld.global.u32 %r2, [%out + 24]; add.u32 %r2, %r2, 1; st.global.u32 [%out + 24], %r2;
        atom.release.gpu.global.exch.b32 %r1, [%out + 20], 0;)",
      .block = {64, 1, 1},
      .blocks = 8}();
  CHECK(Words(out.begin(), out.begin() + 7) ==
        Words{512 * 511 / 2, 511, std::bit_cast<std::uint32_t>(256.0F), 12, 0x5C005C00, 0, 512});
}
// NOLINTEND(performance-inefficient-string-concatenation)

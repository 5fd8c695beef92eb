// Warps and barriers, in blocks of every shape, under divergence, and after exits.
#include "tests/ptx/rig.hpp"

namespace {

/// Whole warps; warps that span rows and planes; and a last warp that is not full.
constexpr std::array<std::size_t, 3> shapes[] = {{64, 1, 1}, {32, 2, 2}, {12, 4, 2}, {7, 3, 2}};

/// What each thread offers: it is in %r0.
std::uint32_t value_of(unsigned id) { return (id * 0x9E3779B1U) >> 28 << 28 | id % 5; }
const std::string offer =
    "mul.lo.u32 %r0, %id, 0x9E3779B1; and.b32 %r0, %r0, 0xF0000000; rem.u32 %r1, %id, 5; or.b32 %r0, %r0, %r1;\n";

/// A thread's warp, as the host sees it.
struct Warp {
  unsigned thread, lane, first, size;

  Warp(unsigned id, const Run& run)
      : thread(id % run.threads()), lane(thread % 32), first(id - lane),
        size(std::min<unsigned>(32, run.threads() - (thread - lane))) {}

  std::uint32_t value(unsigned of_lane) const { return value_of(first + of_lane); }
  std::uint32_t where(const std::function<bool(unsigned)>& holds) const {
    std::uint32_t lanes = 0;
    for (unsigned other = 0; other < size; ++other) lanes |= std::uint32_t{holds(other)} << other;
    return lanes;
  }
  std::uint32_t fold(std::uint32_t lanes,
                     const std::function<std::uint32_t(std::uint32_t, std::uint32_t)>& join) const {
    std::uint32_t result = value(std::countr_zero(lanes));
    while ((lanes &= lanes - 1) != 0) result = join(result, value(std::countr_zero(lanes)));
    return result;
  }
};

void check_in_each_shape(const std::string& body, unsigned words, const std::function<Words(const Warp&)>& expected,
                         bool needs_full_warps = false) {
  for (const auto& shape : shapes) {
    const Run run{.body = offer + body, .block = shape, .blocks = 3, .words_each = words};
    if (!needs_full_warps || run.threads() % 32 == 0) run.check([&](unsigned id) { return expected(Warp(id, run)); });
  }
}

/// Runs the body once where all threads are together, and once where no analysis can tell that they are.
void check_both_ways(const std::string& body, unsigned words, const std::function<Words(const Warp&)>& expected,
                     bool needs_full_warps = false) {
  for (const char* start :
       {"", "setp.eq.u32 %p15, %r0, 77; ld.global.u32 %r63, [%own]; setp.ne.or.u32 %p15, %r63, 0, %p15; @%p15 exit;\n"})
    check_in_each_shape(start + body, words, expected, needs_full_warps);
}

} // namespace

TEST_CASE("shuffles in each mode, over whole warps and segments") {
  check_both_ways(
      R"(shfl.sync.up.b32 %r1|%p1, %r0, 3, 0, -1; shfl.sync.down.b32 %r2|%p2, %r0, 5, 0x181F, -1;
        shfl.sync.bfly.b32 %r3, %r0, 17, 31, -1; mul.lo.u32 %r9, %t, 7; shfl.sync.idx.b32 %r4, %r0, %r9, 0x101F, -1;
        st.global.v4.u32 [%own], {%r1, %r2, %r3, %r4}; selp.u32 %r1, 1, 0, %p1; selp.u32 %r2, 1, 0, %p2;
        shfl.sync.bfly.b32 %r3, %r0, 8, 0x181F, -1; shfl.up.b32 %r4, %r0, 1, 0x1C00; st.global.v4.u32 [%own + 16], {%r1, %r2, %r3, %r4};)",
      8,
      [](const Warp& w) {
        const unsigned l = w.lane;
        return Words{w.value(l < 3 ? l : l - 3),
                     w.value(l % 8 < 3 ? l + 5 : l),
                     w.value(l ^ 17),
                     w.value((l & 16) | (7 * l & 15)),
                     l >= 3,
                     l % 8 < 3,
                     w.value(l & ~8U),
                     w.value(l % 4 == 0 ? l : l - 1)};
      },
      true);
}

TEST_CASE("votes, matches and reductions") {
  check_both_ways(R"(activemask.b32 %r8; setp.lt.s32 %p0, %r0, 0; setp.lt.u32 %p1, %t, 40;
        vote.sync.ballot.b32 %r1, !%p0, %r8; vote.sync.all.pred %p2, %p1, %r8; vote.sync.any.pred %p3, !%p1, %r8; vote.sync.uni.pred %p4, %p1, %r8;
        selp.u32 %r2, 1, 0, %p2; selp.u32 %r3, 1, 0, %p3; selp.u32 %r4, 1, 0, %p4; st.global.v4.u32 [%own], {%r1, %r2, %r3, %r4};
        and.b32 %r9, %r0, 7; match.any.sync.b32 %r1, %r9, %r8; shr.u32 %r10, %r0, 31; mov.b64 %d0, {%r9, %r10}; match.any.sync.b64 %r2, %d0, %r8;
        selp.u32 %r9, 1, 0, %p1; match.all.sync.b32 %r3|%p2, %r9, %r8; st.global.v4.u32 [%own + 16], {%r1, %r2, %r3, %r8};
        redux.sync.add.u32 %r1, %r0, %r8; redux.sync.min.s32 %r2, %r0, %r8; redux.sync.max.u32 %r3, %r0, %r8; redux.sync.xor.b32 %r4, %r0, %r8;
        st.global.v4.u32 [%own + 32], {%r1, %r2, %r3, %r4};)",
                  12, [](const Warp& w) {
                    const std::uint32_t all = w.where([](unsigned) { return true; }),
                                        low = w.where([&](unsigned l) { return w.thread - w.lane + l < 40; });
                    const auto alike = [&](std::uint32_t bits) {
                      return w.where([&](unsigned l) { return ((w.value(l) ^ w.value(w.lane)) & bits) == 0; });
                    };
                    const bool is_uniform = low == 0 || low == all;
                    return Words{w.where([&](unsigned l) { return w.value(l) >> 31 == 0; }),
                                 low == all,
                                 low != all,
                                 is_uniform,
                                 alike(7),
                                 alike(0x80000007),
                                 is_uniform ? all : 0,
                                 all,
                                 w.fold(all, std::plus()),
                                 w.fold(all, [](int x, int y) { return std::min(x, y); }),
                                 w.fold(all, [](unsigned x, unsigned y) { return std::max(x, y); }),
                                 w.fold(all, std::bit_xor())};
                  });
}

TEST_CASE("the two sides of a branch each meet by their own mask") {
  check_in_each_shape(
      R"(setp.lt.s32 %p0, %r0, 0; activemask.b32 %r8; vote.sync.ballot.b32 %r9, %p0, %r8; @%p0 bra other;
        xor.b32 %r9, %r9, %r8; redux.sync.or.b32 %r1, %r0, %r9; activemask.b32 %r2; bra join;
        other: bfind.u32 %r3, %r9; shfl.sync.idx.b32 %r1, %r0, %r3, 31, %r9; bar.warp.sync %r9; mov.u32 %r2, %r9;
        join: bar.warp.sync %r8; st.global.v2.u32 [%own], {%r1, %r2};)",
      2, [](const Warp& w) {
        const std::uint32_t side = w.where([&](unsigned l) { return (w.value(l) ^ w.value(w.lane)) >> 31 == 0; });
        return Words{w.value(w.lane) >> 31 != 0 ? w.value(std::bit_width(side) - 1) : w.fold(side, std::bit_or()),
                     side};
      });
}

TEST_CASE("warps may loop over shuffles different numbers of times, between barriers") {
  check_in_each_shape(R"(.shared .u32 sums[4]; shr.u32 %r2, %t, 5; mov.u32 %r3, sums; mad.lo.u32 %r4, %r2, 4, %r3;
        again: shfl.sync.bfly.b32 %r1, %r0, 1, 31, -1; mad.lo.u32 %r0, %r1, 3, %r0; setp.ne.u32 %p0, %r2, 0; sub.u32 %r2, %r2, 1; @%p0 bra again;
        and.b32 %r5, %t, 31; setp.eq.u32 %p1, %r5, 0; @%p1 st.shared.u32 [%r4], %r0;
        barrier.sync 0; ld.shared.u32 %r1, [sums + 4]; st.global.v2.u32 [%own], {%r0, %r1};)",
                      2, [](const Warp& w) {
                        const auto result = [](unsigned id, unsigned warp) {
                          std::uint32_t own = value_of(id), other = value_of(id ^ 1);
                          for (unsigned turn = 0; turn <= warp; ++turn)
                            own += 3 * std::exchange(other, other + 3 * own);
                          return own;
                        };
                        return Words{result(w.first + w.lane, w.thread / 32),
                                     result(w.first + w.lane - w.thread + 32, 1)};
                      });
}

TEST_CASE("threads that have exited hold up no shuffle, vote or barrier") {
  check_in_each_shape(
      R"(.shared .u32 cell; rem.u32 %r1, %t, 3; setp.eq.u32 %p0, %r1, 1; setp.ge.or.u32 %p0, %t, 39, %p0; @%p0 exit;
        shfl.sync.idx.b32 %r2, %r0, 0, 31, -1; vote.sync.ballot.b32 %r3, !%p0, -1;
        setp.eq.u32 %p1, %t, 38; @%p1 st.shared.u32 [cell], %id; bar.sync 0; ld.shared.u32 %r4, [cell];
        setp.eq.u32 %p2, %r1, 2; bar.red.popc.u32 %r5, 0, %p2; st.global.v4.u32 [%own], {%r2, %r3, %r4, %r5};)",
      4, [](const Warp& w) {
        const auto lives = [&](unsigned l) { return (w.thread - w.lane + l) % 3 != 1 && w.thread - w.lane + l < 39; };
        return lives(w.lane) ? Words{w.value(0), w.where(lives), w.first + w.lane - w.thread + 38, 13} : Words(4);
      });
}

TEST_CASE("a shuffle reads zero from a lane that takes no part, or that the block lacks") {
  const std::string sum = "shfl.sync.down.b32 %r1, %r0, 4, 31, %r8; add.u32 %r0, %r0, %r1;\n",
                    store = "st.global.u32 [%own], %r0;";
  const auto expected = [](const Warp& w, unsigned lanes) {
    return w.value(w.lane) + (w.lane + 4 > 31 ? w.value(w.lane) : w.lane + 4 < lanes ? w.value(w.lane + 4) : 0);
  };
  check_in_each_shape("mov.b32 %r8, -1;" + sum + store, 1, [&](const Warp& w) { return Words{expected(w, w.size)}; });
  check_in_each_shape("shfl.sync.bfly.b32 %r2, %r0, 1, 31, -1; mov.u32 %r3, %laneid; setp.ge.u32 %p0, %r3, 8; @%p0 bra "
                      "rest; mov.b32 %r8, 255;" +
                          sum + store + "rest: bar.sync 0;",
                      1, [&](const Warp& w) { return Words{w.lane < 8 ? expected(w, 8) : 0}; });
}

TEST_CASE("barriers reduce over the block") {
  check_both_ways(
      R"(setp.lt.u32 %p0, %t, 37; setp.lt.u32 %p1, %t, 999; bar.red.popc.u32 %r1, 0, %p0; bar.red.and.pred %p2, 0, %p0;
        bar.red.or.pred %p3, 1, !%p0; barrier.cta.red.and.aligned.pred %p4, 0, %p1;
        selp.u32 %r2, 1, 0, %p2; selp.u32 %r3, 1, 0, %p3; selp.u32 %r4, 1, 0, %p4; st.global.v4.u32 [%own], {%r1, %r2, %r3, %r4};)",
      4, [](const Warp&) { return Words{37, 0, 1, 1}; });
}

TEST_CASE("a producing warp and a consuming one meet at counted barriers while a third does not") {
  Run{.body =
          R"(.shared .u32 cells[32]; and.b32 %r1, %t, 31; mov.u32 %r2, cells; mad.lo.u32 %r2, %r1, 4, %r2; mov.u32 %r3, 0; mov.u32 %r4, 0;
        setp.ge.u32 %p0, %t, 64; @%p0 bra done; setp.lt.u32 %p0, %t, 32;
        again: add.u32 %r3, %r3, 1; @%p0 bra produce;
        bar.sync 1, 64; ld.shared.u32 %r5, [%r2]; mad.lo.u32 %r4, %r4, 100, %r5; bar.arrive 2, 64; bra next;
        produce: add.u32 %r5, %r1, %r3; st.shared.u32 [%r2], %r5; bar.arrive 1, 64; bar.sync 2, 64;
        next: setp.lt.u32 %p1, %r3, 3; @%p1 bra again;
        done: st.global.u32 [%own], %r4;)",
      .block = {96, 1, 1},
      .blocks = 2}
      .check([](unsigned id) { return Words{id % 96 / 32 == 1 ? 10101 * (id % 32) + 10203 : 0}; });
}

TEST_CASE("a warp's lanes make volatile accesses to shared memory in step, as old reductions expect") {
  std::string body =
      R"(.shared .u32 cells[64]; mov.u32 %r2, cells; mad.lo.u32 %r2, %t, 4, %r2; st.shared.u32 [%r2], %id; mov.u32 %r3, %id;
        bar.sync 0; setp.ge.u32 %p0, %t, 32; @%p0 exit;)";
  for (unsigned step = 32; step > 0; step /= 2)
    body += "ld.volatile.shared.u32 %r4, [%r2 + " + std::to_string(4 * step) +
            "]; add.u32 %r3, %r3, %r4; st.volatile.shared.u32 [%r2], %r3;\n";
  Run{.body = body + "setp.eq.u32 %p0, %t, 0; @%p0 st.global.u32 [%own], %r3;", .block = {64, 1, 1}, .blocks = 2}.check(
      [](unsigned id) { return Words{id % 64 == 0 ? 64 * id + 2016 : 0}; });
}

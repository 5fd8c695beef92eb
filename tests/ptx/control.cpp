// Branches, calls, special registers, printing and traps.
#include "tests/ptx/rig.hpp"

#include <unistd.h>

namespace {

std::string printed_by(const std::function<void()>& action) {
  std::fflush(stdout);
  FILE* const file = std::tmpfile();
  const int kept = dup(STDOUT_FILENO);
  REQUIRE(dup2(fileno(file), STDOUT_FILENO) == STDOUT_FILENO);
  action();
  std::fflush(stdout);
  dup2(kept, STDOUT_FILENO);
  close(kept);
  std::string text(4096, '\0');
  text.resize(pread(fileno(file), text.data(), text.size(), 0));
  std::fclose(file);
  return text;
}

std::string string_variable(const std::string& name, const std::string& text) {
  std::string line = ".global .b8 " + name + "[] = {";
  for (const char letter : text) line += std::to_string(letter) + ", ";
  return line + "0};\n";
}

} // namespace

TEST_CASE("branches, guards, jump tables and a loop with two ways in") {
  Run{.body = R"(mov.u32 %r0, 0; mov.u32 %r1, %t; rem.u32 %r2, %t, 3;
        targets: .branchtargets first, second, done;
        brx.idx %r2, targets;
        first: add.u32 %r0, %r0, 100;
        second: add.u32 %r0, %r0, 1; shr.u32 %r1, %r1, 1; setp.eq.u32 %p0, %r1, 0; @!%p0 bra first;
        done: st.global.u32 [%own], %r0; setp.eq.u32 %p1, %t, 5; @%p1 exit; setp.eq.u32 %p1, %t, 6; @%p1 ret;
        bra.uni last; trap; brkpt;
        last: st.global.u32 [%own + 4], 1;)",
      .words_each = 2}
      .check([](unsigned id) {
        const unsigned turns = std::max<unsigned>(std::bit_width(id), 1);
        return Words{id % 3 == 2 ? 0 : 101 * turns - 100 * (id % 3), id != 5 && id != 6};
      });
}

TEST_CASE("calls pass registers and structs, directly and through pointers") {
  Run{.body = R"({ .param .align 4 .b8 pair[8]; .param .align 4 .b8 back[8];
          st.param.v2.u32 [pair], {%t, 7}; call.uni (back), swap, (pair); ld.param.v2.u32 {%r1, %r2}, [back]; }
        and.b32 %r0, %t, 1; mov.u64 %d0, functions; mad.wide.u32 %d0, %r0, 8, %d0; ld.global.u64 %d1, [%d0];
        form: .callprototype (.reg .b32 _) _ (.reg .b32 _);
        call (%r3), %d1, (%t), form; call (%r4), squared, (3);
        st.global.v4.u32 [%own], {%r1, %r2, %r3, %r4};)",
      .words_each = 4,
      .declarations = R"(
        .func (.reg .b32 y) doubled(.reg .b32 x);
        .func (.reg .b32 y) squared(.reg .b32 x) { mul.lo.u32 y, x, x; ret; }
        .func (.param .align 4 .b8 out[8]) swap(.param .align 4 .b8 in[8]) {
          .reg .b32 a, b; ld.param.u32 a, [in]; ld.param.u32 b, [in + 4]; call (a), doubled, (a);
          st.param.u32 [out], b; st.param.u32 [out + 4], a; ret; }
        .func (.reg .b32 y) doubled(.reg .b32 x) { add.u32 y, x, x; }
        .global .u64 functions[2] = {doubled, squared};)"}
      .check([](unsigned id) { return Words{7, 2 * id, id % 2 == 0 ? 2 * id : id * id, 9}; });
}

TEST_CASE("functions may call themselves and each other, up to a limit") {
  const std::string functions = R"(
      .func (.param .b32 y) fibonacci(.param .b32 x) {
        .reg .b32 n, a, b; .reg .pred small; .param .b32 in, out;
        ld.param.u32 n, [x]; st.param.u32 [y], n; setp.lt.u32 small, n, 2; @small ret;
        sub.u32 n, n, 1; st.param.u32 [in], n; call (out), fibonacci, (in); ld.param.u32 a, [out];
        sub.u32 n, n, 1; st.param.u32 [in], n; call (out), fibonacci, (in); ld.param.u32 b, [out];
        add.u32 a, a, b; st.param.u32 [y], a; }
      .func outer(.reg .b32 n, .reg .b64 sum);
      // Each leaves its sum in its caller's variable: inner(n) = n + inner(n - 1) for odd n, else n + outer(n).
      .func inner(.reg .b32 n, .reg .b64 sum) {
        .local .b32 part; .reg .b64 place; .reg .b32 m; .reg .pred odd;
        cvta.local.u64 place, part; and.b32 m, n, 1; setp.ne.u32 odd, m, 0; sub.u32 m, n, 1;
        @odd call inner, (m, place); @!odd call outer, (n, place);
        st.u32 [sum], n; ld.local.u32 m, [part]; red.add.u32 [sum], m; }
      // outer(n) = 2 * inner(n - 1), or 0.
      .func outer(.reg .b32 n, .reg .b64 sum) {
        .local .b32 part; .reg .b64 place; .reg .b32 m; .reg .pred ends;
        st.u32 [sum], 0; setp.eq.u32 ends, n, 0; @ends ret;
        cvta.local.u64 place, part; sub.u32 m, n, 1; call inner, (m, place);
        ld.local.u32 m, [part]; add.u32 m, m, m; st.u32 [sum], m; })";
  const std::function<unsigned(unsigned)> fibonacci = [&](unsigned n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
  };
  const std::function<unsigned(unsigned)> inner = [&](unsigned n) {
    return n == 0 ? 0 : n + inner(n - 1) * (2 - n % 2);
  };
  Run{.body = "shr.u32 %r0, %t, 1; call (%r1), fibonacci, (%r0); st.global.u32 [%own + 4], %r1; bar.sync 0; call "
              "outer, (%t, %own);",
      .words_each = 2,
      .declarations = functions}
      .check([&](unsigned id) { return Words{id == 0 ? 0 : 2 * inner(id - 1), fibonacci(id / 2)}; });
  CHECK_HOLDS(failure_of(Run{.body = "call outer, (1000, %own);", .declarations = functions}),
              "deeper than the limit of 128");
}

TEST_CASE("special registers describe the thread's place") {
  Run{.body = R"(mov.u32 %r0, %tid.y; mov.u32 %r1, %tid.z; mov.u32 %r2, %nctaid.x; mov.u32 %r3, %laneid;
        st.global.v4.u32 [%own], {%r0, %r1, %r2, %r3};
        mov.u32 %r0, %warpid; mov.u32 %r1, %lanemask_lt; mov.u32 %r2, %lanemask_gt; mov.u32 %r3, WARP_SZ;
        st.global.v4.u32 [%own + 16], {%r0, %r1, %r2, %r3};
        mov.u64 %d0, %clock64; mov.u64 %d1, %clock64; set.lt.u32.u64 %r0, %d0, %d1; mov.u32 %r1, %ctaid.y;
        mov.u32 %r2, %lanemask_eq; mov.u32 %r3, %nctaid.z; st.global.v4.u32 [%own + 32], {%r0, %r1, %r2, %r3};)",
      .block = {5, 3, 4},
      .blocks = 2,
      .words_each = 12}
      .check([](unsigned id) {
        const unsigned t = id % 60, own = 1U << t % 32;
        return Words{t / 5 % 3, t / 15, 2, t % 32, t / 32, own - 1, ~(own | (own - 1)), 32, ~0U, 0, own, 1};
      });
}

TEST_CASE("printf formats as the host's does") {
  const Run run{.body = R"(.local .align 8 .b8 list[40];
        setp.ne.u32 %p0, %t, 3; @%p0 ret;
        cvta.global.u64 %d0, word; st.local.v2.u32 [list], {%t, -7}; st.local.b64 [list + 8], 0x4004000000000000;
        st.local.u64 [list + 16], %d0; st.local.u64 [list + 24], 0x123456789; st.local.u32 [list + 32], 65;
        cvta.global.u64 %d0, format; cvta.local.u64 %d1, list;
        { .param .b64 a; .param .b64 b; .param .b32 r; st.param.b64 [a], %d0; st.param.b64 [b], %d1; call (r), vprintf, (a, b); })",
                .declarations = ".extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);" +
                                string_variable("format", "%u%% %4d %.2f %-4s| %llx %c\n") +
                                string_variable("word", "%n")};
  CHECK(printed_by(run) == "3%   -7 2.50 %n  | 123456789 A\n");
}

TEST_CASE("a trap is reported by the next wait, and the queue goes on") {
  CHECK_HOLDS(failure_of(Run{"setp.eq.u32 %p0, %t, 9; @%p0 trap; bar.sync 0;"}), "it reached 'trap'");
  Run{"st.global.u32 [%own], %t;"}.check([](unsigned id) { return Words{id}; });
}

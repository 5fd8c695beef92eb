// Bad PTX gets an error with its place, and harms only the kernels that use it.
#include "tests/ptx/rig.hpp"

namespace {

void launch(const std::string& text, const std::string& kernel = "k") {
  spoke::module::from_ptx(test_queue(), text)
      .get_kernel(kernel)
      .launch(test_queue(), sycl::nd_range<1>(1, 1))
      .wait_and_throw();
}

std::string error_in(const std::string& text) {
  return failure_of([&] { launch(text); }, sycl::errc::build);
}

/// The statement is on line 6.
std::string with_statement(const std::string& statement, const std::string& declarations = "") {
  return ptx_header + declarations + ".entry k() {\n.reg .b32 %r<4>; .reg .b64 %d; .reg .pred %p;\n  " + statement +
         "\n}\n";
}

} // namespace

TEST_CASE("a malformed statement is named with its line and column") {
  const std::string error = error_in(with_statement("add.u32 %r0, %r1, %r9;"));
  CHECK_HOLDS(error, ":6:21: ");
  CHECK_HOLDS(error, "'%r9'");
  CHECK_HOLDS(error, "\n    add.u32 %r0, %r1, %r9;");
  for (const char* statement :
       {"frobnicate.u32 %r0;", "add.u32 %r0, %r1;", "add.u32 %r0, %r1, %r2, %r3;", "add.u33 %r0, %r1, %r2;",
        "add.rz.u32 %r0, %r1, %r2;", "add.u32 %r0, %d, 1;", "add.u32 7, %r0, 1;", "@%r0 ret;", "bra nowhere;",
        "ld.global.v2.u32 {%r0}, [%d];", "mov.u32 %r0, 1 / 0;", "st.const.u32 [%d], 1;",
        "mov.u32 %r0, 99999999999999999999999;", "twice: twice: ret;", "call absent;", "mov.u32 %r0 \x01 1;"}) {
    INFO(std::string(statement));
    CHECK_HOLDS(error_in(with_statement(statement)), ":6:");
  }
}

TEST_CASE("what is not supported is refused by name") {
  CHECK_HOLDS(error_in(with_statement("tex.1d.v4.s32.s32 {%r0, %r1, %r2, %r3}, [%d, {%r0}];")), "textures");
  CHECK_HOLDS(error_in(with_statement("sust.b.1d.b32.trap [%d, {%r0}], {%r1};")), "surfaces");
  CHECK_HOLDS(error_in(with_statement("wgmma.fence.sync.aligned;")), "Hopper");
  CHECK_HOLDS(error_in(with_statement("barrier.cluster.arrive;")), "Hopper");
  CHECK_HOLDS(error_in(with_statement("call cudaLaunchDevice;", ".extern .func cudaLaunchDevice();")),
              "device-side launch");
  CHECK_HOLDS(error_in(".version 9.1\n.target sm_80\n.address_size 64\n"), "up to 9.0");
  CHECK_HOLDS(error_in(".version 7.0\n.target sm_50\n.address_size 32\n"), ":3:");
  CHECK_HOLDS(error_in(""), ".version");
}

TEST_CASE("only the kernels that use a faulty function fail") {
  const std::string text = std::string(ptx_header) + R"(.func bad() { this is ] no PTX }
      .entry uses() { call bad; }
      .entry clustered() .explicitcluster { ret; }
      .entry k() { ret; })";
  CHECK_NOTHROW(launch(text));
  CHECK_HOLDS(failure_of([&] { launch(text, "uses"); }), ":4:");
  CHECK_HOLDS(failure_of([&] { launch(text, "clustered"); }), "Hopper");
}

TEST_CASE("input past a limit is refused") {
  const auto repeated = [](char letter) { return std::string(100'000, letter); };
  CHECK_HOLDS(error_in(with_statement(repeated('{') + repeated('}'))), "256");
  CHECK_HOLDS(error_in(with_statement("mov.u32 %r0, " + repeated('(') + "1" + repeated(')') + ";")), "256");
  CHECK_HOLDS(error_in(with_statement(".local .b8 huge[1000000000];")), "limit");
  CHECK_HOLDS(error_in(with_statement("", ".global .b64 huge[4000000000][4000000000];")), "limit");
  std::string doubling = ".func f0() { }";
  for (int i = 1; i < 60; ++i)
    doubling += ".func f" + std::to_string(i) + "() { call f" + std::to_string(i - 1) + "; call f" +
                std::to_string(i - 1) + "; }";
  CHECK_HOLDS(error_in(with_statement("call f59;", doubling)), "instructions");
}

TEST_CASE("CRLF, a byte order mark, tabs, and comments in any script are ordinary") {
  const std::string start = "\xEF\xBB\xBF// 注释 {\r\n.version\t8.0\r\n.target sm_75 /* تعليق \" */\r\n.address_size "
                            "64\r\n.file 1 \"päth }.cu\"\r\n.entry k()\r\n{\r\n";
  CHECK_NOTHROW(launch(start + "\t.loc 1 2 3\r\n\tret; // ещё }\r\n}"));
  CHECK_HOLDS(error_in(start + "/* é */\tnonsense;\r\n}"), ":8:9: ");
}

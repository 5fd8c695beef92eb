// What a device cannot do is refused in a few lines that name the user's line and the variable or function.
#include "tests/frontend/toolchain/workspace.hpp"

namespace {

/// The line that the error must name is marked /*here*/.
void check_refused(const std::string& declarations, const std::string& locals, const std::string& body,
                   std::initializer_list<const char*> words, const std::string& flags = "-O2") {
  const std::string source = "#include <sycl/sycl.hpp>\n" + declarations +
                             "\nvoid run(sycl::queue& q, int* out, int n) {\n" + locals +
                             "\n  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) {\n" + body + "\n  });\n}\n";
  const auto line = std::count(source.begin(), source.begin() + source.find("/*here*/"), '\n') + 1;
  const Workspace space;
  space.write("user.cpp", source);
  const Outcome outcome = space.run("spoke++ " + flags + " -c user.cpp");
  INFO(outcome.output);
  CHECK_FALSE(outcome.succeeded);
  CHECK(outcome.lines() <= 15);
  CHECK(outcome.says("user.cpp:" + std::to_string(line) + ":"));
  CHECK(outcome.says("1 error generated"));
  CHECK_FALSE(outcome.says("internal error"));
  for (const char* word : words) CHECK_MESSAGE(outcome.says(word), word);
}

} // namespace

TEST_CASE("a captured container is refused") {
  check_refused("", "std::vector<int> weights(n);", "out[i] = weights[i]; /*here*/",
                {"'weights'", "std::vector<int>", "device copyable"});
  check_refused("struct Options { int size; std::string label; };", "Options options{};",
                "out[i] = options.size; /*here*/", {"'options.label'", "device copyable"});
}

TEST_CASE("a pointer into the host's stack is refused") {
  check_refused("", "int total = 0; auto add = [&](int x) { total += x; };", "add(out[i]); /*here*/",
                {"'add.total'", "by reference"});
  check_refused(
      "struct Solver { int* data; void go(sycl::queue& q) {\n q.single_task([=] { data[0] = 1; }); /*here*/ } };\n"
      "void start(Solver& s, sycl::queue& q) { s.go(q); }",
      "", "out[i] = 1;", {"'this'", "implicitly"});
}

TEST_CASE("recursion is refused, at any optimisation level") {
  check_refused("int fib(int k) { return k < 2 ? k : fib(k - 1) + fib(k - 2); } /*here*/", "", "out[i] = fib(out[i]);",
                {"recurses", "fib(int)"});
  check_refused("bool odd(int); bool even(int k) { return k == 0 || odd(k - 1); }\nbool odd(int k) { return k != 0 && "
                "even(k - 1); } /*here*/",
                "", "out[i] = even(out[i]);", {"recurses", "even(int)"}, "-O0 -g");
}

TEST_CASE("a throw is refused") {
  check_refused("int checked(int x) {\n if (x < 0) throw std::runtime_error(\"negative\"); /*here*/\n return x; }", "",
                "out[i] = checked(out[i]);", {"throws", "checked(int)", "reached from here"});
}

TEST_CASE("allocation is refused, even if it could be optimised away") {
  check_refused("", "", "int* p = new int(3); /*here*/\n out[i] = *p;\n delete p;", {"allocates", "operator new"});
  check_refused("", "", "std::vector<int> scratch(n); /*here*/\n out[i] = scratch[0];", {"allocates"});
  check_refused("", "", "int sizes[out[0]]; /*here*/\n sizes[out[1]] = 1; out[i] = sizes[out[2]];",
                {"size is not known"}, "-Wno-vla");
}

TEST_CASE("a virtual call is refused") {
  const std::string shapes = "struct Shape { virtual int sides() const = 0; };\nstruct Square : Shape { int sides() "
                             "const override { return 4; } };";
  check_refused(shapes, "auto* shape = reinterpret_cast<Shape*>(out);", "out[i] = shape->sides(); /*here*/",
                {"virtual call", "Shape::sides"});
  check_refused(shapes, "", "Square square;\n const Shape& shape = square;\n out[i] = shape.sides(); /*here*/",
                {"virtual call", "Shape::sides"});
}

TEST_CASE("a mutable global is refused") {
  check_refused("static int scale = 3;", "", "for (int k = 0; k < n; ++k)\n out[k] *= scale; /*here*/",
                {"'scale'", "mutable"});
  check_refused("extern const int table[8];", "", "out[i] = table[i]; /*here*/", {"'table'", "another file"});
}

TEST_CASE("a function with no device body is refused") {
  check_refused("namespace physics { int pressure(int); }", "", "out[i] = physics::pressure(n); /*here*/",
                {"physics::pressure(int)", "SYCL_EXTERNAL"});
  check_refused("", "auto* pick = reinterpret_cast<int (*)(int)>(out);", "out[i] = pick(n); /*here*/",
                {"function pointer"});
}

TEST_CASE("what only the host's processor has is refused by name") {
  check_refused("", "", "asm volatile(\"pause\"); /*here*/", {"inline assembly"});
  check_refused("", "", "out[i] = int(__builtin_ia32_rdtsc()); /*here*/", {"llvm.x86.rdtsc"});
  check_refused("", "", "out[i] = int(out[i] / 3.3L); /*here*/", {"long double"});
}

TEST_CASE("what Spoke does not implement is refused, not ignored") {
  check_refused(
      "int jump(int x) { static void* const to[] = {&&a, &&b}; goto *to[x]; a: return 1; b: return 2; } /*here*/", "",
      "out[i] = jump(out[i]);", {"computed goto"});
  check_refused("int first(int k, ...) { __builtin_va_list list; __builtin_va_start(list, k); return "
                "__builtin_va_arg(list, int); } /*here*/",
                "", "out[i] = first(1, n);", {"variadic", "first(int, ...)"});
}

TEST_CASE("a misused attribute or work-item scope is refused") {
  check_refused("[[sycl::reqd_sub_group_size(8)]] void a() {}\n[[sycl::reqd_sub_group_size(4)]] void b() {} /*here*/",
                "", "a(); b();", {"reqd_sub_group_size", "two different values"});
  check_refused("[[sycl::reqd_work_group_size(0)]] void none() {} /*here*/", "", "none();", {"not positive"});
  check_refused("[[sycl::reqd_work_group_size(4)]] int size; /*here*/", "", "", {"only to functions"});
  check_refused("",
                "q.parallel_for(sycl::nd_range<1>(4, 4), [=](sycl::nd_item<1> item) {\n"
                "item.get_group().parallel_for_work_item([&](sycl::h_item<1>) { *out = 1; }); /*here*/\n});",
                "", {"parallel_for_work_item", "parallel_for_work_group"});
}

TEST_CASE("a kernel that inlines to a vast size is refused quickly") {
  check_refused("template <int N> void grow(volatile int* p) { if constexpr (N == 0) *p = 1; else { grow<N - 1>(p); "
                "grow<N - 1>(p); } } /*here*/",
                "", "grow<40>(out);", {"instructions"});
}

TEST_CASE("testing __SYCL_DEVICE_ONLY__ gets a warning") {
  const Workspace space;
  space.write("user.cpp", "#ifdef __SYCL_DEVICE_ONLY__\n#endif\n#if __SYCL_DEVICE_ONLY__\n#endif\n#if "
                          "!defined(__SYCL_DEVICE_ONLY__)\n#endif\n");
  const Outcome outcome = space.succeed("spoke++ -fsycl -c user.cpp");
  CHECK(outcome.says("user.cpp:1:8: warning: __SYCL_DEVICE_ONLY__ is never defined"));
  CHECK(outcome.says("3 warnings generated"));
}

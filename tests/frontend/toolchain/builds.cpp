// Programs keep working however they are compiled and linked.
#include "tests/frontend/toolchain/workspace.hpp"

namespace {

// squares(n) is the sum of the first n squares, from a kernel with much for the host's tools to instrument.
constexpr auto library = R"(
#include <sycl/sycl.hpp>
namespace { struct Term { int k; int square() const { return k * k; } }; }
extern "C" int squares(int n) {
  sycl::queue q;
  int total = 0;
  {
    sycl::buffer<int> result(&total, 1);
    q.submit([&](sycl::handler& h) {
      h.parallel_for(sycl::range<1>(n), sycl::reduction(result, h, sycl::plus<>()), [=](sycl::id<1> i, auto& sum) {
        std::array<Term, 3> terms{};
        terms.at(i % 3) = {int(i) + 1};
        unsigned wraps = 0u - unsigned(i);
        sum += int(std::sqrt(float(terms[i % 3].square()) * 1.0f) + 0.5f) * terms[i % 3].k + int(wraps + unsigned(i));
      });
    });
  }
  return total;
})";

constexpr auto program = R"(
extern "C" int squares(int);
static const int before_main = squares(3);
int main() { return before_main == 14 && squares(10) == 385 ? 0 : 1; })";

struct Project : Workspace {
  Project() {
    write("library.cpp", library);
    write("main.cpp", program);
  }
};

} // namespace

TEST_CASE_FIXTURE(Project, "host-only flags do not reach kernels") {
  for (const char* flags : {"-O0 -g", "-O1 -g -fsanitize=address,undefined", "-O1 -fsanitize=unsigned-integer-overflow",
                            "-O0 -fsanitize=undefined -fsanitize-trap=all",
                            "-O2 -fprofile-instr-generate -fcoverage-mapping -fstack-protector-all -D_FORTIFY_SOURCE=2",
                            "-O0 --coverage -D_GLIBCXX_ASSERTIONS -ftrapv", "-O3 -ffast-math -march=native -std=c++23",
                            "-O2 -ffp-model=strict"}) {
    succeed(std::string("spoke++ ") + flags + " library.cpp main.cpp -o app && ./app");
  }
}

TEST_CASE_FIXTURE(Project, "kernels work from archives, shared libraries, dlopen and a g++ link") {
  succeed("spoke++ -fsycl -O1 -fPIC -Werror -c library.cpp && g++ -c main.cpp");
  const Outcome needs = succeed("ar rc libsquares.a library.o && spoke++ main.o libsquares.a -Wl,--gc-sections -o app "
                                "&& env -u LD_LIBRARY_PATH ./app && ldd app");
  CHECK(needs.says("libspoke"));
  CHECK_FALSE(needs.says("LLVM"));
  succeed(R"(g++ main.o library.o -L"$prefix/lib" -lspoke -Wl,-rpath,"$prefix/lib" -o app && ./app)");
  succeed("spoke++ -shared library.o -o shared.so && g++ main.o ./shared.so -o app && ./app");
  write("loader.cpp", R"(
#include <dlfcn.h>
int main() {
  for (int round = 0; round < 2; ++round) {
    void* library = dlopen("./shared.so", RTLD_NOW);
    if (!library || reinterpret_cast<int (*)(int)>(dlsym(library, "squares"))(4) != 30) return 1;
    dlclose(library);
  }
})");
  succeed("g++ loader.cpp -o app && ./app");
}

TEST_CASE_FIXTURE(Project, "a launch built without the plugin compiles, and the link says what is wrong") {
  succeed(R"(g++ -std=c++17 -I"$prefix/include" -c library.cpp)");
  const Outcome link = run("spoke++ main.cpp library.o -o app");
  CHECK_FALSE(link.succeeded);
  CHECK(link.says("must_be_compiled_with_spoke"));
}

TEST_CASE_FIXTURE(Workspace, "an external function with no device definition fails at the link, by name") {
  write("caller.cpp", R"(
#include <sycl/sycl.hpp>
SYCL_EXTERNAL int twice(int);
int main() { sycl::queue q; int* p = sycl::malloc_shared<int>(1, q); q.single_task([=] { *p = twice(*p); }); })");
  write("unmarked.cpp", "int twice(int x) { return 2 * x; }");
  const Outcome link = run("spoke++ caller.cpp unmarked.cpp -o app");
  CHECK_FALSE(link.succeeded);
  CHECK(link.says("twice"));
  CHECK(link.says("sycl_external"));
}

TEST_CASE_FIXTURE(Workspace, "spoke++ answers questions without linking") {
  CHECK(succeed("spoke++ --version").says("clang version 22"));
  CHECK(succeed("spoke++ -v").says("clang version 22"));
  CHECK(run("spoke++").says("no input files"));
  CHECK(succeed("echo | spoke++ -x c++ -dM -E -").says("__SYCL_SINGLE_SOURCE__"));
}

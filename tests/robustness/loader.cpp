// Loads and unloads a library of kernels many times. It does not link Spoke itself.
#include <dlfcn.h>

#include <cstdio>

int main(int count, char** arguments) {
  for (int round = 1; round <= 20; ++round) {
    void* library = count == 2 ? dlopen(arguments[1], RTLD_NOW) : nullptr;
    if (library == nullptr) return std::printf("FAILED: %s\n", dlerror()), 1;
    const int sum = reinterpret_cast<int (*)(int)>(dlsym(library, "sum_of_multiples"))(round);
    if (sum != 6 * round) return std::printf("FAILED: round %d gave %d\n", round, sum), 1;
    dlclose(library);
    if (dlopen(arguments[1], RTLD_NOW | RTLD_NOLOAD) != nullptr)
      return std::puts("FAILED: the library stayed loaded"), 1;
  }
}

// spoke++: runs clang++ with the plugin, the headers and the runtime that stand beside this program.
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

namespace {

using Arguments = std::vector<std::string>;

bool has(const Arguments& arguments, std::initializer_list<std::string_view> flags) {
  return std::ranges::find_first_of(arguments, flags) != arguments.end();
}

// Flags that choose how other SYCL compilers make device code, which Spoke decides at run time.
bool is_for_other_compilers(const std::string& argument) {
  return argument == "-fsycl" || argument.starts_with("-fsycl-") || argument.starts_with("-fno-sycl-") ||
         argument.starts_with("-sycl-std=");
}

// Libraries count as inputs, so with them `clang++ -v` would try to link.
bool links(const Arguments& arguments) {
  return !has(arguments, {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--precompile", "-r", "c++-header"}) &&
         std::ranges::any_of(arguments, [](const std::string& argument) {
           const bool is_header = argument.ends_with(".h") || argument.ends_with(".hpp");
           return (argument == "-" || !argument.starts_with('-')) && !is_header;
         });
}

Arguments command_for(Arguments given, const std::filesystem::path& prefix) {
  // As CMake's compiler launcher, it is given the compiler that it replaces.
  if (given.size() >= 2 && given[0] == "--in-place-of") given.erase(given.begin(), given.begin() + 2);
  std::erase_if(given, is_for_other_compilers);

  const std::string libraries = prefix / "lib";
  Arguments command{SPOKE_CLANG,          "--start-no-unused-arguments", "-fplugin=" + libraries + "/spoke-plugin.so",
                    "-D__SPOKE_PLUGIN__", "-D__SYCL_SINGLE_SOURCE__",    "-isystem",
                    prefix / "include",   "--end-no-unused-arguments"};
  command.insert(command.end(), given.begin(), given.end());
  if (links(given))
    command.insert(command.end(), {"--start-no-unused-arguments", "-L" + libraries, "-lspoke", "-Xlinker", "-rpath",
                                   "-Xlinker", libraries, "--end-no-unused-arguments"});
  return command;
}

} // namespace

int main(int count, char** values) {
  const Arguments given(values + 1, values + count);
  std::error_code failure;
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", failure);
  if (failure) {
    std::fprintf(stderr, "spoke++: cannot find its own folder through /proc/self/exe: %s\n", failure.message().c_str());
    return 1;
  }
  if (has(given, {"--version"})) std::puts("spoke++ " SPOKE_VERSION);
  if (has(given, {"--help"})) std::puts("spoke++ compiles SYCL 2020 programs. It takes the arguments of clang++:\n");
  std::fflush(stdout);

  Arguments command = command_for(given, self.parent_path().parent_path());
  std::vector<char*> pointers;
  pointers.reserve(command.size() + 1);
  for (std::string& argument : command) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  // Clang chases pointers all over its heap, and is quicker with that on huge pages. A user's own setting stays.
  setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=33554432", 0);
  execv(SPOKE_CLANG, pointers.data());
  std::fprintf(stderr, "spoke++: cannot run %s: %s; install Clang 22\n", SPOKE_CLANG, std::strerror(errno));
  return 127;
}

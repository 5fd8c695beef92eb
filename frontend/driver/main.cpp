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

// What only the project's own compiler could use: its modules, and its code for link-time optimisation.
bool is_for_other_linker(const std::string& argument) {
  return argument.starts_with("-flto") || argument.ends_with("fat-lto-objects") || argument == "-fmodules-ts" ||
         argument.starts_with("-fmodule-mapper=") || argument.starts_with("-fdeps-");
}

Arguments clang_command(Arguments given, const std::filesystem::path& prefix) {
  std::erase_if(given, is_for_other_compilers);
  // Naming the system's own folders would put them before the C++ library's.
  const bool is_in_system = prefix == "/usr";
  const std::string libraries = prefix / "lib";
  Arguments command{SPOKE_CLANG, "--start-no-unused-arguments", "-fplugin=" + libraries + "/spoke-plugin.so",
                    "-D__SPOKE_PLUGIN__", "-D__SYCL_SINGLE_SOURCE__"};
  if (!is_in_system) command.insert(command.end(), {"-isystem", prefix / "include"});
  command.emplace_back("--end-no-unused-arguments");
  command.insert(command.end(), given.begin(), given.end());
  if (!links(given)) return command;
  command.insert(command.end(), {"--start-no-unused-arguments", "-lspoke"});
  if (!is_in_system) command.insert(command.end(), {"-L" + libraries, "-Xlinker", "-rpath", "-Xlinker", libraries});
  command.emplace_back("--end-no-unused-arguments");
  return command;
}

// As the launcher of add_sycl_to_target, it gets options, then --in-place-of, and then the command that it replaces.
Arguments command_for(const Arguments& given, const std::filesystem::path& prefix) {
  const auto divider = std::ranges::find(given, "--in-place-of");
  if (given.end() - divider < 2) return clang_command(given, prefix);
  const Arguments options(given.begin(), divider);
  Arguments command(divider + 1, given.end());
  if (!has(options, {"--only-marked"}) || has(command, {"-DSPOKE_SYCL_SOURCE"})) {
    command.erase(command.begin());
    if (has(options, {"--other-linker"})) {
      std::erase_if(command, is_for_other_linker);
      command.insert(command.end(), {"-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument",
                                     "-Wno-unused-command-line-argument"});
    }
    command = clang_command(command, prefix);
  }
  constexpr std::string_view through = "--through=";
  for (auto option = options.rbegin(); option != options.rend(); ++option)
    if (option->starts_with(through)) command.insert(command.begin(), option->substr(through.size()));
  return command;
}

constexpr const char* plugin_hash =
#include "plugin_hash.inc"
    ;

} // namespace

int main(int count, char** values) {
  const Arguments given(values + 1, values + count);
  std::error_code failure;
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", failure);
  if (failure) {
    std::fprintf(stderr, "spoke++: cannot find its own folder through /proc/self/exe: %s\n", failure.message().c_str());
    return 1;
  }
  if (has(given, {"--version"})) std::printf("spoke++ " SPOKE_VERSION " (plugin %s)\n", plugin_hash);
  if (has(given, {"--help"})) std::puts("spoke++ compiles SYCL 2020 programs. It takes the arguments of clang++:\n");
  std::fflush(stdout);

  // It is in lib/spoke-compiler, unless a copy has taken the place of the link in bin.
  const std::filesystem::path folder = self.parent_path(), above = folder.parent_path();
  Arguments command = command_for(given, folder.filename() == "bin" ? above : above.parent_path());
  std::vector<char*> pointers;
  pointers.reserve(command.size() + 1);
  for (std::string& argument : command) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  // Clang chases pointers all over its heap, and is quicker with that on huge pages. A user's own setting stays.
  setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=33554432", 0);
  execvp(pointers[0], pointers.data());
  std::fprintf(stderr, "spoke++: cannot run %s: %s%s\n", pointers[0], std::strerror(errno),
               command[0] == SPOKE_CLANG ? "; install Clang 22" : "");
  return 127;
}

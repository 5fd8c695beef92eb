// Holds programs to the vendor's languages. Clang judges OpenCL C, with only that vendor's extensions switched on.
#include "tests/strict/layer/constants.hpp"
#include "tests/strict/layer/dialects.hpp"
#include "tests/strict/layer/vendor.hpp"

#include <spirv/unified1/spirv.hpp>

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <map>

namespace strict {
namespace {

class MemoryFile {
public:
  explicit MemoryFile(const std::string& text = "") {
    if (descriptor_ < 0 || pwrite(descriptor_, text.data(), text.size(), 0) != std::ssize(text))
      refuse("the layer cannot make a temporary file");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }
  std::string start() const {
    std::string text(4096, '\0');
    text.resize(std::max<ssize_t>(0, pread(descriptor_, text.data(), text.size(), 0)));
    return text;
  }

private:
  int descriptor_ = memfd_create("strict", MFD_CLOEXEC);
};

void require_clang_to_accept(const std::string& source, std::vector<std::string> arguments) {
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(), [](std::string& argument) { return argument.data(); });
  const MemoryFile input(source), log;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log.descriptor(), STDERR_FILENO);
  std::array<char*, 1> no_variables{};
  pid_t child = 0;
  const int error = posix_spawn(&child, pointers[0], &actions, nullptr, pointers.data(), no_variables.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) refuse("the layer cannot run ", arguments[0], ": ", std::strerror(error));
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR) refuse("the layer lost track of ", arguments[0]);
  if (status != 0) refuse("the source is not valid for this vendor:\n", log.start());
}

void check_sub_group_size(std::size_t size) {
  if (!vendor().has_sub_group_size(size)) refuse("sub-groups of ", size, " cannot be asked for");
}

void check_source(const std::string& source, const std::string& options) {
  const Vendor& v = vendor();
  std::vector<std::string> arguments{CLANG,
                                     "-xcl",
                                     "--target=" + v.target,
                                     "-nogpulib",
                                     "-cl-std=CL1.2",
                                     "-fsyntax-only",
                                     "-Wno-everything",
                                     "-Werror=ignored-pragmas",
                                     "-Werror=implicit-function-declaration",
                                     "-ferror-limit=3",
                                     "-"};
  unsigned version = 120;
  std::istringstream words(options);
  for (std::string word; words >> word;) {
    if (word.starts_with("-cl-std=CL") && word.size() == 13) {
      version = 100 * (word[10] - '0') + 10 * (word[12] - '0');
      if (!v.has_c_version(version)) refuse("OpenCL C ", word.substr(10), " is not offered");
      arguments.push_back(word);
    } else if (word.starts_with("-D") || word.starts_with("-I")) {
      arguments.push_back(word);
      if (word.size() == 2) words >> arguments.emplace_back();
    } else if (word.starts_with("-cl-intel-") && !v.has("cl_intel_subgroups")) {
      refuse("the option ", word, " is another vendor's");
    }
  }

  // Clang knows some extensions by name, and takes the others from macros.
  std::string enabled = "-cl-ext=-all";
  for (const std::string& name : v.extensions) {
    enabled += ",+" + name;
    arguments.push_back("-D" + name + "=1");
  }
  for (const std::string& name : v.features) {
    enabled += ",+" + name;
    if (version >= 300) arguments.push_back("-D" + name + "=1");
  }
  // OpenCL C 2.0 always has what 3.0 made optional.
  if (version == 200)
    for (const std::string name : {"order_acq_rel", "order_seq_cst", "scope_device", "scope_all_devices"})
      arguments.push_back("-D__opencl_c_atomic_" + name + "=1");
  arguments.insert(arguments.end(), {"-Xclang", enabled});
  // Only the full header, which is slow to read, declares Intel's functions.
  if (source.find("intel_sub_group_") != std::string::npos)
    arguments.insert(arguments.end(), {"-cl-no-stdinc", "-include", "opencl-c.h"});
  require_clang_to_accept(source + constant_size_check(source), arguments);

  const std::string attribute = "intel_reqd_sub_group_size(";
  for (std::size_t at = 0; (at = source.find(attribute, at)) != std::string::npos;)
    check_sub_group_size(std::strtoul(&source[at += attribute.size()], nullptr, 0));
}

/// As the program under test wrote them. The driver below may get other text.
std::map<cl_program, std::string>& sources() { return immortal<std::map<cl_program, std::string>>(); }

cl_program create_with_source(cl_context context, cl_uint count, const char** parts, const std::size_t* lengths,
                              cl_int* status) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i)
    source.append(parts[i], lengths != nullptr && lengths[i] != 0 ? lengths[i] : std::strlen(parts[i]));
  const std::string emulated = emulate_dialect(source);
  const char* text = emulated.c_str();
  cl_program program = driver.clCreateProgramWithSource(context, 1, &text, nullptr, status);
  const Lock lock;
  sources()[program] = source;
  return program;
}

/// Empty for a program that was made from anything else, though it may have the handle of one that is gone.
std::string source_of(cl_program program) {
  std::size_t bytes = 0;
  if (driver.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &bytes) != CL_SUCCESS || bytes <= 1) return "";
  const Lock lock;
  return sources()[program];
}

cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
             void (*notify)(cl_program, void*), void* data) {
  if (const std::string source = source_of(program); !source.empty())
    check_source(source, options != nullptr ? options : "");
  return driver.clBuildProgram(program, count, devices, options, notify, data);
}

const char* extension_for(std::uint32_t capability) {
  switch (capability) {
  case spv::CapabilityFloat64: return "cl_khr_fp64";
  case spv::CapabilityFloat16: return "cl_khr_fp16";
  case spv::CapabilityInt64Atomics: return "cl_khr_int64_base_atomics";
  case spv::CapabilityAtomicFloat32AddEXT:
  case spv::CapabilityAtomicFloat64AddEXT:
  case spv::CapabilityAtomicFloat32MinMaxEXT:
  case spv::CapabilityAtomicFloat64MinMaxEXT: return "cl_ext_float_atomics";
  default: return nullptr;
  }
}

cl_program create_with_il(cl_context context, const void* il, std::size_t bytes, cl_int* status) {
  if (!vendor().has("cl_khr_il_program")) refuse("SPIR-V is not taken");
  std::vector<std::uint32_t> words(bytes / 4);
  std::copy_n(static_cast<const char*>(il), words.size() * 4, reinterpret_cast<char*>(words.data()));
  for (std::size_t at = 5, length = 0; at < words.size(); at += length) {
    length = words[at] >> spv::WordCountShift;
    if (length == 0 || at + length > words.size()) refuse("the SPIR-V is damaged at word ", at);
    const std::uint32_t opcode = words[at] & spv::OpCodeMask;
    if (opcode == spv::OpCapability && length == 2)
      if (const char* extension = extension_for(words[at + 1]); extension != nullptr && !vendor().has(extension))
        refuse("the SPIR-V needs ", extension);
    if (opcode == spv::OpExecutionMode && length == 4 && words[at + 2] == spv::ExecutionModeSubgroupSize)
      check_sub_group_size(words[at + 3]);
  }
  return driver.clCreateProgramWithIL(context, il, bytes, status);
}

} // namespace

void check_programs(Calls& calls) {
  calls.clCreateProgramWithSource = create_with_source;
  calls.clBuildProgram = build;
  calls.clCreateProgramWithIL = create_with_il;
}

} // namespace strict

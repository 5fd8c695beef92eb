// The request and the reply travel in files in memory, so neither side can block the other.
#include "runtime/core/translator.hpp"

#include "runtime/core/build_id.hpp"
#include "runtime/core/disk_cache.hpp"
#include "runtime/core/error.hpp"
#include "runtime/core/trace.hpp"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <optional>
#include <utility>

namespace spoke::core {
namespace {

[[noreturn]] void fail(const std::string& what, int error) {
  throw Error(ErrorKind::runtime, what + ": " + std::strerror(error));
}

class MemoryFile {
public:
  explicit MemoryFile(std::span<const unsigned char> contents = {}) : file_(memfd_create("spoke-ptx", MFD_CLOEXEC)) {
    for (std::size_t done = 0; file_ >= 0 && done < contents.size();) {
      const ssize_t written = pwrite(file_, &contents[done], contents.size() - done, done);
      if (written <= 0) close(std::exchange(file_, -1));
      done += written;
    }
    if (file_ < 0) fail("cannot pass PTX to its translator", errno);
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(file_); }

  int descriptor() const { return file_; }

  std::string contents() const {
    std::string all(lseek(file_, 0, SEEK_END), '\0');
    std::size_t done = 0;
    for (ssize_t got = 0; done < all.size() && (got = pread(file_, &all[done], all.size() - done, done)) > 0;)
      done += got;
    all.resize(done);
    return all;
  }

private:
  int file_;
};

std::optional<ptx::Reply> decode(std::string_view bytes) {
  try {
    ptx::Reply reply;
    spirv::Decoder({reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()}, 0, "reply")(reply);
    return reply;
  } catch (const spirv::Error&) {
    return std::nullopt;
  }
}

/// What was preloaded for the program, such as a sanitizer or a driver's C++ library, is not meant for the translator.
std::vector<char*> plain_environment() {
  std::vector<char*> variables;
  for (char** variable = environ; variable != nullptr && *variable != nullptr; ++variable)
    if (!std::string_view(*variable).starts_with("LD_PRELOAD=")) variables.push_back(*variable);
  variables.push_back(nullptr);
  return variables;
}

/// Returns the bytes of a whole reply.
std::string run(std::string program, const std::vector<unsigned char>& request, const std::string& subject) {
  const MemoryFile input(request), output;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  std::string option = "--serve";
  const std::array<char*, 3> arguments{program.data(), option.data(), nullptr};
  pid_t child = 0;
  const int error =
      posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), plain_environment().data());
  posix_spawn_file_actions_destroy(&actions);
  const std::string advice =
      " Install it with LLVM 22, or fill the cache with `spoke precompile` where they are installed";
  if (error != 0)
    throw Error(ErrorKind::runtime, subject + " is not in the cache, and " + program +
                                        " cannot be run: " + std::strerror(error) + "." + advice);
  // A program that ignores SIGCHLD gets no status, so the reply itself is the evidence.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  std::string reply = output.contents();
  if (decode(reply)) return reply;
  if (WIFSIGNALED(status))
    throw Error(ErrorKind::build, "the translator crashed (" + std::string(strsignal(WTERMSIG(status))) + ") on " +
                                      subject + "; please report it");
  throw Error(ErrorKind::runtime, subject + " is not in the cache, and " + program + " did not start." + advice);
}

/// Empty if it is not there. The runtime's build id, which is in the key, does not change with the translator.
std::string version_of(const std::string& program) {
  struct stat about{};
  return stat(program.c_str(), &about) == 0 ? std::to_string(about.st_size) + ' ' + std::to_string(about.st_mtime) : "";
}

} // namespace

std::filesystem::path library_folder() {
  static const auto folder = [] {
    Dl_info about{};
    dladdr(reinterpret_cast<void*>(&library_folder), &about);
    std::error_code ignored;
    return std::filesystem::canonical(about.dli_fname, ignored).parent_path();
  }();
  return folder;
}

ptx::Reply ask_translator(const std::vector<ptx::Source>& sources, const std::string& identity, std::string kernel,
                          ptx::Options options) {
  const std::string program = library_folder() / "spoke-ptx", version = version_of(program);
  spirv::Encoder question;
  question(kernel, options);
  const std::string key =
      ("PTX " SPOKE_VERSION " " + build_id() + identity).append(question.bytes.begin(), question.bytes.end());
  const DiskCache cache = DiskCache::of_user();
  if (const std::optional<std::string> entry = cache.load(key)) {
    const std::size_t end = entry->find('\n');
    if (version.empty() || entry->compare(0, end, version) == 0)
      if (std::optional<ptx::Reply> reply = decode(std::string_view(*entry).substr(end + 1))) return std::move(*reply);
  }

  std::string subject = kernel.empty() ? "the module " + sources.front().name : "the kernel " + kernel;
  const TraceSpan span("translate", [&] { return subject; });
  spirv::Encoder request;
  // The encoder only reads.
  request(const_cast<std::vector<ptx::Source>&>(sources), kernel, options);
  const std::string bytes = run(program, request.bytes, subject);
  ptx::Reply reply = *decode(bytes);
  if (!reply.error.empty()) throw Error(ErrorKind::build, reply.error);
  cache.store(key, version + '\n' + bytes);
  return reply;
}

} // namespace spoke::core

// Preloaded, it lets only half of each write to Spoke's cache through. WRITE_FAULT is "kill" or "full".
#include <dlfcn.h>
#include <sys/types.h>

#include <cerrno>
#include <cstdlib>
#include <string_view>

extern "C" int raise(int signal);

extern "C" ssize_t write(int file, const void* bytes, std::size_t count) {
  static const auto next = reinterpret_cast<decltype(&write)>(dlsym(RTLD_NEXT, "write"));
  const char* fault = std::getenv("WRITE_FAULT");
  if (fault == nullptr || !std::string_view(static_cast<const char*>(bytes), count).starts_with("SPOKECHE"))
    return next(file, bytes, count);
  const ssize_t written = next(file, bytes, count / 2);
  constexpr int kill_signal = 9;
  if (std::string_view(fault) == "kill") raise(kill_signal);
  errno = ENOSPC;
  return written;
}

// The parts of <cstring> that <algorithm>, <array> and <string_view> call.
using size_t = decltype(sizeof 0);

namespace {

const unsigned char* bytes(const void* memory) { return static_cast<const unsigned char*>(memory); }

} // namespace

extern "C" {

void* memcpy(void* to, const void* from, size_t size) { return __builtin_memcpy(to, from, size); }
void* memmove(void* to, const void* from, size_t size) { return __builtin_memmove(to, from, size); }
void* memset(void* to, int value, size_t size) { return __builtin_memset(to, value, size); }

// _FORTIFY_SOURCE calls these.
void* __memcpy_chk(void* to, const void* from, size_t size, size_t) { return __builtin_memcpy(to, from, size); }
void* __memmove_chk(void* to, const void* from, size_t size, size_t) { return __builtin_memmove(to, from, size); }
void* __memset_chk(void* to, int value, size_t size, size_t) { return __builtin_memset(to, value, size); }

int memcmp(const void* a, const void* b, size_t size) {
  for (size_t i = 0; i < size; ++i)
    if (bytes(a)[i] != bytes(b)[i]) return bytes(a)[i] - bytes(b)[i];
  return 0;
}

int bcmp(const void* a, const void* b, size_t size) { return memcmp(a, b, size); }

const void* memchr(const void* memory, int value, size_t size) {
  for (size_t i = 0; i < size; ++i)
    if (bytes(memory)[i] == static_cast<unsigned char>(value)) return bytes(memory) + i;
  return nullptr;
}

size_t strlen(const char* text) {
  size_t length = 0;
  while (text[length] != 0) ++length;
  return length;
}

int strncmp(const char* a, const char* b, size_t size) {
  for (size_t i = 0; i < size; ++i)
    if (a[i] != b[i] || a[i] == 0) return bytes(a)[i] - bytes(b)[i];
  return 0;
}

int strcmp(const char* a, const char* b) { return strncmp(a, b, ~size_t{0}); }

} // extern "C"

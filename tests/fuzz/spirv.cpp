// Any words are either refused, or are a module that can be written out.
#include "tests/fuzz/words.hpp"

using namespace spoke::spirv;

extern "C" int LLVMFuzzerTestOneInput(const unsigned char* bytes, std::size_t size) try {
  write_binary(read_binary(words_in(bytes, size)));
  return 0;
} catch (const Error&) {
  return 0;
}

// Any text is either read or refused with an error that has a place.
#include "frontend/ptx/syntax/program.hpp"

using namespace spoke::ptx;

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  const Source source{"fuzz", {bytes, size}};
  try {
    Program program({&source, 1});
    for (const Signature& kernel : program.description().kernels) program.body_of(*program.find_kernel(kernel.name));
    for (const Function* function : program.indirect_targets()) program.body_of(*function);
  } catch (const Error& error) {
    if (!std::string_view(error.what()).starts_with("fuzz:")) std::abort();
  }
  return 0;
}

// The translator's program. It reads a Request from standard input and writes a Reply to standard output.
#include "frontend/ptx/instructions/opcodes.hpp"
#include "frontend/ptx/translate.hpp"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/thread.h>

using namespace spoke;

namespace {

/// Chains of addresses and of calls are followed by recursion.
constexpr unsigned stack_bytes = 512 << 20;

ptx::Request read_request() {
  const auto input = llvm::MemoryBuffer::getSTDIN();
  if (!input) throw std::runtime_error(input.getError().message());
  ptx::Request request;
  spirv::Decoder({reinterpret_cast<const unsigned char*>((*input)->getBufferStart()), (*input)->getBufferSize()}, 0,
                 "request")(request);
  return request;
}

} // namespace

int main(int argc, char** argv) try {
  if (argc == 2 && std::string_view(argv[1]) == "--instructions") {
    llvm::outs() << ptx::instruction_table();
    return 0;
  }
  if (argc != 2 || std::string_view(argv[1]) != "--serve")
    throw std::runtime_error("Spoke starts this itself; use `spoke ptx`");
  const ptx::Request request = read_request();
  ptx::Reply reply;
  llvm::thread(std::optional(stack_bytes), [&] { reply = ptx::answer(request); }).join();
  spirv::Encoder encoder;
  encoder(reply);
  llvm::outs().write(reinterpret_cast<const char*>(encoder.bytes.data()), encoder.bytes.size());
  return 0;
} catch (const std::exception& error) {
  llvm::errs() << "spoke-ptx: " << error.what() << '\n';
  return 1;
}

#include "tests/cuda/program.hpp"

#include "tests/cuda/fat_binaries.hpp"

const std::string module_text = R"(.version 8.0
.target sm_75
.address_size 64
.const .u32 factor = 10;
.global .b8 text[] = {120, 0};
.extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d, .param .b64 e);
.entry step(.param .u64 data, .param .u32 addend) {
  .reg .b32 %r<4>; .reg .b64 %d;
  ld.param.u64 %d, [data]; mov.u32 %r0, %tid.x; mad.wide.u32 %d, %r0, 4, %d;
  ld.u32 %r1, [%d]; ld.const.u32 %r2, [factor]; ld.param.u32 %r3, [addend]; mad.lo.u32 %r1, %r1, %r2, %r3; st.u32 [%d], %r1;
}
.entry fail(.param .u32 line) {
  .reg .b32 %r; .reg .b64 %d;
  ld.param.u32 %r, [line]; cvta.global.u64 %d, text; call __assertfail, (%d, %d, %r, %d, 1);
}
.entry broken() { nonsense; }
)";

const char step_stub = 0, fail_stub = 0, broken_stub = 0, factor_symbol = 0;

namespace {

const std::string binary = fat_binary({{module_text, FatEntry::zstd}});

const struct Registration {
  std::uint32_t magic = 0x466243B1, version = 1;
  const void *data = binary.data(), *parts = nullptr;

  Registration() {
    const Handle module = __cudaRegisterFatBinary(this);
    __cudaRegisterFunction(module, &step_stub, "step", "step");
    __cudaRegisterFunction(module, &fail_stub, "fail", "fail");
    __cudaRegisterFunction(module, &broken_stub, "broken", "broken");
    __cudaRegisterVar(module, &factor_symbol, "factor", "factor");
  }
} registration;

} // namespace

Code step(void* data, unsigned addend, Handle stream) {
  void* arguments[] = {&data, &addend};
  return cudaLaunchKernel(&step_stub, {}, {count}, arguments, 0, stream);
}

Memory::Memory() {
  OK(cudaMalloc(&data, bytes));
  OK(cudaMemset(data, 0, bytes));
  OK(cudaStreamSynchronize(nullptr));
}

unsigned Memory::read(Handle stream) const {
  Words words(count);
  OK(cudaMemcpyAsync(words.data(), data, bytes, to_host, stream));
  OK(cudaStreamSynchronize(stream));
  CHECK(words == Words(count, words[0]));
  return words[0];
}

Handle new_stream(unsigned flags) {
  Handle stream = nullptr;
  OK(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

Handle new_event() {
  Handle event = nullptr;
  OK(cudaEventCreate(&event));
  return event;
}

Gate::Gate(Handle stream) {
  using Future = std::future<void>;
  OK(cudaLaunchHostFunc(
      stream, [](void* future) { std::unique_ptr<Future>(static_cast<Future*>(future))->wait(); },
      new Future(opened_.get_future())));
}

#include "tests/ptx/rig.hpp"

std::string kernel_text(const std::string& body, const std::string& declarations, unsigned words_each) {
  return ptx_header + declarations + R"(
.visible .entry k(.param .u64 input, .param .u64 output) {
  .reg .pred %p<16>; .reg .b16 %h<16>; .reg .b32 %r<64>, %t, %id; .reg .b64 %d<32>, %in, %out, %own;
  ld.param.u64 %in, [input]; cvta.to.global.u64 %in, %in;
  ld.param.u64 %out, [output]; cvta.to.global.u64 %out, %out;
  mov.u32 %r0, %tid.x; mov.u32 %r1, %tid.y; mov.u32 %r2, %tid.z; mov.u32 %r3, %ntid.x; mov.u32 %r4, %ntid.y;
  mad.lo.u32 %t, %r2, %r4, %r1; mad.lo.u32 %t, %t, %r3, %r0;
  mov.u32 %r0, %ntid.z; mul.lo.u32 %r0, %r0, %r4; mul.lo.u32 %r0, %r0, %r3;
  mov.u32 %r1, %ctaid.x; mad.lo.u32 %id, %r1, %r0, %t;
  mad.wide.u32 %own, %id, )" +
         std::to_string(4 * words_each) + ", %out;\n" + body + "\n}\n";
}

Words Run::operator()() const {
  auto in = shared<std::uint32_t>(input.size() + 1), out = shared<std::uint32_t>(blocks * threads() * words_each);
  std::ranges::copy(input, in.begin());
  const sycl::nd_range<3> space({block[2], block[1], block[0] * blocks}, {block[2], block[1], block[0]});
  spoke::module::from_ptx(test_queue(), kernel_text(body, declarations, words_each))
      .get_kernel("k")
      .launch(test_queue(), space, in.data(), out.data(), spoke::local_memory{dynamic_shared_bytes});
  test_queue().wait_and_throw();
  return {out.begin(), out.end()};
}

void Run::check(const std::function<Words(std::uint32_t)>& expected) const {
  const Words output = (*this)();
  for (std::uint32_t id = 0; id < blocks * threads(); ++id) {
    const Words wanted = expected(id);
    REQUIRE(wanted.size() == words_each);
    for (unsigned word = 0; word < words_each; ++word)
      if (output[id * words_each + word] != wanted[word]) {
        FAIL_CHECK("word ", word, " of thread ", id, " in blocks of ", block[0], " x ", block[1], " x ", block[2],
                   " is ", output[id * words_each + word], ", not ", wanted[word]);
        return;
      }
  }
}

std::string failure_of(const std::function<void()>& action, std::optional<sycl::errc> code) {
  try {
    action();
    return "";
  } catch (const sycl::exception& error) {
    if (code) CHECK_MESSAGE(error.code() == *code, std::string(error.what()));
    return error.what();
  }
}

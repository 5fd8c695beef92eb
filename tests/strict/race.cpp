// A data race that ends well, to show that Oclgrind's report alone fails a test.
#include "tests/strict/raw_opencl.hpp"

TEST_CASE("every work-item writes the same word") {
  const Raw cl;
  cl_mem buffer = cl.buffer();
  cl_kernel kernel = cl.build("kernel void k(global int* p) { *p = get_global_id(0); }");
  REQUIRE(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&buffer)) == CL_SUCCESS);
  cl.launch(kernel, 4, 4);
}

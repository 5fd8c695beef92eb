// A device function in a file of its own.
#include <spoke/detail/device_code.hpp>

SYCL_EXTERNAL int triple(int value) { return 3 * value; }

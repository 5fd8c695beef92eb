// What the entry points of libcudart share. Handles are plain pointers, and enumerations are ints.
#pragma once

#include "runtime/cuda/model/call.hpp"

#include <cstddef>

using namespace spoke::cuda;
using std::size_t;

inline constexpr Api this_api = Api::runtime;

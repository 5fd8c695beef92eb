// Hands copies and fills to the driver. Only for Stream::issue().
#pragma once

#include "runtime/core/batch.hpp"

namespace spoke::core {

class Stream;

void enqueue_copy(Copy copy, Stream& stream);

void enqueue_fill(const FillStep& fill, Stream& stream);

} // namespace spoke::core

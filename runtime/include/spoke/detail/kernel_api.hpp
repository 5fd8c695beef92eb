// Everything that a kernel can use.
#pragma once

#include <spoke/detail/invokers.hpp>
#include <sycl/access.hpp>
#include <sycl/device_event.hpp>
#include <sycl/functional.hpp>
#include <sycl/group.hpp>
#include <sycl/id.hpp>
#include <sycl/item.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/multi_ptr.hpp>
#include <sycl/nd_item.hpp>
#include <sycl/nd_range.hpp>
#include <sycl/range.hpp>
#include <sycl/sub_group.hpp>

// SYCL under the header name and namespace of version 1.2.1.
#pragma once

#include <sycl/sycl.hpp>

namespace sycl {

template <class T, class Allocator = std::allocator<T>> using vector_class = std::vector<T, Allocator>;
using string_class = std::string;
template <class Signature> using function_class = std::function<Signature>;
using mutex_class = std::mutex;
template <class T> using shared_ptr_class = std::shared_ptr<T>;
template <class T> using unique_ptr_class = std::unique_ptr<T>;
template <class T> using weak_ptr_class = std::weak_ptr<T>;
template <class T> using hash_class = std::hash<T>;
using exception_ptr_class = std::exception_ptr;

/// There is no host device, so this takes the nearest thing.
using host_selector = cpu_selector;

} // namespace sycl

namespace cl {
namespace sycl = ::sycl;
} // namespace cl

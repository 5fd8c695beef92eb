// Shares queues and memory with Boost.Compute, with no copy. Link with -lOpenCL. See docs/boost-compute.md.
#pragma once

#include <sycl/backend/opencl.hpp>

#include <boost/compute/command_queue.hpp>
#include <boost/compute/container/vector.hpp>

namespace spoke {

/// Both feed the same queue of the driver.
inline boost::compute::command_queue to_compute(const sycl::queue& queue) {
  return boost::compute::command_queue(sycl::get_native<sycl::backend::opencl>(queue), false);
}

inline sycl::queue to_sycl(const boost::compute::command_queue& queue, const sycl::async_handler& on_errors = {}) {
  return sycl::make_queue<sycl::backend::opencl>(
      queue.get(), sycl::make_context<sycl::backend::opencl>(queue.get_context().get()), on_errors);
}

/// Elements of a USM allocation, for Boost.Compute's algorithms. Keep it as long as its iterators, and the allocation
/// until their commands have finished.
template <class T> class compute_range {
public:
  compute_range(const sycl::queue& queue, T* data, std::size_t count) : count_(count) {
    if (count == 0) return;
    std::size_t offset = 0;
    buffer_ =
        boost::compute::buffer(detail::buffer_for(queue, data, detail::bytes_of(count, sizeof(T)), offset), false);
    if (offset % sizeof(T) != 0)
      throw sycl::exception(sycl::errc::invalid, "the pointer is not a whole number of elements into its allocation");
    first_ = offset / sizeof(T);
  }

  boost::compute::buffer_iterator<T> begin() const { return {buffer_, first_}; }
  boost::compute::buffer_iterator<T> end() const { return {buffer_, first_ + count_}; }
  std::size_t size() const { return count_; }
  /// Of the whole allocation.
  const boost::compute::buffer& get_buffer() const { return buffer_; }

private:
  boost::compute::buffer buffer_;
  std::size_t first_ = 0, count_;
};

/// For the queue's kernels and copies, as a pointer from malloc_device is. It may go once those are submitted.
template <class T> std::shared_ptr<T[]> device_pointer(const sycl::queue& queue, const boost::compute::buffer& buffer) {
  return buffer.get() == nullptr ? nullptr : std::static_pointer_cast<T[]>(detail::pointer_for(queue, buffer.get()));
}

/// A vector that grows moves to another buffer, and then needs a new pointer.
template <class T, class Allocator>
std::shared_ptr<T[]> device_pointer(const sycl::queue& queue, const boost::compute::vector<T, Allocator>& values) {
  return device_pointer<T>(queue, values.get_buffer());
}

} // namespace spoke

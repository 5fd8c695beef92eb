// A buffer: an array of 1 to 3 dimensions that moves to wherever its accessors need it.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/buffer_properties.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/host_accessor.hpp>

#include <iterator>
#include <memory>
#include <vector>

namespace spoke::detail {

template <class Iterator> using category_of = typename std::iterator_traits<Iterator>::iterator_category;
template <class Container> using data_of = decltype(std::data(std::declval<Container&>()));
template <class Container> using size_of = decltype(std::size(std::declval<Container&>()));

template <class Allocator, class = void> inline constexpr bool is_allocator = false;
template <class Allocator>
inline constexpr bool is_allocator<Allocator, std::void_t<decltype(std::declval<Allocator&>().allocate(1))>> = true;

template <class Pointer> inline constexpr bool is_smart_pointer = false;
template <class T> inline constexpr bool is_smart_pointer<std::weak_ptr<T>> = true;
template <class T> inline constexpr bool is_smart_pointer<std::shared_ptr<T>> = true;

} // namespace spoke::detail

namespace sycl {

template <class T, int Dimensions = 1, class AllocatorT = buffer_allocator<std::remove_const_t<T>>> class buffer {
  using element = std::remove_const_t<T>;
  // Not deduced, or a property in its place would be taken for the allocator.
  using given_allocator = spoke::detail::as_given<AllocatorT>;
  using origin = spoke::detail::buffer_origin;
  using host_memory = spoke::detail::host_memory;
  template <class U>
  using rebound = typename std::allocator_traits<AllocatorT>::template rebind_alloc<std::remove_const_t<U>>;
  template <class Container>
  using if_container =
      spoke::detail::require<Dimensions == 1 && std::is_convertible_v<spoke::detail::data_of<Container>, const T*> &&
                             std::is_integral_v<spoke::detail::size_of<Container>>>;
  template <class Iterator>
  using if_iterator =
      spoke::detail::require<Dimensions == 1 &&
                             std::is_base_of_v<std::input_iterator_tag, spoke::detail::category_of<Iterator>>>;

public:
  using value_type = T;
  using reference = value_type&;
  using const_reference = const value_type&;
  using allocator_type = AllocatorT;

  buffer(const range<Dimensions>& extent, const property_list& properties = {})
      : buffer(extent, AllocatorT(), properties) {}
  buffer(const range<Dimensions>& extent, given_allocator allocator, const property_list& properties = {})
      : range_(extent), allocator_(allocator), state_(make(empty_storage(), properties)) {}

  buffer(element* data, const range<Dimensions>& extent, const property_list& properties = {})
      : buffer(data, extent, AllocatorT(), properties) {}
  buffer(element* data, const range<Dimensions>& extent, given_allocator allocator,
         const property_list& properties = {})
      : range_(extent), allocator_(allocator), state_(make({borrowed, data, {}}, properties)) {}

  // Templates, so that a null pointer constant chooses the constructors above.
  template <class = void>
  buffer(const T* data, const range<Dimensions>& extent, const property_list& properties = {})
      : buffer(data, extent, AllocatorT(), properties) {}
  template <class = void>
  buffer(const T* data, const range<Dimensions>& extent, given_allocator allocator,
         const property_list& properties = {})
      : range_(extent), allocator_(allocator), state_(make({host_memory::borrowed_const, data, {}}, properties)) {}

  template <class Container, if_container<Container> = 0>
  buffer(Container& container, const property_list& properties = {}) : buffer(container, AllocatorT(), properties) {}
  template <class Container, if_container<Container> = 0>
  buffer(Container& container, given_allocator allocator, const property_list& properties = {})
      : buffer(std::data(container), range<Dimensions>(std::size(container)), allocator, properties) {}

  buffer(const std::shared_ptr<T>& data, const range<Dimensions>& extent, const property_list& properties = {})
      : buffer(data, extent, AllocatorT(), properties) {}
  buffer(const std::shared_ptr<T>& data, const range<Dimensions>& extent, given_allocator allocator,
         const property_list& properties = {})
      : range_(extent), allocator_(allocator), state_(make({borrowed, data.get(), data}, properties)) {}
  // Templates, because a unique_ptr<T[]> may convert to either kind of shared_ptr.
  template <class = void>
  buffer(const std::shared_ptr<T[]>& data, const range<Dimensions>& extent, const property_list& properties = {})
      : buffer(data, extent, AllocatorT(), properties) {}
  template <class = void>
  buffer(const std::shared_ptr<T[]>& data, const range<Dimensions>& extent, given_allocator allocator,
         const property_list& properties = {})
      : range_(extent), allocator_(allocator), state_(make({borrowed, data.get(), data}, properties)) {}

  template <class Iterator, if_iterator<Iterator> = 0>
  buffer(Iterator first, Iterator last, const property_list& properties = {})
      : buffer(first, last, AllocatorT(), properties) {}
  template <class Iterator, if_iterator<Iterator> = 0>
  buffer(Iterator first, Iterator last, given_allocator allocator, const property_list& properties = {})
      : allocator_(allocator), state_(make(copied_storage(first, last), properties)) {}

  buffer(buffer& parent, const id<Dimensions>& offset, const range<Dimensions>& extent)
      : range_(extent), allocator_(parent.allocator_),
        state_(spoke::detail::make_sub_buffer(parent.state_, spoke::detail::to_extents3(parent.range_, 1),
                                              spoke::detail::to_extents3(offset, 0),
                                              spoke::detail::to_extents3(extent, 1), sizeof(T))) {}

  range<Dimensions> get_range() const { return range_; }
  std::size_t size() const noexcept { return range_.size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return byte_size(); }
  AllocatorT get_allocator() const { return allocator_; }
  bool is_sub_buffer() const { return spoke::detail::is_sub_buffer(state_); }
  SPOKE_PROPERTIES_FROM(spoke::detail::buffer_properties(state_))

  template <access_mode Mode = spoke::detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& group) {
    return {*this, group};
  }
  template <access_mode Mode = spoke::detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& group, range<Dimensions> extent,
                                                   id<Dimensions> offset = {}) {
    return {*this, group, extent, offset};
  }
  template <access_mode Mode> accessor<T, Dimensions, Mode, target::host_buffer> get_access() { return {*this}; }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(range<Dimensions> extent, id<Dimensions> offset = {}) {
    return {*this, extent, offset};
  }
  template <class... Arguments> auto get_access(Arguments&&... arguments) { return accessor(*this, arguments...); }
  template <class... Arguments> auto get_host_access(Arguments&&... arguments) {
    return host_accessor(*this, arguments...);
  }

  template <class Destination = std::nullptr_t> void set_final_data(Destination destination = nullptr) {
    using namespace spoke::detail;
    if constexpr (std::is_null_pointer_v<Destination>) {
      set_final_address(state_, destination);
    } else if constexpr (std::is_same_v<Destination, element*> || std::is_same_v<Destination, void*>) {
      set_final_address(state_, static_cast<void*>(destination));
    } else if constexpr (is_smart_pointer<Destination>) {
      set_final_writer(state_, new weak_writer(decltype(std::weak_ptr(destination))(destination)));
    } else {
      set_final_writer(state_, new iterator_writer<T, Destination>(destination));
    }
  }
  void set_write_back(bool enabled = true) { spoke::detail::set_write_back(state_, enabled); }

  template <class U, int NewDimensions>
  buffer<U, NewDimensions, rebound<U>> reinterpret(range<NewDimensions> extent) const {
    spoke::detail::check_reinterpretation(state_, spoke::detail::to_extents3(extent, 1), sizeof(U));
    return spoke::detail::internals::make<buffer<U, NewDimensions, rebound<U>>>(extent, rebound<U>(allocator_), state_);
  }
  template <class U, int NewDimensions = Dimensions,
            spoke::detail::require<NewDimensions == 1 || (NewDimensions == Dimensions && sizeof(U) == sizeof(T))> = 0>
  buffer<U, NewDimensions, rebound<U>> reinterpret() const {
    if constexpr (NewDimensions == 1)
      return reinterpret<U, 1>(range<1>(byte_size() / sizeof(U)));
    else
      return reinterpret<U, NewDimensions>(range_);
  }

private:
  SPOKE_IDENTIFIED_BY(buffer, state_.get())
  static constexpr host_memory borrowed = std::is_const_v<T> ? host_memory::borrowed_const : host_memory::borrowed;

  buffer(spoke::detail::internals, const range<Dimensions>& extent, AllocatorT allocator,
         const spoke::detail::shared_state& state)
      : range_(extent), allocator_(allocator), state_(state) {}

  spoke::detail::shared_state make(origin&& source, const property_list& properties) const {
    return spoke::detail::make_buffer(spoke::detail::to_extents3(range_, 1), sizeof(T), alignof(T), std::move(source),
                                      properties);
  }

  origin allocated_storage(host_memory kind) const {
    const std::size_t count = spoke::detail::buffer_bytes(spoke::detail::to_extents3(range_, 1), sizeof(T)) / sizeof(T);
    if (count == 0) return {};
    rebound<T> allocator(allocator_);
    element* const data = allocator.allocate(count);
    if (!data) spoke::detail::fail(errc::memory_allocation, "The buffer's allocator returned no memory.");
    return {kind, data, std::shared_ptr<const void>(data, [allocator, count](element* elements) mutable {
              allocator.deallocate(elements, count);
            })};
  }

  // With the default allocator, the runtime takes host memory only if the host ever needs it.
  origin empty_storage() const {
    if constexpr (std::is_same_v<AllocatorT, buffer_allocator<element>>)
      return {};
    else
      return allocated_storage(host_memory::owned_empty);
  }

  /// Also sets the range.
  template <class Iterator> origin copied_storage(Iterator first, Iterator last) {
    if constexpr (std::is_base_of_v<std::forward_iterator_tag, spoke::detail::category_of<Iterator>>) {
      range_[0] = static_cast<std::size_t>(std::distance(first, last));
      origin storage = allocated_storage(host_memory::owned_filled);
      std::uninitialized_copy(first, last, static_cast<element*>(const_cast<void*>(storage.data)));
      return storage;
    } else {
      const std::vector<element> read_once(first, last);
      return copied_storage(read_once.begin(), read_once.end());
    }
  }

  range<Dimensions> range_;
  AllocatorT allocator_;
  spoke::detail::shared_state state_;
};

template <class Iterator, class AllocatorT, spoke::detail::require<spoke::detail::is_allocator<AllocatorT>> = 0>
buffer(Iterator, Iterator, AllocatorT, const property_list& = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1, AllocatorT>;
template <class Iterator>
buffer(Iterator, Iterator, const property_list& = {}) -> buffer<typename std::iterator_traits<Iterator>::value_type, 1>;
template <class T, int Dimensions, class AllocatorT,
          spoke::detail::require<spoke::detail::is_allocator<AllocatorT>> = 0>
buffer(const T*, const range<Dimensions>&, AllocatorT, const property_list& = {}) -> buffer<T, Dimensions, AllocatorT>;
template <class T, int Dimensions, class AllocatorT,
          spoke::detail::require<spoke::detail::is_allocator<AllocatorT>> = 0>
buffer(const std::shared_ptr<T>&, const range<Dimensions>&, AllocatorT, const property_list& = {})
    -> buffer<std::remove_extent_t<T>, Dimensions, AllocatorT>;
template <class T, int Dimensions>
buffer(const T*, const range<Dimensions>&, const property_list& = {}) -> buffer<T, Dimensions>;
template <class Container, class AllocatorT, class = spoke::detail::data_of<Container>,
          spoke::detail::require<spoke::detail::is_allocator<AllocatorT>> = 0>
buffer(Container&, AllocatorT, const property_list& = {}) -> buffer<typename Container::value_type, 1, AllocatorT>;
template <class Container, class = spoke::detail::data_of<Container>>
buffer(Container&, const property_list& = {}) -> buffer<typename Container::value_type, 1>;

} // namespace sycl

namespace spoke::detail {
template <class T, int Dimensions, class Allocator>
inline constexpr property_owner property_owner_of<sycl::buffer<T, Dimensions, Allocator>> = property_owner::buffer;
} // namespace spoke::detail

template <class T, int Dimensions, class Allocator>
struct std::hash<sycl::buffer<T, Dimensions, Allocator>> : spoke::detail::identity_hash {};

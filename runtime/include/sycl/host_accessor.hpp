// A host accessor: the program's own use of a buffer. Making one waits; commands that conflict wait for its end.
#pragma once

#include <sycl/accessor.hpp>

namespace sycl {

template <class DataT, int Dimensions = 1, access_mode AccessMode = spoke::detail::default_mode<DataT>>
class host_accessor
    : public spoke::detail::accessor_base<spoke::detail::accessed<DataT, AccessMode>, Dimensions,
                                          spoke::detail::host_window<spoke::detail::rank_of<Dimensions>>> {
  static_assert(!std::is_const_v<DataT> || AccessMode == access_mode::read, "const elements can only be read");
  static constexpr int rank = spoke::detail::rank_of<Dimensions>;
  using base = typename host_accessor::accessor_base;

public:
  using value_type = spoke::detail::accessed<DataT, AccessMode>;

  host_accessor() = default;

  template <class T, class AllocatorT>
  host_accessor(buffer<T, rank, AllocatorT>& source, const property_list& properties = {})
      : base(window(source, spoke::detail::whole_range<Dimensions>(source), {}, properties)) {}
  template <class T, class AllocatorT, class Tag, spoke::detail::if_tag<Tag, AccessMode> = 0>
  host_accessor(buffer<T, rank, AllocatorT>& source, Tag, const property_list& properties = {})
      : base(window(source, spoke::detail::whole_range<Dimensions>(source), {}, properties)) {}

  template <class T, class AllocatorT>
  host_accessor(buffer<T, rank, AllocatorT>& source, range<rank> extent, const property_list& properties = {})
      : base(window(source, extent, {}, properties)) {}
  template <class T, class AllocatorT, class Tag, spoke::detail::if_tag<Tag, AccessMode> = 0>
  host_accessor(buffer<T, rank, AllocatorT>& source, range<rank> extent, Tag, const property_list& properties = {})
      : base(window(source, extent, {}, properties)) {}

  template <class T, class AllocatorT>
  host_accessor(buffer<T, rank, AllocatorT>& source, range<rank> extent, id<rank> offset,
                const property_list& properties = {})
      : base(window(source, extent, offset, properties)) {}
  template <class T, class AllocatorT, class Tag, spoke::detail::if_tag<Tag, AccessMode> = 0>
  host_accessor(buffer<T, rank, AllocatorT>& source, range<rank> extent, id<rank> offset, Tag,
                const property_list& properties = {})
      : base(window(source, extent, offset, properties)) {}

  template <class T, access_mode Mode,
            spoke::detail::require<spoke::detail::accessor_converts<T, Mode, DataT, AccessMode>> = 0>
  host_accessor(const host_accessor<T, Dimensions, Mode>& other) : base(spoke::detail::internals::state(other)) {}

  SPOKE_ASSIGNS_TO_ELEMENT(host_accessor)

  void swap(host_accessor& other) noexcept { std::swap(this->state_, other.state_); }
  id<rank> get_offset() const { return this->state_.offset; }
  value_type* get_pointer() const noexcept { return this->origin(); }

private:
  template <class Buffer>
  static spoke::detail::host_window<rank> window(const Buffer& source, const range<rank>& extent,
                                                 const id<rank>& offset, const property_list& properties) {
    return {spoke::detail::box_in<value_type>(source, extent, offset, properties),
            spoke::detail::internals::state(source), sizeof(DataT), AccessMode};
  }
};

#define SPOKE_GUIDES(...)                                                                                              \
  template <class T, int D, class A> host_accessor(__VA_ARGS__, const property_list& = {}) -> host_accessor<T, D>;     \
  template <class T, int D, class A, class Tag>                                                                        \
  host_accessor(__VA_ARGS__, Tag, const property_list& = {}) -> host_accessor<T, D, Tag::mode>;
SPOKE_GUIDES(buffer<T, D, A>&)
SPOKE_GUIDES(buffer<T, D, A>&, spoke::detail::as_given<range<D>>)
SPOKE_GUIDES(buffer<T, D, A>&, spoke::detail::as_given<range<D>>, spoke::detail::as_given<id<D>>)
#undef SPOKE_GUIDES

/// The deprecated spelling, which buffer::get_access<mode>() returns.
template <class DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::host_buffer, IsPlaceholder>
    : public host_accessor<DataT, Dimensions, AccessMode> {
public:
  using host_accessor<DataT, Dimensions, AccessMode>::host_accessor;
  using host_accessor<DataT, Dimensions, AccessMode>::operator=;

  bool is_placeholder() const { return false; }
};

} // namespace sycl

namespace spoke::detail {
template <class T, int Dimensions, sycl::access_mode Mode>
inline constexpr property_owner property_owner_of<sycl::host_accessor<T, Dimensions, Mode>> = property_owner::accessor;
} // namespace spoke::detail

template <class T, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_accessor<T, Dimensions, Mode>> : spoke::detail::identity_hash {};

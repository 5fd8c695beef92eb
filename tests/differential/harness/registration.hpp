// Turns a generated kernel into a case for the runner: one copy of it for the host, and one launch for the device.
#pragma once

#include "tests/differential/harness/device_item.hpp"
#include "tests/differential/harness/host_item.hpp"
#include "tests/differential/harness/memory.hpp"

namespace differential {

template <class Kernel> struct Captured {
  typename Kernel::Data data;
  const typename Kernel::Cell* links[linked_cells];
};

template <class Kernel> class Registration {
public:
  explicit Registration(const char* source = __builtin_FILE()) {
    cases().push_back({shape, source, sizeof(Cell), load_cell, digest_cell, run_on_host, run_on_device});
  }

private:
  using Cell = typename Kernel::Cell;
  static constexpr Shape shape = Kernel::shape;

  static void load_cell(void* cell, const Inputs& inputs, u32 index) { load(*new (cell) Cell, &inputs, index); }
  static u64 digest_cell(const void* cell) { return digest(*static_cast<const Cell*>(cell)); }

  static Memory<Cell> typed(const Memory<void>& memory) { return std::bit_cast<Memory<Cell>>(memory); }

  static Captured<Kernel> capture(const Inputs& inputs, const Memory<Cell>& memory) {
    Captured<Kernel> captured{};
    load(captured.data, &inputs, 11);
    for (u32 link = 0; link < linked_cells; ++link) captured.links[link] = memory.cells + shape.items() + link;
    return captured;
  }

  static void run_on_host(const HostItem& item, const Memory<void>& memory) {
    Kernel::run(item, capture(*memory.in, typed(memory)), typed(memory));
  }

  static auto nd_range() {
    if constexpr (shape.rows == 1)
      return sycl::nd_range<1>(shape.items(), shape.columns);
    else
      return sycl::nd_range<2>({shape.groups * shape.rows, shape.columns}, {shape.rows, shape.columns});
  }

  static void run_on_device(sycl::queue& queue, const Inputs& host_inputs, const Memory<void>& untyped) {
    const Memory<Cell> memory = typed(untyped);
    const Captured<Kernel> captured = capture(host_inputs, memory);
    if constexpr (shape.columns == 0) {
      queue.parallel_for<Kernel>(sycl::range<1>(shape.items()),
                                 [=](sycl::id<1> id) { Kernel::run(RangeItem(id), captured, memory); });
    } else {
      queue.submit([&](sycl::handler& handler) {
        const sycl::local_accessor<Cell*> slots(sycl::range<1>(shape.group_size()), handler);
        const sycl::local_accessor<Cell> cells(sycl::range<1>(shape.group_size()), handler);
        handler.parallel_for<Kernel>(nd_range(), [=](sycl::nd_item<(shape.rows == 1 ? 1 : 2)> nd_item) {
          const GroupItem item(nd_item);
          if constexpr (shape.uses_sub_groups)
            memory.results[item.id()].seat = {item.sub_group_id(), item.lane(), item.sub_group_size()};
          Memory<Cell> with_local = memory;
          with_local.local_cells = &cells[0];
          with_local.local_slots = &slots[0];
          Kernel::run(item, captured, with_local);
        });
      });
    }
  }
};

} // namespace differential

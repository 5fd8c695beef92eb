// Reads and writes through plain pointers whose target (global, local or private memory) is decided by run-time data.
#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

constexpr int group_size = 64, groups = 6, n = group_size * groups, width = 4, sweeps = 3;

struct window {
  int* first;
  int count;
};

int fold_and_mark(window w, int mark) {
  int sum = 0;
  for (int k = 0; k < w.count; ++k) {
    sum += (k + 1) * w.first[k];
    w.first[k] += mark;
  }
  return sum;
}

inline int start_value(int space, int item, int k) { return 1000 * space + 3 * item + k; }

int main() {
  std::vector<int> choice(n), folded(n), relaxed(n), spill(n * width), spare(n);
  for (int i = 0; i < n; ++i) {
    choice[i] = (i * 7 + i / 5) % 3;
    for (int k = 0; k < width; ++k) spill[i * width + k] = start_value(0, i, k);
  }
  sycl::queue q;
  {
    sycl::buffer<int> choice_buf(choice), folded_buf(folded), relaxed_buf(relaxed), spill_buf(spill), spare_buf(spare);
    q.submit([&](sycl::handler& h) {
      sycl::accessor pick(choice_buf, h, sycl::read_only);
      sycl::accessor global(spill_buf, h, sycl::read_write);
      sycl::accessor out(folded_buf, h, sycl::write_only);
      sycl::local_accessor<int> tile(sycl::range<1>(group_size * width), h);
      h.parallel_for(sycl::nd_range<1>(n, group_size), [=](sycl::nd_item<1> it) {
        const int i = int(it.get_global_id(0)), l = int(it.get_local_id(0));
        int mine[width];
        for (int k = 0; k < width; ++k) {
          tile[l * width + k] = start_value(1, i, k);
          mine[k] = start_value(2, i, k);
        }
        // The pointers pass through memory, so their origin is not visible at the point of use.
        window spaces[3] = {{&global[i * width], width}, {&tile[l * width], width}, {mine, width}};
        const int sum = fold_and_mark(spaces[pick[i]], 1);
        out[i] = sum + global[i * width] + 10 * tile[l * width] + 100 * mine[0];
      });
    });
    q.submit([&](sycl::handler& h) {
      sycl::accessor global(spare_buf, h, sycl::read_write);
      sycl::accessor out(relaxed_buf, h, sycl::write_only);
      sycl::local_accessor<int> tile(sycl::range<1>(group_size), h);
      h.parallel_for(sycl::nd_range<1>(n, group_size), [=](sycl::nd_item<1> it) {
        const int g = int(it.get_group(0)), l = int(it.get_local_id(0));
        int *from = &tile[0], *to = &global[g * group_size];
        from[l] = g + l * l;
        // Local and global storage trade roles each sweep; the sweep count differs between groups.
        for (int s = 0; s < sweeps + g; ++s) {
          sycl::group_barrier(it.get_group());
          to[l] = from[l] + from[(l + 1) % group_size];
          int* t = from;
          from = to;
          to = t;
        }
        out[it.get_global_id()] = from[l];
      });
    });
  }
  int bad_fold = 0, bad_swap = 0;
  for (int i = 0; i < n; ++i) {
    const int scale[3] = {1, 10, 100};
    int want = scale[choice[i]];
    for (int k = 0; k < width; ++k) want += (k + 1) * start_value(choice[i], i, k);
    for (int s = 0; s < 3; ++s) want += scale[s] * start_value(s, i, 0);
    bad_fold += folded[i] != want;
  }
  for (int g = 0; g < groups; ++g) {
    std::vector<int> from(group_size), to(group_size);
    for (int l = 0; l < group_size; ++l) from[l] = g + l * l;
    for (int s = 0; s < sweeps + g; ++s, from.swap(to))
      for (int l = 0; l < group_size; ++l) to[l] = from[l] + from[(l + 1) % group_size];
    for (int l = 0; l < group_size; ++l) bad_swap += relaxed[g * group_size + l] != from[l];
  }
  if (bad_fold + bad_swap) {
    std::printf("FAIL runtime_address_space: %d wrong selections, %d wrong swaps\n", bad_fold, bad_swap);
    return 1;
  }
  std::puts("ok runtime_address_space");
}

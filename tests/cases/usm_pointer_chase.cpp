// Follows pointers stored inside USM allocations that are never kernel arguments, including links that an earlier
// kernel rewrote.
#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

struct node {
  node* next;
  int* payload;
  int count;
};

constexpr int lists = 12;
inline int length_of(int list) { return list % 7; }
inline int count_of(int list, int k) { return 1 + (list + k) % 4; }
inline int value_of(int list, int k, int j) { return 100 * list + 10 * k + j; }

int main() {
  sycl::queue q;
  std::vector<void*> owned;
  auto keep = [&](auto* p) { return owned.push_back(static_cast<void*>(p)), p; };

  // Every node and payload is its own allocation; payloads rotate through the three USM kinds.
  const sycl::usm::alloc kinds[3] = {sycl::usm::alloc::device, sycl::usm::alloc::shared, sycl::usm::alloc::host};
  node** heads = keep(sycl::malloc_shared<node*>(lists, q));
  std::vector<std::vector<node*>> nodes(lists);
  for (int l = 0; l < lists; ++l) {
    node* next = nullptr;
    nodes[l].resize(length_of(l));
    for (int k = length_of(l) - 1; k >= 0; --k) {
      std::vector<int> values(count_of(l, k));
      for (int j = 0; j < count_of(l, k); ++j) values[j] = value_of(l, k, j);
      int* payload = keep(sycl::malloc<int>(values.size() + 3, q, kinds[(l + k) % 3])) + 3;
      q.copy(values.data(), payload, values.size()).wait();
      const node image{next, payload, count_of(l, k)};
      next = nodes[l][k] = keep(sycl::malloc_device<node>(1, q));
      q.memcpy(next, &image, sizeof image).wait();
    }
    heads[l] = next;
  }

  sycl::event reversed = q.parallel_for(sycl::range<1>(lists), [=](sycl::id<1> l) {
    node* done = nullptr;
    for (node* p = heads[l]; p;) {
      node* rest = p->next;
      p->next = done;
      p->payload[0] += 5;
      done = p;
      p = rest;
    }
    heads[l] = done;
  });
  unsigned* digest = keep(sycl::malloc_shared<unsigned>(lists, q));
  q.parallel_for(sycl::range<1>(lists), reversed, [=](sycl::id<1> l) {
     unsigned d = 1;
     for (const node* p = heads[l]; p; p = p->next)
       for (int j = 0; j < p->count; ++j) d = d * 33u + unsigned(p->payload[j]);
     digest[l] = d;
   }).wait();

  int bad_digest = 0, bad_link = 0;
  for (int l = 0; l < lists; ++l) {
    unsigned want = 1;
    for (int k = length_of(l) - 1; k >= 0; --k)
      for (int j = 0; j < count_of(l, k); ++j) want = want * 33u + unsigned(value_of(l, k, j) + (j == 0 ? 5 : 0));
    bad_digest += digest[l] != want;
    // A pointer written by the device must equal the one the host holds.
    bad_link += heads[l] != (nodes[l].empty() ? nullptr : nodes[l].back());
  }
  for (void* p : owned) sycl::free(p, q);
  if (bad_digest + bad_link) {
    std::printf("FAIL usm_pointer_chase: %d wrong digests, %d wrong heads\n", bad_digest, bad_link);
    return 1;
  }
  std::puts("ok usm_pointer_chase");
}

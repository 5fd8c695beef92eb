# Reads lines of "contestant workload seconds" and prints each workload's median times, their ratios and geometric means.
# In a mean no ratio counts as more than 5. The first ratio of each workload is added to the file `ratios`, if that is set.
{
  if (!($2 in known)) workloads[++workload_count] = $2
  known[$2] = ran[$1] = 1
  # Each is kept sorted. The best would reward one lucky moment on a shared machine.
  for (at = ++counts[$1, $2]; at > 1 && times[$1, $2, at - 1] > $3; --at) times[$1, $2, at] = times[$1, $2, at - 1]
  times[$1, $2, at] = $3
  median[$1, $2] = times[$1, $2, int((counts[$1, $2] + 1) / 2)]
}

function add_ratio(subject, peer) {
  if (!(subject in ran) || !(peer in ran)) return
  subjects[++ratio_count] = subject
  peers[ratio_count] = peer
}

END {
  order_count = split("spirv source spirv-0 source-0 dpcpp opencl nvidia amd 10 10000 sycl clang nvcc c++ rust", order)
  for (i = 1; i <= order_count; ++i) if (order[i] in ran) contestants[++contestant_count] = order[i]
  spoke = ("spirv" in ran) ? "spirv" : "source"
  add_ratio("spirv", "dpcpp")
  add_ratio("source", "dpcpp")
  add_ratio("spirv", "spirv-0")
  add_ratio("source", "source-0")
  add_ratio(spoke, "opencl")
  add_ratio("source", "spirv")
  add_ratio("nvidia", "source")
  add_ratio("amd", "source")
  add_ratio("10000", "10")
  add_ratio("clang", "sycl")
  add_ratio("nvcc", "sycl")
  add_ratio("rust", "c++")

  printf "%-16s%" 9 * contestant_count "s%" 16 * ratio_count "s\n", "", "milliseconds", "  speed (higher is faster)"
  printf "%-16s", "workload"
  for (c = 1; c <= contestant_count; ++c) printf "%9s", contestants[c]
  for (r = 1; r <= ratio_count; ++r) printf "%16s", subjects[r] ":" peers[r]
  print ""

  for (w = 1; w <= workload_count; ++w) {
    printf "%-16s", workloads[w]
    for (c = 1; c <= contestant_count; ++c) printf "%9.2f", 1000 * median[contestants[c], workloads[w]]
    for (r = 1; r <= ratio_count; ++r) {
      ratio = median[peers[r], workloads[w]] / median[subjects[r], workloads[w]]
      logarithms[r] += log(ratio > 5 ? 5 : ratio)
      if (ratios && r == 1) print workloads[w], ratio >>ratios
      printf "%15.2fx", ratio
    }
    print ""
  }

  printf "%-" 16 + 9 * contestant_count "s", "geometric mean"
  for (r = 1; r <= ratio_count; ++r) printf "%15.2fx", exp(logarithms[r] / workload_count)
  print ""
}

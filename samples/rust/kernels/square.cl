// For src/bin/spirv_file.rs: clang-22 --target=spirv64 -O1 -c square.cl -o square.spv
kernel void square(global int* values) { values[get_global_id(0)] *= values[get_global_id(0)]; }

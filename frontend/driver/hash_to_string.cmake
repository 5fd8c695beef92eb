# cmake -DFROM=file -DTO=file -P hash_to_string.cmake writes the start of a file's hash as a string literal.
file(SHA256 ${FROM} hash)
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE ${TO} "\"${hash}\"\n")

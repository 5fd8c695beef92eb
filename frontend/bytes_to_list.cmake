# cmake -DFROM=file -DTO=file -P bytes_to_list.cmake writes a file's bytes as the contents of an array initialiser.
file(READ ${FROM} digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," list "${digits}")
file(WRITE ${TO} "${list}\n")
